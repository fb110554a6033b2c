"""A planning task as it was written: lifted, in lower case."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

Atom = tuple[str, ...]
"""A name and its arguments: a fact, an equality, a function term or a ground action."""
Variables = tuple[tuple[str, str], ...]
"""Each variable with its type."""


@dataclass(frozen=True, slots=True)
class Not:
    atom: Atom


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Formula", ...] = ()


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Formula", ...] = ()


@dataclass(frozen=True, slots=True)
class Exists:
    variables: Variables
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Forall:
    variables: Variables
    body: "Formula"


Formula = Atom | Not | And | Or | Exists | Forall
"""In negation normal form. No two variables of an action, axiom or goal share a name."""
TRUE = And()


@dataclass(frozen=True, slots=True)
class Effect:
    """Adds or deletes `atom` for each value of `variables` that meets `condition`."""

    atom: Atom
    delete: bool = False
    variables: Variables = ()
    condition: Formula = TRUE


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    parameters: Variables
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: float | Atom = 0


@dataclass(frozen=True, slots=True)
class Axiom:
    """One way to derive a predicate."""

    name: str
    parameters: Variables
    body: Formula


@dataclass(frozen=True, kw_only=True)
class Domain:
    name: str
    types: Mapping[str, frozenset[str]]
    """Each type with all that it is: itself, its ancestors and the unions that hold it."""
    constants: Mapping[str, str]
    predicates: Mapping[str, Variables]
    functions: Mapping[str, Variables]
    actions: Mapping[str, Action]
    strata: tuple[tuple[Axiom, ...], ...] = ()
    """The axioms in groups that depend only on themselves and on earlier groups."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """Something wrong, or with `fatal` false only suspect, at a place in a file."""

    file: str
    line: int
    message: str
    fatal: bool = True

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


@dataclass(frozen=True, kw_only=True)
class PlanningTask:
    domain: Domain
    name: str
    objects: Mapping[str, frozenset[str]]
    """Every object and constant, with all the types that it has."""
    init: frozenset[Atom]
    goal: Formula
    values: Mapping[Atom, float] = field(default_factory=dict)
    metric: bool = False
    """Whether a plan costs its `total-cost`; if not, it costs its length."""
    warnings: tuple[Fault, ...] = ()

    @cached_property
    def members(self) -> Mapping[str, list[str]]:
        """The objects of each type, in the order of their declaration."""
        members: dict[str, list[str]] = {name: [] for name in self.domain.types}
        for name, types in self.objects.items():
            for kind in types:
                members[kind].append(name)
        return members


def negation(formula: Formula) -> Formula:
    match formula:
        case tuple():
            return Not(formula)
        case Not(atom):
            return atom
        case And(parts):
            return Or(tuple(map(negation, parts)))
        case Or(parts):
            return And(tuple(map(negation, parts)))
        case Exists(variables, body):
            return Forall(variables, negation(body))
        case Forall(variables, body):
            return Exists(variables, negation(body))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def literals(formula: Formula) -> Iterator[Atom | Not]:
    match formula:
        case tuple() | Not():
            yield formula
        case And(parts) | Or(parts):
            for part in parts:
                yield from literals(part)
        case Exists(_, body) | Forall(_, body):
            yield from literals(body)


def show(formula: Formula) -> str:
    """Return a formula or a ground action as PDDL."""
    match formula:
        case tuple():
            return f"({' '.join(formula)})"
        case Not(atom):
            return f"(not {show(atom)})"
        case And(parts) | Or(parts):
            return show((type(formula).__name__.lower(), *map(show, parts)))
        case Exists(variables, body) | Forall(variables, body):
            return show((type(formula).__name__.lower(), f"({typed(variables)})", show(body)))


def typed(names: Variables) -> str:
    return " ".join(f"{name} - {kind}" for name, kind in names)
