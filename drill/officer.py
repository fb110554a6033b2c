"""The duty officer's part. She waits for what she depends on, so her log has one right order."""

from dataclasses import dataclass, field
from datetime import timedelta

from drill.caller import Caller
from drill.night import CAPACITY, CITY, ERASED, GAUGES, PLAN, SORTED, Night
from stormplan.client import Client
from stormplan.model.cloning import ClonerFile, CloneSettings
from stormplan.model.desk.incidents import Amendment, Board, BoardItem, MarkState
from stormplan.model.desk.messages import ClusterFilter, ClusterState
from stormplan.model.desk.storms import Following
from stormplan.model.situation import Declaration, Fact

LEVELS = ("IV", "III", "II", "I")
SORTINGS: tuple[ClusterState, ...] = ("confirmed", "taken", "dismissed")


@dataclass
class Deeds:
    """What the officer was told has been recorded."""

    acts: list[str] = field(default_factory=list)
    """As the audit log names them, in order."""
    ticks: list[tuple[str, str]] = field(default_factory=list)
    """Each an agency and its step."""
    reports: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    levels: list[str] = field(default_factory=list)
    out: list[str] = field(default_factory=list)
    sorted: dict[int, ClusterState] = field(default_factory=dict)
    erased: set[int] = field(default_factory=set)
    """These two by the messages' numbers in the night."""


