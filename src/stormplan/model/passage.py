"""What a text says of a storm, phrase by phrase. Triggers and situations are read alike."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from stormplan.model.language import expression
from stormplan.model.language.figures import LANGUAGES, NUMBER, both, plain, seconds_in, time_units

BEAUFORT = (
    0.0, 0.3, 1.6, 3.4, 5.5, 8.0, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7, 37.0, 41.5, 46.2, 51.0,
    56.1, 61.3, 99.0,
)  # fmt: skip
"""The least wind of each force in m/s (GB/T 28591)."""
ANY, SERIOUS, LANDFALL, DIRECT = 2.0, 4.0, 5.0, 6.0
"""Grades of impact, as in the language files."""

Kind = Literal[
    "wind", "class", "cyclone", "hours", "day", "impact", "arrival", "warning", "measure",
    "rain", "distance", "sea", "implied wind",
]  # fmt: skip

_RANGE = rf"({NUMBER})(?:-({NUMBER}))?\+? ?-?"
_CONTEXT = 70
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi")


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    start: int
    end: int
    low: float = 0.0
    high: float = 0.0
    name: str = ""
    """What it is of: a wind's `centre`, `local` or `gust`, a warning's kind, a sea's name."""
    banded: bool = False
    """Whether it names a band, such as a force, in which the true value is unknown."""


def whole(pattern: str) -> str:
    """Return a pattern that never matches inside an English word."""
    return f"(?:(?<![a-z])|(?![a-z]))(?:{pattern})(?:(?![a-z])|(?<![a-z]))"


@cache
def pattern(topic: str, *path: str) -> re.Pattern[str]:
    """Return one pattern for an entry of both languages' files."""
    sources = []
    for language in LANGUAGES:
        # A wording may exist in one language alone.
        with suppress(KeyError):
            sources.append(expression(language, topic, *path))
    return re.compile(whole("|".join(sources) or "(?!)"))


@cache
def table(topic: str, name: str) -> list[tuple[re.Pattern[str], Any]]:
    return [(re.compile(whole(k)), v) for entries in both(topic, name) for k, v in entries.items()]


def looked_up(name: str, text: str) -> list[Any]:
    """Return the value of each of a weather table's patterns in `text`, in the text's order."""
    found = ((m.start(), v) for words, v in table("weather", name) for m in words.finditer(text))
    return [value for _, value in sorted(found)]


def cue(name: str) -> re.Pattern[str]:
    return pattern("weather", "cues", name)


