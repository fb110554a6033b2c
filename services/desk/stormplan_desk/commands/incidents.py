"""The officer's part of the night: open an incident, declare levels, confirm facts, close it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from stormplan.errors import BadInput, NoPlan
from stormplan.model.desk.incidents import Amendment, Incident
from stormplan.model.plan import machine_zone
from stormplan.model.situation import Capacity, Declaration, Fact
from stormplan_desk.commands import showing
from stormplan_desk.commands.documents import Of
from stormplan_desk.commands.session import (
    IncidentName,
    Key,
    Note,
    Seen,
    Session,
    When,
    Yes,
    among,
    command,
    moment,
)

Hazard = Annotated[str | None, typer.Option(help="By default the one declared last, else typhoon.")]
OnlyPreview = Annotated[bool, typer.Option("--preview", help="Only show what would change.")]


@command
def open_incident(
    session: Session,
    name: Annotated[str, typer.Argument(help="What to call it, such as the storm's name.")],
    document: Of = "",
    drill: Annotated[bool, typer.Option("--drill", help="It is an exercise.")] = False,
    zone: Annotated[str, typer.Option(help="Asia/Shanghai, +08:00; else this machine's.")] = "",
    key: Key = "",
) -> None:
    desk = session.sp.desk
    approved = [one for one in desk.documents() if one.approved]
    plan = approved[0] if len(approved) == 1 and not document else session.document(document)
    incident = desk.open_incident(plan.id, name, drill=drill, zone=zone or machine_zone(), key=key)
    session.show(incident, [showing.incident(incident)])


@command
def incidents(session: Session) -> None:
    listed = session.sp.desk.incidents()
    session.show(listed, [showing.incident(one) for one in listed] or ["No incidents yet."])


@command
def declare(
    session: Session,
    level: Annotated[
        str | None,
        typer.Argument(help="In any usual spelling: II, 2, 二级; or a warning: 橙色预警."),
    ] = None,
    hazard: Hazard = None,
    converts: Annotated[
        str | None, typer.Option(help="The hazard that it takes over from.")
    ] = None,
    end: Annotated[bool, typer.Option("--end", help="End the response, or the warning.")] = False,
    at: When = None,
    incident: IncidentName = "",
    note: Note = "",
    preview: OnlyPreview = False,
    seen: Seen = None,
    yes: Yes = False,
) -> None:
    found = session.incident(incident)
    declaration = Declaration(
        level=level, hazard=hazard, converts=converts, ends=end, at=moment(at, found.zone)
    )
    _amend(session, found, Amendment(declaration=declaration), note, preview, seen, yes)


@command
def fact(
    session: Session,
    condition: Annotated[str, typer.Argument(help="As the board gives it, or a part of that.")],
    no: Annotated[bool, typer.Option("--no", help="It does not hold.")] = False,
    unknown: Annotated[bool, typer.Option("--unknown", help="Withdraw what was said.")] = False,
    at: When = None,
    incident: IncidentName = "",
    note: Note = "",
    preview: OnlyPreview = False,
    seen: Seen = None,
    yes: Yes = False,
) -> None:
    board = session.sp.desk.board(session.incident(incident).id)
    found = board.incident
    conditions = [one.condition for one in found.situation.facts]
    if not unknown:
        conditions += [item.condition for item in board.items if item.condition]
        conditions += [stage.condition for stage in board.later]
    condition = among(condition, conditions, "condition")
    said = Fact(condition=condition, holds=not no, at=moment(at, found.zone))
    amendment = Amendment(withdrawn=(condition,)) if unknown else Amendment(facts=(said,))
    _amend(session, found, amendment, note, preview, seen, yes)


@command
def set_circumstances(
    session: Session,
    landfall: Annotated[str | None, typer.Option(help='A time, +36h, or "unknown".')] = None,
    passed: Annotated[str | None, typer.Option(help='When the storm left, or "unknown".')] = None,
    out: Annotated[
        list[str] | None, typer.Option("--unavailable", help="An agency, route or resource.")
    ] = None,
    back: Annotated[list[str] | None, typer.Option("--available", help="One that is back.")] = None,
    teams: Annotated[list[str] | None, typer.Option(metavar="NAME=N", help="A capacity.")] = None,
    incident: IncidentName = "",
    note: Note = "",
    preview: OnlyPreview = False,
    seen: Seen = None,
    yes: Yes = False,
) -> None:
    found = session.incident(incident)
    amendment = Amendment(
        landfall=None if landfall == "unknown" else moment(landfall, found.zone, ahead=True),
        passed=None if passed == "unknown" else moment(passed, found.zone),
        out=tuple(out or ()),
        back=tuple(among(name, found.situation.unavailable, "outage") for name in back or ()),
        capacities=tuple(map(_capacity, teams or ())),
    )
    times = {"landfall": landfall, "passed": passed}
    amendment = replace(amendment, withdrawn=tuple(n for n in times if times[n] == "unknown"))
    if amendment == Amendment():
        raise BadInput("give --landfall, --passed, --unavailable, --available or --teams")
    _amend(session, found, amendment, note, preview, seen, yes)


@command
def order(
    session: Session,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="In English or Chinese.")],
    lift: Annotated[bool, typer.Option("--lift", help="End the order that has this text.")] = False,
    incident: IncidentName = "",
    note: Note = "",
    preview: OnlyPreview = False,
    seen: Seen = None,
    yes: Yes = False,
) -> None:
    found = session.incident(incident)
    if lift:
        lifted = among(text, (one.text for one in found.situation.directives), "order")
        _amend(session, found, Amendment(lifted=(lifted,)), note, preview, seen, yes)
        return
    session.sp.desk.wait(incident=found.id)
    task = session.sp.desk.plan(found.id).task
    followed = session.sp.planner.follow(task.domain, task.problem, text, finish=False)
    if followed.refusals:
        faults = "; ".join(f'"{one.words}": {one.reason}' for one in followed.refusals)
        raise NoPlan(f"nothing was recorded: {faults}")
    lines = [
        f"{number}. {step.title}{' (filled in)' * (step.clause is None)}"
        for number, step in enumerate(followed.steps, 1)
    ]
    lines += [f"Withheld: {step.title}" for step in followed.withheld]
    amendment = Amendment(directive=followed.directive(text, task))
    _amend(session, found, amendment, note, preview, seen, yes, lines)


@command
def close(session: Session, incident: IncidentName = "", note: Note = "", yes: Yes = False) -> None:
    board = session.sp.desk.board(session.incident(incident).id)
    left = sum(item.state in ("overdue", "blocked", "planned") for item in board.items)
    lines = [showing.incident(board.incident), f"{left} of the duties in force are unfinished."]
    if board.incident.situation.declarations[1:]:
        lines.append("For those that have ended too: stormplan advise incident")
    session.confirm("Close it for good?", lines, yes)
    closed = session.sp.desk.close_incident(
        board.incident.id, seen=board.incident.revision, note=note
    )
    session.show(closed, [showing.incident(closed), *lines[1:]])


def _capacity(text: str) -> Capacity:
    name, _, teams = text.rpartition("=")
    if not (name and teams.strip().isdecimal()):
        raise BadInput(f"--teams {text!r}: write NAME=N, as in Police=3")
    return Capacity(name=name, teams=int(teams))


def _amend(
    session: Session,
    incident: Incident,
    amendment: Amendment,
    note: str,
    only_preview: bool,
    seen: int | None,
    yes: bool,
    understood: Sequence[str] = (),
) -> None:
    desk = session.sp.desk
    preview = desk.preview(incident.id, amendment)
    lines = [*understood, *(preview.warnings if understood else showing.preview(preview))]
    if only_preview:
        session.show(preview, [*lines, f"Nothing was recorded (revision {preview.seen})."])
        return
    asked = session.confirm("Record it?", [showing.incident(incident), *lines], yes)
    seen = incident.revision if seen is None else seen
    amended = desk.amend(incident.id, amendment, seen=seen, note=note)
    session.show(
        {"incident": amended, "changes": preview.changes, "warnings": preview.warnings},
        [*([] if asked else lines), *showing.facts(incident, amended), showing.incident(amended)],
    )
