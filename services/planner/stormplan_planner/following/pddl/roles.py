"""The parts that an action gives its objects, beside those that "to" and "from" ask for."""

from collections.abc import Sequence
from itertools import combinations

from stormplan.model.pddl import Atom
from stormplan_planner.following.pddl.mentions import Mention, Objects
from stormplan_planner.solving.space import Operator


def roles(objects: Objects, operator: Operator, mentions: Sequence[Mention]) -> tuple[float, bool]:
    """Return how well the objects play the parts that the clause gives them, and if all do."""
    arguments = operator.action[1:]
    got, lost = gained(operator), {name for atom in operator.deletes for name in atom[1:]}
    places = [
        (next((at for at, name in enumerate(arguments) if name in m.objects), None), m.role)
        for m in mentions
    ]
    placed = [(at, role) for at, role in places if at is not None]
    score, sound = -0.2 * (len(places) - len(placed)), True
    for at, role in placed:
        name = arguments[at]
        score += 0.2 if name in got else -0.2 * (not role and name in lost)
        if role:
            fits = name in (got if role == "to" else lost)
            score += 0.3 if fits else -1.2 if role == "to" else -0.3
            sound &= fits
        elif name in lost and any(
            objects.alike(name, other) and (place, None) not in placed
            for place, other in enumerate(arguments[:at])
        ):
            score, sound = score - 0.6, False
    for (first, role), (second, other) in combinations(placed, 2):
        same = objects.alike(arguments[first], arguments[second])
        if same and first >= second and not role and (not other or arguments[second] in got & lost):
            score, sound = score - 0.8, False
    return score, sound


def added(operator: Operator) -> list[Atom]:
    return [*operator.adds, *(atom for _, atom, delete in operator.conditional if not delete)]


def gained(operator: Operator) -> set[str]:
    return {name for atom in added(operator) for name in atom[1:]}
