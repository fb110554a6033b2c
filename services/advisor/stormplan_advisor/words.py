"""Words as matching sees them: lemmas in English, characters and their pairs in Chinese."""

import difflib
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from stormplan.model.language import HAN, Language, lexicon

_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{HAN}]+")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""))
_NOUN_ENDINGS = (*_ENDINGS[:4], ("men", "man"))
_VERB_ENDINGS = (*_ENDINGS, ("ing", "e"), ("ing", ""))


class Term(NamedTuple):
    lemma: str
    start: int
    end: int


class Thesaurus:
    """WordNet, and the synonyms of emergency plans."""

    def __init__(self) -> None:
        stored = files("stormplan_advisor") / "models" / "wordnet.json.gz"
        wordnet = json.loads(gzip.decompress(stored.read_bytes()))
        self.verbs = frozenset(wordnet["verbs"].split())
        self.known = self.verbs.union(wordnet["others"].split())
        self.irregular: dict[str, str] = wordnet["irregular"]
        self.opposites = frozenset(wordnet["opposites"])
        self._senses: dict[str, list[list[str]]] = defaultdict(list)
        for sense in (*map(str.split, wordnet["synonyms"]), *lexicon("en", "verbs")["synonyms"]):
            for word in sense:
                self._senses[word].append(sense)

    def synonyms(self, word: str) -> set[str]:
        return {other for sense in self._senses.get(word, ()) for other in sense} - {word}


thesaurus = cache(Thesaurus)


@cache
def listed(language: Language, key: str) -> frozenset[str]:
    entry = lexicon(language, "retelling")[key]
    return frozenset(entry.split() if isinstance(entry, str) else entry)


@lru_cache(100_000)
def lemma(word: str) -> str:
    """Return the dictionary form, by WordNet's rules; a verb's, if the word can be one."""
    word, words = word.lower().replace(",", ""), thesaurus()
    if word in words.irregular:
        return words.irregular[word]
    if len(word) < 4 or word.endswith(("ss", "eed")):
        return word
    for endings, known in (_VERB_ENDINGS, words.verbs), (_NOUN_ENDINGS, words.known):
        for ending, base in endings:
            stem = word.removesuffix(ending) + base
            if word.endswith(ending) and len(stem) > 1 and stem in known:
                return stem
    return word


def terms(text: str) -> list[Term]:
    """Return the words that carry meaning, in the order of the text."""
    empty = listed("en", "empty")
    found = [
        Term(lemma(word[0]), *word.span())
        for word in _WORD.finditer(text)
        if word[0].lower() not in empty
    ]
    if not text.isascii():
        found = sorted(found + _chinese_terms(text), key=lambda term: term.start)
    return found


def usual(word: str) -> str:
    """Return the word that stands for a Chinese word and its synonyms."""
    return _chinese()[1].get(word) or word


def respelt(text: str, vocabulary: Collection[str]) -> str:
    """Replace each word that no dictionary has with the exemplar's word that it nearly is."""
    known, empty = thesaurus().known, listed("en", "empty")

    def mended(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in vocabulary or word in empty or lemma(word) in known:
            return match[0]
        alike = [one for one in vocabulary if one[0] == word[0] and abs(len(one) - len(word)) < 3]
        return next(iter(difflib.get_close_matches(word, alike, 1, 0.75)), match[0])

    return re.sub(r"\b[A-Za-z][a-z]{3,24}\b(?!['’])", mended, text)


def length(text: str) -> float:
    """Count words; a Chinese one has about 1.6 characters."""
    return len(_WORD.findall(text)) + len(re.findall(f"[{HAN}]", text)) / 1.6


@cache
def _chinese() -> tuple[re.Pattern[str], dict[str, str]]:
    forms: dict[str, str] = {}
    for group in (*lexicon("zh", "verbs")["synonyms"], *lexicon("zh", "retelling")["synonyms"]):
        forms |= dict.fromkeys(group, forms.get(group[0], group[0]))
    forms |= dict.fromkeys(listed("zh", "empty"), "")
    return re.compile("|".join([*sorted(forms, key=len, reverse=True), f"[{HAN}]"])), forms


def _chinese_terms(text: str) -> list[Term]:
    words, forms = _chinese()
    found: list[Term] = []
    last = Term("", -1, -1)
    for word in words.finditer(text):
        for character in forms.get(word[0], word[0]):
            if last.end >= word.start():
                found.append(Term(last.lemma + character, last.start, word.end()))
            found.append(last := Term(character, *word.span()))
    return found
