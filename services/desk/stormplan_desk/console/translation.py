"""Translates what services say, by recognising the English sentence that was filled in.

So a service writes each sentence once, in English, and what it stores needs no language.
"""

from collections.abc import Mapping

DEEPEST = 4
"""How many sentences may stand one inside another."""


class Translator:
    def __init__(self, pairs: Mapping[str, str]) -> None:
        """A key has `{}` for each blank; its translation has `{}` too, or `{1}` to reorder."""
        longest_first = sorted(pairs, key=lambda key: -len(key.replace("{}", "")))
        self._patterns = [(key.split("{}"), pairs[key]) for key in longest_first]

    def translate(self, text: str, depth: int = DEEPEST) -> str:
        """Return the text as it is if it is no known sentence, as a name or a quotation is not."""
        for fixed, translation in self._patterns if depth else ():
            if (blanks := _blanks(fixed, text)) is not None:
                return translation.format(*(self.translate(one, depth - 1) for one in blanks))
        return text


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
