"""What the software infers: who lags, what a report leaves out, and what to release."""

from fastapi import APIRouter, Response

from stormplan.errors import NotFound
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User

router = APIRouter()


@router.get("/incidents/{id}/goals")
def goals(v: User, id: str) -> Response:
    answers = sorted(v.sp.desk.goals(id), key=lambda one: (not one.lagging, one.actor))
    board = v.sp.desk.board(id)
    steps = {item.step: item for item in board.items}
    return show(v, "goals", board.incident, answers=v.paged(answers, 60), steps=steps)


@router.get("/incidents/{id}/goals/history")
def history(v: User, id: str) -> Response:
    events = v.sp.desk.case_events([v["case"]])
    if not events:
        raise NotFound("Nothing to infer from yet. Declare a level and tick some steps.")
    answers = list(v.sp.recognizer.follow(events[-1].model, events))[: len(events)]
    series = {
        v.wording.level(goal): [100 * answer.probabilities.get(goal, 0) for answer in answers]
        for goal in sorted(answers[-1].probabilities)
    }
    return show(v, "history", v.sp.desk.incident(id), events=events, series=series)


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


@router.get("/reservoirs")
def reservoirs(v: User) -> Response:
    return v.page("reservoirs", gauges=v.paged(v.sp.desk.gauge_clones(), 20))
