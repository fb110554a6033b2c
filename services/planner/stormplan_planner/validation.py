"""Checking a plan by carrying it out. This shares no code with the solvers, only their reader."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from operator import contains, itemgetter

from stormplan.model.pddl import (
    TRUE,
    Action,
    And,
    Atom,
    Axiom,
    Exists,
    Forall,
    Formula,
    Not,
    Or,
    PlanningTask,
    conjuncts,
    literals,
    negation,
    show,
)
from stormplan.model.pddl.syntax import did_you_mean
from stormplan.model.plan import Verdict

Values = dict[str, str]
Types = dict[str, str]


def validate(
    task: PlanningTask, plan: Sequence[Atom], check: Callable[[], None] = lambda: None
) -> Verdict:
    """Say whether each action applies in its turn and the goal holds after the last."""
    world = World(task, check)
    world.derive()
    schemas = {name: Schema(action) for name, action in task.domain.actions.items()}
    cost = 0.0
    for number, action in enumerate(plan, 1):
        try:
            if action[0] not in schemas:
                raise Inapplicable(f"there is no such action{did_you_mean(action[0], schemas)}")
            cost += schemas[action[0]].perform(action, world)
        except Inapplicable as fault:
            reason = f"step {number}, {show(action)}: {fault}"
            return Verdict(valid=False, step=number, reason=reason)
    for part in conjuncts(task.goal):
        if part not in world.facts and not world.true(part, {}, {}):
            return Verdict(valid=False, cost=cost, reason=f"the goal {show(part)} is not met")
    return Verdict(valid=True, cost=cost)


class Inapplicable(Exception):
    pass


class Schema:
    """An action, with its plain atoms ready to be picked out of a ground action's words."""

    def __init__(self, action: Action) -> None:
        self.action = action
        self.types = dict(action.parameters)
        parts = conjuncts(action.precondition)
        needs = [p for p in parts if isinstance(p, tuple) and len(p) > 1 and p[0] != "="]
        self.tests = [part for part in parts if part not in needs]
        plain = [
            e for e in action.effects if not e.variables and e.condition == TRUE and e.atom[1:]
        ]
        self.effects = [effect for effect in action.effects if effect not in plain]
        self.words = tuple({word for atom in (*needs, *(e.atom for e in plain)) for word in atom})
        places = {word: n for n, word in enumerate((*self.words, "", *self.types))}

        def pickers(atoms: Iterable[Atom]) -> list[Callable[[Atom], Atom]]:
            return [itemgetter(*(places[word] for word in atom)) for atom in atoms]

        self.needs = pickers(needs)
        self.adds = pickers(effect.atom for effect in plain if not effect.delete)
        self.deletes = pickers(effect.atom for effect in plain if effect.delete)

    def perform(self, action: Atom, world: "World") -> float:
        """Change the world, and return the cost."""
        task, arguments = world.task, action[1:]
        if len(arguments) != len(self.types):
            raise Inapplicable(f"{action[0]} takes {len(self.types)} arguments")
        kinds = self.types.values()
        if not all(map(contains, map(task.objects.get, arguments, repeat(())), kinds)):
            pairs = zip(arguments, kinds, strict=True)
            name, kind = next((n, k) for n, k in pairs if k not in task.objects.get(n, ()))
            raise Inapplicable(f"{name} is no object of type {kind}")
        words = self.words + action
        for need in self.needs:
            if need(words) not in world.facts:
                raise Inapplicable(f"{show(need(words))} does not hold")
        adds = [add(words) for add in self.adds]
        deletes = [delete(words) for delete in self.deletes]
        cost = self.action.cost if task.metric else 1
        if self.tests or self.effects or isinstance(cost, tuple):
            values = dict(zip(self.types, arguments, strict=True))
            for test in self.tests:
                if not world.true(test, values, self.types):
                    raise Inapplicable(f"{_written(test, values)} does not hold")
            for effect in self.effects:
                types = self.types | dict(effect.variables)
                for found in world.answers(effect.condition, values, types):
                    for whole in world.completions(types, found, types):
                        (deletes if effect.delete else adds).append(_filled(effect.atom, whole))
            if isinstance(cost, tuple):
                if (term := _filled(cost, values)) not in task.values:
                    raise Inapplicable(f"its cost {show(term)} is not given")
                cost = task.values[term]
        world.change(deletes, adds)
        return cost


