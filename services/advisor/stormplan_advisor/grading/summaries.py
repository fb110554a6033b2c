"""How much a summary says. It need not cover its text, so it is scored by substance.

Every measure counts distinct words of passages that bear on the text, each judged alone, and has
a weight of at least 0. So repeating or digressing adds nothing, and deleting takes something away.
"""

import re
from collections.abc import Sequence

import numpy as np

from stormplan.model.language import language_of, pattern
from stormplan_advisor.matching.likeness import Encoded
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.passages import trigrams
from stormplan_advisor.words import lemma

RELEVANT = 0.3
"""The cosine with some segment from which a passage bears on the text."""
FLOORS = np.array([5, 4, 14, 0.6])
"""A fifth to a half of each measure's mean; added, they keep a measure near 0 from ruling."""
PULL = 10
"""A class of this size moves the scale halfway to its own median."""
MOST_SHIFT = 4 / 3
"""So a class in which all did badly is still told so."""
_DO = re.compile(r"\b(?:do|does|did)\b", re.IGNORECASE)


def measures(
    told: Sequence[Encoded], nearness: Floats, trusted: Floats, source: Sequence[Encoded]
) -> Floats:
    """Return the logarithms of its words from the text, its other words, its phrases that are not
    copied, and how closely its passages keep to the text."""
    trusted = trusted * (nearness.max(axis=1) > RELEVANT)
    said = [(told[at], trusted[at]) for at in trusted.argsort()]
    terms = {term: share for passage, share in said for term in passage.terms}
    phrases = {phrase: share for passage, share in said for phrase in _phrases(passage.text)}
    known = {term for passage in source for term in passage.terms}
    copied = set(_phrases(" ".join(passage.text for passage in source)))
    counts = [
        sum(share for term, share in terms.items() if term in known),
        sum(share for term, share in terms.items() if term not in known),
        sum(share for phrase, share in phrases.items() if phrase not in copied),
        trusted @ nearness.max(axis=1),
    ]
    logarithms: Floats = np.log(FLOORS + np.array(counts))
    return logarithms


def _phrases(text: str) -> list[tuple[str, ...]]:
    """Return three lemmas at a time, less denials: "did not go" must be no newer than "went"."""
    plain = pattern(language_of(text), "retelling", "negation").sub(" ", text)
    return [tuple(map(lemma, three)) for three in trigrams(_DO.sub(" ", plain))]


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
