"""Conditions that are no weather figure, such as a failed dam, matched to a situation's words."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from stormplan.model.language import HAN
from stormplan.model.language.figures import NUMBER, both, plain
from stormplan.model.passage import pattern, whole

_ALIKE = 0.7
"""The share of a condition's words that the situation must have, if it names no known event."""


@dataclass(frozen=True, slots=True)
class Remark:
    """One clause of a condition or of a situation."""

    text: str
    events: frozenset[str]
    ranks: tuple[tuple[int, ...], ...]
    """On each scale of the language files."""
    figures: tuple[tuple[str, float], ...]
    denied: bool

    @property
    def is_graded(self) -> bool:
        return bool(self.figures or any(self.ranks))

    def is_borne_out_by(self, said: "Remark") -> bool:
        if said.denied != self.denied or not self._is_about(said):
            return False
        for scale, needed, given in zip(_scales(), self.ranks, said.ranks, strict=True):
            if needed and max(given, default=scale.get("unsaid", 0)) < min(needed):
                return False
        least: dict[str, float] = {}
        for unit, value in self.figures:
            least[unit] = min(value, least.get(unit, value))
        reached = [
            value <= 1 or any(unit == other and figure >= value for other, figure in said.figures)
            for unit, value in least.items()
        ]
        return not reached or (any if pattern("triggers", "or").search(self.text) else all)(reached)

    def is_denied_by(self, said: "Remark") -> bool:
        return said.denied and not self.denied and bool(self.events & said.events)

    def _is_about(self, said: "Remark") -> bool:
        if not self.events:
            return len(_pieces(self.text)) > 2 and _share(self.text, said.text) >= _ALIKE
        subject = _subject(self.text)
        names = [name for name in pattern("triggers", "or").split(subject) if _pieces(name)]
        enough = all if pattern("triggers", "together").search(self.text) else any
        if not self.events & said.events:
            return False
        if not names or enough(_share(name, said.text) >= 0.6 for name in names):
            return True
        # Other words for the same thing: "a main station on the Yangtze", "Hankou on the Yangtze".
        whole_subject = _subject(self.text, whole_name=True)
        things, waters = _things(whole_subject), pattern("triggers", "named").findall(whole_subject)
        is_named = not waters or enough(water in said.text for water in waters)
        return bool(things) and things <= _things(said.text) and is_named


def remark(text: str) -> Remark:
    for rewrites in both("triggers", "rewrites"):
        for words, replacement in rewrites.items():
            text = re.sub(words, replacement, text)
    events = (entry for events in both("triggers", "events") for entry in events.items())
    figures = re.findall(rf"({NUMBER})(?:-{NUMBER})? ?[多余]?({_units()})", text)
    return Remark(
        text=text,
        events=frozenset(name for name, words in events if re.search(whole(words), text)),
        ranks=tuple(_ranks(scale, text) for scale in _scales()),
        figures=tuple(
            (unit.lstrip("万"), float(value) * (10_000 if unit[0] == "万" else 1))
            for value, unit in figures
        ),
        denied=bool(pattern("triggers", "denial").search(text)),
    )


def remarks(situation: str) -> list[Remark]:
    """Return each clause, and each with the one before where that only names its subject."""
    clauses = re.split(r"[,;。!?]|\.(?!\d)", plain(situation.replace("\n", ";")))
    found: list[Remark] = []
    for clause in filter(None, map(str.strip, clauses)):
        own = remark(clause)
        if found and (not found[-1].events or not own.events or own.events == found[-1].events):
            found.append(remark(f"{found[-1].text},{clause}"))
        elif found and not _subject(own.text).strip():
            found.append(remark(_subject(found[-1].text, whole_name=True) + clause))
        found.append(own)
    return found


def has_content(text: str) -> bool:
    return len(_pieces(text)) >= 2 or bool(remark(text).events)


@cache
def _scales() -> list[dict[str, int]]:
    return [scale for scales in both("triggers", "scales") for scale in scales]


def _things(text: str) -> set[str]:
    return {
        name
        for things in both("triggers", "things")
        for name, words in things.items()
        if re.search(words, text)
    }


def _units() -> str:
    return pattern("triggers", "units").pattern


def _ranks(scale: dict[str, int], text: str) -> tuple[int, ...]:
    ranks = []
    for words, rank in scale.items():
        text, count = re.subn(whole(words), " ", text)
        ranks += [rank] * bool(count)
    return tuple(ranks)


@lru_cache(4096)
def _subject(text: str, *, whole_name: bool = False) -> str:
    """Return the words before the verb or event, without counts and qualifiers."""
    events = "|".join(words for events in both("triggers", "events") for words in events.values())
    ends = (pattern("triggers", word).pattern for word in ("verbs", "denial"))
    subject = re.split("|".join((*ends, whole(events))), text)[0]
    if whole_name:
        return subject
    scales = (words for scale in _scales() for words in scale)
    noise = (
        pattern("triggers", "vague").pattern,
        rf"[\d.-]+ ?{_units()}",
        *scales,
    )
    return re.sub("|".join(noise), "", subject)


def _pieces(text: str) -> set[str]:
    """Return the English words' stems and the pairs of Chinese characters."""
    runs = re.findall(f"[{HAN}]+", text)
    pairs = {run[start : start + 2] for run in runs for start in range(max(1, len(run) - 1))}
    return pairs | {word[:5] for word in re.findall("[a-z]{3,}", text)}


def _share(words: str, text: str) -> float:
    pieces = _pieces(words)
    return sum(piece in text for piece in pieces) / len(pieces) if pieces else 0.0
