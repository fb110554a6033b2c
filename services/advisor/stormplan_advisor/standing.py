"""What a score rests on: each segment's credit, its disorder, and how much of the text is idle.

Findings read each passage in the light of its neighbours, which finds more. A score must not, or
padding and shuffling could change what the rest of the text earns. So a story's credit is a
maximum over passages that are each judged alone, and only `disorder` knows where they stand.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stormplan.model.advice import Finding
from stormplan_advisor import faults, order
from stormplan_advisor.grading import summaries
from stormplan_advisor.matching import alignment, relevance
from stormplan_advisor.matching.fitted import weights
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference
from stormplan_advisor.telling import Told, fault_in

DOUBTFUL, ON_TOPIC = 0.5, 1.5
"""Between these log odds of being relevant, a passage goes from no credit to all that it earns."""
FAINT, CLEAR = 0.05, 0.4
"""Between these chances of being chiefly about a segment, a passage goes from none to all of it."""
SHORT = 15
"""Past so many segments the chances spread wider, and `CLEAR` falls by the root of their number."""
MOST_JUDGED = 3
"""A segment that so many passages get wrong earns nothing."""
DENIAL = 0.25
"""How idle a denial counts that the exemplar does not make, even where no fault is sure."""


class Standing(NamedTuple):
    credit: Floats
    """For each segment, from 0 to 1."""
    disorder: Floats
    """For each segment, about the share of the others told that are on its wrong side."""
    trust: Floats
    """For each passage, how far its words count in a summary; 0 if it gets something wrong."""
    idle: float
    """About how many passages repeat, digress, or may be wrong."""


def of_findings(told: Told, findings: Sequence[Finding], disorder: Floats) -> Standing:
    right = np.array([one.match not in ("missing", "wrong") for one in findings], float)
    trust = _sound(told, {one.told for one in findings if one.fault})
    return Standing(right, disorder, trust, told.dropped)


def of_story(
    reference: Reference, told: Told, topical: Floats, findings: Sequence[Finding]
) -> Standing:
    odds = alignment.pair_odds(told.index, told.like, weights())
    clear = CLEAR * np.clip(SHORT / len(reference), 0.25, 1) ** 0.5
    earned = np.interp(np.log(alignment.alone(odds)), np.log([FAINT, clear]), [0, 1])
    earned *= np.interp(topical, [DOUBTFUL, ON_TOPIC], [0, 1])[:, None]
    # Who did what to whom hangs on pronouns, which only the text as written can resolve.
    swapped = {(one.told, one.segment) for one in findings if one.fault == "roles"}
    credit, tellers = np.zeros(len(reference)), np.full(len(reference), -1)
    faulty = set()
    for at, column in enumerate(earned.T):
        ranked = np.lexsort((-odds[:, at], -column))[: min(np.count_nonzero(column), MOST_JUDGED)]
        for passage in ranked.tolist():
            text = told.passages[passage].text
            if (text, at) not in swapped and not fault_in(reference, told, passage, at):
                credit[at], tellers[at] = column[passage], passage
                break
            faulty.add(text)
    # Nothing shows which turn of a refrain a passage tells.
    turns = Counter(reference.texts)
    tellers[[turns[text] > 1 for text in reference.texts]] = -1
    denials = sum(
        faults.denials(reference.texts[at], passage.text)
        for at, passage in zip(odds.argmax(axis=1), told.passages, strict=True)
    )
    astray = float(relevance.astray(topical, told.passages).sum())
    return Standing(
        credit=credit,
        disorder=disorder(reference, told, tellers, credit),
        trust=summaries.trust(topical) * _sound(told, faulty),
        idle=told.dropped + astray + len(faulty) + DENIAL * denials,
    )


def disorder(
    reference: Reference, told: Told, tellers: Floats, credit: Floats | float = 1.0
) -> Floats:
    """`tellers` holds each segment's passage, or -1. What is said twice counts where it fits
    worse, so that repeating it in the right place mends nothing."""
    last = [some[-1] + at / len(told.owners) for at, some in enumerate(told.owners)]
    timings = tellers, np.array([*last, -1])[tellers.astype(int)]
    return np.maximum(*(order.disorder(reference.precedes, times, credit) for times in timings))


def _sound(told: Told, faulty: set[str]) -> Floats:
    return np.array([one.text not in faulty for one in told.passages], float)
