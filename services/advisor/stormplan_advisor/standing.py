"""What a score rests on: each segment's credit, its disorder, and how much of the text is idle.

A story's passage earns credit as far as it is trusted to belong to the story. One with no trust
earns nothing, takes no part in placing the others, and costs a little. A segment has the credit of
its best passage, so saying it again adds nothing.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from stormplan.model.advice import Finding
from stormplan_advisor import faults, order
from stormplan_advisor.matching import alignment
from stormplan_advisor.matching.fitted import weights
from stormplan_advisor.matching.relevance import Bearing, trust_alone
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference
from stormplan_advisor.telling import Told, fault_in, only

FAINT, CLEAR = 0.05, 0.35
"""Between these chances of being chiefly about a segment, a passage goes from none to all of it."""
SHORT = 15
"""Past so many segments the chances spread wider, and `CLEAR` falls by the root of their number."""
FIT = (3.0, 4.0)
"""Between these log odds of the pair, too: being the least unlike of the segments earns nothing."""
MOST_JUDGED = 3
"""A segment that so many passages get wrong earns nothing."""
DENIAL = 0.25
"""For a denial that the exemplar does not make, even where no fault is sure: the share of its
passage's credit that is lost, and how idle it counts."""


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
    faulty = {one.told for one in findings if one.fault}
    trust = np.array([one.text not in faulty for one in told.passages], float)
    return Standing(right, disorder, trust, told.dropped)


def of_story(
    reference: Reference, told: Told, bearing: Bearing, findings: Sequence[Finding]
) -> Standing:
    texts = [passage.text for passage in told.passages]
    # Who did what to whom hangs on pronouns, which only the text as written can resolve.
    swapped = {(one.told, one.segment) for one in findings if one.fault == "roles"}

    @cache
    def wrong(passage: int, at: int) -> bool:
        return (texts[passage], at) in swapped or bool(fault_in(reference, told, passage, at))

    odds = alignment.pair_odds(told.index, told.like, weights())
    nearest = list(enumerate(odds.argmax(axis=1).tolist()))
    denials = np.array([faults.denials(reference.texts[at], texts[n]) for n, at in nearest])
    faulty = np.array([wrong(*pair) for pair in nearest])
    earned, astray = _earned(odds, bearing), bearing.astray.sum()
    # What is said twice counts where it fits worse, so that repeating it elsewhere gains nothing.
    if (turns := _last_said(told).argsort().tolist()) != sorted(turns):
        later = only(told, turns)
        again = reference.topic.bearing(later.passages, later.like, weights())
        earned[turns] = np.minimum(earned[turns], _earned(odds[turns], again))
        astray = max(astray, again.astray.sum())
    earned *= (1 - DENIAL) ** denials[:, None]
    credit, tellers = np.zeros(len(reference)), np.full(len(reference), -1)
    for at, column in enumerate(earned.T):
        ranked = np.lexsort((-odds[:, at], -column))[: min(np.count_nonzero(column), MOST_JUDGED)]
        if (teller := next((n for n in ranked.tolist() if not wrong(n, at)), None)) is not None:
            credit[at], tellers[at] = column[teller], teller
    # Nothing shows which turn of a refrain a passage tells.
    refrains = Counter(reference.texts)
    tellers[[refrains[text] > 1 for text in reference.texts]] = -1
    return Standing(
        credit=credit,
        disorder=disorder(reference, told, tellers, credit),
        trust=trust_alone(bearing.alone) * ~faulty,
        idle=float(told.dropped + astray + faulty.sum() + DENIAL * denials.sum()),
    )


def disorder(
    reference: Reference, told: Told, tellers: Floats, credit: Floats | float = 1.0
) -> Floats:
    """`tellers` holds each segment's passage, or -1. What is said twice counts where it fits
    worse, so that repeating it in the right place mends nothing."""
    timings = tellers, np.append(_last_said(told), -1)[tellers.astype(int)]
    return np.maximum(*(order.disorder(reference.precedes, times, credit) for times in timings))


def _earned(odds: Floats, bearing: Bearing) -> Floats:
    """Return how much of each segment each passage earns."""
    trust = bearing.trust
    # By the chain alone, a vague passage would earn whatever lies between its neighbours.
    chances = np.cbrt(alignment.alone(odds) ** 2 * alignment.among_trusted(odds, trust, weights()))
    clear = CLEAR * np.clip(SHORT / odds.shape[1], 0.25, 1) ** 0.5
    shares = np.interp(np.log(chances.clip(FAINT)), np.log([FAINT, clear]), [0, 1])
    fitting = np.interp(np.log(odds) + bearing.leeway, FIT, [0, 1])
    earned: Floats = np.minimum(shares, fitting) * trust[:, None]
    return earned


def _last_said(told: Told) -> Floats:
    return np.array([some[-1] + at / len(told.owners) for at, some in enumerate(told.owners)])