class Passage:
    """A text made plain, with its mentions in order."""

    def __init__(self, text: str) -> None:
        text = plain(re.sub(r"\s*\n\s*", "; ", text.strip()))
        for rewrites in both("weather", "rewrites"):
            for words, replacement in rewrites.items():
                text = re.sub(words, replacement, text)
        self.text = self.rest = pattern("weather", "days_and_hours").sub(_in_hours, text)
        """`rest` is the text with blanks where something was understood."""
        ends = rf"[,;。!?]|\.(?!\d)(?<!no\.)(?<!cat\.)|{pattern('weather', 'clause_ends').pattern}"
        self._ends = [0, *(end.end() for end in re.finditer(ends, self.text)), len(self.text) + 1]
        found = list(self._responses())
        list(self._take(pattern("weather", "ignore")))
        self.unignored = self.rest
        scans = (
            self._warnings,
            self._cyclones,
            self._winds,
            self._lengths,
            self._hours,
            self._words,
        )
        found += [mention for scan in scans for mention in scan()]
        self.mentions = sorted(found, key=lambda mention: mention.start)

    def of(self, *kinds: Kind) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def clause_at(self, position: int) -> int:
        return bisect_right(self._ends, position) - 1

    def clause(self, position: int) -> str:
        index = self.clause_at(position)
        return self.text[self._ends[index] : self._ends[index + 1]]

    def before(self, position: int) -> str:
        """Return the clause up to `position`."""
        start = self._ends[self.clause_at(position)]
        return self.text[max(start, position - _CONTEXT) : position]

    def after(self, position: int) -> str:
        """Return the rest of the clause that ends or goes on at `position`."""
        end = self._ends[self.clause_at(position - 1) + 1]
        return self.text[position : min(end, position + _CONTEXT)]

    def reach(self, mention: Mention) -> tuple[int, int]:
        """Return where the words that can bear on a mention start and end."""
        before, after = self.before(mention.start), self.after(mention.end)
        return mention.start - len(before), mention.end + len(after)

    def says(self, name: str, at: Mention) -> bool:
        """Whether a cue stands right before or right after a mention."""
        return bool(
            cue(f"{name}_before").search(self.before(at.start))
            or cue(f"{name}_after").match(self.after(at.end))
        )

    def denies(self, mention: Mention) -> bool:
        if mention.kind in ("class", "cyclone"):
            return bool(cue("no_storm").search(self.before(mention.start)))
        start, end = self.reach(mention)
        before, after = self.rest[start : mention.start], self.rest[mention.end : end]
        is_negated = cue("not_before").search(before) or cue("not_after").match(after)
        # "Not for another two days" says when, and denies nothing.
        return bool(is_negated) and not cue("delayed").search(self.clause(mention.start))

    def reports(self, change: str, start: int = 0, end: int | None = None) -> bool | None:
        """Whether a change has been made, and is not only foreseen or denied; None if unsaid."""
        found = cue(change).finditer(self.text, start, len(self.text) if end is None else end)
        return max((not cue("pending").search(self.before(m.start())) for m in found), default=None)

    def _take(self, words: re.Pattern[str] | str) -> Iterator[re.Match[str]]:
        for match in list(re.finditer(words, self.rest)):
            start, end = match.span()
            self.rest = self.rest[:start] + "\0" * (end - start) + self.rest[end:]
            yield match

    def _responses(self) -> Iterator[Mention]:
        """Yield the responses that a government above has started."""
        for match in self._take(_form(pattern("weather", "response").pattern)):
            rank = looked_up("ranks", match[0])[0]
            who = re.sub(r".+(?=[省市县]$)", "several ", match[1])
            yield Mention("warning", *match.span(), rank, rank, f"{who} response")

    def _warnings(self) -> Iterator[Mention]:
        for match in self._take(_form(pattern("weather", "tide").pattern)):
            rank = looked_up("ranks", match[0])[0]
            yield Mention("warning", *match.span(), rank, rank, "tide")
        for match in self._take(pattern("weather", "signal")):
            figure = next(filter(None, match.groups()))
            number = float(_ROMAN.index(figure) if figure in _ROMAN else figure[:3])
            yield Mention("warning", *match.span(), number, number, "signal")
        for form in (form for forms in both("weather", "warnings") for form in forms):
            for match in self._take(_form(form)):
                ranks = looked_up("ranks", match[0])
                last = ranks[-1] if self.reports("replaced", *match.span()) else max(ranks)
                for kind in looked_up("warning_kinds", match[0]) or [""]:
                    yield Mention("warning", *match.span(), min(ranks), last, kind)
        for words, (scale, rank, *implied) in table("weather", "bulletins"):
            for match in self._take(words):
                span = match.span()
                yield Mention("warning", *span, rank, rank, f"{scale} notice")
                yield from (Mention("day", *span, 0, hours, "implied") for hours in implied[:1])
                yield from (Mention("implied wind", *span, least, 99) for least in implied[1:])

    def _winds(self) -> Iterator[Mention]:
        for words, least in table("weather", "named_winds"):
            for match in self._take(words):
                role = "gust" if self._role(match) == "gust" else "local"
                yield Mention("wind", *match.span(), least, 99, role, banded=True)
        units = [(_RANGE + unit.pattern, size) for unit, size in table("weather", "wind_units")]
        units += [
            (f"(?:{pattern('weather', 'per_second').pattern}){_RANGE}米", 1),
            (f"(?:{pattern('weather', 'per_hour').pattern}){_RANGE}(?:公里|千米)", 1 / 3.6),
        ]
        for figure, size in units:
            for match in self._take(figure):
                low, high = _range(match)
                yield Mention("wind", *match.span(), low * size, high * size, self._role(match))
        after, before = (force for force in both("weather", "force"))
        for figure in (
            _RANGE + after["after"],
            whole(before["before"] + rf"({NUMBER})(?:-(\d+))?"),
        ):
            for match in self._take(figure):
                low, high = (BEAUFORT[min(int(force), 18)] for force in _range(match))
                # Forces as low as these are response levels, unless the clause is about wind.
                if high > BEAUFORT[4] or cue("wind").search(self.clause(match.start())[:_CONTEXT]):
                    role = self._role(match)
                    yield Mention("wind", *match.span(), low, high, role, banded=True)

    def _role(self, match: re.Match[str]) -> str:
        before, after = self.before(match.start()), self.after(match.end())
        # Of "sustained 30 knots gusting 45 knots", only the second figure is a gust's.
        near = re.split(r"\d(?![\d.]*\)?$)\D*?(?:级|knots|kts?|mph|km/h|m/s|米/秒)", before)[-1]
        if cue("gust").search(near) or cue("gust_after").match(after):
            return "gust"
        if cue("centre").search(before) and not re.search("[a-z]", after):
            return "centre"
        # "At the port, winds will..." names its place in a clause of its own.
        opening = self.before(max(0, match.start() - len(before) - 1))
        before = opening + before if len(opening) < 16 else before
        is_local = cue("local").search(before) or cue("local_after").match(after)
        if is_local or re.search("[a-z]", "".join(cue("local").findall(after))):
            return "local"
        return "centre" if cue("centre").search(before + after) else ""

    def _lengths(self) -> Iterator[Mention]:
        for unit, metres in table("weather", "length_units"):
            for match in self._take(_RANGE + unit.pattern):
                low, high = (figure * metres for figure in _range(match))
                clause = self.clause(match.start())
                names = [n for n in ("over_tide", "surge", "tide_level") if cue(n).search(clause)]
                if metres >= 1000:
                    name = "closest" if cue("closest").search(clause) else ""
                    yield Mention("distance", *match.span(), low / 1000, high / 1000, name)
                elif metres == 0.001 or (metres < 0.1 and cue("rain").search(clause)):
                    yield Mention("rain", *match.span(), low * 1000, high * 1000)
                elif names:
                    yield Mention("measure", *match.span(), low, high, names[0].replace("_", " "))

    def _hours(self) -> Iterator[Mention]:
        """Yield spans of time, named `past` once the storm has come, and `period` if no time."""
        for match in self._take(pattern("weather", "watch_line")):
            yield Mention("hours", *match.span(), 0, float(match[1][:4]))
        for match in self._take(pattern("weather", "timetable")):
            size = 24 if re.match(r"d|.*days?$", match[0]) else 1
            figures = [float(n[:5]) * size for n in re.findall(r"\d+", match[0].removeprefix("0"))]
            name = "past" if re.search(r"\+|plus", match[0]) else ""
            yield Mention("hours", *match.span(), min(figures), max(figures), name)
        for match in self._take(rf"{_RANGE}({whole('|'.join(time_units()))})"):
            low, high = (
                figure * (seconds_in(match[3]) or 86400) / 3600 for figure in _range(match)
            )
            mention = Mention("hours", *match.span())
            has_rain = re.search(r"\d ?(?:毫米|mm|inch)", self.clause(match.start()))
            name = "past" if self.says("past", mention) and not self.says("ahead", mention) else ""
            name = "period" if has_rain or self.says("period", mention) else name
            yield Mention("hours", *match.span(), low, high, name)
        for words, (likely, soonest) in table("weather", "days"):
            yield from (Mention("day", *m.span(), soonest, likely) for m in self._take(words))
        for match in self._take(pattern("weather", "passed")):
            yield Mention("hours", *match.span(), 0, 0.5, "past")

    def _cyclones(self) -> Iterator[Mention]:
        for match in self._take(pattern("weather", "cyclone")):
            yield Mention("cyclone", *match.span())

    def _words(self) -> Iterator[Mention]:
        for name, loose in (("classes", ""), ("loose_classes", "loose")):
            for words, (low, high) in table("weather", name):
                for match in self._take(words):
                    mention = Mention("class", *match.span(), low, high, loose, banded=True)
                    if (low, high) == (0, 99) or (loose and self.says("cause", mention)):
                        mention = Mention("cyclone", *match.span())
                    elif loose and self.says("strict_class", mention):
                        mention = Mention("class", *match.span(), low, high, banded=True)
                    yield mention
        for words, grade in table("weather", "impacts"):
            yield from (Mention("impact", *m.span(), grade, grade) for m in self._take(words))
        yield from (Mention("arrival", *match.span()) for match in self._take(cue("arrival")))
        for match in self._take(pattern("weather", "seas")):
            yield Mention("sea", *match.span(), name=match[0])


@cache
def _form(form: str) -> re.Pattern[str]:
    for mark, name in (("KIND", "warning_kinds"), ("RANK", "ranks")):
        words = "|".join(word for entries in both("weather", name) for word in entries)
        form = form.replace(mark, f"(?:{words})")
    return re.compile(whole(form))


def _in_hours(span: re.Match[str]) -> str:
    days, hours = map(int, filter(None, span.groups()))
    return f"{24 * days + hours} hours" if span[0].isascii() else f"{24 * days + hours}小时"


def _range(match: re.Match[str]) -> tuple[float, float]:
    figures = [float(figure) for figure in match.groups()[:2] if figure]
    return min(figures), max(figures)
