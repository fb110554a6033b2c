"""Reading a problem against its domain, and reading a plan."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from stormplan.model.pddl.domain import TOTAL_COST, in_reading_order, read_domain
from stormplan.model.pddl.formulas import Vocabulary
from stormplan.model.pddl.syntax import MAX_FAULTS, Invalid, Node, Source, did_you_mean
from stormplan.model.pddl.task import And, Atom, Fault, Formula, PlanningTask

SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric")
KEYWORDS = {"and", "or", "not", "imply", "exists", "forall", "="}
Objects = Mapping[str, frozenset[str]]


def read_task(
    domain: str, problem: str, domain_file: str = "domain.pddl", problem_file: str = "problem.pddl"
) -> PlanningTask:
    """Read both files, or raise `BadInput` with the file, line and cause of the first fault."""
    known = read_domain(domain, domain_file)
    source = Source(problem, problem_file)
    name, sections = source.definition("problem")
    parents = {kind: set(above) for kind, above in known.vocabulary.parents.items()}
    words = replace(
        known.vocabulary, source=source, parents=parents, named={}, declares_by_use=False
    )
    words.taken = set()
    declared = list(known.domain.constants.items())
    facts: list[Node] = []
    goals: list[Formula] = []
    wanted: list[Node] = []
    metric = False
    for section in in_reading_order(words, sections, SECTIONS):
        match section:
            case (":domain", str(other)) if other != known.domain.name:
                message = f"written for the domain {other}, not {known.domain.name}"
                source.note(section, message, fatal=False)
            case (":objects", *items):
                declared += _objects(words, section, items)
            case (":init", *items):
                facts += words.lists(section, items)
            case [":goal", tuple() | list() as goal] if not goals:
                parts = goal[1:] if goal and goal[0] == "and" else [goal]
                wanted = [part for part in parts if _is_plain_fact(part)]
                goals.append(_goal(words, goal, wanted, len(parts)))
            case (":goal", *_):
                source.stop(section, "a problem has one goal; join several with (and ...)")
            case (":metric", *measure):
                metric = measure == ["minimize", TOTAL_COST]
                if not metric and measure != ["minimize", ("total-time",)]:
                    source.note(section, "only (:metric minimize (total-cost)) is supported")
    if not goals:
        source.stop(sections[-1] if sections else (), "the problem has no (:goal ...)")

    types = known.domain.types if parents == known.vocabulary.parents else words.ancestry()
    objects: dict[str, frozenset[str]] = {}
    for item, kind in declared:
        objects[item] = objects[item] | types[kind] if item in objects else types[kind]
    init, values = _initial_state(words, facts)
    for axiom in (axiom for stratum in known.domain.strata for axiom in stratum):
        for fact in (fact for fact in init if fact[0] == axiom.name):
            source.note(fact, f"{axiom.name} is derived, so it cannot be given in :init")
    _check_facts(words, [*init, *wanted], objects)
    for item, node in words.named.items():
        if item not in objects:
            _undeclared(source, node, item, objects)
    for item in known.vocabulary.named:
        if item not in objects:
            message = f"the domain's actions name {item}, which no file declares"
            source.note((), message + did_you_mean(item, objects), fatal=False)
            objects[item] = types["object"]
    source.finish()
    return PlanningTask(
        domain=replace(known.domain, types=types),
        name=name,
        objects=objects,
        init=frozenset(init),
        goal=goals[0],
        values=values,
        metric=metric,
        warnings=(*known.vocabulary.source.faults, *source.faults),
    )


def check_problem(
    domain: str, problem: str, domain_file: str = "domain.pddl", problem_file: str = "problem.pddl"
) -> list[Fault]:
    """Return everything that is wrong or suspect in a problem and its domain."""
    try:
        return list(read_task(domain, problem, domain_file, problem_file).warnings)
    except Invalid as error:
        return error.faults


def read_plan(text: str, file: str = "plan.txt") -> list[Atom]:
    """Read ground actions, with or without step numbers and durations around them."""
    source = Source(text, file)
    for node in source.nodes:
        if isinstance(node, str) and not re.fullmatch(r"[\d.:\[\]]+", node):
            source.stop((), f"expected (action argument ...), not {node}", word=node)
        if isinstance(node, list) or not node:
            source.stop(node, "expected (action argument ...)")
    return [node for node in source.nodes if isinstance(node, tuple)]


def _objects(words: Vocabulary, section: Node, items: Sequence[object]) -> list[tuple[str, str]]:
    declared = words.typed_list(section, items)
    for kind in dict.fromkeys(map(itemgetter(1), declared)):
        if kind not in words.parents:
            message = f"type {kind} is not in the domain{did_you_mean(kind, words.parents)}"
            words.source.note(section, message, word=kind)
            words.parents[kind] = set()
    for name in (name for name, _ in declared if name[0] == "?"):
        words.source.note(section, f"an object's name has no ?; write {name[1:]}", word=name)
    return declared


def _is_plain_fact(node: object) -> bool:
    return isinstance(node, tuple) and bool(node) and node[0] not in KEYWORDS


def _goal(words: Vocabulary, node: Node, facts: list[Node], parts: int) -> Formula:
    """Read the goal; a list of facts is checked together with the initial state."""
    if len(facts) == parts:
        return And(tuple(map(tuple, facts)))
    facts.clear()
    return words.condition(node, {})


def _initial_state(words: Vocabulary, nodes: list[Node]) -> tuple[list[Atom], dict[Atom, float]]:
    facts = [node for node in nodes if isinstance(node, tuple) and node]
    values: dict[Atom, float] = {}
    for node in nodes if len(facts) < len(nodes) else ():
        match node:
            case tuple():
                pass
            case ["=", tuple() as term, str(value)]:
                term = term if term == TOTAL_COST else words.atom(term, {}, function=True)
                values[term] = words.number(node, value)
            case ["not", tuple() as absent]:
                words.atom(absent, {})
            case ["and", *parts]:
                more, more_values = _initial_state(words, list(words.lists(node, parts)))
                facts += more
                values |= more_values
            case _:
                words.source.stop(node, "expected a fact, (name object ...); is a ) missing?")
    return facts, values


def _check_facts(words: Vocabulary, facts: list[Node], objects: Objects) -> None:
    """Check names, arity and types, a column of each predicate at a time."""
    tables: dict[str, list[Node]] = defaultdict(list)
    for fact in facts:
        tables[fact[0]].append(fact)
    for name, rows in tables.items():
        parameters = words.predicates.get(name)
        if name == "=":
            words.source.stop(rows[0], "expected (= (function object ...) NUMBER)")
        if parameters is None or set(map(len, rows)) != {len(parameters) + 1}:
            for row in rows:
                words.check_arity(row, words.predicates)
            continue
        for column, (_, kind) in enumerate(parameters, 1):
            items = set(map(itemgetter(column), rows))
            wrong = {item for item in items if kind not in objects.get(item, ())}
            for row in (row for row in rows if row[column] in wrong) if wrong else ():
                if row[column] not in objects:
                    _undeclared(words.source, row, row[column], objects)
                elif len(words.source.faults) < MAX_FAULTS:
                    message = f"{row[column]} is not of type {kind}, as {name} expects there"
                    words.source.note(row, message, fatal=False)


def _undeclared(source: Source, node: Node, item: str, objects: Objects) -> None:
    hint = did_you_mean(item, objects) or "; add it to (:objects ...)"
    source.note(node, f"{item} is not a declared object{hint}")
