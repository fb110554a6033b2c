"""The compiled inner loops of the default method. A case's evidence has a column for each goal."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]

COUNT, FIRST, WORDS, NEW_WORDS, REPEAT, DIRECT, ALONE, ODD = range(8)
"""An activity's rows, which the evidence sums under the same numbers. The first five are weighed:
how often it occurs, in what share of traces, how often its words do (and again if it is new), and
how often it recurs. Then its likelihood on the most direct route, the cost of its usual company
staying away, and whether the goal's history lacks it."""
COMPANY, ORDER, SURE_ORDER, LOOSE_SEQUEL, SEQUEL, PRIOR = range(8, 14)
"""The evidence's further rows, all weighed: what pairs add, and how common the goal is."""
TOGETHER, BEFORE, SURELY_BEFORE, NEAR, NEXT_TO, NEVER_BEFORE = range(6)
ROWS, EVIDENCE, PAIR_COLUMNS = ODD + 1, PRIOR + 1, NEVER_BEFORE + 1


class Tables(NamedTuple):
    rows: Floats
    bounds: NDArray[np.int64]
    """The pairs that end in activity a lie between `bounds[a]` and `bounds[a + 1]`."""
    pairs: NDArray[np.int32]
    """The earlier activity, or one past the last for the start; and the goal."""
    values: NDArray[np.float32]


@njit(cache=True, error_model="numpy")
def gather(
    arrays: tuple[Floats, NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]],
    strangers: Floats,
    evidence: Floats,
    seen: NDArray[np.bool_],
    place: NDArray[np.int32],
    activities: NDArray[np.int32],
) -> None:
    """Add events to the evidence. Activity -1 takes the next rows of `strangers`.

    `place` holds the previous activity and the number of distinct ones.
    """
    tables, goals, stranger = Tables(*arrays), evidence.shape[1], 0
    odd = np.empty(goals)
    for activity in activities:
        rows = tables.rows[activity] if activity >= 0 else strangers[stranger]
        again, distinct = activity >= 0 and seen[activity], max(place[1], 1)
        for goal in range(goals):
            odd[goal] = rows[ODD, goal]
            evidence[COUNT, goal] += rows[COUNT, goal]
            evidence[DIRECT, goal] += rows[DIRECT, goal]
            if again:
                evidence[REPEAT, goal] += rows[REPEAT, goal]
            else:
                if activity >= 0:
                    evidence[COMPANY, goal] += evidence[ALONE, goal] / distinct
                for row in (FIRST, WORDS, NEW_WORDS, ALONE):
                    evidence[row, goal] += rows[row, goal]
        if activity < 0:
            stranger += 1
        else:
            values = tables.values
            for pair in range(tables.bounds[activity], tables.bounds[activity + 1]):
                earlier, goal = tables.pairs[pair, 0], tables.pairs[pair, 1]
                if earlier == place[0]:
                    evidence[LOOSE_SEQUEL, goal] += values[pair, NEAR]
                    evidence[SEQUEL, goal] += values[pair, NEXT_TO]
                if not again and earlier < len(seen) and seen[earlier]:
                    evidence[COMPANY, goal] += values[pair, TOGETHER] / distinct
                    evidence[ORDER, goal] += values[pair, BEFORE] / distinct
                    evidence[SURE_ORDER, goal] += values[pair, SURELY_BEFORE]
                    odd[goal] += 2 * values[pair, NEVER_BEFORE] / distinct
            place[1] += not again
            seen[activity] = True
        place[0] = activity
        for goal in range(goals):
            evidence[ODD, goal] += min(odd[goal], 1.0)


@njit(cache=True, error_model="numpy")
def _normalise(scores: Floats) -> float:
    """Turn logarithms into shares in place, and return the logarithm of their sum."""
    top, total = -math.inf, 0.0
    for score in scores:
        top = max(top, score)
    for goal in range(len(scores)):
        scores[goal] = math.exp(scores[goal] - top)
        total += scores[goal]
    for goal in range(len(scores)):
        scores[goal] /= total
    return top + math.log(total)


@njit(cache=True, error_model="numpy")
def posterior(
    evidence: Floats, events: int, coefficients: Floats, direct: bool, scores: Floats
) -> None:
    """Weigh row r by `coefficients[0, r] + coefficients[1, r] / sqrt(events)`, into `scores`.

    With `direct`, the case is as likely beforehand to take a goal's shortest known route as to
    behave like the history, and each view counts by how well it explains the events.
    """
    goals, root = evidence.shape[1], math.sqrt(max(events, 1))
    for goal in range(goals):
        scores[goal] = 0.0
    for row in range(EVIDENCE):
        weight = coefficients[0, row] + coefficients[1, row] / root
        for goal in range(goals):
            scores[goal] += weight * evidence[row, goal]
    _normalise(scores)
    if direct:
        usual, route = evidence[COUNT].copy(), evidence[DIRECT].copy()
        share = 1 / (1 + math.exp(min(_normalise(usual) - _normalise(route), 50.0)))
        for goal in range(goals):
            scores[goal] += share * (route[goal] - scores[goal])
