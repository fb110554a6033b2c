"""Playing a night through one client, in process or against a deployment."""

from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from drill.caller import PATIENCE, Caller, Stuck
from drill.night import Night
from drill.officer import Officer
from stormplan.client import Client
from stormplan.model.desk.incidents import Incident
from stormplan.model.goals import CaseEvent
from stormplan.model.messages import Post

BATCH = 100
"""Messages in one request."""
CREST = 150
"""The messages that `swell` leaves to send, and at most leaves unfinished."""


class Play:
    """`open`, each `scene` in turn, and `close`. The record must be empty at first."""

    def __init__(self, sp: Client, night: Night, patience: float = PATIENCE) -> None:
        self.sp = sp
        self.night = night
        self.caller = Caller(patience, self._require_none_dead)
        self.officer = Officer(sp, night, self.caller)
        self._deleted: set[int] = set()
        self._ahead = range(0)

    def whole(self) -> None:
        self.open()
        for scene in range(self.night.scenes):
            self.scene(scene)
        self.close()

    def open(self) -> None:
        self.officer.open()

    def scene(self, scene: int, midway: Callable[[], object] = lambda: None) -> None:
        """Send both waves, and return once the record shows the result of all of it."""
        self.wave(2 * scene)
        midway()
        self.wave(2 * scene + 1)
        self.settle(2 * scene + 1)

    def swell(self, scene: int) -> None:
        """Send most of a scene's flood ahead of it, and return before the last is finished."""
        self._ahead = ahead = self.night.numbers(2 * scene)[:-CREST]
        self._submit(self.night.posts(2 * scene)[:-CREST])
        least = ahead.stop - CREST if ahead else 0
        self.caller.until(
            f"the flood of scene {scene}",
            lambda: self.sp.gateway.status().counts["messages.processed"] >= least,
        )

    def wave(self, wave: int) -> None:
        """Return once all of a wave is acknowledged, which is before it is finished."""
        with ThreadPoolExecutor(3) as pool:
            try:
                parts = (self.officer.work, self._public, self._gauges)
                ended, _ = wait([pool.submit(part, wave) for part in parts], None, FIRST_EXCEPTION)
                for part in ended:
                    part.result()
            except BaseException:
                self.caller.stopped.set()
                raise

    def settle(self, wave: int) -> None:
        """Wait until every flow has finished all up to this wave."""
        desk, night, until = self.sp.desk, self.night, self.caller.until
        incident, sent = self.officer.board().incident, night.numbers(wave).stop
        last = night.readings(wave)[-1].time
        reporters = {actor for actor, _ in self.officer.deeds.ticks[-2:]}
        flows: dict[str, Callable[[], object]] = {
            "the jobs": lambda: not desk.jobs(unfinished=True),
            "the advice on reports": lambda: all(
                report.marking for actor in reporters for report in desk.reports(incident.id, actor)
            ),
            "the advice on gauges": lambda: all(
                gauge.advice and gauge.advice.time == last for gauge in desk.gauge_clones()
            ),
            "the goals": lambda: self._recognized(incident),
            "the alert": lambda: [a.alert.identifier for a in desk.alerts()] == [f"drill-{wave}"],
            "the triage": lambda: desk.clusters(limit=1).newest >= sent,
            "the triples and erasures": lambda: self._processed(wave),
        }
        for what, finished in flows.items():
            until(f"{what} of wave {wave}", finished)

    def close(self) -> None:
        """End the response, then close the incident, which changes the recognizer's models."""
        for act in (self.officer.end, self.officer.close):
            act()
            # The outbox may not have sent its last message at the first look.
            for _ in range(2):
                self.caller.stopped.wait(0.5)
                self.caller.until("an empty bus", self._idle)

    def events(self, incident: Incident) -> list[CaseEvent]:
        hazard = incident.standings[0].hazard or ""
        cases = {f"{incident.id}/{hazard}/{actor}" for actor, _ in self.officer.deeds.ticks}
        return list(self.sp.desk.case_events(sorted(cases)))

    def counts(self) -> Mapping[str, int]:
        """Wait for a healthy status, since any other lacks the counts of what did not answer."""

        def healthy() -> Mapping[str, int]:
            status = self.sp.gateway.status()
            return status.counts if status.healthy else {}

        return self.caller.until("a healthy status", healthy)

    @property
    def erased(self) -> set[int]:
        """The numbers of the messages whose deletion or erasure has been acknowledged."""
        return self._deleted | self.officer.deeds.erased

    def _public(self, wave: int) -> None:
        self._submit([post for post in self.night.posts(wave) if int(post.id) not in self._ahead])
        deletions = [Post(id=str(number), deleted=True) for number in self.night.deleted(wave)]
        self.caller.insist(self.sp.ingest.submit, deletions, "public")
        self._deleted.update(int(post.id) for post in deletions)

    def _submit(self, posts: list[Post]) -> None:
        for start in range(0, len(posts), BATCH):
            self.caller.insist(self.sp.ingest.submit, posts[start : start + BATCH], "public")

    def _gauges(self, wave: int) -> None:
        self.caller.insist(self.sp.ingest.submit, self.night.readings(wave), "gauges")

    def _recognized(self, incident: Incident) -> bool:
        last = {event.case: event.sequence for event in self.events(incident)}
        return last == {answer.case: answer.events for answer in self.sp.desk.goals(incident.id)}

    def _processed(self, wave: int) -> bool:
        counts = self.sp.gateway.status().counts
        sent, erased = self.night.numbers(wave).stop, len(self.erased)
        return counts["messages.processed"] >= sent and counts.get("messages.erased", 0) >= erased

    def _require_none_dead(self) -> None:
        if any(n for name, n in self.sp.gateway.status().counts.items() if name.startswith("dead")):
            for letter in self.sp.gateway.dead():
                raise Stuck(f"a message on {letter.subject} is dead: {letter.reason}")

    def _idle(self) -> bool:
        waiting = any(count for name, count in self.counts().items() if name.startswith("waiting"))
        return not waiting and not self.sp.desk.jobs(unfinished=True)
