"""Verbs: their synonyms, and the classes that become the domain's schemas."""

import re
from functools import cache, lru_cache

from stormplan.model.language import Language, lexicon
from stormplan.model.review import TermType
from stormplan_compiler.words import REMEMBERED, Tokens, plain, stems

GENERAL = "perform"
LEARNS = frozenset({"monitor", "assess", "inspect", "convene"})
"""Classes whose actor holds the information afterwards."""
TELLS = frozenset({"report", "inform", "direct"})
"""Classes whose recipient does."""


def _form(text: str, language: Language) -> str:
    return " ".join(stems(text)) if language == "en" else plain(text)


@cache
def _table(language: Language) -> tuple[dict[str, str], dict[str, str], re.Pattern[str]]:
    """Return each known part's class ("" if it is light), its first synonym, and their pattern."""
    verbs = lexicon(language, "verbs")
    classes = {_form(verb, language): "" for verb in verbs["light"]}
    for name, members in verbs["classes"].items():
        classes = {_form(verb, language): name for verb in members} | classes
    firsts = {_form(v, language): _form(row[0], language) for row in verbs["synonyms"] for v in row}
    parts = "|".join(map(re.escape, sorted(classes | firsts, key=len, reverse=True)))
    return classes, firsts, re.compile(rf"\b({parts})\b" if language == "en" else f"({parts})")


@lru_cache(REMEMBERED)
def parts(verb: str, language: Language, synonyms: bool = True) -> Tokens:
    """Return what a verb means, without light parts: 组织开展巡查 and 巡查 are alike."""
    classes, firsts, pattern = _table(language)
    firsts = firsts if synonyms else {}
    pieces = [piece for part in pattern.split(_form(verb, language)) for piece in part.split()]
    return frozenset(firsts.get(piece, piece) for piece in pieces if classes.get(piece) != "")


def synonym(verb: str, language: Language) -> str:
    """Return a form that a verb shares with its inflections and synonyms."""
    form = _form(verb, language)
    return _table(language)[1].get(form, form)


@lru_cache(REMEMBERED)
def verb_class(verb: str, phrase: str, kind: TermType, language: Language) -> str:
    """Return the class of a verb whose object is `phrase`, of type `kind`."""
    classes, _, pattern = _table(language)
    named = [classes.get(part, "") for part in pattern.findall(_form(verb, language))]
    if not any(named) and not parts(verb, language):
        # A light verb leaves the work to its object: "start evacuation", 做好转移工作.
        words = _form(phrase, language)
        head = " ".join(words.split()[:3]) if language == "en" else words[-8:]
        named = [classes.get(part, "") for part in pattern.findall(head) if len(part) > 1]
    named = [name for name in named if name]
    found = named[0 if language == "en" else -1] if named else GENERAL
    if "supervise" in named:
        return "supervise"
    if kind == "information" and found in ("supply", "dispatch"):
        return "report"
    return found
