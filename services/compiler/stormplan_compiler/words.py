"""Comparing wordings: normal forms, content words, and an index to find similar phrases."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Generic, TypeVar

from stormplan.model.language import HAN, Language, lexicon

T = TypeVar("T")
Tokens = frozenset[str]

REMEMBERED = 1 << 16
MAX_CANDIDATES = 200
"""Per search. Words that more phrases share say too little to pair two of them by."""

_PIECES = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ating|ated|ates?|ments?|ions?|ing|ed|als?|(?<!s)s)$")


class Cues:
    """A list of patterns from the language files, as one test or one by one."""

    def __init__(self, language: Language, patterns: Iterable[str]) -> None:
        edge = r"(?<![a-z])(?:{})(?![a-z])" if language == "en" else "(?:{})"
        self._patterns = [edge.format(pattern) for pattern in patterns]
        unnamed = (re.sub(r"\(\?P<\w+>", "(?:", pattern) for pattern in self._patterns)
        self.any = re.compile("|".join(unnamed) or "(?!)", re.IGNORECASE)

    def __call__(self, text: str) -> bool:
        return self.any.search(text) is not None

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Yield each pattern's matches, with their named groups."""
        if self(text):
            for pattern in self._patterns:
                yield from re.finditer(pattern, text, re.IGNORECASE)


@cache
def cues(language: Language, topic: str, *path: str) -> Cues:
    entry = lexicon(language, topic)
    for key in path:
        entry = entry[key]
    return Cues(language, entry)


def message(language: Language, name: str, *parts: str) -> str:
    return str(lexicon(language, "force")["messages"][name]).format(*parts)


@lru_cache(REMEMBERED)
def plain(text: str) -> str:
    """Return `text` in NFKC, with single spaces and straight apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


@lru_cache(REMEMBERED)
def fold(text: str) -> str:
    """Keep only letters and digits, in lower case."""
    return "".join(_PIECES.findall(plain(text).casefold()))


@lru_cache(REMEMBERED)
def stem(word: str) -> str:
    """Return what the forms of an English word share: "evacuate" and "evacuation" alike."""
    word = lexicon("en", "wording")["spellings"].get(word, word)
    if word == "department":
        return "department"
    word = _ENDING.sub("", re.sub(r"ie[sd]$", "y", word))
    word = re.sub(r"(?<=\w{3})e$", "", word)
    return re.sub(r"(?<=\w{3}[iy])s$", "z", re.sub(r"([b-df-rt])\1$", r"\1", word))


def stems(text: str) -> list[str]:
    """Return the stems of the words, and the runs of Chinese, in their order."""
    pieces = _PIECES.findall(plain(text).casefold())
    return [stem(piece) if piece.isascii() and piece.isalpha() else piece for piece in pieces]


@lru_cache(REMEMBERED)
def tokens(text: str, language: Language) -> Tokens:
    """Return a phrase's content: stems of words, and pairs of Chinese characters."""
    concepts, wording = _concepts(language)
    text = wording.sub(lambda match: concepts[match[0].lower().removesuffix("s")], plain(text))
    found: set[str] = set()
    for piece in stems(cues(language, "wording", "fillers").any.sub(" ", text)):
        if len(piece) > 2 and piece[0] >= HAN[0]:
            found.update(map(str.__add__, piece, piece[1:]))
        else:
            found.add(piece)
    return frozenset(found)


@cache
def _concepts(language: Language) -> tuple[dict[str, str], re.Pattern[str]]:
    table = lexicon(language, "wording")["concepts"]
    concepts = {word: concept for concept, words in table.items() for word in words}
    longest_first = sorted(concepts, key=len, reverse=True)
    return concepts, Cues(language, [f"{word}s?" for word in longest_first]).any


def covered(part: Tokens, whole: Tokens) -> float:
    """Return the share of `part` that is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def likeness(one: Tokens, other: Tokens) -> float:
    """Return Dice's coefficient; two empty phrases are alike."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


@lru_cache(REMEMBERED)
def _sides(text: str, language: Language) -> frozenset[tuple[int, int]]:
    return frozenset(
        (pair, side)
        for pair, sides in enumerate(_opposites(language))
        for side, found in enumerate(sides)
        if found(text)
    )


@cache
def _opposites(language: Language) -> list[list[Cues]]:
    pairs = lexicon(language, "wording")["opposites"]
    return [[Cues(language, [side]) for side in pair] for pair in pairs]


def opposed(one: str, other: str, language: Language) -> bool:
    """Whether one says "open" where the other says "close", or the like."""
    ours, theirs = _sides(one, language), _sides(other, language)
    return any((pair, 1 - side) in theirs - ours for pair, side in ours - theirs)


def hazards_in(text: str, language: Language) -> set[str]:
    hazards = lexicon(language, "force")["hazards"]
    return {name for name in hazards if cues(language, "force", "hazards", name)(plain(text))}


class Index(Generic[T]):
    """Finds the items that share words with a phrase, in time that does not grow with them."""

    def __init__(self, items: Iterable[tuple[Tokens, T]] = ()) -> None:
        self._items: list[T] = []
        self._postings: dict[str, list[int]] = defaultdict(list)
        for words, item in items:
            self.add(words, item)

    def add(self, words: Tokens, item: T) -> None:
        for word in words or ("",):
            self._postings[word].append(len(self._items))
        self._items.append(item)

    def near(self, words: Tokens, share: float = 0.0) -> list[T]:
        """Return the items that may hold `share` of `words`, in the order they were added."""
        lists = sorted((self._postings.get(word, ()) for word in sorted(words) or ("",)), key=len)
        # Whatever holds that share of the words holds one of the rarest of the rest.
        rarest = lists[: int(len(lists) * (1 - share) + 1e-9) + 1]
        found = set(islice(chain.from_iterable(rarest), MAX_CANDIDATES))
        return [self._items[number] for number in sorted(found)]
