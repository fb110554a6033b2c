"""Translates what services say, by recognising the English sentence that was filled in.

So a service writes each sentence once, in English, and what it stores needs no language.
"""

from collections.abc import Mapping
from functools import lru_cache
from string import Formatter

DEEPEST = 4
"""How many sentences may stand one inside another."""


class Translator:
    def __init__(self, pairs: Mapping[str, str]) -> None:
        """A key has `{}` for each blank. Its translation has `{}` too, `{1}` to reorder, or `{!s}`
        for a name, which stays as it is.
        """
        longest_first = sorted(pairs, key=lambda key: -len(key.replace("{}", "")))
        self._patterns = [(k.split("{}"), pairs[k], _names(pairs[k])) for k in longest_first]
        self._best = lru_cache(1024)(self._read)

    def translate(self, text: str) -> str:
        """Return the text as it is if it is no known sentence, as a name or a quotation is not."""
        return self._best(text, DEEPEST)[1]

    def _read(self, text: str, depth: int) -> tuple[int, str]:
        """Return the translation that recognises the most characters, after their number.

        In "a.pddl, line 3: x is not in the domain", the place is the outer sentence, though
        "{} is not in the domain" fits too.
        """
        readings = [(0, text)]
        for fixed, translation, names in self._patterns if depth else ():
            if (blanks := _blanks(fixed, text)) is not None:
                inner = [
                    (0, blank) if place in names else self._best(blank, depth - 1)
                    for place, blank in enumerate(blanks)
                ]
                known = sum(map(len, fixed)) + sum(count for count, _ in inner)
                readings.append((known, translation.format(*(said for _, said in inner))))
        return max(readings, key=lambda reading: reading[0])


def _names(translation: str) -> set[int]:
    fields = [(at, kept) for _, at, _, kept in Formatter().parse(translation) if at is not None]
    return {int(at or place) for place, (at, kept) in enumerate(fields) if kept}


def _blanks(fixed: list[str], text: str) -> list[str] | None:
    if len(fixed) == 1:
        return [] if text == fixed[0] else None
    first, *middle, last = fixed
    if not (text.startswith(first) and text[len(first) :].endswith(last)):
        return None
    blanks, rest = [], text[len(first) : len(text) - len(last)]
    for words in middle:
        blank, found, rest = rest.partition(words) if words else (rest, " ", "")
        if not found:
            return None
        blanks.append(blank)
    return [*blanks, rest]
