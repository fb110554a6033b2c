"""The checklists, and marking their steps."""

from dataclasses import replace
from typing import get_args

from fastapi import APIRouter, Response

from stormplan.errors import NotFound
from stormplan.model.desk.incidents import STANDING, Board, BoardItem, ItemState, MarkState
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User, Visit

router = APIRouter()
STATES = get_args(ItemState)


def chosen_board(v: Visit, id: str) -> Board:
    """Return an agency's own board, or the one that is asked for; "-" names no one."""
    if v.caller.actors or v["actor"] != "-":
        return v.sp.desk.board(id, actors=v.caller.actors or filter(None, [v["actor"]]))
    board = v.sp.desk.board(id)
    items = tuple(item for item in board.items if not item.actor or item.state == "forbidden")
    return replace(board, items=items)


def _wanted(v: Visit, board: Board) -> list[BoardItem]:
    """Return what the search and the choice of duties leave, and every restriction."""
    words = v.usual("q", v.sp.desk.document(board.incident.document)).casefold() if v["q"] else ""
    return [
        item
        for item in board.items
        if item.state == "forbidden"
        or (
            not (v["levelled"] and item.basis in STANDING)
            and words in f"{item.actor or ''} {item.action} {item.object} {item.quote}".casefold()
        )
    ]


@router.get("/incidents/{id}/checklist")
def checklist(v: User, id: str) -> Response:
    items = _wanted(v, board := chosen_board(v, id))
    by_state = {state: [item for item in items if item.state == state] for state in STATES}
    steps = [item for item in items if item.state != "forbidden"]
    return show(
        v,
        "checklist",
        board.incident,
        board=board,
        by_state=by_state,
        mixed=len({item.basis in STANDING for item in board.items}) > 1,
        items=v.paged(by_state[v.choice("state", STATES)] if v["state"] else steps, 50),
        steps={item.step: item for item in board.items},
    )


@router.get("/incidents/{id}/print")
def printed(v: User, id: str) -> Response:
    board = chosen_board(v, id)
    board = replace(board, items=tuple(_wanted(v, board)))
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
