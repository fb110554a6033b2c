"""The score and grade that need no graded examples."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from stormplan.model.advice import GRADES, Assignment, Grade
from stormplan.model.language import language_of, pattern
from stormplan_advisor import order
from stormplan_advisor.comparison import Comparison
from stormplan_advisor.grading import summaries
from stormplan_advisor.matching import alignment
from stormplan_advisor.matching.fitted import weights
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
DISORDER = {"retelling": 0.5, "summary": 0.1, "report": 0.3}
"""The share of its credit that a segment loses for being on the wrong side of all the others."""
PADDING = {"retelling": 1.0, "summary": 1.0, "report": 0.02}
"""The share of its score that a text of nothing but padding would lose."""
IDLE = 1.2
"""The segments' worth that an idle passage costs, times what is left of that after the score: more
than padding gains by luck, which is most where most is untold."""
SUMMARY_SEGMENTS = 18
"""About how many segments' worth a full summary has, however long its text."""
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
    full = SUMMARY_SEGMENTS if asked == "summary" else len(reference)
    cost = IDLE * (IDLE - values) * np.array([one.standing.idle for one in compared]) / full
    # The tenth keeps the last of a score from vanishing, so that more told still counts.
    values = values * (1 - PADDING[asked] * cost / (cost + values + 0.1))
    return [round(value, 4) for value in values.tolist()]


def grade(reference: Reference, value: float, asked: Assignment, comparison: Comparison) -> Grade:
    """An excellent text gets no pointers, so it has nothing wrong, and a report nothing missing."""
    barred = ("wrong", "missing") if asked == "report" else ("wrong",) * (asked == "retelling")
    flawed = any(finding.match in barred for finding in comparison.findings)
    flawed |= reference.planned and bool(comparison.standing.disorder.any())
    return GRADES[min(bisect_right(CUTS[asked], value), 2 if flawed else 3)]


def _coverage(reference: Reference, comparison: Comparison, asked: Assignment) -> float:
    credit, disorder = comparison.standing.credit, comparison.standing.disorder
    worth = 1 + KEY_SEGMENT * reference.importance
    return float(credit * (1 - DISORDER[asked] * disorder) @ worth / worth.sum())


def measures(reference: Reference, comparison: Comparison) -> Floats:
    told, trust = comparison.told, comparison.standing.trust
    return summaries.measures(told.passages, told.like.nearness, trust, reference.index.parts)


def _jumbling(comparison: Comparison) -> float:
    odds = alignment.pair_odds(comparison.told.index, comparison.told.like, weights())
    jumbling = order.jumbling(alignment.alone(odds) * comparison.standing.trust[:, None])
    # A summary may keep an order of its own, but then it does not open with "They also".
    opening = next((passage.text for passage in comparison.told.passages), "")
    sequel = pattern(language_of(opening), "commonplaces", "sequel").search(opening)
    return jumbling if sequel else jumbling / 2
