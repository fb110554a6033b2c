"""Forward chaining, which solves a task without deletes in about the time it takes to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import repeat
from typing import NamedTuple

from stormplan.model.pddl import TRUE, Action, Atom, Not, conjuncts
from stormplan_planner.solving.limits import Limits
from stormplan_planner.solving.matching import Facts, instances, match
from stormplan_planner.solving.space import StateSpace


class Rule(NamedTuple):
    """A ground action, without the preconditions that never change."""

    cost: float
    action: Atom
    needs: tuple[Atom, ...]
    adds: tuple[Atom, ...]


@dataclass(frozen=True)
class Closure:
    """All that can be brought about."""

    init: frozenset[Atom]
    fired: list[Rule]
    """In an order in which they can be applied."""
    provider: dict[Atom, int]
    """For each new fact, the cheapest rule that adds it."""

    def reaches(self, fact: Atom) -> bool:
        return fact in self.provider or fact in self.init

    def plan(self, goals: Iterable[Atom], including: Iterable[int] = ()) -> list[Rule]:
        """Return the rules that the reachable `goals` and the rules `including` need, in order."""
        needed = set(including)
        wanted = [*goals, *(fact for rule in needed for fact in self.fired[rule].needs)]
        for fact in wanted:
            if (rule := self.provider.get(fact)) is not None and rule not in needed:
                needed.add(rule)
                wanted += self.fired[rule].needs
        return [self.fired[rule] for rule in sorted(needed)]


def is_monotone(space: StateSpace) -> bool:
    """Whether no action can ever undo or prevent anything."""
    return not space.derived and all(
        all(not e.delete and not e.variables and e.condition == TRUE for e in action.effects)
        and all(
            isinstance(part, tuple) or (isinstance(part, Not) and part.atom[0] not in space.fluents)
            for part in conjuncts(action.precondition)
        )
        for action in space.task.domain.actions.values()
    )


def goal_facts(space: StateSpace) -> list[Atom] | None:
    """Return the goal as a list of facts, or None if it is more than that."""
    for grounded in (False, True):
        parts = conjuncts(space.goal if grounded else space.task.goal)
        facts = [part for part in parts if isinstance(part, tuple) and part[0] != "="]
        if len(facts) == len(parts):
            return facts
    return None


def close(space: StateSpace, limits: Limits) -> Closure:
    """Apply every action of a monotone task that ever becomes applicable."""
    task = space.task
    facts = Facts(task.init)
    rules: dict[Atom, Rule] = {}
    schemas = list(task.domain.actions.values())
    reached = 0
    while True:
        for action in schemas:
            limits.check()
            rules.update((rule.action, rule) for rule in ground_rules(space, action, facts))
        closure = propagate(task.init, list(rules.values()))
        # Where fixed facts settle every parameter, as in a compiled task, one pass finds all.
        schemas = [action for action in schemas if _generators(space, action)[1]]
        if not schemas or len(closure.provider) == reached:
            return closure
        reached = len(closure.provider)
        facts = Facts(task.init.union(closure.provider))


def _generators(space: StateSpace, action: Action) -> tuple[list[Atom], list[Atom]]:
    """Return the fixed preconditions, and the changing ones that bind further parameters."""
    atoms = [p for p in conjuncts(action.precondition) if isinstance(p, tuple) and p[0] != "="]
    fixed = [atom for atom in atoms if atom[0] not in space.fluents]
    unbound = {name for name, _ in action.parameters}.difference(*fixed)
    return fixed, [atom for atom in atoms if unbound.intersection(atom)]


def ground_rules(space: StateSpace, action: Action, facts: Facts) -> Iterator[Rule]:
    task, parts = space.task, conjuncts(action.precondition)
    names = [name for name, _ in action.parameters]
    fixed, changing = _generators(space, action)
    rows = match(task, action.parameters, fixed + changing, facts)
    for test in (part for part in parts if not isinstance(part, tuple) or part[0] == "="):
        rows = [r for r in rows if space.ground(test, dict(zip(names, r, strict=True))) is TRUE]
    columns = dict(zip(names, zip(*rows, strict=True), strict=False))

    def each(atoms: Iterable[Atom]) -> Iterable[tuple[Atom, ...]]:
        lists = [instances(atom, columns, len(rows)) for atom in atoms]
        return zip(*lists, strict=True) if lists else repeat(())

    cost = action.cost if task.metric else 1
    costs: Iterable[float]
    if isinstance(cost, tuple):
        costs = [task.values.get(term, -1) for term in instances(cost, columns, len(rows))]
    else:
        costs = repeat(cost)
    rules = map(
        Rule,
        costs,
        instances((action.name, *names), columns, len(rows)),
        each(part for part in parts if isinstance(part, tuple) and part[0] in space.fluents),
        each(effect.atom for effect in action.effects),
    )
    # An action whose cost is not defined cannot be applied.
    return (rule for rule in rules if rule.cost >= 0)


def propagate(init: frozenset[Atom], rules: list[Rule]) -> Closure:
    """Fire rules cheapest first, by the additive heuristic of Bonet and Geffner."""
    waiting: dict[Atom, list[int]] = defaultdict(list)
    lacking = [0] * len(rules)
    costs = [rule.cost for rule in rules]
    for number, rule in enumerate(rules):
        for fact in rule.needs:
            if fact not in init:
                waiting[fact].append(number)
                lacking[number] += 1
    ready = [(rule.cost, rule.action, n) for n, rule in enumerate(rules) if not lacking[n]]
    heapify(ready)
    fired: list[Rule] = []
    provider: dict[Atom, int] = {}
    while ready:
        cost, _, number = heappop(ready)
        for fact in rules[number].adds:
            if fact not in provider and fact not in init:
                provider[fact] = len(fired)
                for other in waiting.get(fact, ()):
                    costs[other] += cost
                    lacking[other] -= 1
                    if not lacking[other]:
                        heappush(ready, (costs[other], rules[other].action, other))
        fired.append(rules[number])
    return Closure(init, fired, provider)
