"""The files that a plan is written as. Each writer's libraries load when it is first used."""

from pkgutil import resolve_name

from stormplan.errors import BadInput
from stormplan.model.plan import Plan
from stormplan.model.task import Task
from stormplan_planner.output.briefing import Briefing

WRITERS = {
    "html": "page:page",
    "json": "record:record",
    "xlsx": "workbook:workbook",
    "ics": "calendar:calendar",
    "svg": "page:timeline",
}


def render(task: Task, plan: Plan, format: str, actor: str | None = None) -> bytes:
    if format not in WRITERS:
        raise BadInput(f'"{format}" is not a format of a plan; use one of {", ".join(WRITERS)}')
    known = {step.id for step in plan.steps}
    if not all(known.issuperset(step.after) for step in plan.steps):
        raise BadInput("the plan links to steps that it does not have")
    data: bytes = resolve_name(f"{__package__}.{WRITERS[format]}")(Briefing(task, plan, actor))
    return data
