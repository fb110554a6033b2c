"""How alike each passage of a retelling is to each segment of an exemplar, in sense and words."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from stormplan_advisor import words
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.passages import passages

SYNONYM = 0.7
"""What a synonym is worth beside the word itself."""
STRICTER = 1.6
"""The power that brings the multilingual embedder's higher cosines to the English one's scale."""
STRANGERS = 0.25
"""How alike the vectors of unrelated words are, which stands in where words have no vectors."""


@dataclass(frozen=True, slots=True)
class Encoded:
    text: str
    terms: list[str]
    vector: Floats
    term_vectors: Floats | None = None


Encode = Callable[[Sequence[str]], list[Encoded]]


class Likeness(NamedTuple):
    """Each has a row for each passage and a column for each segment."""

    whole: Floats
    """The cosine with the segment."""
    part: Floats
    """The cosine with the segment's nearest passage."""
    precision: Floats
    """The share of the passage's words that the segment has, rare ones counting most."""
    recall: Floats
    """The share of the segment's words that the passage has."""
    soft_precision: Floats
    """As `precision`, with credit for words of like meaning."""
    soft_recall: Floats
    shared: Floats
    """The root of the weight of the words in common."""
    borrowed: Floats
    """1 where all that they have in common is also in a segment that is nearer to the passage."""

    @property
    def nearness(self) -> Floats:
        return np.maximum(self.whole, self.part)


class Index:
    """An exemplar's segments, none of them blank, ready to be compared."""

    def __init__(self, segments: Sequence[str], encode: Encode) -> None:
        self.encode = encode
        parts = [passages(segment) or [segment] for segment in segments]
        texts = list(dict.fromkeys(chain(segments, *parts)))
        encoded = dict(zip(texts, encode(texts), strict=True))
        self.segments = [encoded[segment] for segment in segments]
        self.parts = [encoded[part] for part in chain(*parts)]
        self.first_part = np.cumsum([0, *map(len, parts)])
        self.vocabulary = set(re.findall("[a-z]+", " ".join(segments).lower()))
        self.vectors = np.array([segment.vector for segment in self.segments])
        self._part_vectors = np.array([part.vector for part in self.parts])
        self.terms = [term for part in self.parts for term in part.terms]
        self.starts = np.cumsum([0, *(len(part.terms) for part in self.parts)])[self.first_part]
        owners = np.repeat(np.arange(len(segments)), np.diff(self.starts))
        self._spread = Counter(term for term, _ in set(zip(self.terms, owners, strict=True)))
        self.weights = self.weigh(self.terms)
        self.totals = np.add.reduceat(self.weights, self.starts[:-1])
        self._places: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            self._places.setdefault(term, []).append(at)
        stacked = [part.term_vectors for part in self.parts if part.term_vectors is not None]
        self._term_vectors = np.concatenate(stacked) if stacked else None
        self.lengths = np.array([max(words.length(segment), 1) for segment in segments])
        others = self.vectors @ self.vectors.sum(axis=0) - 1
        self.typicality: Floats = others / max(len(segments) - 1, 1)
        """Each segment's mean cosine with the others: a typical one is near to everything."""

    def __len__(self) -> int:
        return len(self.segments)

    def terms_of(self, segment: int) -> slice:
        return slice(self.starts[segment], self.starts[segment + 1])

    def weigh(self, terms: Sequence[str]) -> Floats:
        """Return inverse frequencies, 1 for a word of one segment or of none."""
        spread = np.array([self._spread.get(term, 1) for term in terms])
        weights: Floats = np.log((len(self) + 2) / spread) / np.log(len(self) + 2)
        return weights

    def word_matches(self, passage: Encoded, own: slice = slice(None)) -> tuple[Floats, Floats]:
        """Return how well each of its terms matches each of the exemplar's: in form, in sense."""
        same = np.zeros((len(passage.terms), len(self.terms)), np.float32)
        for row, term in zip(same, passage.terms, strict=True):
            for synonym in words.thesaurus().synonyms(term) & self._places.keys():
                row[self._places[synonym]] = SYNONYM
            row[self._places.get(term, [])] = 1
        same = same[:, own]
        if self._term_vectors is None or passage.term_vectors is None:
            return same, STRANGERS + (1 - STRANGERS) * same
        return same, np.maximum(same, passage.term_vectors @ self._term_vectors[own].T)

    def compare(self, told: Sequence[Encoded]) -> Likeness:
        rows = np.array([self._row(passage) for passage in told], np.float32)
        return Likeness(*rows.reshape(len(told), len(Likeness._fields), len(self)).swapaxes(0, 1))

    def _row(self, passage: Encoded) -> Likeness:
        starts, weights = self.starts[:-1], self.weigh(passage.terms)
        same, alike = self.word_matches(passage)
        found, near = (np.maximum.reduceat(m, starts, axis=1) for m in (same, alike))
        shared, soft = weights @ found, weights @ near
        recall, soft_recall = (
            np.add.reduceat(m.max(axis=0) * self.weights, starts) / self.totals
            for m in (same, alike)
        )
        whole, parts = self.vectors @ passage.vector, self._part_vectors @ passage.vector
        if passage.term_vectors is None:
            whole, parts = (np.maximum(cosines, 0) ** STRICTER for cosines in (whole, parts))
        return Likeness(
            whole=whole,
            part=np.maximum.reduceat(parts, self.first_part[:-1]),
            precision=shared / weights.sum(),
            recall=recall,
            soft_precision=soft / weights.sum(),
            soft_recall=soft_recall,
            shared=np.sqrt(shared),
            borrowed=(found <= found[:, whole.argmax(), None]).all(axis=0) & (whole < whole.max()),
        )


def spans(text: str) -> list[words.Term]:
    """Return a text's terms; one with none, such as "So it was", is its own."""
    return words.terms(text) or [words.Term(text.lower(), 0, len(text))]
