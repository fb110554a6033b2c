"""The state space of any classical task: ground operators, states and successors."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from stormplan.model.pddl import (
    TRUE,
    And,
    Atom,
    Exists,
    Forall,
    Formula,
    Not,
    Or,
    PlanningTask,
    Variables,
    conjuncts,
)
from stormplan_planner.solving.matching import Facts, Row, match

State = frozenset[Atom]
"""The facts that actions or axioms can change, and that hold."""
Binding = Mapping[str, str]
FALSE = Or()


@dataclass(frozen=True, slots=True)
class Operator:
    """A ground action. Its formulas have no quantifiers, and no facts that never change."""

    action: Atom
    precondition: Formula
    adds: frozenset[Atom]
    deletes: frozenset[Atom]
    conditional: tuple[tuple[Formula, Atom, bool], ...]
    """A condition, an atom, and whether it is deleted."""
    cost: float


def holds(formula: Formula, state: Set[Atom], relaxed: bool = False) -> bool:
    """Whether a ground formula is true in `state`; if `relaxed`, every negation is."""
    match formula:
        case tuple():
            return formula in state
        case Not(atom):
            return relaxed or atom not in state
        case And(parts):
            return all(holds(part, state, relaxed) for part in parts)
        case Or(parts):
            return any(holds(part, state, relaxed) for part in parts)
    raise ValueError("the formula is not ground")


class StateSpace:
    """Grounds only what is asked for, so making one costs nothing."""

    def __init__(self, task: PlanningTask) -> None:
        self.task = task
        domain = task.domain
        self.derived = {axiom.name for stratum in domain.strata for axiom in stratum}
        changed = {
            effect.atom[0] for action in domain.actions.values() for effect in action.effects
        }
        self.fluents = changed | self.derived
        self._operators: dict[Atom, Operator] = {}

    @cached_property
    def statics(self) -> frozenset[Atom]:
        return frozenset(fact for fact in self.task.init if fact[0] not in self.fluents)

    @cached_property
    def initial(self) -> State:
        return self._derive(self.task.init - self.statics)

    @cached_property
    def goal(self) -> Formula:
        return self.ground(self.task.goal, {})

    def is_goal(self, state: State) -> bool:
        return holds(self.goal, state)

    def applicable(self, state: State, relaxed: bool = False) -> list[Operator]:
        """Return the operators whose precondition holds in `state`, in order of name."""
        facts = Facts(state | self.statics)
        actions = {
            (action.name, *row)
            for action in self.task.domain.actions.values()
            for row in self._satisfy(action.parameters, action.precondition, state, facts, relaxed)
        }
        operators = map(self.operator, sorted(actions))
        return [operator for operator in operators if operator.precondition != FALSE]

    def apply(self, state: State, operator: Operator) -> State:
        """Return the state after an applicable operator: deletes, then adds, then axioms."""
        adds, deletes = operator.adds, operator.deletes
        for condition, atom, delete in operator.conditional:
            if holds(condition, state):
                adds, deletes = (adds, deletes | {atom}) if delete else (adds | {atom}, deletes)
        return self._derive(state - deletes | adds)

    def successors(self, state: State) -> Iterator[tuple[Operator, State]]:
        return ((operator, self.apply(state, operator)) for operator in self.applicable(state))

    def reachable(self, check: Callable[[], None] = lambda: None) -> list[Operator]:
        """Return every operator that can be reached if deletes are ignored."""
        state = self._derive(self.initial, relaxed=True)
        while True:
            check()
            operators = self.applicable(state, relaxed=True)
            reached = state.union(
                *(operator.adds for operator in operators),
                (
                    atom
                    for operator in operators
                    for condition, atom, delete in operator.conditional
                    if not delete and holds(condition, state, relaxed=True)
                ),
            )
            if reached == state:
                return operators
            state = self._derive(reached, relaxed=True)

    def operator(self, action: Atom) -> Operator:
        """Return the operator for a well-typed ground action."""
        if action not in self._operators:
            self._operators[action] = self._operator(action)
        return self._operators[action]

    def ground(self, formula: Formula, binding: Binding) -> Formula:
        """Return `formula` with its quantifiers expanded, and what never changes decided."""
        match formula:
            case tuple():
                atom = _bound(formula, binding)
                if atom[0] in self.fluents:
                    return atom
                true = atom[1] == atom[2] if atom[0] == "=" else atom in self.task.init
                return TRUE if true else FALSE
            case Not(atom):
                inner = self.ground(atom, binding)
                return Not(inner) if isinstance(inner, tuple) else FALSE if inner is TRUE else TRUE
            case And(parts) | Or(parts):
                grounded = (self.ground(part, binding) for part in parts)
            case Forall(variables, body) | Exists(variables, body):
                grounded = (self.ground(body, more) for more in self._extend(binding, variables))
        neutral, decisive = (TRUE, FALSE) if isinstance(formula, And | Forall) else (FALSE, TRUE)
        kept: list[Formula] = []
        for part in grounded:
            if part is decisive:
                return decisive
            kept += part.parts if isinstance(part, type(neutral)) else [part]
        return neutral if not kept else kept[0] if len(kept) == 1 else type(neutral)(tuple(kept))

    def _operator(self, action: Atom) -> Operator:
        schema = self.task.domain.actions[action[0]]
        binding = {name: v for (name, _), v in zip(schema.parameters, action[1:], strict=True)}
        effects = [
            (condition, _bound(effect.atom, more), effect.delete)
            for effect in schema.effects
            for more in self._extend(binding, effect.variables)
            if (condition := self.ground(effect.condition, more)) is not FALSE
        ]
        cost = schema.cost if self.task.metric else 1
        known = self.task.values.get(_bound(cost, binding)) if isinstance(cost, tuple) else cost
        return Operator(
            action,
            FALSE if known is None else self.ground(schema.precondition, binding),
            frozenset(atom for when, atom, delete in effects if when is TRUE and not delete),
            frozenset(atom for when, atom, delete in effects if when is TRUE and delete),
            tuple(effect for effect in effects if effect[0] is not TRUE),
            known or 0,
        )

    def _extend(self, binding: Binding, variables: Variables) -> Iterator[Binding]:
        names = [name for name, _ in variables]
        for values in product(*(self.task.members[kind] for _, kind in variables)):
            yield {**binding, **dict(zip(names, values, strict=True))}

    def _satisfy(
        self, variables: Variables, formula: Formula, state: State, facts: Facts, relaxed: bool
    ) -> Iterator[Row]:
        """Yield the values of `variables` that make `formula` true, some more than once."""
        parts = conjuncts(formula)
        atoms = [part for part in parts if isinstance(part, tuple) and part[0] != "="]
        others = [part for part in parts if part not in atoms]
        names = [name for name, _ in variables]
        unbound = set(names).difference(*atoms)
        for place, part in enumerate(others):
            rest = (*atoms, *others[:place], *others[place + 1 :])
            if isinstance(part, Exists):
                opened = And((*rest, *conjuncts(part.body)))
                rows = self._satisfy(variables + part.variables, opened, state, facts, relaxed)
                yield from (row[: len(variables)] for row in rows)
                return
            if isinstance(part, Or) and unbound:
                for branch in part.parts:
                    chosen = And((*rest, *conjuncts(branch)))
                    yield from self._satisfy(variables, chosen, state, facts, relaxed)
                return
        for row in match(self.task, variables, atoms, facts):
            binding = dict(zip(names, row, strict=True))
            if all(holds(self.ground(part, binding), state, relaxed) for part in others):
                yield row

    def _derive(self, state: State, relaxed: bool = False) -> State:
        if self.derived:
            state = frozenset(fact for fact in state if fact[0] not in self.derived)
        for stratum in self.task.domain.strata:
            size = -1
            while size < len(state):
                size, facts = len(state), Facts(state | self.statics)
                state |= {
                    (axiom.name, *row)
                    for axiom in stratum
                    for row in self._satisfy(axiom.parameters, axiom.body, state, facts, relaxed)
                }
        return state


def _bound(atom: Atom, binding: Binding) -> Atom:
    return tuple(map(binding.get, atom, atom))
