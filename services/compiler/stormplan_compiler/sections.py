"""What a clause's place in the document says: trigger headings, later stages and citations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stormplan.model.language import Language, lexicon
from stormplan.model.reading import Clause, Reading
from stormplan_compiler.levels import ladders_of
from stormplan_compiler.words import REMEMBERED, Cues, cues, hazards_in, plain


@dataclass(frozen=True, slots=True)
class Grade:
    """A storm class or warning colour that heads a section or opens a list item."""

    words: str
    hazard: str | None
    level: str | None
    """The least severe level that it triggers; None if no trigger names it."""


@lru_cache
def _scales(language: Language) -> dict[str, list[Cues]]:
    scales = lexicon(language, "force")["scales"]
    return {name: [Cues(language, [term]) for term in terms] for name, terms in scales.items()}


@lru_cache(REMEMBERED)
def _marks(text: str, language: Language, opening: bool) -> dict[str, int]:
    """Return, for each scale, the place on it of the first term that `text` names."""
    marks = {}
    for name, terms in _scales(language).items():
        found = [
            (match.start(), mark)
            for mark, term in enumerate(terms)
            if (match := (term.any.match if opening else term.any.search)(plain(text)))
        ]
        if found:
            marks[name] = min(found)[1]
    return marks


def ungraded(text: str, language: Language) -> str:
    """Return `text` without its storm classes and warning colours."""
    for terms in _scales(language).values():
        for term in reversed(terms):
            text = term.any.sub(" ", text)
    return text


class Sections:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.language = reading.language
        self._started: dict[tuple[str, str | None], str | None] = {}

    @cached_property
    def _siblings(self) -> dict[tuple[tuple[str, ...], bool, str], set[int]]:
        """The marks on each scale among the headings, or the items, under one heading."""
        siblings = defaultdict(set)
        for clause in self.reading.clauses:
            for parent, text, item in self._labels(clause):
                for scale, mark in _marks(text, self.language, item).items():
                    siblings[parent, item, scale].add(mark)
        return siblings

    @staticmethod
    def _labels(clause: Clause) -> Iterator[tuple[tuple[str, ...], str, bool]]:
        if clause.kind == "body" and not clause.levels:
            for depth in reversed(range(len(clause.headings))):
                yield clause.headings[:depth], clause.headings[depth], False
            yield clause.headings, clause.text[:30], True

    def grade(self, clause: Clause) -> Grade | None:
        """Return the trigger that heads a clause.

        It takes a series: beside "tropical storm", "typhoon" is a class, but alone it is the
        hazard, and its section applies at every level.
        """
        for parent, text, item in self._labels(clause):
            for scale, mark in _marks(text, self.language, item).items():
                if len(self._siblings[parent, item, scale]) > 1:
                    named = scale in lexicon(self.language, "force")["hazards"]
                    hazard = scale if named and not item else clause.hazard
                    term = _scales(self.language)[scale][mark]
                    words = next(term.matches(plain(text)))[0] if item else text.strip("。.:： ")
                    return Grade(words, hazard, self._level(term, hazard))
        return None

    def _level(self, term: Cues, hazard: str | None) -> str | None:
        named = {
            trigger.level
            for trigger in self.reading.triggers
            if (not hazard or trigger.hazard in (hazard, None)) and term(plain(trigger.quote))
            if not hazard or hazard in (hazards_in(trigger.quote, self.language) or {hazard})
        }
        ladders = ladders_of(self.reading, hazard) or self.reading.ladders
        return next((lv for ladder in ladders for lv in ladder.levels if lv in named), None)

    def level_started_by(self, warning: str, hazard: str | None) -> str | None:
        """Return the least severe response level whose start condition names a warning."""
        if not any(warning in scale.levels for scale in self.reading.scales):
            return None
        if (warning, hazard) not in self._started:
            term = Cues(self.language, [re.escape(plain(warning)) + r"(?!\d)"])
            self._started[warning, hazard] = self._level(term, hazard)
        return self._started[warning, hazard]

    def stage(self, clause: Clause) -> str | None:
        """Return the heading above a clause that keeps it for when the storm has passed."""
        passed, also = (cues(self.language, "force", name) for name in ("passed", "not_only_after"))
        titles = (title.strip("。.:： ") for title in reversed(clause.headings))
        return next((title for title in titles if passed(plain(title)) and not also(title)), None)

    @cached_property
    def _numbered(self) -> dict[str, list[int]]:
        numbered = defaultdict(list)
        for number, clause in enumerate(self.reading.clauses):
            numbered[clause.section].append(number)
        return numbered

    def citations(self, clause: Clause) -> Iterator[tuple[str, str]]:
        """Yield each section whose duties a clause takes on, and its sentence's words before."""
        # Some Chinese fonts keep the dot of a section number in the private use area.
        text = re.sub(r"(?<=\d)[\ue000-\uf8ff](?=\d)", ".", plain(clause.text))
        for match in cues(self.language, "force", "citation").matches(text):
            start = max(text.rfind(stop, 0, match.start()) for stop in ("。", ";", ". ")) + 1
            yield match["section"], text[start : match.start()]

    def clauses_of(self, section: str) -> Sequence[int]:
        """Return the clauses of a section and its subsections."""
        within = [
            name
            for name in self._numbered
            if name == section or name.startswith((f"{section}.", f"{section}("))
        ]
        return sorted(number for name in within for number in self._numbered[name])
