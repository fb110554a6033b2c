"""Plans in traditional characters are read and compiled simplified, and shown as written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from stormplan.model.language import HAN

_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Script:
    usual: str = ""
    own: str = ""
    """For each character of `usual`, the plan's commonest form of it."""
    exceptions: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Its other forms by their neighbours: 干 is 乾 in "^干旱" and 幹 in "^干部"."""


def script_of(usual: str, written: str) -> Script:
    """Learn the way between two texts that differ one character for one."""
    places = [match.start() for match in _HAN.finditer(usual)]
    commonest: dict[str, str] = {}
    for (character, form), _ in Counter((usual[at], written[at]) for at in places).most_common():
        commonest.setdefault(character, form)
    rare = [at for at in places if written[at] != commonest[usual[at]]]
    doubtful = {usual[at] for at in rare}
    forms: dict[str, set[str]] = defaultdict(set)
    for at in (at for at in places if usual[at] in doubtful):
        for context in _contexts(usual, at):
            forms[context].add(written[at])
    exceptions = {
        context: written[at]
        for at in rare
        for context in _contexts(usual, at)
        if len(forms[context]) == 1
    }
    pairs = {a: b for a, b in commonest.items() if a != b or a in doubtful}
    return Script(usual="".join(pairs), own="".join(pairs.values()), exceptions=exceptions)


def as_written(text: str, script: Script | None) -> str:
    if script is None:
        return text
    forward, _, doubtful = _tables(script)
    letters = list(text.translate(forward))
    for match in doubtful.finditer(text):
        at = match.start()
        forms = filter(None, map(script.exceptions.get, _contexts(text, at)))
        letters[at] = next(forms, letters[at])
    return "".join(letters)


def as_usual(text: str, script: Script | None) -> str:
    """Return what an officer typed in the characters that the reading holds."""
    return text if script is None else text.translate(_tables(script)[1])


def _contexts(text: str, at: int) -> Iterator[str]:
    before, after = text[at - 1 : at] if at else "", text[at + 1 : at + 2]
    for left, right in ((before, after), ("", after), (before, "")):
        if _HAN.match(left) or _HAN.match(right):
            yield f"{left}^{text[at]}{right}"


@lru_cache(maxsize=8)
def _tables(script: Script) -> tuple[dict[int, str], dict[int, str], re.Pattern[str]]:
    pairs = list(zip(script.usual, script.own, strict=False))
    rare = [(key.rpartition("^")[2][:1], form[:1]) for key, form in script.exceptions.items()]
    doubtful = "|".join({re.escape(usual) for usual, _ in rare if usual}) or "(?!)"
    back = {ord(own): usual for usual, own in (*rare, *pairs) if own}
    return {ord(usual): own for usual, own in pairs}, back, re.compile(doubtful)