class World:
    """One state, which answers queries by backtracking."""

    def __init__(self, task: PlanningTask, check: Callable[[], None]) -> None:
        self.task = task
        self.check = check
        self.facts = set(task.init)
        self.derived: list[Atom] = []
        self._filed: dict[tuple[str, int, str], set[Atom]] | None = None

    def change(self, deletes: Sequence[Atom], adds: Sequence[Atom]) -> None:
        self._update(deletes, adds)
        if self.task.domain.strata:
            self.derive()

    def derive(self) -> None:
        """Work out the derived facts afresh; a new one tries only the axioms that use it."""
        self._update(self.derived, ())
        self.derived = []
        for stratum in self.task.domain.strata:
            found: list[Atom] = []
            names = {axiom.name for axiom in stratum}
            uses = [
                (axiom, *use)
                for axiom in stratum
                for use in _uses(axiom.body, names, dict(axiom.parameters))
            ]
            for axiom in stratum:
                found += self._conclude(axiom, axiom.body, {}, dict(axiom.parameters))
            for fact in found:
                self.check()
                for axiom, atom, rest, types in uses:
                    if atom[0] == fact[0] and (values := self._unify(atom, fact, {}, types)):
                        found += self._conclude(axiom, rest, values[0], types)
            self.derived += found

    def true(self, formula: Formula, values: Values, types: Types) -> bool:
        return next(self.answers(formula, values, types), None) is not None

    def answers(self, formula: Formula, values: Values, types: Types) -> Iterator[Values]:
        """Yield ways to extend `values` that make `formula` true, whatever is left unbound."""
        match formula:
            case ("=", left, right):
                for whole in self.completions((left, right), values, types):
                    if whole.get(left, left) == whole.get(right, right):
                        yield whole
            case tuple():
                for fact in self._candidates(_filled(formula, values)):
                    yield from self._unify(formula, fact, values, types)
            case And(parts) if not parts:
                yield values
            case And(parts):
                first = min(parts, key=lambda part: _openness(part, values))
                rest = And(tuple(part for part in parts if part is not first))
                for found in self.answers(first, values, types):
                    yield from self.answers(rest, found, types)
            case Or(parts):
                for part in parts:
                    yield from self.answers(part, values, types)
            case Exists(variables, body):
                if all(self.task.members[kind] for _, kind in variables):
                    yield from self.answers(body, values, types | dict(variables))
            case Not() | Forall():
                self.check()
                opposite = negation(formula)
                atoms = (a.atom if isinstance(a, Not) else a for a in literals(formula))
                words = [word for atom in atoms for word in atom]
                for whole in self.completions(words, values, types):
                    if not self.true(opposite, whole, types):
                        yield whole

    def completions(self, words: Iterable[str], values: Values, types: Types) -> Iterator[Values]:
        """Yield `values` with every choice of objects for the unbound variables among `words`."""
        unbound = [word for word in words if word in types and word not in values]
        if not unbound:
            yield values
            return
        self.check()
        for item in self.task.members[types[unbound[0]]]:
            yield from self.completions(unbound, values | {unbound[0]: item}, types)

    def _conclude(self, axiom: Axiom, body: Formula, values: Values, types: Types) -> list[Atom]:
        head = (axiom.name, *dict(axiom.parameters))
        heads = {
            _filled(head, whole)
            for found in self.answers(body, values, types)
            for whole in self.completions(head, found, types)
        }
        new = list(heads - self.facts)
        self._update((), new)
        return new

    def _unify(self, atom: Atom, fact: Atom, values: Values, types: Types) -> list[Values]:
        values = dict(values)
        for term, item in zip(atom[1:], fact[1:], strict=False):
            if term in types and term not in values:
                if types[term] not in self.task.objects[item]:
                    return []
                values[term] = item
            elif values.get(term, term) != item:
                return []
        return [values]

    def _candidates(self, atom: Atom) -> Iterable[Atom]:
        known = [(atom[0], place, word) for place, word in enumerate(atom) if word[0] != "?"]
        if len(known) == len(atom):
            return [atom] if atom in self.facts else []
        if self._filed is None:
            self._filed = defaultdict(set)
            self._update((), list(self.facts))
        return min((self._filed[key] for key in known), key=len)

    def _update(self, deletes: Sequence[Atom], adds: Sequence[Atom]) -> None:
        self.facts.difference_update(deletes)
        self.facts.update(adds)
        if self._filed is not None:
            for change, facts in ((set.discard, deletes), (set.add, adds)):
                for fact in facts:
                    for place, word in enumerate(fact):
                        change(self._filed[fact[0], place, word], fact)


def _uses(formula: Formula, names: set[str], types: Types) -> Iterator[tuple[Atom, Formula, Types]]:
    """Yield each atom named in `names`, with what else must hold for it to satisfy `formula`."""
    match formula:
        case tuple() if formula[0] in names:
            yield formula, TRUE, types
        case Or(parts):
            for part in parts:
                yield from _uses(part, names, types)
        case And(parts):
            for place, part in enumerate(parts):
                for atom, rest, inner in _uses(part, names, types):
                    yield atom, And((*conjuncts(rest), *parts[:place], *parts[place + 1 :])), inner
        case Exists(variables, body):
            for atom, rest, inner in _uses(body, names, types | dict(variables)):
                yield atom, Exists(variables, rest), inner
        case Forall(_, body):
            for name in names & {part[0] for part in literals(body) if isinstance(part, tuple)}:
                yield (name,), formula, types


def _openness(formula: Formula, values: Values) -> tuple[int, int]:
    """Rank a conjunct: tests, then atoms with few unbound words, then what must try all."""
    match formula:
        case tuple() | Not():
            atom = formula.atom if isinstance(formula, Not) else formula
            unbound = sum(word[0] == "?" and word not in values for word in atom)
            if not unbound:
                return 0, 0
            enumerates = isinstance(formula, Not) or atom[0] == "="
            return 4 if enumerates else 1 if unbound < len(atom) - 1 else 2, unbound
    return (5 if isinstance(formula, Forall) else 3), 0


def _filled(atom: Atom, values: Values) -> Atom:
    return tuple([values.get(word, word) for word in atom])


def _written(formula: Formula, values: Values) -> str:
    words = show(formula).replace(")", " )").split()
    return " ".join(_filled(tuple(words), values)).replace(" )", ")")
