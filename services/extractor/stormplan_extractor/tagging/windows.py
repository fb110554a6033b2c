"""Text to windows of tokens that fit the encoder."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tokenizers import Tokenizer

from stormplan.model.language import lexicon

START, END = 0, 2
WIDTH = 256
CONTEXT = 64
"""Tokens of the text before it that a later window sees again."""

_WORD = re.compile(r"[A-Za-z]{2,}|\d+(?:[.,]\d+)*")
_STOPS = ("。.!?！？", "；;", "，,")


@dataclass(slots=True)
class Window:
    """Tokens of one text, between the encoder's start and end marks."""

    text: int
    ids: list[int]
    offsets: list[tuple[int, int]]
    bound: list[bool]
    """Whether each token continues a word or a domain term."""
    inert: list[bool]
    """Whether each token lies in the name of a storm state, which is never a verb."""
    first: int = 1
    """Predicates before this token belong to the window before."""


class Cutter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._space = tokenizer.token_to_id("▁")

    def windows(self, texts: Sequence[str]) -> list[Window]:
        """Return windows that cover every token of every text."""
        found = []
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        for index, (text, encoding) in enumerate(zip(texts, encodings, strict=True)):
            # Without bare spaces, "a , b" and "a, b" are the same tokens.
            pairs = zip(encoding.ids, encoding.offsets, strict=True)
            kept = [pair for pair in pairs if pair[0] != self._space]
            ids, offsets = [pair[0] for pair in kept], [pair[1] for pair in kept]
            starts = [start for start, _ in offsets]
            bound, inert = [False] * len(ids), [False] * len(ids)
            _flag(bound, starts, _WORD, text, 1)
            _flag(bound, starts, _terms("states", "measures"), text, 1)
            _flag(inert, starts, _terms("states"), text, 0)
            for start, first, end in _ranges(text, offsets):
                window = Window(
                    index,
                    [START, *ids[start:end], END],
                    [(0, 0), *offsets[start:end], (0, 0)],
                    [False, *(held and at > 0 for at, held in enumerate(bound[start:end])), False],
                    [True, *inert[start:end], True],
                    first - start + 1,
                )
                found.append(window)
        return found


def _ranges(text: str, offsets: list[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
    """Yield where each window starts, where its own part starts, and where it ends."""
    first = 0
    if not offsets:
        yield 0, 0, 0
    while first < len(offsets):
        start = max(0, first - CONTEXT)
        end = min(len(offsets), start + WIDTH)
        if end < len(offsets):
            late = range(end, first + CONTEXT // 2, -1)
            pauses = (
                at for stops in _STOPS for at in late if text[offsets[at - 1][1] - 1] in stops
            )
            end = next(pauses, end)
        yield start, first, end
        first = end


def _flag(
    flags: list[bool], starts: list[int], terms: re.Pattern[str], text: str, skip: int
) -> None:
    for match in terms.finditer(text):
        start, end = match.span()
        for at in range(bisect_left(starts, start + skip), bisect_left(starts, end)):
            flags[at] = True


@cache
def _terms(*kinds: str) -> re.Pattern[str]:
    def either(terms: list[str]) -> str:
        return "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))

    chinese = either([term for kind in kinds for term in lexicon("zh", "terms")[kind]])
    english = either([term for kind in kinds for term in lexicon("en", "terms")[kind]])
    return re.compile(rf"{chinese}|\b(?:{english})", re.IGNORECASE)
