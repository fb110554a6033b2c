"""A labelled Petri net, and the traces that it is mined from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

Trace = tuple[str, ...]
Marking = tuple[int, ...]
"""The marked places in order, each once for every token."""


@dataclass(frozen=True, slots=True)
class Example:
    """A complete trace and the goal that it reached."""

    goal: str
    trace: Trace
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Transition:
    label: str | None
    """None if it is silent."""
    inputs: Marking
    outputs: Marking
    weight: float = 1.0
    """How often it is taken. It ranks next steps, and repair removes what has faded."""


@dataclass(frozen=True, slots=True)
class Net:
    transitions: tuple[Transition, ...]
    initial: Marking
    finals: tuple[Marking, ...] = ()
    """Without any, a run ends wherever nothing is enabled."""

    @property
    def places(self) -> list[int]:
        arcs = (place for t in self.transitions for place in t.inputs + t.outputs)
        return sorted({*arcs, *self.initial, *(place for f in self.finals for place in f)})

    @property
    def labels(self) -> set[str]:
        return {t.label for t in self.transitions if t.label is not None}


def marking(places: Iterable[int]) -> Marking:
    return tuple(sorted(places))


def fire(tokens: Marking, transition: Transition) -> Marking | None:
    """Return the marking after `transition`, or None if it is not enabled."""
    if tokens == transition.inputs:
        return transition.outputs
    rest = list(tokens)
    for place in transition.inputs:
        if place not in rest:
            return None
        rest.remove(place)
    return marking((*rest, *transition.outputs))


def by_goal(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.goal].append(example)
    return groups
