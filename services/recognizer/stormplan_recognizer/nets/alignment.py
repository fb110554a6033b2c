"""Optimal alignments of a growing trace with every goal's net at once."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from stormplan_recognizer.nets import kernels
from stormplan_recognizer.nets.automaton import Automaton, Edge, cheapest, path
from stormplan_recognizer.nets.kernels import Flags, Floats, Graph, Ints

Move = tuple[str, int | None, Sequence[int]]
"""An event, the edge that it matches or None, and the model and silent moves before it."""


class Frontier(NamedTuple):
    """All that the next event's alignment needs. Its size does not depend on the trace."""

    cost: Ints
    heads: Ints
    mass: Floats
    seen: Flags


def encode(ids: Mapping[str, int], trace: Sequence[str]) -> Ints:
    """Return the activities' ids, or -1."""
    return np.array([ids.get(activity, -1) for activity in trace], np.int32)


class Aligner:
    def __init__(self, goals: Sequence[Sequence[Automaton]]) -> None:
        """Each goal is its net's independent parts. Goals share the parts that are equal."""
        parts = {part: i for i, part in enumerate(dict.fromkeys(p for g in goals for p in g))}
        self.starts = list(accumulate(map(len, parts), initial=0))
        self.edges = [
            Edge(start + source, label, start + target, weight)
            for part, start in zip(parts, self.starts, strict=False)
            for source, label, target, weight in part.edges
        ]
        self.activities = list(dict.fromkeys(e.label for e in self.edges if e.label is not None))
        self.ids = {activity: index for index, activity in enumerate(self.activities)}
        rows = [(s, -1 if a is None else self.ids[a], t) for s, a, t, _ in self.edges]
        edges = np.array(rows, np.int32).reshape(-1, 3)
        states = np.zeros((self.starts[-1] + 1, 3), np.int32)
        states[:, kernels.FIRST_EDGE] = np.searchsorted(edges[:, 0], np.arange(len(states)))
        states[:-1, kernels.PART] = np.repeat(np.arange(len(parts)), np.diff(self.starts))
        states[:-1, kernels.TO_GO] = [steps for part in parts for steps in part.to_go]
        by_label = np.argsort(edges[:, 1], kind="stable").astype(np.int32)
        bounds = np.searchsorted(edges[by_label, 1], np.arange(len(self.ids) + 1))
        members = np.zeros((len(parts), len(goals)), np.bool_)
        for column, goal in enumerate(goals):
            members[[parts[part] for part in goal], column] = True
        weights = np.array([edge.weight for edge in self.edges], np.float64)
        self.graph = Graph(states, edges, weights, by_label, bounds.astype(np.int32), members)
        self._arrays = self.graph[:]
        reached = cheapest(self.starts[:-1], self.edges)
        self._cost = np.array([reached[s].cost for s in range(self.starts[-1])], np.int32)
        heads = [(p.to_go[0], 0, 0, start) for p, start in zip(parts, self.starts, strict=False)]
        self._heads = np.array(heads, np.int32).reshape(-1, 4)
        self._start_of: list[int] = np.repeat(self.starts[:-1], np.diff(self.starts)).tolist()
        self._reach = lru_cache(64)(lambda state: cheapest([state], self._edges_of(state)[1]))
        self._edges_of = cache(self._part_edges)
        self._between = lru_cache(1 << 14)(self._cheapest_path)

    def start(self, *, weighed: bool = False) -> Frontier:
        """Return the frontier of the empty trace; a `weighed` one also sums its log moves."""
        mass = np.zeros(len(self._cost) + len(self._heads) + 1 if weighed else 0)
        seen = np.zeros(len(self.ids), np.bool_)
        return Frontier(self._cost.copy(), self._heads.copy(), mass, seen)

    def log_moves(self, frontier: Frontier, events: int) -> list[tuple[float, int]]:
        """Return for each goal its log moves' terms summed, and how many close the trace."""
        members, mass = self.graph.members, frontier.mass
        unmatched = mass[-1] - mass[len(frontier.cost) : -1] @ members
        last = (frontier.heads[:, kernels.LAST, None] * members).max(axis=0, initial=0)
        return list(zip(unmatched.tolist(), (events - last).tolist(), strict=True))

    def following(self, frontier: Frontier, goal: int, most: int) -> list[str]:
        ids = kernels.enabled(self._arrays, frontier.heads, goal, most)
        return [self.activities[index] for index in ids.tolist()]

    def moves(self, trace: Sequence[str]) -> list[Move]:
        """Return an optimal alignment with a single goal, but for its closing model moves."""
        edges, stood = self._trace_back(trace, midway=False, open_ended=False)
        return [
            (activity, None if edge < 0 else edge, () if at < 0 else self._between(at, edge))
            for activity, edge, at in zip(trace, edges, stood, strict=True)
        ]

    def explain(
        self, trace: Sequence[str], *, midway: bool = False, open_ended: bool = False
    ) -> tuple[list[str], list[str], list[str]]:
        """Return the activities that an optimal alignment matches, skips and does not expect.

        A trace that begins `midway` may start in any state; an `open_ended` one may stop in any.
        """
        edges, stood = self._trace_back(trace, midway, open_ended)
        matched: list[str] = []
        skipped: list[str] = []
        unexpected: list[str] = []
        for activity, edge, at in zip(trace, edges, stood, strict=True):
            (unexpected if edge < 0 else matched).append(activity)
            if at >= 0:
                skipped += filter(None, [self.edges[i].label for i in self._between(at, edge)])
        return matched, skipped, unexpected

    def _trace_back(self, trace: Sequence[str], midway: bool, open_ended: bool) -> list[list[int]]:
        cost = np.zeros_like(self._cost) if midway else self._cost.copy()
        starts = self._heads[:0] if midway else self._heads
        rows = kernels.trace_back(self._arrays, cost, starts, encode(self.ids, trace), open_ended)
        return list(rows.tolist())

    def _cheapest_path(self, start: int, edge: int) -> list[int]:
        """Return the edges that lead from a state to where `edge` begins."""
        (first, edges), end = self._edges_of(start), self.edges[edge].source
        return [first + index for index in path(self._reach(start), edges, end)]

    def _part_edges(self, state: int) -> tuple[int, list[Edge]]:
        if state != (start := self._start_of[state]):
            return self._edges_of(start)
        states = self.graph.states
        end = self.starts[states[state, kernels.PART] + 1]
        first, last = states[[start, end], kernels.FIRST_EDGE].tolist()
        return first, self.edges[first:last]
