"""What the software infers: who lags, what was left undone, and what to release."""

from collections import Counter, defaultdict
from typing import get_args

from fastapi import APIRouter, Response

from stormplan.errors import NotFound
from stormplan.model.advice import Outcome, ReviewedDuty
from stormplan.model.plan import zone_named
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User
from stormplan_desk.console.wording import rung

router = APIRouter()


@router.get("/incidents/{id}/goals")
def goals(v: User, id: str) -> Response:
    answers = sorted(v.sp.desk.goals(id), key=lambda one: (not one.lagging, one.actor))
    board = v.sp.desk.board(id)
    steps = {item.step: item for item in board.items}
    # An agency's ticks may fit every level alike, which says nothing yet.
    telling = [
        one
        for one in answers
        if one.lagging or len({round(share, 2) for share in one.probabilities.values()}) > 1
    ]
    silent = {one.actor or one.case for one in answers} - {one.actor or one.case for one in telling}
    values = {"answers": v.paged(telling, 60), "silent": sorted(silent), "steps": steps}
    return show(v, "goals", board.incident, **values)


@router.get("/incidents/{id}/goals/history")
def history(v: User, id: str) -> Response:
    events = v.sp.desk.case_events([v["case"]])
    if not events:
        raise NotFound("Nothing to infer from yet. Declare a level and tick some steps.")
    answers = list(v.sp.recognizer.follow(events[-1].model, events))[: len(events)]
    incident, say = v.sp.desk.incident(id), v.wording
    ladders = v.sp.desk.document(incident.document).ladders
    hazard = incident.standings[0].hazard if incident.standings else None
    series = [
        {
            "label": say.level(goal),
            "tone": f"rung-{rung(goal, ladders, hazard)}",
            "values": [round(100 * answer.probabilities.get(goal, 0), 1) for answer in answers],
        }
        for goal in sorted(answers[-1].probabilities)
    ]
    labels = [say.when(one.time, zone_named(incident.zone)) if one.time else "" for one in events]
    drawing = {"labels": labels, "series": series, "top": 100, "unit": "%", "stepped": True}
    return show(v, "history", incident, events=events, drawing=drawing)


@router.get("/incidents/{id}/reports")
def reports(v: User, id: str) -> Response:
    board = v.sp.desk.board(id, actors=v.caller.actors)
    filed = [
        report
        for report in v.sp.desk.reports(id)
        if not v.caller.actors or report.actor in v.caller.actors
    ]
    actors = [one.actor for one in board.tallies if one.actor and v.caller.acts_for(one.actor)]
    return show(v, "reports", board.incident, reports=v.paged(filed, 10), actors=actors)


@router.post("/incidents/{id}/reports")
def file_report(v: User, id: str) -> Response:
    v.sp.desk.file_report(id, v["actor"], v["text"].replace("\r\n", "\n"), key=v.key)
    return v.done(f"/incidents/{id}/reports", stay=True)


@router.get("/incidents/{id}/review")
def after_action(v: User, id: str) -> Response:
    """Unlike the board, this holds the duties that a declaration has ended."""
    by_actor: dict[str, list[ReviewedDuty]] = defaultdict(list)
    duties = v.sp.advisor.after_action(id).duties
    for duty in duties:
        by_actor[duty.actor or ""].append(duty)
    counts = Counter(duty.outcome for duty in duties)
    totals = {outcome: counts[outcome] for outcome in get_args(Outcome) if counts[outcome]}
    return show(v, "after_action", v.sp.desk.incident(id), agencies=by_actor, totals=totals)


@router.get("/reservoirs")
def reservoirs(v: User) -> Response:
    return v.page("reservoirs", gauges=v.paged(v.sp.desk.gauge_clones(), 10))
