"""How much a summary says. It need not cover its text, so it is scored by substance.

Every measure counts distinct words of passages that bear on the text, and has a weight of at
least 0. So repeating or digressing adds nothing, and deleting always takes something away.
"""

from collections.abc import Sequence

import numpy as np

from stormplan_advisor.matching.likeness import Encoded
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.passages import trigrams

RELEVANT = 0.3
"""The cosine with some segment from which a passage bears on the text."""
FLOORS = np.array([5, 4, 14, 0.8, 0.6])
"""A fifth to a half of each measure's mean; added, they keep a measure near 0 from ruling."""
PULL = 10
"""A class of this size moves the scale halfway to its own median."""
MOST_SHIFT = 4 / 3
"""So a class in which all did badly is still told so."""


def measures(told: Sequence[Encoded], nearness: Floats, source: Sequence[Encoded]) -> Floats:
    """Return the logarithms of its words from the text, its other words, its phrases that are not
    copied, how much of the text it touches, and how closely its passages keep to the text."""
    relevant = nearness.max(axis=1) > RELEVANT
    said = [passage for passage, kept in zip(told, relevant, strict=True) if kept]
    terms = {term for passage in said for term in passage.terms}
    known = {term for passage in source for term in passage.terms}
    phrases = {phrase for passage in said for phrase in trigrams(passage.text)}
    own = phrases.difference(trigrams(" ".join(passage.text for passage in source)))
    touched = np.clip(nearness.max(axis=0, initial=0) - RELEVANT, 0, RELEVANT).sum()
    focus = nearness[relevant].max(axis=1).sum()
    counts = [len(terms & known), len(terms - known), len(own), touched, focus]
    logarithms: Floats = np.log(FLOORS + np.array(counts))
    return logarithms


def amounts(measured: Floats, weights: Floats) -> Floats:
    """Return the measures' weighted geometric mean, 0 for a summary that says nothing."""
    shares = weights / weights.sum()
    above: Floats = np.exp(measured @ shares) - np.exp(np.log(FLOORS) @ shares)
    return above.clip(0)


def on_scale(found: Floats, quartiles: Floats) -> Floats:
    """Put the quartiles of pupils' summaries at 0.25, 0.5 and 0.75.

    How much there is to say depends on the question that was set, which only the class shows.
    """
    shift = (np.median(found) / quartiles[1]) ** (len(found) / (len(found) + PULL))
    cuts = quartiles * np.clip(shift, 1 / MOST_SHIFT, MOST_SHIFT)
    beyond = 1 - 0.25 * cuts[-1] / np.maximum(found, cuts[-1])
    return np.where(found > cuts[-1], beyond, np.interp(found, [0, *cuts], [0, 0.25, 0.5, 0.75]))
