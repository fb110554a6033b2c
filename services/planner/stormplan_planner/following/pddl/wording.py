"""How far a clause's words are a duty's: as written, by the thesaurus, or by their embeddings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from stormplan.model.language import lexicon, pattern
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.words import Word, language_in, words

SYNONYM, KINDRED, SAME_ROOT, SAME_PAIR, SAME_CHARACTER = 0.85, 0.4, 0.7, 0.6, 0.3
"""What a word is worth as a stand-in for another."""


class Term(NamedTuple):
    """A word that matters."""

    word: Word
    keys: dict[str, float]
    """The keys by which it can match, and the worth of each."""
    form: str
    """What to embed: a Chinese character that is no known word goes with its neighbour."""

    @property
    def size(self) -> float:
        word = self.word
        return 0.5 if word.is_chinese and len(word.text) == 1 and not word.senses else 1.0

    @property
    def is_thing(self) -> bool:
        return self.word.is_noun or not self.word.is_verb


@cache
def _families() -> dict[str, list[str]]:
    families = defaultdict(list)
    for family in lexicon("en", "thesaurus")["families"]:
        for sense in family.split():
            families[f"verbs.{sense}"].append(family)
    return dict(families)


def terms(text: str) -> list[Term]:
    found = words(text)
    return [
        Term(word, _keys(found, at), form)
        for at, (word, form) in enumerate(zip(found, _forms(found), strict=True))
        if not word.is_empty
    ]


def _keys(found: Sequence[Word], at: int) -> dict[str, float]:
    word = found[at]
    keys = {family: KINDRED for sense in word.senses for family in _families().get(sense, ())}
    keys |= dict.fromkeys(word.senses, SYNONYM) | {word.stem: 1.0}
    if word.is_chinese:
        before = found[at - 1].text[-1] if at else ""
        wide = before + word.text + "".join(w.text[0] for w in found[at + 1 : at + 2])
        single = len(word.text) == 1
        pairs = (wide[i : i + 2] for i in range(len(wide) - 1))
        keys |= {f"+{pair}": 1.0 if single else SAME_PAIR for pair in pairs}
        keys |= {f"+{character}": SAME_CHARACTER for character in word.text}
        keys[word.stem] = 0.5 if single and not word.senses else 1.0
    elif " " in word.text:
        # To send out is a way to send.
        head = words(word.text.split()[0])[0]
        keys = dict.fromkeys((head.stem, *head.senses), SAME_PAIR) | keys
    elif len(word.stem) > 4:
        keys[f"+{word.stem[:5]}"] = SAME_ROOT
    return keys


def _forms(found: Sequence[Word]) -> Iterator[str]:
    def loose(word: Word) -> bool:
        return word.is_chinese and len(word.text) == 1 and not word.is_empty

    at = 0
    while at < len(found):
        pair = found[at : at + 2]
        size = 2 if all(map(loose, pair)) and not all(word.senses for word in pair) else 1
        joined = found[at : at + size]
        yield from ["".join(word.text for word in joined).replace("…", "")] * len(joined)
        at += size


class Texts:
    """Some texts' terms in one row, indexed by key."""

    def __init__(self, texts: Sequence[str]) -> None:
        each = [terms(text) for text in texts]
        self.terms = [term for some in each for term in some]
        self.starts = np.cumsum([0, *map(len, each)])
        self._owners = np.repeat(np.arange(len(texts)), np.diff(self.starts))
        self._index: dict[str, list[int]] = defaultdict(list)
        for at, term in enumerate(self.terms):
            for key in term.keys:
                self._index[key].append(at)

    def span(self, text: int) -> slice:
        return slice(self.starts[text], self.starts[text + 1])

    def credits(self, said: Sequence[Term]) -> Floats:
        """Return how well each said term matches each term of the texts."""
        credits = np.zeros((len(said), len(self.terms)))
        for row, term in zip(credits, said, strict=True):
            for key, worth in sorted(term.keys.items(), key=lambda item: item[1]):
                row[self._index.get(key, [])] = worth
        return credits

    def best(self, credits: Floats) -> Floats:
        """Return each said term's best match in each text."""
        best = np.zeros((len(credits), len(self.starts) - 1))
        rows, columns = credits.nonzero()
        np.maximum.at(best, (rows, self._owners[columns]), credits[rows, columns])
        return best


def addressee(clause: str, bodies: Sequence[str], indexed: Texts) -> tuple[int, Floats, str]:
    """Return how many first terms name a body, 1 for each that they can name, and the rest."""
    language = language_in(clause)
    opening = pattern(language, "orders", "addresses").sub("", clause)
    skipped = len(terms(clause)) - len(said := terms(opening))
    nobody = 0, np.zeros(len(bodies)), clause
    if not said:
        return nobody
    if language == "zh":
        sizes = np.array([_abbreviated(opening, body) for body in bodies])
        name = opening[: sizes.max()]
        titled = pattern("zh", "orders", "body").search(name)
        if len(name) < 2 or (not titled and any(term.word.is_verb for term in said[:1])):
            return nobody
        count, rest = len(terms(name)), opening[len(name) :]
    else:
        credits = indexed.best(indexed.credits(said[:-1]))
        named = (credits >= SAME_ROOT).cumprod(axis=0)
        # The State Department is the body of that name, sooner than any state agency.
        sizes = (named * credits).sum(axis=0)
        count = int(named[:, sizes.argmax()].sum())
        first = words(opening)[0]
        rest = " ".join(term.form for term in said[count:])
        if not count or (first.text != "the" and (first.is_verb or first.is_empty)):
            return nobody
    return (skipped + count, 1.0 * (sizes == sizes.max()), rest) if count < len(said) else nobody


def _abbreviated(clause: str, body: str) -> int:
    """Count the first characters that the name has in order: 住建厅 of 住房城乡建设厅."""
    rest = iter(body)
    size = next((at for at, character in enumerate(clause) if character not in rest), len(clause))
    # An office is 局 in a city and 厅 in a province, and people say either.
    title = re.match(pattern("zh", "orders", "office"), clause[size:])
    return size + len(title[0]) if title and size > 1 else size
