"""The features of a running incident, and of its record."""

import io
from dataclasses import replace
from functools import partial

import stormplan
from benchmarks.interfaces import texts
from benchmarks.interfaces.feature import Case, Feature, Ways
from benchmarks.interfaces.plans import stored
from benchmarks.servers import eventually
from stormplan.model.desk.incidents import Board, Incident
from stormplan.model.situation import Declaration

SERVICES = "desk,compiler,planner"


def opened(c: Case, duties: int) -> Incident:
    document = stored(c, texts.review(c.chance, duties))
    c.sp.desk.approve(document, version=1)
    c.settle()
    return c.sp.desk.open_incident(document, f"{texts.place(c.chance)} {document}")


def running(c: Case, duties: int) -> Board:
    incident = opened(c, duties)
    c.sp.desk.amend(incident.id, Declaration(level="I"), seen=incident.revision)
    c.settle()
    return c.sp.desk.board(incident.id)


def declare(c: Case) -> Ways:
    incident = opened(c, c.size)
    id, seen = incident.id, incident.revision

    def flow() -> None:
        c.sp.desk.amend(id, Declaration(level="I"), seen=seen)
        c.settle()

    def web() -> None:
        page = c.console().post(f"incidents/{id}/amend", level="I", seen=seen)
        c.settle()
        c.console().get(page)

    return Ways(flow=flow, cli=("desk", "declare", "I", "-i", id, "--json"), web=web)


def replan(c: Case) -> Ways:
    board = running(c, c.size)
    id, seen, step = board.incident.id, board.incident.revision, board.items[0].step

    def flow() -> None:
        c.sp.desk.mark(id, step, seen=seen)
        c.settle()

    def web() -> None:
        page = c.console().post(f"incidents/{id}/mark", step=step, mark="done", seen=seen)
        c.settle()
        c.console().get(page)

    return Ways(flow=flow, cli=("desk", "tick", step, "-i", id), web=web)


def handover(c: Case) -> Ways:
    id = running(c, c.size).incident.id
    return Ways(
        call=lambda: c.sp.desk.handover(id),
        cli=("desk", "handover", "-i", id),
        web=lambda: c.console().get(f"incidents/{id}/handover"),
    )


def follow(c: Case) -> Ways:
    board = running(c, c.size)
    id, (first, second) = board.incident.id, c.chance.sample(board.items, 2)
    order = f"{first.action.title()} {first.object}, then {second.action} {second.object}."
    task = c.sp.desk.plan(id).task
    files = c.file("domain.pddl", task.domain), c.file("problem.pddl", task.problem)
    return Ways(
        call=lambda: c.sp.planner.follow(task.domain, task.problem, order, finish=False).steps[1],
        cli=("follow", *files, "--orders", order, "--orders-only", "--json"),
        web=lambda: c.console().post(f"incidents/{id}/order", text=order),
    )


def report(c: Case) -> Ways:
    board = running(c, 40)
    id, actor = board.incident.id, board.items[0].actor or ""
    text = " ".join(texts.deeds(c.chance, c.size))

    def wait() -> None:
        eventually(lambda: (filed := c.sp.desk.reports(id)[0]).marking or filed.failure)
        assert c.sp.desk.reports(id)[0].marking

    def flow() -> None:
        c.sp.desk.file_report(id, actor, text)
        wait()

    def web() -> None:
        page = c.console().post(f"incidents/{id}/reports", actor=actor, text=text)
        wait()
        c.console().get(page)

    file = c.file("report.txt", text)
    return Ways(flow=flow, cli=("desk", "report", file, "--actor", actor, "-i", id), web=web)


def after_action(c: Case) -> Ways:
    id = running(c, c.size).incident.id
    return Ways(
        call=lambda: c.sp.advisor.after_action(id), cli=("advise", "incident", id, "--json")
    )


def backup(c: Case) -> Ways:
    running(c, c.size)
    return Ways(call=lambda: c.sp.desk.backup(io.BytesIO()), cli=("backup", c.folder / "backup"))


def restore(c: Case) -> Ways:
    with stormplan.connect(data=c.folder / "old") as old:
        running(replace(c, sp=old), c.size)
        old.desk.backup(copy := io.BytesIO())
    file = c.file("backup", copy.getvalue())
    c.sp.desk.incidents()
    return Ways(call=partial(c.sp.desk.restore, io.BytesIO(copy.getvalue())), cli=("restore", file))


FEATURES = (
    Feature("declare", 200, "duties", SERVICES, declare),
    Feature("replan", 200, "duties", SERVICES, replan),
    Feature("handover", 200, "duties", SERVICES, handover),
    Feature("follow", 200, "duties", f"{SERVICES},extractor", follow),
    Feature("report", 5, "sentences", f"{SERVICES},extractor,advisor", report),
    Feature("after-action review", 200, "duties", f"{SERVICES},advisor", after_action),
    Feature("backup", 200, "duties", SERVICES, backup, new_record=True),
    Feature("restore", 200, "duties", "desk", restore, new_record=True),
)
