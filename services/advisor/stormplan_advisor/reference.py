"""An exemplar, read once for all of its retellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.advice import MAX_CHARACTERS, Exemplar, Kind, PlotEvent, Segment
from stormplan.model.language import Language, language_of, pattern
from stormplan_advisor import events, passages, words
from stormplan_advisor.faults import Claim
from stormplan_advisor.matching.likeness import Index
from stormplan_advisor.matching.relevance import Topic
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reader import Reader

MAX_SEGMENTS = 1000
FACT_WORDS = 11
"""The longest that the median statement of a list of facts is."""


class Reference:
    """Its segments are numbered without the blank ones; `numbers` gives the exemplar's own."""

    def __init__(self, exemplar: Exemplar, lines: bool, reader: Reader) -> None:
        name = exemplar.name or "the exemplar"
        check_size(exemplar.text + "".join(one.text for one in exemplar.segments), name)
        given = exemplar.segments or tuple(
            Segment(text=text) for text in passages.segments(exemplar.text, lines)
        )
        self.numbers = [at for at, segment in enumerate(given) if words.length(segment.text)]
        if not self.numbers:
            raise BadInput(f"{name}: has no words to compare with")
        if len(self.numbers) > MAX_SEGMENTS:
            raise BadInput(f"{name}: has over {MAX_SEGMENTS:,} segments; split it")
        self.reader = reader
        self.segments = [given[at] for at in self.numbers]
        self.texts = [segment.text for segment in self.segments]
        self.language: Language = language_of(" ".join(self.texts))
        self.kind: Kind = exemplar.kind or _kind(self.texts, self.language, lines)
        self.exemplar = replace(exemplar, text="", segments=given, kind=self.kind)
        self.planned = any(segment.step or segment.after for segment in given)
        self.precedes = self._order(name)
        """True where the row's segment must come before the column's."""
        self.index = Index(self._cores, reader.english) if self.language == "en" else self.bilingual
        owners = np.repeat(np.arange(len(self)), np.diff(self.index.first_part)).tolist()
        parts = [part.text for part in self.index.parts]
        self.events = events.events(reader.triples(parts), owners)
        self.events_of: dict[int, list[PlotEvent]] = defaultdict(list)
        for event in self.events:
            self.events_of[event.segment].append(event)
        self.importance = self._importance()
        """From 0 to 1, by the exemplar alone."""

    def __len__(self) -> int:
        return len(self.segments)

    @cached_property
    def _cores(self) -> list[str]:
        """Return the texts, less a "The Collector shall" that several duties begin with."""
        if self.kind != "duties":
            return self.texts
        cuts = [
            re.match(r"(.{2,60}? (?:shall|must|should|will) )(\w.*)", text) for text in self.texts
        ]
        leads, rests = (Counter(cut[part] for cut in cuts if cut) for part in (1, 2))
        return [
            cut[2] if cut and leads[cut[1]] > 1 and rests[cut[2]] == 1 else text
            for cut, text in zip(cuts, self.texts, strict=True)
        ]

    @cached_property
    def bilingual(self) -> Index:
        return Index(self._cores, self.reader.multilingual)

    @cached_property
    def topic(self) -> Topic:
        return Topic(self.index, self.reader.commonplaces(self.language))

    def claim(self, at: int) -> Claim:
        segment = self.segments[at]
        verbs = [segment.verb] if segment.verb else [event.verb for event in self.events_of[at]]
        if self.kind == "duties" and self.language == "en" and not segment.verb:
            # The tagger may miss the verb of an order.
            verbs += re.findall(r"(?:^|\b(?:shall|must|should|will) )(?!the\b)(\w+)", segment.text)
        return Claim(segment.text, verbs, self.kind == "duties", segment.clause)

    def _order(self, name: str) -> Floats:
        if not self.planned:
            return np.triu(np.ones((len(self), len(self))), 1)
        places = {number: at for at, number in enumerate(self.numbers)}
        precedes = np.zeros((len(self), len(self)))
        for at, segment in enumerate(self.segments):
            if not places.keys() >= set(segment.after):
                raise BadInput(
                    f"{name}: segment {self.numbers[at]} comes after one that is not there"
                )
            precedes[[places[number] for number in segment.after], at] = 1
        for at in np.flatnonzero(precedes.any(axis=0)).tolist():
            precedes[precedes[:, at] > 0] = np.maximum(precedes[precedes[:, at] > 0], precedes[at])
        return precedes

    def _importance(self) -> Floats:
        """A duty matters by how many wait for it; a sentence, by how often its entities recur."""
        if self.planned:
            weight = self.precedes.sum(axis=1)
        else:
            entities = [
                {e for one in self.events_of[at] for e in one.entities} for at in range(len(self))
            ]
            counts = Counter(entity for some in entities for entity in some)
            recurring = [sum(np.log(counts[entity]) for entity in some) for some in entities]
            weight = np.sqrt(recurring) / 4 + np.maximum(self.index.typicality, 0)
        scaled: Floats = weight / max(weight.max(), 1e-9)
        return scaled


def check_size(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"{name}: is over the limit of {MAX_CHARACTERS:,} characters; split it")


def _kind(texts: Sequence[str], language: Language, lines: bool) -> Kind:
    def share(count: int) -> float:
        return count / len(texts)

    obliging = pattern(language, "retelling", "obligation")
    if share(sum(bool(obliging.search(text)) or _is_order(text) for text in texts)) >= 0.5:
        return "duties"
    personal = words.listed(language, "singular") | words.listed(language, "speakers")
    narrated = sum(not personal.isdisjoint(re.findall(r"[a-z]+|\w", t.lower())) for t in texts)
    short = median(map(words.length, texts)) <= FACT_WORDS
    return "facts" if lines and short and language == "en" and share(narrated) < 0.3 else "story"


def _is_order(text: str) -> bool:
    """Whether it opens with a bare verb and its object: "Close the port"."""
    first, second, *_ = [*re.findall("[a-z]+", text.lower()), "", ""]
    verb = first in words.thesaurus().verbs and first not in words.listed("en", "empty")
    finite = words.lemma(second) in words.thesaurus().verbs and re.search("(?<!s)s$|ed$", second)
    return (
        verb
        and words.lemma(first) == first
        and not (finite or second in words.thesaurus().irregular)
    )
