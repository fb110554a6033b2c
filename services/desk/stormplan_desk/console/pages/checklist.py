"""The checklists, and marking their steps."""

from dataclasses import replace
from typing import get_args

from fastapi import APIRouter, Response

from stormplan.errors import NotFound
from stormplan.model.desk.incidents import Board, MarkState
from stormplan_desk.console.pages.incidents import STATES, pressing, show
from stormplan_desk.console.visit import User, Visit

router = APIRouter()


def chosen_board(v: Visit, id: str) -> Board:
    """Return an agency's own board, or the one that is asked for; "-" names no one."""
    if v.caller.actors or v["actor"] != "-":
        return v.sp.desk.board(id, actors=v.caller.actors or filter(None, [v["actor"]]))
    board = v.sp.desk.board(id)
    items = tuple(item for item in board.items if not item.actor or item.state == "forbidden")
    return replace(board, items=items)


@router.get("/incidents/{id}/checklist")
def checklist(v: User, id: str) -> Response:
    board, words = chosen_board(v, id), v["q"].casefold()
    items = [
        item
        for item in board.items
        if item.state == "forbidden"
        or words in f"{item.actor or ''} {item.action} {item.object} {item.quote}".casefold()
    ]
    items.sort(key=pressing)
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
    board = chosen_board(v, id)
    board = replace(board, items=tuple(sorted(board.items, key=pressing)))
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
