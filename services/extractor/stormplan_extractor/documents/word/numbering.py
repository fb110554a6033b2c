"""The numbers that Word works out as it shows a list (ECMA-376, part 1, 17.9)."""

import re
from typing import Any

from stormplan_extractor.documents.markers import chinese, roman
from stormplan_extractor.documents.word.parts import W, count, is_on, value

_ENCLOSED = {
    "decimalEnclosedCircle": ("①", 20),
    "decimalEnclosedCircleChinese": ("①", 20),
    "decimalEnclosedParen": ("⑴", 20),
    "decimalEnclosedFullstop": ("⒈", 20),
    "ideographEnclosedCircle": ("㈠", 10),
}
_CHINESE = re.compile("Counting|Legal|Digital")


class Numbering:
    def __init__(self, entries: list[Any]) -> None:
        shared = {e.get(f"{W}abstractNumId"): e for e in entries if e.tag == f"{W}abstractNum"}
        styled = {value(entry, "styleLink"): id for id, entry in shared.items()}
        defined = {id: _by_depth(entry, "lvl") for id, entry in shared.items()}
        self._series: dict[str, str | None] = {}
        self._levels: dict[str, dict[int, Any]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: dict[str | None, dict[int, int]] = {}
        for entry in (entry for entry in entries if entry.tag == f"{W}num"):
            id, series = entry.get(f"{W}numId"), value(entry, "abstractNumId")
            # A list that takes a list style is defined where that style is.
            if style := value(shared.get(series), "numStyleLink"):
                series = styled.get(style)
            self._series[id], self._levels[id] = series, dict(defined.get(series, {}))
            for depth, override in _by_depth(entry, "lvlOverride").items():
                self._levels[id] |= _by_depth(override, "lvl")
                if start := value(override, "startOverride"):
                    self._restarts[id, depth] = count(start, 1)

    def level(self, id: str, depth: int) -> Any:
        return self._levels.get(id, {}).get(depth)

    def depth_of(self, id: str, style: str | None) -> int:
        """Return the depth that a list gives to a paragraph style."""
        levels = self._levels.get(id, {}).items()
        return next((depth for depth, one in levels if style and value(one, "pStyle") == style), 0)

    def next(self, id: str, depth: int) -> str:
        """Count one more item, and return its label."""
        if (level := self.level(id, depth)) is None:
            return ""
        counters = self._counters.setdefault(self._series[id], {})
        following = counters[depth] + 1 if depth in counters else self._start(id, depth)
        counters[depth] = self._restarts.pop((id, depth), following)
        for above in range(depth):
            counters.setdefault(above, self._start(id, above))
        for deeper in [d for d in counters if d > depth]:
            if depth < count(value(self.level(id, deeper), "lvlRestart"), deeper):
                del counters[deeper]
        if value(level, "numFmt") == "bullet":
            return "•"

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "" if is_on(value(level, "isLgl")) else value(self.level(id, at), "numFmt")
            return _formatted(counters.get(at, 1), style or "")

        return re.sub("%([1-9])", written, (value(level, "lvlText") or "")[:100])

    def _start(self, id: str, depth: int) -> int:
        return count(value(self.level(id, depth), "start"), 1)


def _by_depth(element: Any, tag: str) -> dict[int, Any]:
    children = {count(c.get(f"{W}ilvl"), 0): c for c in element.iterchildren(W + tag)}
    return {depth: child for depth, child in children.items() if depth < 9}


def _formatted(number: int, style: str) -> str:
    if style.endswith(("Letter", "Roman")):
        label = roman(number) if style.endswith("Roman") else chr(ord("A") + (number - 1) % 26)
        return label.lower() if style.startswith("lower") else label
    first, most = _ENCLOSED.get(style, ("", 0))
    if 0 < number <= most:
        return chr(ord(first) + number - 1)
    if style == "none":
        return ""
    return f"({number})" if first else chinese(number) if _CHINESE.search(style) else str(number)
