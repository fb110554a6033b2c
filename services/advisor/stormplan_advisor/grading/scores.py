"""The score and grade that need no graded examples."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from stormplan.model.advice import GRADES, Assignment, Grade
from stormplan_advisor import order, words
from stormplan_advisor.comparison import Comparison, weights
from stormplan_advisor.grading import summaries
from stormplan_advisor.matching import alignment
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference

CUTS: dict[Assignment, tuple[float, ...]] = {
    "retelling": (0.25, 0.45, 0.7),
    "summary": (0.25, 0.5, 0.75),
    "report": (0.5, 0.75, 0.9),
}
"""The least scores that are fair, good and excellent."""
KEY_SEGMENT = 0.5
"""How much more than the least important segment the most important one counts."""
DISORDER = {"retelling": 0.5, "summary": 0.05, "report": 0.3}
"""The share of its credit that a segment loses for being on the wrong side of all the others."""
PADDING = {"retelling": 0.5, "summary": 0.3, "report": 0.02}
"""The share of its score that a text of nothing but padding would lose."""
FAINT, CLEAR = 0.25, 0.5
"""Between these cosines a story's link goes from resting on order alone to earning full credit."""
CLASS, LONG_TEXT, BRIEF = 10, 300, 1 / 7
"""So many texts on an exemplar of so many words, typically this share of it, are summaries."""


def assignment(reference: Reference, lengths: Sequence[float]) -> Assignment:
    if reference.kind == "duties":
        return "report"
    size = reference.index.lengths.sum()
    brief = len(lengths) >= CLASS and size >= LONG_TEXT and median(lengths) < BRIEF * size
    return "summary" if brief else "retelling"


def scores(
    reference: Reference,
    compared: Sequence[Comparison],
    asked: Assignment,
    fitted: Mapping[str, Floats],
) -> list[float]:
    if asked == "summary" and compared:
        measured = np.array([measures(reference, one) for one in compared])
        found = summaries.amounts(measured, fitted["summary"])
        orders = [_jumbling(one) for one in compared]
        values = summaries.on_scale(found, fitted["quartiles"])
        values = values * (1 - DISORDER[asked] * np.array(orders))
    else:
        values = np.array([_coverage(reference, one, asked) for one in compared])
    return [
        round(float(value * (1 - PADDING[asked] * _padding(one))), 4)
        for value, one in zip(values, compared, strict=True)
    ]


def grade(reference: Reference, value: float, asked: Assignment, comparison: Comparison) -> Grade:
    """An excellent text gets no pointers, so it has nothing wrong, and a report nothing missing."""
    barred = ("wrong", "missing") if asked == "report" else ("wrong",) * (asked == "retelling")
    flawed = any(finding.match in barred for finding in comparison.findings)
    flawed |= reference.planned and bool(comparison.standing.disorder.any())
    return GRADES[min(bisect_right(CUTS[asked], value), 2 if flawed else 3)]


def _coverage(reference: Reference, comparison: Comparison, asked: Assignment) -> float:
    nearness, disorder = comparison.standing.nearness, comparison.standing.disorder
    credit = 1.0 * (nearness >= 0)
    if reference.kind == "story":
        credit *= np.clip((nearness - FAINT) / (CLEAR - FAINT), 0, 1)
    worth = 1 + KEY_SEGMENT * reference.importance
    return float(credit * (1 - DISORDER[asked] * disorder) @ worth / worth.sum())


def measures(reference: Reference, comparison: Comparison) -> Floats:
    told, wrong = comparison.told, comparison.standing.faulty
    sound = [at for at, passage in enumerate(told.passages) if passage.text not in wrong]
    said = [told.passages[at] for at in sound]
    return summaries.measures(said, told.like.nearness[sound], reference.index.parts)


def _jumbling(comparison: Comparison) -> float:
    odds = alignment.pair_odds(comparison.told.index, comparison.told.like, weights())
    return order.jumbling(alignment.alone(odds))


def _padding(comparison: Comparison) -> float:
    """Return the share of the words that repeat, or have nothing to do with the exemplar."""
    told = comparison.told
    useful = sum(words.length(passage.text) for passage in told.passages)
    return max(1 - useful / max(told.length, 1), 0)
