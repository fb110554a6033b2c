"""What should be settled before a review is approved."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from stormplan.model.correction import Flag
from stormplan.model.duty import Duty
from stormplan.model.review import Review
from stormplan_compiler.reviewing.cells import key
from stormplan_compiler.terms import Terms

DOUBTFUL = 0.6
"""The confidence below which a duty deserves a second look."""
URGENCY = ("level", "response", "recovery", "preparedness")


def flags(review: Review) -> list[Flag]:
    """Return the flags, gravest first."""
    duties = review.duties
    found = list(_links(review, {duty.id for duty in duties}))
    for name, ids in empty_groups(review, Terms(review)).items():
        message = f'the group "{name}" has no members, so no one can tick its duties ({len(ids)})'
        found.append(Flag(kind="empty_group", message=message, subject=name, duties=tuple(ids)))
    for duty in sorted(duties, key=lambda duty: URGENCY.index(duty.phase)):
        if not duty.actor:
            message = f"no one is named to {_label(duty)}"
            found.append(
                Flag(kind="no_actor", message=message, subject=duty.quote, duties=(duty.id,))
            )
    for clause in review.unread:
        message = f"no duty was read from {clause.section or 'the clause'}: {clause.quote}"
        found.append(Flag(kind="unread", message=message, subject=clause.quote))
    for duty in sorted(duties, key=lambda duty: duty.confidence):
        if duty.confidence < DOUBTFUL:
            message = f"confidence {duty.confidence:.2f}: {duty.actor or '?'} {_label(duty)}"
            found.append(
                Flag(kind="doubtful", message=message, subject=duty.quote, duties=(duty.id,))
            )
    return found


def empty_groups(review: Review, terms: Terms) -> dict[str, list[str]]:
    """Return the duties of each group that has no members, the busiest group first."""
    borne: defaultdict[str, list[str]] = defaultdict(list)
    for duty in review.duties:
        if duty.actor:
            borne[terms.name(duty.actor)].append(duty.id)
    empty = [name for name in borne if terms.is_group(name) and not terms.members(name)]
    return {name: borne[name] for name in sorted(empty, key=lambda name: -len(borne[name]))}


def _links(review: Review, alive: set[str]) -> Iterator[Flag]:
    details = [detail for detail in review.details if detail.duty in alive]
    providers: defaultdict[str, list[str]] = defaultdict(list)
    for detail in details:
        for effect in detail.effects:
            providers[key(effect)].append(detail.duty)
    graph: TopologicalSorter[str] = TopologicalSorter()
    for order in review.orders:
        if not order.struck and {order.before, order.after} <= alive:
            graph.add(order.after, order.before)
    unmet: defaultdict[str, list[str]] = defaultdict(list)
    for detail in details:
        for precondition in detail.preconditions:
            if len(given := providers[key(precondition)]) == 1:
                graph.add(detail.duty, *given)
            elif not given:
                unmet[precondition].append(detail.duty)
    try:
        graph.prepare()
    except CycleError as error:
        cycle = error.args[1]
        message = f"these duties wait for each other: {' > '.join(cycle)}"
        yield Flag(kind="cycle", message=message, duties=tuple(cycle[:-1]))
    for precondition, ids in unmet.items():
        message = f'no duty has the effect "{precondition}", so someone will have to confirm it'
        yield Flag(
            kind="unmet_precondition", message=message, subject=precondition, duties=tuple(ids)
        )


def _label(duty: Duty) -> str:
    return f"{duty.action} {duty.object}".strip() + (f" ({duty.section})" if duty.section else "")
