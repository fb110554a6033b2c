"""Names as people type them: "Open shelter." and "open  shelter" are one activity."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from stormplan_recognizer.nets.net import Example

_GENERATED = re.compile(r"(?=.*(?:\d|[a-z][A-Z]))[!-~]+")


def plain(name: str) -> str:
    """Drop case, width, spacing and a full stop; but in a short code, "a" and "A" may differ."""
    words = unicodedata.normalize("NFKC", name).rstrip(".。\0").split()
    return " ".join(words).casefold() if len(name) > 2 or not name.isascii() else name


class Spelling:
    """Finds the known name that another spelling, or a title, stands for."""

    def __init__(self, names: Iterable[str], titles: Mapping[str, str] | None = None) -> None:
        self._known = set(names)
        meanings = defaultdict(set)
        for name, words in (*zip(self._known, self._known, strict=True), *(titles or {}).items()):
            meanings[plain(words)].add(name)
        self._meant = {words: min(found) for words, found in meanings.items() if len(found) == 1}

    def __call__(self, name: str) -> str:
        return name if name in self._known else self._meant.get(plain(name), name)


def unified(history: Sequence[Example]) -> tuple[Sequence[Example], list[str]]:
    """Give each goal and activity its commonest spelling, and say which were changed."""
    goals = _rarer(example.goal for example in history)
    steps = _rarer(step for example in history for step in example.trace)
    if not (goals or steps):
        return history, []
    changes = [f'"{rare}" as "{usual}"' for rare, usual in (goals | steps).items()]
    more = f" and {len(changes) - 5} more" if len(changes) > 5 else ""
    return [
        replace(e, goal=goals.get(e.goal, e.goal), trace=tuple(steps.get(a, a) for a in e.trace))
        for e in history
    ], [f"read {', '.join(changes[:5])}{more}"]


def unified_ids(ids: Sequence[str]) -> Sequence[str]:
    """Give cases that are named in words one spelling each. Generated ids differ by any letter."""
    if any(map(_GENERATED.fullmatch, set(ids))):
        return ids
    usual = _rarer(ids)
    return [usual.get(one, one) for one in ids]


def _rarer(names: Iterable[str]) -> dict[str, str]:
    usual: dict[str, str] = {}
    pairs = [(n, usual.setdefault(plain(n), n)) for n, _ in Counter(names).most_common()]
    return {name: meant for name, meant in pairs if name != meant}
