"""Reading what domains and problems share: typed lists, atoms and conditions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stormplan.model.pddl.syntax import Node, Source, did_you_mean
from stormplan.model.pddl.task import (
    TRUE,
    And,
    Atom,
    Exists,
    Forall,
    Formula,
    Or,
    Variables,
    negation,
    show,
)

Scope = Mapping[str, str]
"""The variables in reach, each with its name in the formula."""

UNION = "-or-"
NOT_CLASSICAL = {
    *("<", "<=", ">", ">=", "assign", "decrease", "scale-up", "scale-down", "preference"),
    *(":durative-action", ":process", ":event", ":constraints", "oneof", "probabilistic"),
}


@dataclass
class Vocabulary:
    """What has been declared so far, against which each formula of a file is checked."""

    source: Source
    parents: dict[str, set[str]] = field(default_factory=lambda: {"object": set()})
    predicates: dict[str, Variables] = field(default_factory=dict)
    functions: dict[str, Variables] = field(default_factory=dict)
    named: dict[str, Node] = field(default_factory=dict)
    """The objects that formulas name, each with its first use."""
    taken: set[str] = field(default_factory=set)
    """The variables of the action, axiom or goal that is being read."""
    declares_by_use: bool = True
    """A domain may leave a predicate undeclared; a problem may not bring a new one."""

    def typed_list(self, node: Node, items: Sequence[Any]) -> list[tuple[str, str]]:
        """Read `a b - type c`, also where a space is missing beside the dash."""
        typed: list[tuple[str, str]] = []
        names: list[str] = []
        words = iter(items)
        for word in words:
            if not isinstance(word, str):
                self.source.stop(word, "expected a name here, not a list")
            if word[0] != "-" and (word[-1] != "-" or word[0] != "?"):
                names.append(word)
                continue
            before, after = ("", word[1:]) if word[0] == "-" else (word[:-1], "")
            kind = self._type(node, after or next(words, None))
            typed += [(name, kind) for name in (*names, before) if name]
            names = []
        return typed + [(name, "object") for name in names]

    def _type(self, node: Node, kind: Any) -> str:
        match kind:
            case str():
                return kind
            case ("either", *members) if members and isinstance(kind, tuple):
                union = UNION.join(sorted(members))
                self.parents.setdefault(union, set())
                for member in members:
                    self.parents.setdefault(member, set()).add(union)
                return union
        raise self.source.fault(node, "expected a type after the dash")

    def variables(self, node: Node, items: Sequence[Any]) -> Variables:
        typed = self.typed_list(node, items)
        for name, kind in typed:
            if name[0] != "?":
                self.source.note(node, f"a variable starts with ?; write ?{name}", word=name)
            if kind not in self.parents:
                hint = did_you_mean(kind, self.parents)
                self.source.note(node, f"type {kind} is not declared{hint}", word=kind, fatal=False)
                self.parents[kind] = set()
        return tuple(typed)

    def quantified(self, node: Node, scope: Scope) -> tuple[Variables, Scope]:
        """Read a quantifier's variables, renaming those whose name is taken."""
        if len(node) != 3 or isinstance(node[1], str):
            self.source.stop(node, f"expected ({node[0]} (?variable - type) BODY)")
        inner = dict(scope)
        variables = []
        for name, kind in self.variables(node[1], node[1]):
            fresh = name
            while fresh in self.taken:
                fresh += f"-{len(self.taken)}"
            self.taken.add(fresh)
            inner[name] = fresh
            variables.append((fresh, kind))
        return tuple(variables), inner

    def atom(self, node: Node, scope: Scope, *, function: bool = False) -> Atom:
        if not node or not isinstance(node[0], str):
            self.source.stop(node, "expected (name argument ...)")
        name, *arguments = node
        declared = self.functions if function else self.predicates
        if name not in declared and (name in NOT_CLASSICAL or isinstance(node, list)):
            self.refuse(node)
        if isinstance(node, list):
            self.source.stop(node, f"the arguments of {name} must be names; is a ) missing?")
        if self.declares_by_use and name not in declared and name != "=":
            hint = did_you_mean(name, declared)
            self.source.note(node, f"{name} is used but not declared{hint}", fatal=False)
            declared[name] = tuple((f"?x{place}", "object") for place in range(len(arguments)))
        self.check_arity(node, declared)
        for argument in arguments:
            if argument[0] != "?":
                self.named.setdefault(argument, node)
            elif argument not in scope:
                hint = did_you_mean(argument, scope)
                self.source.note(node, f"{argument} is not a parameter here{hint}")
        return (name, *[scope.get(argument, argument) for argument in arguments])

    def check_arity(self, node: Node, declared: Mapping[str, Variables]) -> None:
        name = node[0]
        parameters = (("?a", "object"), ("?b", "object")) if name == "=" else declared.get(name)
        if parameters is None:
            self.source.note(node, f"{name} is not in the domain{did_you_mean(name, declared)}")
        elif len(parameters) != len(node) - 1:
            form = show((name, *(kind for _, kind in parameters)))
            self.source.note(node, f"{name} takes {len(parameters)} arguments: {form}")

    def refuse(self, node: Node) -> None:
        """Stop at a list that classical PDDL does not have."""
        if node[0] in NOT_CLASSICAL or node[0] == "=":
            self.source.stop(
                node, f"{node[0]} needs time or numeric state; only classical PDDL is supported"
            )
        known = ("and", "or", "not", "imply", "exists", "forall", "when", "increase")
        self.source.stop(node, f"{node[0]} is not expected here{did_you_mean(node[0], known)}")

    def number(self, node: Node, word: Any) -> float:
        try:
            value = float(word)
        except (TypeError, ValueError):
            value = math.nan
        if not 0 <= value < math.inf:
            self.source.stop(node, "expected a number that is not negative")
        return value

    def lists(self, node: Node, items: Sequence[Any]) -> Sequence[Node]:
        for item in items:
            if isinstance(item, str):
                self.source.stop(node, f"expected a list in ( ), not {item}", word=item)
        return items

    def condition(self, node: Node, scope: Scope) -> Formula:
        if not node:
            return TRUE
        head = node[0]
        if head in ("exists", "forall"):
            variables, inner = self.quantified(node, scope)
            body = self.condition(self.lists(node, node[2:])[0], inner)
            return Exists(variables, body) if head == "exists" else Forall(variables, body)
        if head not in ("and", "or", "not", "imply"):
            return self.atom(node, scope)
        parts = [self.condition(part, scope) for part in self.lists(node, node[1:])]
        match head, parts:
            case "and", _:
                return joined(And, parts)
            case "or", _:
                return joined(Or, parts)
            case "not", [only]:
                return negation(only)
            case "imply", [premise, conclusion]:
                return joined(Or, [negation(premise), conclusion])
        raise self.source.fault(node, f"{head} takes {'one condition' if head == 'not' else 'two'}")

    def ancestry(self) -> dict[str, frozenset[str]]:
        """Return each type with everything that it is."""
        types = {}
        for kind in self.parents:
            found, fringe = {kind, "object"}, [kind]
            while fringe:
                new = self.parents[fringe.pop()] - found
                found |= new
                fringe += new
            types[kind] = frozenset(found)
        return types


def joined(connective: type[And] | type[Or], parts: Sequence[Formula]) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        if isinstance(part, And | Or) and type(part) is connective:
            flat += part.parts
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else connective(tuple(flat))
