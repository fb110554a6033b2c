"""Fast Downward, through a pool of warm workers."""

import json
import os
import select
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from threading import BoundedSemaphore
from typing import IO, cast

from stormplan.errors import BadInput, MissingExtra, StormplanError
from stormplan.model.pddl import Atom, PlanningTask, read_plan
from stormplan_planner.solving import worker
from stormplan_planner.solving.limits import Exhausted, Limits
from stormplan_planner.solving.rewriting import Rewritten

POLL = 0.1
_HEURISTICS = (
    "let(hlm, eval_modify_costs(landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()),"
    "pref=false),cost_type=one), let(hff, eval_modify_costs(ff(),cost_type=one), {}))"
)
# Each search has a name, a configuration, and the shares of the time at which it starts and ends.
QUICK = (
    (
        "lama-first",
        _HEURISTICS.format(
            "lazy_greedy([hff,hlm],preferred=[hff,hlm],cost_type=one,reopen_closed=false)"
        ),
        0,
        1,
    ),
    # Where preferred operators lead LAMA astray, exploring by type does not (Xie et al., 2014).
    (
        "type-based",
        "let(hff, eval_modify_costs(ff(),cost_type=one),"
        " eager(alt([single(hff),type_based([hff,g()],random_seed=1)]),cost_type=one))",
        0.05,
        0.5,
    ),
)
# LM-cut ends at once on conditional effects and axioms, and then the blind search starts.
OPTIMAL = (("lm-cut", "astar(lmcut())", 0, 1), ("blind", "astar(blind())", 0.1, 1))


class Worker:
    def __init__(self) -> None:
        # Importing the package would need unified-planning.
        spec = find_spec("up_fast_downward")
        if spec is None or spec.origin is None:
            raise MissingExtra("this problem needs Fast Downward: pip install up-fast-downward")
        binary = Path(spec.origin).parent / "downward/builds/release/bin/downward"
        self.process = subprocess.Popen(
            [sys.executable, "-P", worker.__file__, binary],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        self._jobs = cast(IO[bytes], self.process.stdin)
        self._answers = cast(IO[bytes], self.process.stdout)
        self._answers.readline()

    def ask(self, job: dict[str, object], limits: Limits) -> tuple[str, int]:
        with suppress(BrokenPipeError):
            self._jobs.write(json.dumps(job).encode() + b"\n")
        while not select.select([self._answers], [], [], POLL)[0]:
            limits.check()
        if not (answer := self._answers.readline()):
            raise StormplanError("Fast Downward's worker was stopped; try again")
        name, code = json.loads(answer)
        return name, code

    def close(self) -> None:
        self._jobs.close()
        self.process.wait()
        self._answers.close()


class Downward:
    """Runs as many tasks at once as there are cores; the others wait, within their limit."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._slots = BoundedSemaphore(os.cpu_count() or 1)

    def warm(self) -> None:
        self._idle.append(Worker())

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def search(
        self, task: PlanningTask, limits: Limits, optimal: bool = False
    ) -> tuple[str, list[Atom] | None]:
        """Return the search that answered, and its plan, or None if it proved there is none."""
        plain = Rewritten(task)
        if optimal and not plain.exact:
            raise BadInput("the costs span over six digits, too many to prove a plan cheapest")
        with tempfile.TemporaryDirectory(prefix="stormplan-") as name:
            folder = Path(name)
            (folder / "domain.pddl").write_text(plain.domain)
            (folder / "problem.pddl").write_text(plain.problem)
            with self._worker(limits) as free:
                job = {
                    "folder": name,
                    "seconds": limits.remaining,
                    "memory": limits.memory,
                    "searches": OPTIMAL if optimal else QUICK,
                }
                engine, code = free.ask(job, limits)
            match code:
                case worker.SOLVED:
                    return engine, list(
                        map(plain.original, read_plan((folder / engine).read_text()))
                    )
                case worker.UNSOLVABLE:
                    return engine, None
                case worker.OUT_OF_MEMORY:
                    raise Exhausted(f"no plan was found within {limits.memory:,} MiB of memory")
                case worker.OUT_OF_TIME:
                    raise Exhausted(f"no plan was found within {limits.seconds:g} s")
            log = (folder / f"{engine}.log").read_text(errors="replace").strip().splitlines()
            raise StormplanError(f"Fast Downward's {engine} failed ({code}): {''.join(log[-1:])}")

    @contextmanager
    def _worker(self, limits: Limits) -> Iterator[Worker]:
        while not self._slots.acquire(timeout=POLL):
            limits.check()
        try:
            free = self._take()
            try:
                yield free
            except BaseException:
                free.close()
                raise
            self._idle.append(free)
        finally:
            self._slots.release()

    def _take(self) -> Worker:
        with suppress(IndexError):
            while (free := self._idle.pop()).process.poll() is not None:
                free.close()
            return free
        return Worker()
