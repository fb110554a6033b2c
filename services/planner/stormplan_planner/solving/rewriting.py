"""A task written again in the plain PDDL that Fast Downward reads.

It then solves exactly the task that the validator knows, although it takes no names outside
ASCII, no `either` in a parameter, no sections out of order and no fractional costs.
"""

from collections.abc import Iterable
from decimal import Decimal

from stormplan.model.pddl import (
    TRUE,
    Action,
    And,
    Atom,
    Effect,
    Exists,
    Forall,
    Formula,
    Not,
    Or,
    PlanningTask,
    Variables,
)

MAX_COST = 1_000_000
"""Fast Downward adds costs up in 32 bits."""
RESERVED = {"either", "number", "total-cost"}


class Rewritten:
    def __init__(self, task: PlanningTask) -> None:
        self.task = task
        self._originals: dict[str, str] = {}
        costs = [a.cost for a in task.domain.actions.values() if not isinstance(a.cost, tuple)]
        costs = [*costs, *task.values.values()] if task.metric else []
        places = max((_places(cost) for cost in set(costs)), default=0)
        self._scale = min(10.0**places, MAX_COST / max([1e-9, *costs]))
        self.exact = self._scale == 10.0**places
        """Whether the costs are in the task's own proportions."""
        kinds = sorted({tuple(sorted(types)) for types in task.objects.values()})
        self._kinds = {frozenset(types): f"kind@{n}" for n, types in enumerate(kinds)}
        self.domain = self._domain()
        self.problem = self._problem()

    def original(self, action: Atom) -> Atom:
        return tuple(self._originals.get(name, name) for name in action)

    def _name(self, name: str) -> str:
        if name.isascii() and name not in RESERVED:
            return name
        plain = f"{'?' * (name[0] == '?')}name@{name.encode().hex()}"
        self._originals[plain] = name
        return plain

    def _domain(self) -> str:
        domain = self.task.domain
        # Each object gets one type of its own kind, which lies under all that the object is.
        types = [f"{self._name(name)} - object" for name in domain.types if name != "object"]
        for above, kind in self._kinds.items():
            types += [f"{kind} - {self._name(name)}" for name in sorted(above)]
        objects = [f"{self._name(n)} - {self._kinds[t]}" for n, t in self.task.objects.items()]
        functions = [self._head(*f) for f in domain.functions.items() if f[0] != "total-cost"]
        return _list(
            "define (domain task) (:requirements :adl :derived-predicates :action-costs)",
            [
                _list(":types", types),
                _list(":constants", objects),
                _list(":predicates", (self._head(*pair) for pair in domain.predicates.items())),
                _list(":functions (total-cost)", functions),
                *(
                    f"(:derived {self._head(axiom.name, axiom.parameters)}"
                    f" {self._formula(axiom.body)})"
                    for stratum in domain.strata
                    for axiom in stratum
                ),
                *map(self._action, domain.actions.values()),
            ],
        )

    def _problem(self) -> str:
        task = self.task
        facts = [self._formula(fact) for fact in sorted(task.init)]
        for term, value in task.values.items():
            if task.metric and term != ("total-cost",):
                facts.append(f"(= {self._formula(term)} {self._cost(value)})")
        metric = "(:metric minimize (total-cost))" if task.metric else ""
        goal = f"(:goal {self._formula(task.goal)})"
        return _list("define (problem task) (:domain task)", [_list(":init", facts), goal, metric])

    def _action(self, action: Action) -> str:
        effects = list(map(self._effect, action.effects))
        if self.task.metric:
            effects.append(f"(increase (total-cost) {self._cost(action.cost)})")
        return (
            f"(:action {self._name(action.name)} :parameters ({self._typed(action.parameters)})"
            f" :precondition {self._formula(action.precondition)} :effect {_list('and', effects)})"
        )

    def _effect(self, effect: Effect) -> str:
        text = self._formula(Not(effect.atom) if effect.delete else effect.atom)
        if effect.condition != TRUE:
            text = f"(when {self._formula(effect.condition)} {text})"
        return f"(forall ({self._typed(effect.variables)}) {text})" if effect.variables else text

    def _cost(self, cost: float | Atom) -> str:
        return self._formula(cost) if isinstance(cost, tuple) else str(round(cost * self._scale))

    def _formula(self, formula: Formula) -> str:
        match formula:
            case tuple():
                return f"({' '.join(map(self._name, formula))})"
            case Not(atom):
                return f"(not {self._formula(atom)})"
            case And(parts) | Or(parts):
                return _list(type(formula).__name__, map(self._formula, parts))
            case Exists(variables, body) | Forall(variables, body):
                quantifier = f"{type(formula).__name__} ({self._typed(variables)})"
                return f"({quantifier} {self._formula(body)})" if variables else self._formula(body)

    def _head(self, name: str, variables: Variables) -> str:
        return f"({self._name(name)} {self._typed(variables)})"

    def _typed(self, variables: Variables) -> str:
        return " ".join(f"{self._name(name)} - {self._name(kind)}" for name, kind in variables)


def _list(head: str, items: Iterable[str]) -> str:
    return f"({head} {' '.join(items)})"


def _places(cost: float) -> int:
    """Return how many decimal places a cost has, up to nine."""
    return min(9, max(0, -int(Decimal(repr(cost)).normalize().as_tuple().exponent)))
