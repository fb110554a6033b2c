"""Reading a domain. Its features are taken from the text, since `:requirements` often lies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter

from stormplan.model.pddl.formulas import NOT_CLASSICAL, Scope, Vocabulary, joined
from stormplan.model.pddl.syntax import Node, Source, did_you_mean
from stormplan.model.pddl.task import (
    TRUE,
    Action,
    And,
    Atom,
    Axiom,
    Domain,
    Effect,
    Formula,
    Not,
    Variables,
    literals,
)

SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")
SCHEMAS = (":derived", ":action")
FIELDS = (":parameters", ":precondition", ":effect")
MAX_TYPES = MAX_AXIOMS = 2000
TOTAL_COST = ("total-cost",)


@dataclass(frozen=True)
class DomainFile:
    domain: Domain
    vocabulary: Vocabulary


@lru_cache(maxsize=8)
def read_domain(text: str, file: str) -> DomainFile:
    source = Source(text, file)
    name, sections = source.definition("domain")
    words = Vocabulary(source)
    constants: dict[str, str] = {}
    actions: dict[str, Action] = {}
    axioms: list[tuple[Axiom, Node]] = []
    for section in in_reading_order(words, sections, SECTIONS + SCHEMAS):
        head, *items = section
        if head == ":types":
            _declare_types(words, section)
        elif head == ":constants":
            constants.update(words.typed_list(section, items))
            for kind in constants.values():
                words.parents.setdefault(kind, set())
        elif head == ":predicates":
            words.predicates.update(_signature(words, node) for node in words.lists(section, items))
        elif head == ":functions":
            lists = [node for node in items if not isinstance(node, str)]
            words.functions.update(_signature(words, node) for node in lists)
        elif head == ":derived":
            axioms.append((_axiom(words, section), section))
        elif head == ":action":
            action = _action(words, section, {axiom.name for axiom, _ in axioms})
            if actions.setdefault(action.name, action) != action:
                source.note(section, f"a second action is named {action.name}; rename one")
    if len(words.parents) > MAX_TYPES or len(axioms) > MAX_AXIOMS:
        source.stop((), f"over the limit of {MAX_TYPES} types or {MAX_AXIOMS} axioms")
    strata = _stratify(source, axioms)
    source.finish()
    domain = Domain(
        name=name,
        types=words.ancestry(),
        constants=constants,
        predicates=words.predicates,
        functions=words.functions,
        actions=actions,
        strata=strata,
    )
    return DomainFile(domain, words)


def in_reading_order(words: Vocabulary, sections: list[Node], order: tuple[str, ...]) -> list[Node]:
    """Return `sections` with declarations before their uses, however they were written."""
    for section in sections:
        if section[0] in NOT_CLASSICAL:
            words.refuse(section)
        if section[0] not in order:
            hint = did_you_mean(section[0], order) or "; is a ) too many above?"
            words.source.stop(section, f"{section[0]} is not a section{hint}")
    return sorted(sections, key=lambda section: order.index(section[0]))


def _declare_types(words: Vocabulary, section: Node) -> None:
    for kind, parent in words.typed_list(section, section[1:]):
        words.parents.setdefault(parent, set())
        if kind != "object":
            words.parents.setdefault(kind, set()).add(parent)


def _signature(words: Vocabulary, node: Node) -> tuple[str, Variables]:
    if not node or not isinstance(node[0], str):
        words.source.stop(node, "expected (name ?variable - type ...)")
    return node[0], words.variables(node, node[1:])


def _scope(words: Vocabulary, node: Node, parameters: Variables) -> Scope:
    scope = {name: name for name, _ in parameters}
    words.taken = set(scope)
    if len(scope) < len(parameters):
        words.source.note(node, "two parameters have the same name")
    return scope


def _axiom(words: Vocabulary, node: Node) -> Axiom:
    if len(words.lists(node, node[1:])) != 2:
        words.source.stop(node, "expected (:derived (name ?variable ...) CONDITION)")
    name, parameters = _signature(words, node[1])
    words.predicates.setdefault(name, parameters)
    if len(words.predicates[name]) != len(parameters):
        words.source.note(node, f"{name} takes {len(words.predicates[name])} arguments")
    return Axiom(name, parameters, words.condition(node[2], _scope(words, node, parameters)))


def _action(words: Vocabulary, node: Node, derived: set[str]) -> Action:
    if len(node) % 2 or not isinstance(node[1], str):
        words.source.stop(
            node, "expected (:action NAME :parameters () :precondition () :effect ())"
        )
    fields: dict[str, Node] = {}
    for key, value in zip(node[2::2], node[3::2], strict=True):
        if key not in FIELDS or key in fields:
            word = key if isinstance(key, str) else ""
            hint = did_you_mean(word, set(FIELDS) - set(fields))
            words.source.stop(node, f"{word or 'a list'} is not expected here{hint}", word=word)
        fields[key] = words.lists(node, [value])[0]
    declared = fields.get(":parameters", ())
    parameters = words.variables(declared, declared)
    scope = _scope(words, node, parameters)
    precondition = words.condition(fields.get(":precondition", ()), scope)
    outcome = list(_effects(words, fields.get(":effect", ()), scope))
    effects = tuple(part for part in outcome if isinstance(part, Effect))
    costs = [part for part in outcome if not isinstance(part, Effect)]
    if len(costs) > 1:
        words.source.note(node, f"{node[1]} increases total-cost twice; give one sum")
    for name in sorted({effect.atom[0] for effect in effects} & {*derived, "="}):
        words.source.note(node, f"{name} is derived, so no action can change it")
    return Action(node[1], parameters, precondition, effects, costs[0] if costs else 0)


def _effects(
    words: Vocabulary, node: Node, scope: Scope, variables: Variables = (), when: Formula = TRUE
) -> Iterator[Effect | float | Atom]:
    """Yield each atom added or deleted, and the action's cost."""
    match node:
        case ():
            return
        case ("and", *parts):
            for part in words.lists(node, parts):
                yield from _effects(words, part, scope, variables, when)
        case ("forall", *_):
            bound, inner = words.quantified(node, scope)
            (body,) = words.lists(node, node[2:])
            yield from _effects(words, body, inner, variables + bound, when)
        case ["when", tuple() | list() as condition, tuple() | list() as body]:
            both = joined(And, [when, words.condition(condition, scope)])
            yield from _effects(words, body, scope, variables, both)
        case ["increase", target, amount]:
            if target != TOTAL_COST or variables or when != TRUE:
                words.source.stop(node, "only an unconditional increase of total-cost is supported")
            if isinstance(amount, str):
                yield words.number(node, amount)
            else:
                yield words.atom(amount, scope, function=True)
        case ["not", tuple() | list() as atom]:
            yield Effect(words.atom(atom, scope), True, variables, when)
        case _:
            yield Effect(words.atom(node, scope), False, variables, when)


def _stratify(source: Source, axioms: list[tuple[Axiom, Node]]) -> tuple[tuple[Axiom, ...], ...]:
    """Group mutually recursive axioms, each group after those that it uses."""
    uses: dict[str, set[str]] = {axiom.name: set() for axiom, _ in axioms}
    for axiom, _ in axioms:
        for literal in literals(axiom.body):
            name = literal.atom[0] if isinstance(literal, Not) else literal[0]
            if name in uses:
                uses[axiom.name].add(name)
    for via, reached in uses.items():
        for used in uses.values():
            if via in used:
                used |= reached
    group = {
        name: min({name, *(other for other in used if name in uses[other])})
        for name, used in uses.items()
    }
    members: dict[str, list[Axiom]] = {}
    for axiom, node in axioms:
        members.setdefault(group[axiom.name], []).append(axiom)
        for literal in literals(axiom.body):
            if isinstance(literal, Not) and group.get(literal.atom[0]) == group[axiom.name]:
                source.note(node, f"{axiom.name} is derived from its own negation")
    below = {name: sorted({group[used] for used in uses[name]} - {name}) for name in members}
    return tuple(tuple(members[name]) for name in TopologicalSorter(below).static_order())
