"""The checklists, marking their steps, and the schedule as a chart and as files."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from fastapi import APIRouter, Response

from stormplan.errors import NotFound
from stormplan.model.desk.incidents import Board, ItemState, MarkState
from stormplan.model.plan import Format
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User, Visit, download

router = APIRouter()
STATES = get_args(ItemState)
FORMATS: tuple[Format, ...] = ("svg", "xlsx", "ics")
CHARTED_STEPS = 200
"""A chart of more is unreadable, so it is shown an agency at a time."""
_NEVER = datetime.max.replace(tzinfo=UTC)


def _board(v: Visit, id: str) -> Board:
    """Return an agency's own board, or the one that is asked for; "-" names no one."""
    if v.caller.actors or v["actor"] != "-":
        return v.sp.desk.board(id, actors=v.caller.actors or filter(None, [v["actor"]]))
    board = v.sp.desk.board(id)
    items = tuple(item for item in board.items if not item.actor or item.state == "forbidden")
    return replace(board, items=items)


@router.get("/incidents/{id}/checklist")
def checklist(v: User, id: str) -> Response:
    board, words = _board(v, id), v["q"].casefold()
    items = [
        item
        for item in board.items
        if item.state == "forbidden"
        or words in f"{item.actor or ''} {item.action} {item.object} {item.quote}".casefold()
    ]
    items.sort(key=lambda one: (STATES.index(one.state), one.due or _NEVER))
    by_state = {state: [item for item in items if item.state == state] for state in STATES}
    steps = [item for item in items if item.state != "forbidden"]
    return show(
        v,
        "checklist",
        board.incident,
        board=board,
        by_state=by_state,
        items=v.paged(by_state[v.choice("state", STATES)] if v["state"] else steps, 50),
        steps={item.step: item for item in board.items},
    )


@router.get("/incidents/{id}/print")
def printed(v: User, id: str) -> Response:
    board = _board(v, id)
    return show(v, "printed", board.incident, board=board)


@router.get("/incidents/{id}/step")
def step(v: User, id: str) -> Response:
    board = v.sp.desk.board(id, steps=[v["step"]])
    if not (items := [item for item in board.items if item.step == v["step"]]):
        raise NotFound("This step is no longer in force. Go back to the checklist.")
    return show(v, "step", board.incident, item=items[0])


@router.post("/incidents/{id}/mark")
def mark(v: User, id: str) -> Response:
    state = v.choice("mark", get_args(MarkState))
    v.sp.desk.mark(id, v["step"], state, seen=v.number("seen"), note=v["note"], key=v.key)
    return v.done(f"/incidents/{id}/checklist", stay=True)


@router.get("/incidents/{id}/timeline")
def timeline(v: User, id: str) -> Response:
    board = v.sp.desk.board(id)
    planned = [item for item in board.items if item.start]
    actors = list(dict.fromkeys(item.actor for item in planned if item.actor))
    whole = len(planned) <= CHARTED_STEPS or not actors
    actor = v["actor"] or ("" if whole else actors[0])
    ready = planned or (board.job and board.job.state == "done")
    values = {"actors": actors, "actor": actor, "whole": whole, "ready": ready}
    return show(v, "timeline", board.incident, board=board, **values)


@router.get("/incidents/{id}/schedule")
def schedule(v: User, id: str) -> Response:
    stored, kind = v.sp.desk.plan(id), v.choice("format", FORMATS)
    drill = v.sp.desk.incident(id).drill
    label = f"[{v.wording.say('DRILL')}] " * drill
    task = replace(stored.task, title=label + stored.task.title)
    data = v.sp.planner.render(task, stored.plan, kind, v["actor"] or None)
    if kind != "svg":
        return download(data, f"{'drill-' * drill}schedule.{kind}")
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
    return Response(data, headers=policy, media_type="image/svg+xml")
