"""plan.json, and the way back from it to the plan that a new one stays close to."""

import json
from datetime import datetime
from typing import Any, get_args

from stormplan.errors import BadInput, require_known
from stormplan.model.duty import Duty
from stormplan.model.plan import Occurrence, Plan, ScheduledStep, State
from stormplan.model.script import as_written
from stormplan.model.task import Step
from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.rows import Row

VERSION = 1
DUTY = (
    *("id", "hazard", "level", "actor", "action", "object", "modality", "recipient"),
    *("condition", "exception", "every", "within", "quote", "section", "page", "confidence"),
)


def record(briefing: Briefing) -> bytes:
    task, plan = briefing.task, briefing.plan
    rows = {row.step.id: row for row in briefing.rows}
    content = {
        "version": VERSION,
        "title": task.title,
        "hazard": task.standings[0].hazard if task.standings else None,
        "level": task.level,
        "standings": task.standings,
        "method": task.method,
        "complete": plan.complete,
        "start": plan.start,
        "landfall": plan.landfall,
        "zone": plan.zone,
        "warnings": task.warnings,
        "steps": [_step(briefing, rows[step.id], step) for step in plan.steps if step.id in rows],
        "waiting": [_share(row.step) | {"condition": row.condition} for row in briefing.waiting],
        "restrictions": [_share(step) for step in task.restrictions],
        "unread": [{"quote": u.quote, "section": u.section, "page": u.page} for u in task.unread],
        "later": task.later,
        "set_aside": [_duty(s.duty) | {"why": s.why, "by": s.by} for s in task.set_aside],
        "critical_path": plan.critical_path,
        "changes": [
            _share(change.step) | {"kind": change.kind, "was": change.was and _share(change.was)}
            for change in task.changes
        ],
        "differences": plan.differences,
    }

    def plain(value: Any) -> object:
        if isinstance(value, datetime):
            return value.astimezone(briefing.phrases.zone).isoformat(timespec="seconds")
        return {name: getattr(value, name) for name in value.__slots__}

    text = json.dumps(content, ensure_ascii=False, indent=1, default=plain)
    return as_written(text, task.script).encode() + b"\n"


def read_record(text: str, name: str) -> Plan:
    """Return the steps and times of a plan.json."""
    try:
        content = json.loads(text)
        require_known(content["version"], VERSION, name)
        return Plan(
            start=_time(content["start"]),
            landfall=content["landfall"] and _time(content["landfall"]),
            zone=str(content["zone"]),
            steps=tuple(map(_read_step, content["steps"])),
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{name}: not a plan.json that stormplan wrote") from None


def _duty(duty: Duty) -> dict[str, object]:
    return {key: getattr(duty, key) for key in DUTY}


def _share(step: Step) -> dict[str, object]:
    return _duty(step.duty) | {"actor": step.actor, "step": step.id, "basis": step.basis}


def _step(briefing: Briefing, row: Row, timed: ScheduledStep) -> dict[str, object]:
    step = row.step
    links = (briefing.links.get((other, step.id)) for other in timed.after)
    return _duty(step.duty) | {
        "id": step.id,
        "duty": step.duty.id,
        "actor": step.actor,
        "group": step.group,
        "presumed": step.presumed,
        "number": row.number,
        "title": timed.title,
        "basis": step.basis,
        "atom": step.atom,
        "state": timed.state,
        "after": timed.after,
        "links": [link for link in links if link],
        "duration_assumed": step.timing.assumed,
        "occurrences": timed.occurrences,
        "lapsed": timed.lapsed,
        "ticks": step.ticks,
        "causes": timed.causes,
    }


def _read_step(step: dict[str, Any]) -> ScheduledStep:
    if step["state"] not in get_args(State):
        raise ValueError
    return ScheduledStep(
        id=str(step["id"]),
        actor=step["actor"] and str(step["actor"]),
        title=str(step["title"]),
        state=step["state"],
        occurrences=tuple(
            Occurrence(number=int(o["number"]), start=_time(o["start"]), end=_time(o["end"]))
            for o in step["occurrences"]
        ),
    )


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    if time.tzinfo is None:
        raise ValueError
    return time
