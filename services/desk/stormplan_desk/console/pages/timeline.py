"""An incident's schedule, as a chart and as files."""

from dataclasses import replace
from datetime import datetime
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from fastapi import APIRouter, Response

from stormplan.client import Client
from stormplan.model.desk.incidents import Board, BoardItem
from stormplan.model.desk.record import Job
from stormplan.model.plan import Format, Occurrence, zone_named
from stormplan_desk.console.pages.checklist import chosen_board
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User, Visit, download
from stormplan_desk.console.wording import work

router = APIRouter()
FORMATS: tuple[Format, ...] = ("xlsx", "ics")
ROWS, REPEATS = 30, 12


@cached(LRUCache(8), key=lambda sp, *asked: asked, lock=Lock())
def _occurrences(sp: Client, id: str, job: Job | None) -> dict[str, tuple[Occurrence, ...]]:
    """The plan changes only with its job."""
    return {step.id: step.occurrences for step in sp.desk.plan(id).plan.steps}


@router.get("/incidents/{id}/timeline")
def timeline(v: User, id: str) -> Response:
    board = chosen_board(v, id)
    timed = [item for item in board.items if item.start or item.due]
    page = v.paged(timed, ROWS)
    times = _occurrences(v.sp, id, board.job) if any(item.start for item in page.rows) else {}
    drawing = _frame(v, board) | {
        "rows": [_row(v, item, times.get(item.step, ())) for item in page.rows]
    }
    return show(v, "timeline", board.incident, board=board, page=page, drawing=drawing)


def _frame(v: Visit, board: Board) -> dict[str, Any]:
    incident = board.incident
    offset = board.at.astimezone(zone_named(incident.zone)).utcoffset()
    return {
        "offset": offset.total_seconds() / 60 if offset else 0,
        "landfall": _stamp(incident.situation.landfall),
        "landfallName": v.wording.say("Landfall"),
        "day": "M月D日" if v.wording.language == "zh" else "D MMM",
        "step": f"/incidents/{incident.id}/step",
    }


def _row(v: Visit, item: BoardItem, times: tuple[Occurrence, ...]) -> dict[str, Any]:
    coming = [one for one in times if one.number >= item.occurrence][:REPEATS]
    return {
        "id": item.step,
        "actor": item.actor or v.wording.say("No one named"),
        "work": work(item),
        "state": "may" if item.modality == "may" else item.state,
        "due": _stamp(item.due),
        "bars": [[_stamp(one.start), _stamp(one.end)] for one in coming],
    }


def _stamp(time: datetime | None) -> int | None:
    return round(time.timestamp() * 1000) if time else None


@router.get("/incidents/{id}/schedule")
def schedule(v: User, id: str) -> Response:
    stored, kind = v.sp.desk.plan(id), v.choice("format", FORMATS)
    drill = v.sp.desk.incident(id).drill
    label = f"[{v.wording.say('DRILL')}] " * drill
    task = replace(stored.task, title=label + stored.task.title)
    data = v.sp.planner.render(task, stored.plan, kind, v["actor"] or None)
    return download(data, f"{'drill-' * drill}schedule.{kind}")
