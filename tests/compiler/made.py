"""Small readings for the compiler's tests, written as the extractor would give them."""

from datetime import UTC, datetime, timedelta
from graphlib import TopologicalSorter

from benchmarks import judges
from stormplan.model.duty import Duty
from stormplan.model.language import language_of
from stormplan.model.reading import Clause, Ladder, Reading
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan_compiler.compiling import compile_task

LEVELS = ("IV", "III", "II", "I")


def hour(n):
    return datetime(2026, 9, 1, tzinfo=UTC) + timedelta(hours=n)


def duty(id, words, **fields):
    """`words` is "actor | action | object"."""
    actor, action, what = (part.strip() for part in words.split("|"))
    return {"id": id, "actor": actor or None, "action": action, "object": what, **fields}


def clause(level, *duties, text=None, **place):
    text = text or "; ".join(f"{d['actor'] or ''} {d['action']} {d['object']}" for d in duties)
    place = {"phase": "level" if level else "response", "section": level or "1", **place}
    return Clause(text=text, levels=(level,) if level else (), **place), duties


def reading(*clauses, levels=LEVELS, **fields):
    duties = [
        Duty(
            **{"quote": place.text, **parts},
            hazard=place.hazard,
            level=place.levels[0] if place.levels else None,
            phase=place.phase,
            section=place.section,
            clause=number,
        )
        for number, (place, written) in enumerate(clauses)
        for parts in written
    ]
    ladders = (Ladder(hazard=None, levels=levels),) if levels else ()
    return Reading(
        **{"ladders": ladders, **fields},
        language=language_of(" ".join(place.text for place, _ in clauses)),
        duties=tuple(duties),
        clauses=tuple(place for place, _ in clauses),
    )


def declared(*declarations, **fields):
    """Each declaration is a level or the fields of one; the nth is made at hour 10 n."""
    written = [{"level": each} if not isinstance(each, dict) else each for each in declarations]
    history = [Declaration(**{"at": hour(10 * n), **each}) for n, each in enumerate(written)]
    return Situation(declarations=tuple(history), **fields)


def compiled(plan, *declarations, method="stormplan", **fields):
    review = plan if isinstance(plan, Review) else Review(reading=plan)
    return compile_task(review, declared(*declarations, **fields), method)


def ids(steps):
    return [step.id for step in steps]


def pairs(task):
    return {(link.before, link.after): (link.reason, link.kind) for link in task.links}


def val_accepts(folder, domain, problem, actions):
    texts = {"domain.pddl": domain, "problem.pddl": problem, "plan.txt": "\n".join(actions) + "\n"}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return judges.val_accepts(*(folder / name for name in texts))


def in_order(task):
    """Return the task's steps so that each follows all that it is linked after."""
    order = TopologicalSorter({step.id: () for step in task.steps})
    for link in task.links:
        order.add(link.after, link.before)
    steps = {step.id: step for step in task.steps}
    return [steps[step] for step in order.static_order() if not steps[step].done]
