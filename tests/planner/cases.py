"""Small plans, compiled by the real compiler."""

from datetime import UTC, datetime, timedelta

from benchmarks.judges import val_accepts
from stormplan.model.duty import Duty
from stormplan.model.reading import Ladder, Reading, Unread
from stormplan.model.review import Detail, Order, Review
from stormplan.model.situation import Declaration, Situation

T0 = datetime(2026, 9, 6, 8, tzinfo=UTC)
HOUR = timedelta(hours=1)
MINUTE = timedelta(minutes=1)


def duty(id, actor, action, object, **more):
    more = {"quote": f"{actor} shall {action} {object}.", "level": "II", "phase": "level"} | more
    return Duty(id=id, actor=actor, action=action, object=object, section="4.1", **more)


DUTIES = (
    duty("survey", "Water Office", "survey", "the sea wall"),
    duty("repair", "Works Office", "repair", "the breaches", within="PT4H"),
    duty("reopen", "Road Office", "clear", "the coast road"),
    duty("forecast", "Weather Office", "report", "the forecast", every="PT3H"),
    duty("close", "Harbour Master", "close", "the port", modality="may"),
    duty("pump", "Water Office", "pump", "the underpass", condition="if the river floods"),
    duty("ban", "Ferries", "leave", "the harbour", modality="must_not"),
)


def review(duties=DUTIES, orders=(("survey", "repair"), ("repair", "reopen")), hours=None, **more):
    reading = Reading(
        title="Harbour Town Storm Plan",
        ladders=(Ladder(hazard="typhoon", levels=("III", "II", "I")),),
        duties=tuple(duties),
        unread=(Unread(quote="Sandbags shall be as in annex C.", section="4.9"),),
        **more,
    )
    hours = {"survey": 1, "repair": 2} if hours is None else hours
    return Review(
        reading=reading,
        orders=tuple(Order(before=before, after=after) for before, after in orders),
        details=tuple(Detail(duty=id, duration=HOUR * n) for id, n in hours.items()),
    )


def situation(**more):
    return Situation(**{"declarations": (Declaration(level="II", at=T0),), "now": T0} | more)


def planned(sp, reviewed=None, previous=None, zone="", **more):
    """Return the task, its plan, and the plan's steps by the ids of their duties."""
    state = situation(**more)
    task = sp.compiler.compile(reviewed or review(), state)
    plan = sp.planner.schedule(task, state, previous, zone)
    duties = {step.id: step.duty.id for step in task.steps}
    return task, plan, {duties[step.id]: step for step in plan.steps}


def val_accepts_text(folder, domain, problem, actions):
    files = [folder / name for name in ("d.pddl", "p.pddl", "plan")]
    for file, text in zip(files, (domain, problem, "\n".join(actions) + "\n"), strict=True):
        file.write_text(text, encoding="utf-8")
    return val_accepts(*files)
