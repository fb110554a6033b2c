"""Which messages say the same thing.

To fold two reports that differ can hide a plea, and to leave two copies apart costs a glance.
So a number, a name, a negation or a word in another's place always keeps messages apart.
"""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from hashlib import blake2b
from heapq import nsmallest
from typing import Literal, NamedTuple
from zlib import crc32

from stormplan.model.language import HAN, pattern
from stormplan.model.reposts import core

SHARED = 0.7
"""Of the longer message's words, unless the shorter was cut off."""
SHARED_IF_CUT = 0.5
FEWEST_WORDS = 4
"""Fewer ("help us") may come from two emergencies. Two Chinese characters count as a word."""
MOST_WORDS = 400
"""Longer texts fold only if they are the same, since alignment takes quadratic time."""
SHINGLES = 5

Relation = Literal["same", "within", "adds"]

_WORD = re.compile(rf"[{HAN}]|\d+(?:[.,:]\d+)*|[^\W\d_{HAN}]+|\?")
_CUT = re.compile(r"(?:…|\.\.\.)\W*$")
_IS_HAN = re.compile(f"[{HAN}]")


class Wording(NamedTuple):
    words: tuple[str, ...]
    names: frozenset[str]
    """The words that were written with a capital."""
    cut: bool

    @property
    def brief(self) -> bool:
        han = len(_IS_HAN.findall("".join(self.words[: 2 * FEWEST_WORDS])))
        return len(self.words) - han / 2 < FEWEST_WORDS

    @property
    def digest(self) -> str:
        return blake2b(" ".join(self.words).encode(), digest_size=16).hexdigest()


@cache
def _both(key: str) -> re.Pattern[str]:
    sources = (pattern("en", "messages", key).pattern, pattern("zh", "messages", key).pattern)
    return re.compile("|".join(sources), re.IGNORECASE)


def wording(text: str) -> Wording:
    text = unicodedata.normalize("NFKC", core(text)).replace("@user", " ")
    written = _WORD.findall(_both("filler").sub(" ", text)) or text.split()
    return Wording(
        tuple(word.casefold() for word in written),
        frozenset(word.casefold() for word in written if not word.islower()),
        bool(_CUT.search(text[-40:])),
    )


def relation(new: Wording, old: Wording) -> Relation | None:
    """Say how a new message stands to an old one, if the two may be folded."""
    a, b = new.words, old.words
    if a == b:
        return "same"
    short, long = sorted((new, old), key=lambda one: len(one.words))
    least = (SHARED_IF_CUT if short.cut else SHARED) * len(long.words)
    common = set(short.words)
    if short.brief or len(long.words) > MOST_WORDS or sum(w in common for w in long.words) < least:
        return None
    adding, shared = set(), 0
    for change, i, j, k, m in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        ours, theirs, last = a[i:j], b[k:m], (j, m) == (len(a), len(b))
        at_an_end = (last and not old.cut) or not i
        if change == "equal" or _misspelt(ours, theirs, new.names | old.names):
            shared += len(ours)
        elif last and new.cut and _is_start(ours, theirs):
            continue
        elif last and old.cut and _is_start(theirs, ours) and _harmless(ours, new, False):
            adding.add("new")
        elif change != "replace" and _harmless(ours or theirs, new if ours else old, at_an_end):
            adding.add("new" if ours else "old")
        else:
            return None
    if shared < least or len(adding) > 1:
        return None
    return "adds" if "new" in adding else "within"


def _is_start(stump: Sequence[str], rest: Sequence[str]) -> bool:
    return not stump or (len(stump) == 1 and bool(rest) and rest[0].startswith(stump[0]))


def _misspelt(ours: Sequence[str], theirs: Sequence[str], names: frozenset[str]) -> bool:
    """A letter dropped or two swapped. One in another's place can make another word."""
    if len(ours) != 1 or len(theirs) != 1 or names.intersection((*ours, *theirs)):
        return False
    short, long = sorted((ours[0], theirs[0]), key=len)
    if len(short) < 4 or short[0] != long[0] or not long.isalpha():
        return False
    return sorted(short) == sorted(long) or any(
        long[:at] + long[at + 1 :] == short for at in range(len(long))
    )


def _harmless(extra: Sequence[str], within: Wording, at_an_end: bool) -> bool:
    """Whether words that only one message has leave its sense and its place as they are."""
    if not at_an_end and within.names.intersection(extra):
        return False
    text = " ".join(extra)
    if re.search(r"[\d?]", text):
        return False
    return not _both("telling").search(re.sub(f"(?<=[{HAN}]) ", "", text))


def sketch(said: Wording) -> list[int]:
    """Return hashes that like messages mostly share: of the whole, and the least of its triples.

    The whole has two, since in a flood another text takes the slot of one every few seconds.
    """
    words, digest = said.words, said.digest
    runs = {crc32(" ".join(run).encode()) for run in zip(words, words[1:], words[2:], strict=False)}
    return [int(digest[:8], 16), int(digest[8:16], 16), *nsmallest(SHINGLES, runs)]


class Recent:
    """The latest cluster for each hash, in a table of fixed size. Its answers are only guesses."""

    def __init__(self, slots: int = 1 << 21) -> None:
        self._slots = array("Q", [0]) * slots

    def add(self, hashes: Iterable[int], cluster: int) -> None:
        for value in hashes:
            self._slots[value % len(self._slots)] = value >> 8 << 40 | cluster

    def find(self, hashes: Iterable[int]) -> list[int]:
        held = ((value, self._slots[value % len(self._slots)]) for value in hashes)
        found = (slot % 2**40 for value, slot in held if slot and slot >> 40 == value >> 8)
        return list(dict.fromkeys(found))
