"""Everyone's part of the night: read the board, mark steps, hand over."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from stormplan.cli import write_file
from stormplan.model.desk.incidents import MarkState
from stormplan.model.script import as_usual, as_written
from stormplan_desk.commands import showing
from stormplan_desk.commands.session import (
    IncidentName,
    Note,
    Seen,
    Session,
    When,
    among,
    command,
    moment,
    only,
)

Actors = Annotated[list[str] | None, typer.Option("--actor", help="Only this agency's duties.")]
Quotes = Annotated[bool, typer.Option("--quotes", help="Show each duty's clause.")]


@command
def board(
    session: Session,
    incident: IncidentName = "",
    actor: Actors = None,
    todo: Annotated[bool, typer.Option("--todo", help="Leave out what is finished.")] = False,
    quotes: Quotes = False,
) -> None:
    shown = session.sp.desk.board(session.incident(incident, reading=True).id)
    known = [tally.actor for tally in shown.tallies if tally.actor]
    script = session.sp.desk.document(shown.incident.document).script
    actors = {among(as_usual(name, script), known, "agency with duties") for name in actor or ()}
    items = tuple(
        item
        for item in shown.items
        if (not actors or item.actor in actors or item.state == "forbidden")
        and not (todo and item.state in ("done", "skipped"))
    )
    shown = replace(shown, items=items)
    session.show(shown, (as_written(line, script) for line in showing.board(shown, quotes)))


def _marking(state: MarkState) -> Callable[..., None]:
    @command
    def mark(
        session: Session,
        step: Annotated[str, typer.Argument(help="Its id on the board, or the start of that.")],
        note: Note = "",
        at: When = None,
        occurrence: Annotated[int | None, typer.Option(help="Of a recurring step, from 0.")] = None,
        incident: IncidentName = "",
        seen: Seen = None,
    ) -> None:
        desk = session.sp.desk
        before = desk.board(session.incident(incident).id)
        found = before.incident
        items = [item for item in before.items if item.step == step]
        items = items or [item for item in before.items if step and item.step.startswith(step)]
        id = only(items, (), "step", step, lambda item: f"{item.step} ({item.action})").step
        made = desk.mark(
            found.id,
            id,
            state,
            seen=found.revision if seen is None else seen,
            note=note,
            occurrence=occurrence,
            at=moment(at, found.zone),
        )
        after = desk.board(found.id, steps=[id]).items
        session.show(made, [showing.incident(found), *(showing.item(i, found.zone) for i in after)])

    return mark


tick, block, skip, reopen = (
    _marking("done"),
    _marking("blocked"),
    _marking("skipped"),
    _marking("open"),
)


@command
def handover(
    session: Session, incident: IncidentName = "", since: When = None, quotes: Quotes = False
) -> None:
    found = session.incident(incident, reading=True)
    shown = session.sp.desk.handover(found.id, moment(since, found.zone))
    lines = [
        f"Handover, on {shown.document.name}, version {shown.board.incident.version}",
        *showing.board(shown.board, quotes, attention=True),
        "",
        "What was done",
        *(showing.entry(entry, found.zone) for entry in shown.entries),
    ]
    session.show(shown, (as_written(line, shown.document.script) for line in lines))


@command
def plan(
    session: Session,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    incident: IncidentName = "",
    document: Annotated[
        str, typer.Option("--document", "-d", help="With --level: an approved document.")
    ] = "",
    level: Annotated[str | None, typer.Option(help="A level's plan, not an incident's.")] = None,
    hazard: Annotated[str | None, typer.Option(help="By default typhoon.")] = None,
) -> None:
    sp = session.sp
    if document or level:
        stored = sp.desk.level_plan(session.document(document).id, level, hazard)
    else:
        found = session.incident(incident, reading=True)
        sp.desk.wait(incident=found.id, timeout=60)
        stored = sp.desk.plan(found.id)
    task, actions = stored.task, "".join(f"{action}\n" for action in stored.plan.actions)
    files: dict[str, str | bytes] = {
        "domain.pddl": task.domain,
        "problem.pddl": task.problem,
        "plan.txt": actions,
        "plan.json": sp.planner.render(task, stored.plan, "json"),
        "plan.html": sp.planner.render(task, stored.plan, "html"),
    }
    if stored.plan.partial_problem:
        files["partial-problem.pddl"] = stored.plan.partial_problem
    elif out.is_dir():
        (out / "partial-problem.pddl").unlink(missing_ok=True)
    for name, content in files.items():
        write_file(out / name, content)
    result = {"revision": stored.revision, "files": [str(out / name) for name in files]}
    session.show(result, [f"Wrote {', '.join(files)} in {out}, as of revision {stored.revision}."])


@command
def goals(session: Session, incident: IncidentName = "") -> None:
    found = session.incident(incident, reading=True)
    answers = sorted(session.sp.desk.goals(found.id), key=lambda answer: not answer.lagging)
    lines = list(showing.goals(answers, session.sp.desk.board(found.id)))
    session.show(answers, [showing.incident(found), *(lines or ["Nothing has been inferred yet."])])
