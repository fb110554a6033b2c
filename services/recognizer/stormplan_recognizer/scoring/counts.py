"""What a history says of each activity, and of each pair of activities, under each goal."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stormplan_recognizer.nets.kernels import Floats
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.scoring import kernels
from stormplan_recognizer.scoring.kernels import Tables

MAX_PAIRS = 10_000_000
"""Past this many pairs in the history, only those nearest each other in a trace are counted."""
MAX_WORDS = 7

Indices = NDArray[np.int64]
Fragment = tuple[str, ...]


def fragments(activity: str) -> list[Fragment]:
    """Return the name's first word with up to two others: "open shelter 3" is like "open gate"."""
    words = re.findall(r"[^\W_]+", activity)[:MAX_WORDS]
    chosen = (c for size in range(3) for c in combinations(words[1:], size))
    return list(dict.fromkeys((words[0], *others) for others in chosen)) if words[1:] else []


class Counts:
    """Log-likelihoods from weighted traces. Pairs are of activities' first occurrences."""

    def __init__(self, examples: Sequence[Example], goals: Sequence[str]) -> None:
        self.ids: dict[str, int] = {}
        ids, columns = self.ids, {goal: index for index, goal in enumerate(goals)}
        events = np.array([ids.setdefault(a, len(ids)) for e in examples for a in e.trace], int)
        lengths = np.array([len(e.trace) for e in examples], int)
        self._goal = np.array([columns[e.goal] for e in examples], int)
        self._weight = np.array([e.weight for e in examples], float)
        self._shape = size, width = len(ids), len(goals)
        self._traces = np.bincount(self._goal, self._weight, width)
        owner = np.repeat(np.arange(len(examples)), lengths)
        firsts = np.sort(np.unique(owner * size + events, return_index=True)[1])
        self._total = total = self._tally(events, owner)
        self._present = present = self._tally(events[firsts], owner[firsts])
        self._usual = usual = (total + 1) / (total.sum(0) + size + 1)
        self._share = share = self._shrunk(present)

        shortest = np.full(width, np.inf)
        np.minimum.at(shortest, self._goal, lengths)
        direct = (lengths == shortest[self._goal])[owner]
        route = self._tally(events[direct], owner[direct])
        repeats = total - present
        pooled = (repeats.sum(1, keepdims=True) + 0.1) / (total.sum(1, keepdims=True) + 1)
        doubt = 2 + 0.15 * present

        rows = np.zeros((size, kernels.ROWS, width))
        rows[:, kernels.COUNT] = np.log(usual)
        rows[:, kernels.FIRST] = np.log(share / share.sum(0))
        rows[:, kernels.WORDS] = self._words()
        rows[:, kernels.REPEAT] = np.log((repeats + 2 * pooled) / (total + 2))
        rows[:, kernels.ALONE] = np.log(doubt / (present + doubt))
        rows[:, kernels.DIRECT] = np.log(0.9 * route / np.maximum(route.sum(0), 1e-9) + 0.1 * usual)
        rows[:, kernels.ODD] = present < 1e-3
        self.tables = Tables(rows, *self._pairs(events, owner, firsts, doubt))
        self.prior = np.log(self._traces + 1)

    def stranger(self, activity: str) -> Floats:
        """Return the rows of an activity that the history lacks; only its words say anything."""
        rows = np.zeros((kernels.ROWS, self._shape[1]))
        parts = fragments(activity)
        known = [self._fragment_ids[part] for part in parts if part in self._fragment_ids]
        rows[kernels.WORDS] = self._by_fragment[known].sum(0) / max(len(parts), 1)
        rows[kernels.NEW_WORDS] = rows[kernels.WORDS]
        rows[kernels.ODD] = 1 - 0.75 * len(known) / max(len(parts), 1)
        return rows

    def _tally(self, events: Indices, owner: Indices) -> Floats:
        size, width = self._shape
        cells = np.bincount(events * width + self._goal[owner], self._weight[owner], size * width)
        return cells.reshape(size, width).astype(float)

    def _shrunk(self, counts: Floats) -> Floats:
        """Return counts for each trace, drawn towards their mean over the goals."""
        traces = self._traces
        rates = (counts / np.maximum(traces, 1e-9)).mean(1, keepdims=True)
        mean = (rates * traces.mean() + 0.5) / (traces.mean() + 1)
        shares: Floats = 0.95 * (counts + 2 * mean) / (traces + 2) + 0.05 * mean
        return shares

    def _words(self) -> Floats:
        self._fragment_ids: dict[Fragment, int] = {}
        known, present = self._fragment_ids, self._present
        links = [
            (row, known.setdefault(part, len(known)))
            for activity, row in self.ids.items()
            for part in fragments(activity)
        ]
        activity, part = np.array(links, int).reshape(-1, 2).T
        counts, words = np.zeros((len(known), self._shape[1])), np.zeros(self._shape)
        np.add.at(counts, part, present[activity])
        self._by_fragment = np.log(self._shrunk(counts) * (self._traces + 1) / (present.sum(0) + 1))
        np.add.at(words, activity, self._by_fragment[part])
        return words / np.maximum(np.bincount(activity, minlength=len(words)), 1)[:, None]

    def _pairs(
        self, events: Indices, owner: Indices, firsts: Indices, doubt: Floats
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Return, sorted by the later activity, the cells (later, earlier, goal) that occur."""
        size, width = self._shape

        def cell(later: Indices, earlier: Indices, goal: Indices) -> Indices:
            return (later * (size + 1) + earlier) * width + goal

        def split(cells: Indices) -> tuple[Indices, Indices, Indices]:
            return cells // width // (size + 1), cells // width % (size + 1), cells % width

        def summed(cells: Indices, weights: Floats) -> tuple[Indices, NDArray[Any]]:
            distinct, inverse = np.unique(cells, return_inverse=True)
            return distinct, np.bincount(inverse, weights, len(distinct))

        first, whose = events[firsts], owner[firsts]
        near, budget = np.arange(len(first)), MAX_PAIRS
        by_lag = [(near[:0], np.empty(0))]
        while len(near) and budget > 0:
            lag = len(by_lag)
            near = near[near >= lag]
            near = near[whose[near - lag] == whose[near]]
            pairs = cell(first[near], first[near - lag], self._goal[whose[near]])
            by_lag.append(summed(pairs, self._weight[whose[near]]))
            budget -= len(near)
        ordered, ordered_counts = summed(*map(np.concatenate, zip(*by_lag, strict=True)))
        later, earlier, goal = split(ordered)
        mirrored = cell(earlier, later, goal)
        previous = np.where(np.diff(owner, prepend=-1) == 0, np.roll(events, 1), size)
        adjacent, adjacent_counts = summed(
            cell(events, previous, self._goal[owner]), self._weight[owner]
        )

        cells = np.unique(np.concatenate([ordered, mirrored, adjacent]))
        forth, back, next_to = counts = np.zeros((3, len(cells)))
        counts[0, np.searchsorted(cells, ordered)] = ordered_counts
        counts[1, np.searchsorted(cells, mirrored)] = ordered_counts
        counts[2, np.searchsorted(cells, adjacent)] = adjacent_counts
        later, earlier, goal = split(cells)
        pair = np.unique(cells // width, return_inverse=True)[1]
        both = forth + back
        pooled = ((np.bincount(pair, forth) + 0.5) / (np.bincount(pair, both) + 1))[pair]
        order = np.log(0.03 + 0.97 * (forth + 2 * pooled) / (both + 2) / pooled)
        # Most pairs differ between goals only by chance, and there are many: weigh each by z^4.
        z2 = (forth - pooled * both) ** 2 / (both * pooled * (1 - pooled) + 0.25)
        leads = np.vstack([self._total, self._traces])[earlier, goal]
        follows = next_to / (leads + 3) / self._usual[later, goal]
        unsure = np.vstack([doubt, np.ones(width)])[earlier, goal]
        values = np.empty((len(cells), kernels.PAIR_COLUMNS), np.float32)
        values[:, kernels.TOGETHER] = np.log1p(forth / (unsure * self._share[later, goal]))
        values[:, kernels.BEFORE] = order
        values[:, kernels.SURELY_BEFORE] = order * z2**2 / (z2**2 + 100)
        values[:, kernels.NEAR] = np.log1p(0.3 * follows)
        values[:, kernels.NEXT_TO] = np.log1p(5 * follows)
        values[:, kernels.NEVER_BEFORE] = (back >= 5) & (forth < 0.01 * back)
        bounds = np.searchsorted(later, np.arange(size + 1))
        return bounds, np.column_stack([earlier, goal]).astype(np.int32), values