class Officer:
    def __init__(self, sp: Client, night: Night, caller: Caller) -> None:
        self.sp = sp
        self.deeds = Deeds()
        self.incident = ""
        self._night = night
        self._insist, self._until = caller.insist, caller.until

    def open(self) -> None:
        """Approve the plan, put the clones on their gauges, and open the incident at level IV."""
        desk, cloner, insist = self.sp.desk, self.sp.cloner, self._insist
        plan = self._upload(PLAN.read_bytes(), PLAN.name)
        self._approve(plan)
        settings = CloneSettings(system="reservoir", capacity=CAPACITY, leaves=2, optimise=False)
        clone = insist(cloner.learn, ClonerFile(self._night.operator(), "operator.csv"), settings)
        for gauge in GAUGES:
            insist(cloner.deploy, gauge, clone, key=f"deploy {gauge}")
            self.deeds.acts.append("deploy clone")
        opened = insist(desk.open_incident, plan, "Typhoon", zone="Asia/Shanghai", key="open")
        self.incident = opened.id
        self.deeds.acts.append("opened")
        self._declare(LEVELS[0])
        following = Following(storm=self._forecast(0), site=CITY)
        insist(desk.follow_storm, opened.id, following, seen=self._seen(), key="follow")
        self.deeds.acts += ["followed", "set"]

    def work(self, wave: int) -> None:
        scene, second = divmod(wave, 2)
        step = self._tick(wave)
        self._report(wave, step)
        if not second:
            if scene:
                self._approve(self.deeds.documents[-1])
                self._sort(scene - 1)
            self._escalate(scene)
        self._forecast(wave)
        self._upload(self._night.annex(wave), f"annex-{wave}.md")
        if not second:
            self._think_again(wave)

    def end(self) -> None:
        self._amend(Amendment(passed=self._night.start - timedelta(seconds=1)), "passed", "set")
        self._amend(Declaration(ends=True), "end", "declared")

    def close(self) -> None:
        self._insist(self.sp.desk.close_incident, self.incident, seen=self._seen(), key="close")
        self.deeds.acts.append("closed")

    def board(self) -> Board:
        """Return the board once its plan reflects every change."""
        desk, id = self.sp.desk, self.incident
        self._until("the incident's plan", lambda: not desk.jobs(incident=id, unfinished=True))
        return self._insist(desk.board, id)

    def _tick(self, wave: int) -> BoardItem:
        board = self.board()
        undone = [i for i in _steps(board) if not i.mark or i.mark.state == "blocked"]
        step = self._night.random("tick", wave).choice(undone)
        self._mark(board, step, "done", f"tick {wave}")
        self.deeds.ticks.append((step.actor or "", step.step))
        return step

    def _think_again(self, wave: int) -> None:
        """Block or skip a step, or reopen some so that there is always one to tick."""
        board, random = self.board(), self._night.random("mark", wave)
        steps = [item for item in _steps(board) if not item.every]
        undone = [item for item in steps if not item.mark]
        if len(undone) > 4:
            state: MarkState = "skipped" if wave % 4 else "blocked"
            self._mark(board, random.choice(undone), state, f"{state} {wave}")
            return
        for step in random.sample([item for item in steps if item.mark], 2):
            self._mark(board, step, "open", f"reopen {wave} {step.step}")
            board = self.board()

    def _mark(self, board: Board, item: BoardItem, state: MarkState, key: str) -> None:
        seen = board.incident.revision
        self._insist(
            self.sp.desk.mark, self.incident, item.step, state, seen=seen, note=key, key=key
        )
        self.deeds.acts.append("reopened" if state == "open" else state)

    def _report(self, wave: int, step: BoardItem) -> None:
        text, key = f"已{step.action}{step.object}。这是第{wave + 1}期报告。", f"report {wave}"
        file = self.sp.desk.file_report
        filed = self._insist(file, self.incident, step.actor or "", text, key=key)
        self.deeds.reports.append(filed.id)
        self.deeds.acts.append("reported")

    def _escalate(self, scene: int) -> None:
        """Reach the highest level in even steps, and there confirm what one duty waits on."""
        rung = min(len(LEVELS) * (scene + 1) // self._night.scenes, len(LEVELS) - 1)
        if (level := LEVELS[rung]) != self.deeds.levels[-1]:
            self._declare(level)
            if level == LEVELS[-1]:
                waiting = (i.condition or "" for i in self.board().items if i.state == "waiting")
                self._amend(Amendment(facts=(Fact(condition=max(waiting)),)), "fact", "confirmed")

    def _declare(self, level: str) -> None:
        self._amend(Declaration(level=level), f"declare {level}", "declared")
        self.deeds.levels.append(level)

    def _amend(self, amendment: Amendment | Declaration, key: str, act: str) -> None:
        self._insist(self.sp.desk.amend, self.incident, amendment, seen=self._seen(), key=key)
        self.deeds.acts.append(act)

    def _sort(self, scene: int) -> None:
        """Act on a finished scene's messages: a closed road, one cluster, and one to erase."""
        desk, insist, night, deeds = self.sp.desk, self._insist, self._night, self.deeds
        if (road := night.road(scene)) not in deeds.out:
            (said,) = [p for p in insist(desk.proposals, self.incident) if p.subject == road]
            insist(desk.decide_proposals, [said.number], "confirmed", key=f"road {scene}")
            deeds.out.append(road)
            deeds.acts += ["confirmed", "out"]
        report, state = night.first(scene) + SORTED, SORTINGS[scene % len(SORTINGS)]
        insist(desk.decide_clusters, self._clusters(report), state, key=f"sort {scene}")
        deeds.sorted[report] = state
        report = night.first(scene) + ERASED
        insist(desk.erase, clusters=self._clusters(report), key=f"erase {scene}")
        deeds.erased.update(night.copies(scene)[report])
        deeds.acts += [state, "erased"]

    def _clusters(self, report: int) -> list[int]:
        found = self._insist(self.sp.desk.clusters, ClusterFilter(text=self._night.mention(report)))
        return [cluster.number for cluster in found.clusters]

    def _forecast(self, wave: int) -> str:
        night, desk, post = self._night, self.sp.desk, self.sp.ingest.post_bulletin
        (key,) = self._insist(post, "track", night.track(wave), "warning.dat")
        self._insist(post, "alert", night.alert(wave), "alert.xml")
        self._until(
            f"forecast {wave}",
            lambda: desk.storms() and desk.storm(key).fixes[-1].wind_kt == night.last_wind(wave),
        )
        return key

    def _upload(self, content: bytes, name: str) -> str:
        desk = self.sp.desk
        id = self._insist(desk.upload, content, name, key=f"upload {name}").id
        self.deeds.documents.append(id)
        self.deeds.acts.append("uploaded")
        self._until(f"the reading of {name}", lambda: desk.document(id).state == "draft")
        return id

    def _approve(self, document: str) -> None:
        self._insist(self.sp.desk.approve, document, version=1, key=f"approve {document}")
        self.deeds.acts.append("approved")

    def _seen(self) -> int:
        return self._insist(self.sp.desk.incident, self.incident).revision


def _steps(board: Board) -> list[BoardItem]:
    markable = (item for item in board.items if item.state not in ("waiting", "forbidden"))
    return sorted(markable, key=lambda item: item.step)
