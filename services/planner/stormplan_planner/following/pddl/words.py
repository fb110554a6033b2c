"""The words of orders and of names, in English and Chinese, with what each can mean."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from stormplan.model.language import HAN, Language, lexicon

LANGUAGES: tuple[Language, ...] = "en", "zh"
LONGEST = 4
"""Words in an English entry, or characters in a Chinese one."""
_TOKEN = re.compile(f"[{HAN}]|[^\\W\\d_{HAN}]+|\\d+|[,、]")
_CHINESE = re.compile(f"[{HAN}]")


class Word(NamedTuple):
    text: str
    stem: str
    senses: frozenset[str] = frozenset()

    @property
    def is_chinese(self) -> bool:
        return bool(_CHINESE.match(self.text))

    @property
    def is_verb(self) -> bool:
        return any(sense.startswith("verbs.") for sense in self.senses)

    @property
    def is_noun(self) -> bool:
        return any(sense.startswith("nouns.") for sense in self.senses)

    @property
    def is_empty(self) -> bool:
        return self.text in listed("stop") or self.text in ",、"

    @property
    def is_light(self) -> bool:
        """Whether it is a verb that leaves the deed to a later word: "give it a shine"."""
        return self.stem.split()[0] in map(stem, listed("light")) if self.stem else False

    def likeness(self, other: "Word") -> float:
        if self.stem == other.stem:
            return 1.0
        shared = len(self.senses & other.senses)
        return 0.65 + 0.25 * shared / len(self.senses | other.senses) if shared else 0.0


def language_in(text: str) -> Language:
    """An order with any Chinese has Chinese grammar, however many names it spells in letters."""
    return "zh" if _CHINESE.search(text) else "en"


def contrasts(text: str) -> list[set[str]]:
    """Return, for each kind of word that tells like things apart, those in the text."""
    kinds = (kind for language in LANGUAGES for kind in lexicon(language, "orders")["contrasts"])
    return [set(re.findall(kind, plain(text).lower())) for kind in kinds]


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(w for language in LANGUAGES for w in lexicon(language, "orders")[key].split())


@lru_cache(50_000)
def stem(word: str) -> str:
    """Strip English endings. The result need not be a word, only the same for all its forms."""
    word = lexicon("en", "orders")["irregular"].get(word, word)
    word = re.sub("(?<=..)ie[sd]$", "y", word)
    word = re.sub("(?<=..[^su])s$", "", word)
    word = re.sub("(?<=...)(?:ing|(?<!e)ed)$", "", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", re.sub("(?<=...)e$", "", word))


@cache
def thesaurus() -> dict[tuple[str, ...], frozenset[str]]:
    senses = defaultdict(set)
    for language in LANGUAGES:
        for part in ("verbs", "nouns"):
            for sense, entries in lexicon(language, "thesaurus")[part].items():
                for entry in entries.split():
                    pieces = map(stem, _TOKEN.findall(entry))
                    senses[tuple(pieces)].add(f"{part}.{sense}")
    # Chinese has no spaces, so its function words are entries too.
    keys = "stop", "pronouns", "every", "to", "under"
    bare = (tuple(word) for key in keys for word in lexicon("zh", "orders")[key].split())
    return dict.fromkeys(bare, frozenset[str]()) | {k: frozenset(v) for k, v in senses.items()}


def words(text: str) -> list[Word]:
    """Cut a text into the thesaurus's longest entries, joining a verb to a later particle."""
    tokens = _TOKEN.findall(re.sub(r"(?<=[a-z])'(?:[sdmt]|ll|re|ve)\b", "", plain(text).lower()))
    stems, entries = [stem(token) for token in tokens], thesaurus()
    found, at = [], 0
    while at < len(tokens):
        keys = (tuple(stems[at : at + size]) for size in range(LONGEST, 1, -1))
        key = next((key for key in keys if key in entries), (stems[at],))
        gap = "" if _CHINESE.match(tokens[at]) else " "
        said, size = gap.join(tokens[at : at + len(key)]), len(key)
        if size == 1 and gap:
            reach = takewhile(lambda token: token != "to", tokens[at + 2 : at + 7])
            later = list(filter(listed("particles").__contains__, reach))
            # "Turn it back on" has two, and "take it off the pile on the left" only one.
            for particle in later[: 1 + (later[:1] == ["back"])]:
                if (joined := (stems[at], stem(particle))) in entries:
                    key, said = joined, f"{tokens[at]} …{particle}"
        root = (stem(re.sub("(?<=....)(?:ation|ion|ment)s?$", "", said)),)
        again = entries.get((stem(said.removeprefix("re")),), ()) if len(said) > 5 else ()
        senses = entries.get(key) or entries.get(root) or frozenset(s for s in again if s[0] == "v")
        if tokens[at - 1 : at] == ["the"] and said.endswith("ing") and tokens[at + 1 :]:
            # "The loading area" loads nothing.
            senses = frozenset(sense for sense in senses if sense.startswith("nouns."))
        found.append(Word(said, gap.join(key), senses))
        at += size
    return found


def content(text: str) -> list[Word]:
    return [word for word in words(text) if not word.is_empty]
