"""A retelling as it is compared: the passages that say something new about the exemplar."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from stormplan.model.advice import Fault
from stormplan.model.language import language_of, pattern
from stormplan_advisor import faults, passages, words
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.reference import Reference

UNRELATED = 0.2
"""A passage with no higher cosine to any segment takes no part in the alignment."""
REPEATED = 0.8
"""A passage with this share of its phrases said before is a repeat, however it was cut."""


@dataclass(frozen=True, slots=True)
class Told:
    """A retelling's passages, less those that only repeat or have nothing to do with it."""

    segments: list[str]
    passages: list[Encoded]
    owners: list[list[int]]
    """The segments that each passage is in: its own, then those that repeat it."""
    like: Likeness
    index: Index
    length: float
    """Of the whole text, in words."""
    dropped: int
    """How many of its passages were left out."""
    translated: bool
    copies: bool
    """Whether most of it keeps a plan's "shall" and "will"."""


def read(reference: Reference, segments: list[str]) -> Told:
    text = " ".join(segments)
    translated = language_of(text) != reference.language and words.length(text) > 0
    index = reference.bilingual if translated else reference.index
    cut = [passages.passages(segment) for segment in segments]
    texts, owners = _fresh(cut, index, prose=reference.kind != "duties")
    modal = pattern(reference.language, "retelling", "intention")
    encoded = index.encode([words.respelt(one, index.vocabulary) for one in texts])
    told = Told(
        segments=segments,
        passages=encoded,
        owners=owners,
        like=index.compare(encoded),
        index=index,
        length=words.length(text),
        dropped=sum(map(len, cut)) - len(texts),
        translated=translated,
        copies=2 * sum(bool(modal.search(one)) for one in texts) > len(texts),
    )
    return only(told, np.flatnonzero(told.like.nearness.max(axis=1) > UNRELATED).tolist())


def fault_in(reference: Reference, told: Told, passage: int, segment: int) -> Fault | None:
    def contradiction(premise: str, hypothesis: str) -> float:
        return reference.reader.entailer.infer(premise, hypothesis).contradiction

    english = reference.language == "en" and not told.translated
    claim = replace(reference.claim(segment), quotable=told.copies)
    return faults.fault(claim, told.passages[passage].text, contradiction if english else None)


def only(told: Told, kept: list[int]) -> Told:
    return replace(
        told,
        passages=[told.passages[at] for at in kept],
        owners=[told.owners[at] for at in kept],
        like=Likeness(*(matrix[kept] for matrix in told.like)),
        dropped=told.dropped + len(told.passages) - len(kept),
    )


def _fresh(cut: list[list[str]], index: Index, prose: bool) -> tuple[list[str], list[list[int]]]:
    """Return the passages that say something new, and the segments that say each."""
    # What the exemplar itself says twice may be said twice.
    refrains = Counter(_bare(part.text) for part in index.parts)
    texts: list[str] = []
    owners: list[list[int]] = []
    seen: dict[object, int] = {}
    for number, segment in enumerate(cut):
        for passage in segment:
            key, phrases = _bare(passage), passages.trigrams(passage)
            refrains[key] -= 1
            old = [seen[phrase] for phrase in phrases if phrase in seen]
            first = seen.get(key)
            if first is None and prose and len(old) >= max(REPEATED * len(phrases), 8):
                first = old[0]
            if first is not None and refrains[key] < 0:
                owners[first].append(number)
            elif not (prose and _keywords(passage)):
                seen |= dict.fromkeys((key, *phrases), len(texts))
                texts.append(passage)
                owners.append([number])
    return texts, owners


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def _keywords(passage: str) -> bool:
    """Whether it is a list of words: prose of any length has small ones between them."""
    spelt = re.findall("[a-z]+", passage.lower())
    return len(spelt) >= 10 and words.listed("en", "empty").isdisjoint(spelt)
