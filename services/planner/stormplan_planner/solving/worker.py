"""The process in which Fast Downward runs, which keeps its GPL code apart from the service.

It imports the translator once, and forks for each task. A job and its answer are a line of JSON
each. It ends, with all that it started, when its standard input closes.
"""

import gc
import json
import os
import resource
import select
import signal
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

# Fast Downward's exit codes, from its driver/returncodes.py.
SOLVED, UNSOLVABLE, OUT_OF_MEMORY, OUT_OF_TIME, CRASHED = 0, 11, 22, 23, 30


class Entrant(NamedTuple):
    name: str
    run: Callable[[], object]
    start: float
    end: float


def serve(binary: str) -> None:
    options = import_module("fast_downward.translate.options")
    translator = import_module("fast_downward.translate.main")
    gc.disable()

    def translate() -> None:
        options.set_options(["domain.pddl", "problem.pddl", "--sas-file", "task.sas"])
        translator.main()

    def search(name: str, configuration: str) -> None:
        os.dup2(os.open("task.sas", os.O_RDONLY), 0)
        os.execv(binary, [binary, "--search", configuration, "--internal-plan-file", name])

    print("ready", flush=True)
    for line in sys.stdin:
        job = json.loads(line)
        os.chdir(job["folder"])
        now = time.monotonic()
        end = now + job["seconds"]
        name, code = race([Entrant("translator", translate, now, end)], job["memory"])
        if code == SOLVED:
            now = time.monotonic()
            searches = [
                Entrant(
                    name,
                    partial(search, name, configuration),
                    now + first * (end - now),
                    now + last * (end - now),
                )
                for name, configuration, first, last in job["searches"]
            ]
            name, code = race(searches, job["memory"])
        os.chdir("/")
        print(json.dumps([name, code]), flush=True)


def race(entrants: list[Entrant], memory: int) -> tuple[str, int]:
    """Return the first to find a plan or a proof that there is none, else how the first ended."""
    waiting = sorted(entrants, key=lambda entrant: entrant.start)
    running: dict[int, tuple[Entrant, int]] = {}
    codes: dict[str, int] = {}

    def reap(pipe: int) -> Any:
        os.close(pipe)
        return os.waitstatus_to_exitcode(os.waitpid(running.pop(pipe)[1], 0)[1])

    try:
        while waiting or running:
            now = time.monotonic()
            if waiting and (waiting[0].start <= now or not running):
                pipe, pid = _start(waiting[0], memory)
                running[pipe] = waiting.pop(0), pid
            times = [e.end for e, _ in running.values()] + [e.start for e in waiting[:1]]
            ended = select.select([0, *running], [], [], max(0, min(times) - now))[0]
            if 0 in ended:
                sys.exit()
            for pipe, (entrant, pid) in list(running.items()):
                if pipe in ended:
                    codes[entrant.name] = reap(pipe)
                    if codes[entrant.name] in (SOLVED, UNSOLVABLE):
                        return entrant.name, codes[entrant.name]
                elif entrant.end <= time.monotonic():
                    os.kill(pid, signal.SIGKILL)
                    reap(pipe)
                    codes[entrant.name] = OUT_OF_TIME
    finally:
        for pipe, (_, pid) in list(running.items()):
            os.kill(pid, signal.SIGKILL)
            reap(pipe)
    first = entrants[0].name
    return first, OUT_OF_TIME if OUT_OF_TIME in codes.values() else codes[first]


def _start(entrant: Entrant, memory: int) -> tuple[int, int]:
    """Return a pipe that closes when the entrant ends, and its process."""
    pipe, held = os.pipe()
    pid = os.fork()
    if not pid:
        os.set_inheritable(held, True)
        _run(entrant, memory)
    os.close(held)
    return pipe, pid


def _run(entrant: Entrant, memory: int) -> NoReturn:
    code = CRASHED
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(os.open(Path(f"{entrant.name}.log"), os.O_WRONLY | os.O_CREAT, 0o600), 2)
        # The alarm outlives exec, and ends the search even if this worker is killed.
        signal.alarm(int(max(0, entrant.end - time.monotonic())) + 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (memory << 20, memory << 20))
        entrant.run()
        code = SOLVED
    except MemoryError:
        code = OUT_OF_MEMORY
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10_000)
    serve(sys.argv[1])
