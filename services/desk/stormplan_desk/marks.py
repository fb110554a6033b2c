"""Ticks, blocks and skips. The table holds the last word on each occurrence of each step."""

from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from typing import get_args

import sqlalchemy as sa

from stormplan.caller import Caller
from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.desk.incidents import BoardItem, Mark, MarkState
from stormplan.model.situation import Tick
from stormplan.model.task import Step
from stormplan_desk import cases, incidents, limits, plans
from stormplan_desk.checklist import FINISHING, View
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Moment, Write, column, matching, metadata

table = sa.Table(
    "marks",
    metadata,
    column("incident", key=True),
    column("step", key=True),
    column("occurrence", sa.Integer, key=True),
    column("state"),
    column("note"),
    column("by"),
    column("at", Moment),
    column("revision", sa.BigInteger),
)


def by_step(db: sa.Connection, incident: str, *steps: str) -> dict[str, list[Mark]]:
    """Return the marks of these steps, or of all, each step's oldest first."""
    query = matching(table, incident=incident).order_by(table.c.revision)
    if steps:
        query = query.where(table.c.step.in_(steps))
    found = defaultdict(list)
    for _, step, number, state, note, by, at, revision in db.execute(query).all():
        found[step].append(
            Mark(
                step=step,
                occurrence=number,
                state=state,
                note=note,
                by=by,
                at=at,
                revision=revision,
            )
        )
    return dict(found)


def ticks(db: sa.Connection, incident: str) -> tuple[Tick, ...]:
    """Return what planning treats as finished. A skip counts, so that what follows can go on."""
    query = matching(table, incident=incident).where(table.c.state.in_(FINISHING))
    return tuple(
        Tick(step=step, occurrence=number, at=at, by=by, skipped=state == "skipped")
        for _, step, number, state, _, by, at, _ in db.execute(query.order_by("revision")).all()
    )


def put(
    write: Write,
    caller: Caller,
    *,
    incident: str,
    seen: int,
    step: str,
    state: str,
    note: str,
    occurrence: int | None,
    at: datetime | None,
) -> Mark:
    """Record someone's word on a step, unless it would overwrite one that they have not seen."""
    word, note = _word(state), limits.note(note)
    if word != "done" and not note:
        raise BadInput(f"say in a note why the step is {word}")
    current = incidents.get_open(write.db, incident, seen)
    checklist = plans.checklist(write.db, incident)
    if step in checklist.unplanned:
        raise Conflict(f"step {step} cannot be marked: {checklist.unplanned[step]}")
    if (planned := checklist.steps.get(step)) is None:
        raise NotFound(f"{current.name} has no step {step!r} in force; read its board")
    caller.require_actor(planned.actor)
    marks = by_step(write.db, incident, step, *checklist.before.get(step, ()))
    if step in marks and (last := marks[step][-1]).revision > seen:
        raise Conflict(f"{_said(last)}, which you have not seen; nothing was recorded")
    at = limits.past(at, write.at, "the time given")
    view = View(checklist, current, marks, at)
    item, standing = view.item(planned), view.standing(planned)
    if occurrence is None:
        occurrence = _occurrence(view, planned, item, word)
    elif not 0 <= occurrence <= view.turn(planned, write.at).covered + bool(planned.timing.every):
        raise BadInput(f"step {step} has no occurrence {occurrence}, or not yet")
    was = standing.get(occurrence)
    if word == "open" and was is None:
        raise Conflict(f"step {step} has no mark to take back")
    if word != "open" and was and was.state in FINISHING:
        raise Conflict(f"{_said(was)}; reopen it first if that is wrong")
    if word in FINISHING and (opens := planned.timing.opens) and at < opens:
        raise BadInput(f"step {step} came into force at {limits.shown(opens)}, after that time")

    current = incidents.advance(write, current)
    mark = Mark(
        step=step,
        occurrence=occurrence,
        state=word,
        note=note,
        by=write.by,
        at=at,
        revision=current.revision,
    )
    # Whatever is said now ends a block, also one on an earlier occurrence.
    write.db.execute(table.delete().filter_by(incident=incident, step=step, state="blocked"))
    write.put(table, incident=incident, **asdict(mark))
    audit.log(
        write,
        "reopened" if word == "open" else word,
        f"{item.action} {item.object}".strip().replace("\0", ""),
        incident=current,
        actor=item.actor,
        note=note,
        details=_details(item, mark),
    )
    feed.announce(write, "step", step, document=current.document, incident=incident)
    cases.marked(write, current, planned, mark, was)
    return mark


def _word(state: str) -> MarkState:
    words: tuple[MarkState, ...] = get_args(MarkState)
    for word in words:
        if word == (state or "done"):
            return word
    raise BadInput(f"a step cannot be {state!r}; use one of {', '.join(words)}")


def _occurrence(view: View, step: Step, item: BoardItem, word: MarkState) -> int:
    if item.mark and word == "open":
        return item.mark.occurrence
    # A second tick in one period is a colleague's repeat, and must not use up the next report.
    return item.occurrence if word == "blocked" else view.turn(step, view.now).covered


def _said(mark: Mark) -> str:
    return f"{mark.by} marked step {mark.step} {mark.state} at {limits.shown(mark.at)}"


def _details(item: BoardItem, mark: Mark) -> dict[str, object]:
    """Return what a review of the incident needs: whether it was late, or out of order."""
    return {
        "step": item.step,
        "duty": item.duty,
        "occurrence": mark.occurrence,
        "at": mark.at,
        "due": item.due if mark.occurrence == item.occurrence else None,
        "was": item.state,
        "unfinished": " ".join(item.after),
        "hazard": item.hazard,
        "level": item.level,
        "section": item.section,
    }
