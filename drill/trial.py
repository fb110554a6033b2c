"""One night played twice, undisturbed and under faults, and the two compared."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from drill import isolation
from drill.caller import Stuck
from drill.faults import Fault, striking
from drill.night import Night
from drill.outcome import mistakes
from drill.play import Play
from drill.sites import Site
from drill.snapshot import Snapshot, differences, glance, snapshot
from stormplan.errors import StormplanError


@dataclass(frozen=True, slots=True)
class Survived:
    fault: Fault
    in_flight: int
    """The messages that had been received and were not finished when it struck."""
    refusals: int
    """The calls that had to be sent again."""
    seconds: float
    """From the recovery until all that was in flight, and a whole wave after it, was finished."""
    elections: float
    """How many of those seconds NATS took to elect leaders, as when a node goes or returns."""

    @property
    def resumed(self) -> float:
        return self.seconds - self.elections


@dataclass
class Trial:
    site: type[Site]
    reference: type[Site]
    """Where the undisturbed night is played."""
    night: Night
    faults: Sequence[Fault]
    """One for each scene, from the first."""
    logs: Path
    tell: Callable[[str], None]
    survived: list[Survived] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    compared: int = 0
    """The values that were compared with the undisturbed run's."""

    def run(self) -> None:
        try:
            undisturbed = self._undisturbed()
            self._disturbed(undisturbed)
        except (Stuck, StormplanError) as error:
            self.problems.append(f"the night could not go on: {error}")

    def _undisturbed(self) -> list[Snapshot]:
        records = []
        with self._playing("undisturbed", self.reference) as (_, play):
            for scene in range(self.night.scenes):
                play.scene(scene)
                if scene % 10 == 9:
                    self.tell(f"    {scene + 1} undisturbed scenes")
                records.append(_glance(play))
            return [*records, self._finish(play, "undisturbed")]

    def _disturbed(self, undisturbed: list[Snapshot]) -> None:
        with self._playing("disturbed", self.site) as (site, play):
            for scene, fault in enumerate(self.faults):
                self.survived.append(survived := _survive(site, play, scene, fault))
                self.tell(
                    f"{scene + 1:3} {fault!s:<44}{survived.in_flight:5} in flight"
                    f"{survived.refusals:5} refusals{survived.resumed:6.1f} s"
                    + f" after {survived.elections:.1f} s of elections"
                    * bool(survived.elections)
                )
                self._compare(f"after fault {scene + 1}", undisturbed[scene], _glance(play))
            self._compare("at the end", undisturbed[-1], self._finish(play, "disturbed"))

    @contextmanager
    def _playing(self, name: str, kind: type[Site]) -> Iterator[tuple[Site, Play]]:
        (logs := self.logs / name).mkdir(parents=True)
        began = time.monotonic()
        with isolation.scratch() as (folder, lock):
            site = kind(folder, logs, lock)
            with site.running() as sp:
                play = Play(sp, self.night)
                play.open()
                try:
                    yield site, play
                except Stuck:
                    (logs / "stuck.txt").write_text(site.report(), encoding="utf-8")
                    raise
        self.tell(f"    the {name} night took {time.monotonic() - began:.0f} s")

    def _finish(self, play: Play, name: str) -> Snapshot:
        play.close()
        wrong = play.caller.insist(mistakes, play)
        self.problems += [f"{name}, against the script: {one}" for one in wrong]
        return play.caller.insist(snapshot, play.sp)

    def _compare(self, when: str, want: Snapshot, got: Snapshot) -> None:
        self.compared += _size(want)
        self.problems += [
            f"{when}, against the undisturbed: {one}" for one in differences(want, got)
        ]


def _glance(play: Play) -> Snapshot:
    return play.caller.insist(glance, play.sp, play.officer.incident)


def _survive(site: Site, play: Play, scene: int, fault: Fault) -> Survived:
    sp, caller = play.sp, play.caller
    refusals, before = caller.refusals, caller.insist(sp.desk.clusters, limit=1).newest
    play.swell(scene)
    with striking(site, fault) as strike:
        try:
            play.scene(scene, midway=strike.result)
        except Stuck as error:
            raise Stuck(f"after `{fault}`: {error}") from error
        at, recovered = strike.result()
        seconds, refusals = time.time() - recovered, caller.refusals - refusals
        elections = max(0.0, site.elected() - recovered)
    caller.until(f"health after `{fault}`", lambda: site.whole() and sp.gateway.status().healthy)
    messages = caller.insist(sp.desk.messages, after=before)
    in_flight = sum(one.received <= at < (one.completed or at) for one in messages)
    return Survived(fault, in_flight, refusals, seconds, elections)


def _size(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_size, value)) if isinstance(value, list) else 1
