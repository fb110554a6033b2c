"""The default method where nets came without a history: a hidden Markov model's filter.

A case takes its goal's remaining steps at random, and may change its goal at any event.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from stormplan_recognizer.nets.alignment import Aligner
from stormplan_recognizer.nets.kernels import LABEL, PART, SOURCE, Flags, Floats, Ints
from stormplan_recognizer.nets.net import Example

SWITCH, OUT_OF_TURN, STRAY = 0.03, 0.3, 0.002
"""Assumed: the chance that a case changes its goal at an event, how likely a step is out of turn
beside in turn, and the chance of a step that the goal lacks."""
PLAN_WEIGHT = 5.0
"""How many cases of practice count as much as the net."""


class Belief(NamedTuple):
    shares: Floats
    remaining: Floats
    """For each goal, the summed chance of the steps not taken yet."""
    taken: Flags


class Filter:
    def __init__(self, aligner: Aligner, history: Sequence[Example], goals: Sequence[str]) -> None:
        ids, graph = aligner.ids, aligner.graph
        visible = graph.edges[graph.edges[:, LABEL] >= 0]
        known = np.zeros((len(ids), len(goals)), np.bool_)
        members = graph.members[graph.states[visible[:, SOURCE], PART]]
        np.logical_or.at(known, visible[:, LABEL], members)
        counts = PLAN_WEIGHT * known
        for example in history:
            rows = [ids[activity] for activity in set(example.trace) if activity in ids]
            counts[rows, goals.index(example.goal)] += example.weight
        # Practice adds no step to a goal, or actors who lag would redefine their level.
        counts *= known
        self.chances = counts / np.maximum(counts.sum(0), 1)
        self._shares = np.full(len(goals), 1 / len(goals))
        self._remaining = np.ones(len(goals))

    def start(self) -> Belief:
        taken = np.zeros(len(self.chances), np.bool_)
        return Belief(self._shares.copy(), self._remaining.copy(), taken)


@njit(cache=True)
def track(
    shares: Floats,
    remaining: Floats,
    taken: Flags,
    chances: Floats,
    activities: Ints,
    continued: Flags,
) -> None:
    for i, activity in enumerate(activities):
        if activity < 0:
            continue
        total = 0.0
        for goal in range(len(shares)):
            # The tenth leaves room for steps that recur.
            chance = chances[activity, goal] / (remaining[goal] + 0.1)
            chance *= 1.0 if continued[i, goal] else OUT_OF_TURN
            before = (1 - SWITCH) * shares[goal] + SWITCH / len(shares)
            shares[goal] = before * (chance + STRAY / len(chances))
            total += shares[goal]
            if not taken[activity]:
                remaining[goal] -= chances[activity, goal]
        taken[activity] = True
        for goal in range(len(shares)):
            shares[goal] /= total
