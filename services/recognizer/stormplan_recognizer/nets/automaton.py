"""A net's state space, expanded once so that alignments need no search."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stormplan_recognizer.nets.net import Marking, Net, Trace, Transition, fire

MAX_STATES = 20_000
"""Of one net, summed over its independent parts."""
MAX_TOKENS = 1_000


class Unusable(Exception):
    """The net cannot be expanded; the message says why."""


class TooLarge(Unusable):
    def __init__(self) -> None:
        super().__init__(f"has more than {MAX_STATES:,} states")


class Edge(NamedTuple):
    source: int
    label: str | None
    target: int
    weight: float


@dataclass(frozen=True, slots=True)
class Automaton:
    """State 0 is the start, and every state lies on a complete run."""

    edges: tuple[Edge, ...]
    finals: frozenset[int]
    to_go: tuple[int, ...]
    """For each state, the fewest visible steps to a final one."""

    def __len__(self) -> int:
        return len(self.to_go)

    def unavoidable(self) -> list[str]:
        """Return the activities that every complete run takes, in the order of a shortest one."""
        reached = cheapest([0], self.edges)
        end = min(self.finals, key=lambda state: reached[state].cost)
        labels = dict.fromkeys(self.edges[index].label for index in path(reached, self.edges, end))
        return [
            label
            for label in labels
            if label is not None
            and self.finals.isdisjoint(cheapest([0], [e for e in self.edges if e.label != label]))
        ]


class Reached(NamedTuple):
    cost: int
    edge: int
    """The index of the edge that led here, or -1 at a start."""


def cheapest(starts: Sequence[int], edges: Sequence[Edge]) -> dict[int, Reached]:
    """Return the fewest visible steps to each state that can be reached: a 0-1 search."""
    leaving = defaultdict(list)
    for index, edge in enumerate(edges):
        leaving[edge.source].append(index)
    reached = dict.fromkeys(starts, Reached(0, -1))
    queue = deque(starts)
    while queue:
        state = queue.popleft()
        for index in leaving[state]:
            _, label, target, _ = edges[index]
            cost = reached[state].cost + (label is not None)
            if target not in reached or cost < reached[target].cost:
                reached[target] = Reached(cost, index)
                (queue.appendleft if label is None else queue.append)(target)
    return reached


def path(reached: Mapping[int, Reached], edges: Sequence[Edge], end: int) -> list[int]:
    """Return the indices of the edges by which `cheapest` came to `end`."""
    indices = []
    while (index := reached[end].edge) >= 0:
        indices.append(index)
        end = edges[index].source
    return indices[::-1]


def expand(net: Net, limit: int = MAX_STATES) -> Automaton:
    """Return the net's reachability graph, without the states from which no run ends."""
    enabled = _enabling(net)
    states = {net.initial: 0}
    queue, dead = deque(states), []
    edges: list[Edge] = []
    while queue:
        tokens = queue.popleft()
        before = len(edges)
        for transition, after in enabled(tokens):
            if after not in states:
                if len(states) >= limit or len(after) > MAX_TOKENS:
                    raise TooLarge
                states[after] = len(states)
                queue.append(after)
            edges.append(Edge(states[tokens], transition.label, states[after], transition.weight))
        if len(edges) == before:
            dead.append(states[tokens])
    finals = [states[final] for final in net.finals if final in states] if net.finals else dead
    back = cheapest(finals, [Edge(t, label, s, weight) for s, label, t, weight in edges])
    if 0 not in back:
        raise Unusable("has no run from its initial marking to its final one")
    kept = {state: index for index, state in enumerate(sorted(back))}
    return Automaton(
        tuple(Edge(kept[s], label, kept[t], weight) for s, label, t, weight in edges if t in kept),
        frozenset(kept[state] for state in finals),
        tuple(back[state].cost for state in kept),
    )


def expand_parts(net: Net) -> tuple[Automaton, ...]:
    """Return an automaton for each part of the net that shares no place or activity.

    The least cost of aligning with the whole is the sum over such parts, so n independent steps
    take 2n states and not 2^n.
    """
    parts: list[Automaton] = []
    for part in _independent(net):
        parts.append(expand(part, MAX_STATES - sum(map(len, parts))))
    return tuple(parts)


def play_out(net: Net, runs: int = 300, longest: int = 1000) -> list[Trace]:
    """Return the complete ones of some seeded random runs."""
    enabled, choose, traces = _enabling(net), random.Random(0).choice, []
    for _ in range(runs):
        tokens = net.initial
        labels: list[str | None] = []
        for _ in range(longest):
            options = list(enabled(tokens))
            if tokens in net.finals or not (options or net.finals):
                traces.append(tuple(label for label in labels if label is not None))
                break
            if not options or len(tokens) > MAX_TOKENS // 10:
                break
            transition, tokens = choose(options)
            labels.append(transition.label)
    return traces


def _enabling(net: Net) -> Callable[[Marking], Iterator[tuple[Transition, Marking]]]:
    by_first_input = defaultdict(list)
    for transition in net.transitions:
        by_first_input[transition.inputs[0] if transition.inputs else None].append(transition)

    def enabled(tokens: Marking) -> Iterator[tuple[Transition, Marking]]:
        for place in (None, *dict.fromkeys(tokens)):
            for transition in by_first_input.get(place, ()):
                if (after := fire(tokens, transition)) is not None:
                    yield transition, after

    return enabled


def _independent(net: Net) -> list[Net]:
    if len(net.finals) > 1 or len(net.initial) < 2 or not all(t.inputs for t in net.transitions):
        return [net]
    parent: dict[int | str, int | str] = {}

    def root(node: int | str) -> int | str:
        while (above := parent.setdefault(node, node)) != node:
            parent[node] = node = parent[above]
        return node

    for t in net.transitions:
        nodes: list[int | str] = [*t.inputs, *t.outputs, *([t.label] if t.label else [])]
        for node in nodes:
            parent[root(node)] = root(nodes[0])
    groups: dict[int | str, tuple[list[Transition], list[int], list[int]]]
    groups = defaultdict(lambda: ([], [], []))
    for t in net.transitions:
        groups[root(t.inputs[0])][0].append(t)
    for place in net.initial:
        groups[root(place)][1].append(place)
    for place in net.finals[0] if net.finals else ():
        groups[root(place)][2].append(place)
    return [
        Net(tuple(transitions), tuple(initial), (tuple(final),) if net.finals else ())
        for transitions, initial, final in groups.values()
    ]
