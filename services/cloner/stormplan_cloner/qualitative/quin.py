"""The qualitative tree of least description length, grown from the top."""

from typing import Protocol

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import Induction
from stormplan_cloner.functions.piecewise import Floats, Ints, Piecewise, linear, merged
from stormplan_cloner.functions.trees import Node, best_first
from stormplan_cloner.qualitative import pairs
from stormplan_cloner.qualitative.slopes import Slopes

SAMPLE = {"quin": 3000, "quin-pairs": 3000, "ep-quin": 1000}
"""A longer table is sampled, which also parts the adjacent steps of a fast trace."""


class Evidence(Protocol):
    columns: list[int]
    """The attributes worth splitting on."""

    def leaf(self, rows: Ints) -> tuple[float, Floats]:
        """Return the bits and the signs of the cheapest function."""

    def cuts(self, rows: Ints, column: int, cuts: Ints) -> tuple[Ints, Floats]:
        """Return those tried of the places to cut the sorted rows, and both sides' bits."""


def induce(
    x: Floats, y: Floats, method: Induction = "quin", leaves: int = 12, known: Floats | None = None
) -> Piecewise:
    """Return a tree whose weights are signs; none contradicts a sign that is `known`."""
    sample = np.random.default_rng(0).permutation(len(y))[: SAMPLE[method]]
    moments = sample / len(y)
    x, y, width = x[sample], y[sample], x.shape[1]
    known = np.zeros(width) if known is None else known
    if method != "quin" and width > pairs.MAX_ATTRIBUTES:
        raise BadInput(f"{method} takes {pairs.MAX_ATTRIBUTES} attributes at most; drop some")
    evidence: Evidence = (
        Slopes(x, y, known, moments)
        if method == "quin"
        else pairs.Pairs(x, y, known, method == "ep-quin")
    )
    smallest = max(5, len(y) // 40)

    def judge(rows: Ints) -> Node:
        cost, signs = evidence.leaf(rows)
        best = Node((0.0, *(signs + 0.0).tolist()))
        for column in evidence.columns:
            order = rows[np.argsort(x[rows, column], kind="stable")]
            values = x[order, column]
            places = np.flatnonzero(np.diff(values)) + 1
            cuts = places[(places >= smallest) & (places <= len(rows) - smallest)]
            if not len(cuts):
                continue
            cuts, costs = evidence.cuts(order, column, cuts)
            gain = cost - costs.min() - np.log2(width * len(places))
            best = best.cut(gain, column, values, cuts[costs.argmin()])
        return best

    splits, found = best_first(x, judge, leaves)
    return Piecewise(linear(range(width)), splits, merged(found))
