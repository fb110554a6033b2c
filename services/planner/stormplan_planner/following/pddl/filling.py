"""Finding the steps that an order leaves unsaid."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from stormplan.model.pddl import And, Atom, Formula, Not, Or, PlanningTask, conjuncts
from stormplan_planner.following.pddl.matching import Wish
from stormplan_planner.ordering import atom_of
from stormplan_planner.solving.chaining import Rule, ground_rules, is_monotone, propagate
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import Exhausted, Limits
from stormplan_planner.solving.matching import Facts, TooManyMatches
from stormplan_planner.solving.solver import solve
from stormplan_planner.solving.space import Operator, State, StateSpace, holds

DETOUR = 0.16
"""What an unsaid step costs, in the units of an action's fit to its clause."""
NEARBY = 3_000
"""States that breadth-first search may see before the task goes to Fast Downward."""


class Chaining:
    """For a compiled task, where no step undoes another."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = {rule.action: rule for rule in rules}

    @classmethod
    def of(cls, task: PlanningTask) -> "Chaining | None":
        space = StateSpace(task)
        if "duty" not in task.domain.types or not is_monotone(space):
            return None
        # A duty that waits on a condition or an agency must be known, or an order for it would
        # be given to the next best. So only facts about duties decide which actions there are.
        space.fluents |= {
            name
            for name, parameters in task.domain.predicates.items()
            if "duty" not in dict(parameters).values()
        }
        facts, schemas = Facts(space.task.init), space.task.domain.actions.values()
        try:
            return cls([rule for schema in schemas for rule in ground_rules(space, schema, facts)])
        except TooManyMatches:
            return None

    def possible(self, state: State) -> set[Atom]:
        return {rule.action for rule in propagate(state, list(self.rules.values())).fired}

    def apply(self, state: State, plan: Iterable[Atom]) -> State:
        return state.union(*(self.rules[action].adds for action in plan))

    def reach(
        self, state: State, wish: Wish, banned: Set[Atom], limits: Limits
    ) -> list[Atom] | None:
        (action,) = wish
        needs = self.rules[action].needs
        return None if (plan := self._plan(state, needs, banned)) is None else [*plan, action]

    def finish(
        self, state: State, goals: Sequence[Formula], banned: Set[Atom], limits: Limits
    ) -> list[Atom]:
        closure = propagate(state, [r for r in self.rules.values() if r.action not in banned])
        return [rule.action for rule in closure.plan(g for g in goals if isinstance(g, tuple))]

    def lacking(self, state: State, action: Atom) -> list[Atom]:
        return [fact for fact in self.rules[action].needs if fact not in state]

    def _plan(self, state: State, goals: Sequence[Atom], banned: Set[Atom]) -> list[Atom] | None:
        if state.issuperset(goals):
            return []
        closure = propagate(state, [r for r in self.rules.values() if r.action not in banned])
        return [r.action for r in closure.plan(goals)] if all(map(closure.reaches, goals)) else None


class Searching:
    """For any other task."""

    def __init__(
        self, space: StateSpace, operators: Sequence[Operator], downward: Downward
    ) -> None:
        self.space, self.operators, self.downward = space, operators, downward
        self._keyed: dict[Atom | None, list[tuple[Operator, frozenset[Atom], Formula | None]]]
        self._keyed = defaultdict(list)
        for operator in operators:
            parts = conjuncts(operator.precondition)
            facts = [part for part in parts if isinstance(part, tuple)]
            rest = None if len(facts) == len(parts) else operator.precondition
            key = max(facts, key=len, default=None)
            self._keyed[key].append((operator, frozenset(facts), rest))

    def apply(self, state: State, plan: Iterable[Atom]) -> State:
        for action in plan:
            state = self.space.apply(state, self.space.operator(action))
        return state

    def reach(
        self, state: State, wish: Wish, banned: Set[Atom], limits: Limits
    ) -> list[Atom] | None:
        """Return a plan that ends with the wished action that best repays its detour."""
        paths: dict[State, tuple[Atom, ...]] = {state: ()}
        queue, top = [state], max(wish.values())
        best: tuple[float, list[Atom]] | None = None
        for here in queue:
            limits.check()
            cost = DETOUR * len(paths[here])
            if best and top - cost <= best[0]:
                break
            for operator in self._applicable(here, banned):
                path = (*paths[here], operator.action)
                if operator.action in wish and (not best or wish[operator.action] - cost > best[0]):
                    best = wish[operator.action] - cost, list(path)
                if len(paths) < NEARBY and (after := self.space.apply(here, operator)) not in paths:
                    paths[after] = path
                    queue.append(after)
        if best or len(paths) < NEARBY:
            return best and best[1]
        ready = {a: self.space.operator(a).precondition for a in wish if wish[a] > top - DETOUR}
        plan = self._solve(state, Or(tuple(ready.values())), banned, limits)
        if plan is None:
            return None
        end = self.apply(state, plan)
        return [*plan, max((a for a in ready if holds(ready[a], end)), key=wish.__getitem__)]

    def finish(
        self, state: State, goals: Sequence[Formula], banned: Set[Atom], limits: Limits
    ) -> list[Atom]:
        """Return a plan for the goals or, failing that, for those not plainly out of reach."""
        plan = self._solve(state, And(tuple(goals)), banned, limits)
        if plan is None:
            reached, size = set(state), -1
            allowed = [operator for operator in self.operators if operator.action not in banned]
            while size < len(reached):
                size = len(reached)
                for operator in allowed:
                    if holds(operator.precondition, reached, relaxed=True):
                        reached |= operator.adds
                        reached |= {atom for _, atom, gone in operator.conditional if not gone}
            kept = tuple(goal for goal in goals if holds(goal, reached, relaxed=True))
            plan = self._solve(state, And(kept), banned, limits) if len(kept) < len(goals) else None
        return plan or []

    def lacking(self, state: State, action: Atom) -> list[Formula]:
        parts = conjuncts(self.space.operator(action).precondition)
        return [part for part in parts if not holds(part, state)]

    def _applicable(self, state: State, banned: Set[Atom]) -> list[Operator]:
        found = [
            operator
            for key in (None, *state)
            for operator, facts, rest in self._keyed.get(key, ())
            if facts <= state and operator.action not in banned and (not rest or holds(rest, state))
        ]
        return sorted(found, key=lambda operator: operator.action)

    def _solve(
        self, state: State, goal: Formula, banned: Set[Atom], limits: Limits
    ) -> list[Atom] | None:
        if holds(goal, state):
            return []
        space = self.space
        init = space.statics | {fact for fact in state if fact[0] not in space.derived}
        task = _banning(replace(space.task, init=init, goal=goal), banned)
        solution = solve(task, self.downward, limits)
        if solution.status == "timeout":
            raise Exhausted(solution.reason)
        return [atom_of(a) for a in solution.actions] if solution.status == "solved" else None


def _banning(task: PlanningTask, banned: Set[Atom]) -> PlanningTask:
    """Give each schema that has banned instances a precondition that rules them out."""
    predicates, actions = dict(task.domain.predicates), dict(task.domain.actions)
    for name in {action[0] for action in banned}:
        schema = actions[name]
        predicates[f"banned--{name}"] = schema.parameters
        guard = Not((f"banned--{name}", *dict(schema.parameters)))
        actions[name] = replace(schema, precondition=And((*conjuncts(schema.precondition), guard)))
    facts = {(f"banned--{name}", *arguments) for name, *arguments in banned}
    domain = replace(task.domain, predicates=predicates, actions=actions)
    return replace(task, domain=domain, init=task.init | facts)
