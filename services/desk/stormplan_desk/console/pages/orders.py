"""An order in words: the plan that it makes, accepting that plan, and lifting the order."""

from fastapi import APIRouter, Response

from stormplan.model.desk.incidents import Amendment
from stormplan.model.situation import Directive
from stormplan_desk.console.pages.incidents import show
from stormplan_desk.console.visit import User, Visit

router = APIRouter()
WAIT_SECONDS = 30


def _words(v: Visit, name: str) -> str:
    return v[name].replace("\r\n", "\n")


@router.get("/incidents/{id}/order")
def order_form(v: User, id: str) -> Response:
    return show(v, "order", v.sp.desk.incident(id), text="", followed=None)


@router.post("/incidents/{id}/order")
def follow(v: User, id: str) -> Response:
    incident, text = v.sp.desk.incident(id), _words(v, "text")
    if chosen := v["action"].strip("()").split()[1:2]:
        # A duty's id in an order picks that duty.
        text = text.replace(v["words"], f"{v['words']} [{chosen[0]}]", 1)
    v.sp.desk.wait(incident=id, timeout=WAIT_SECONDS)
    task = v.sp.desk.plan(id).task
    followed = v.sp.planner.follow(task.domain, task.problem, text, finish=False)
    directive = None if followed.refusals else followed.directive(text, task)
    warnings = directive and v.sp.desk.preview(id, Amendment(directive=directive)).warnings
    values = {"text": text, "followed": followed, "directive": directive, "warnings": warnings}
    return show(v, "order", incident, **values)


@router.post("/incidents/{id}/order/accept")
def accept(v: User, id: str) -> Response:
    """The form holds the steps that were shown, so the words are not read a second time."""
    stages = tuple(tuple(stage.split()) for stage in v.every("stage"))
    directive = Directive(text=_words(v, "text"), stages=stages, withheld=(*v["withheld"].split(),))
    v.sp.desk.amend(id, Amendment(directive=directive), seen=v.number("seen"), key=v.key)
    return v.done(f"/incidents/{id}/checklist", stay=True)


@router.post("/incidents/{id}/order/lift")
def lift(v: User, id: str) -> Response:
    v.sp.desk.amend(id, Amendment(lifted=(_words(v, "text"),)), seen=v.number("seen"), key=v.key)
    return v.done(f"/incidents/{id}/checklist", stay=True)
