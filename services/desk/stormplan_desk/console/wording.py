"""How the console says things in each language."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import BoardItem, Incident
from stormplan.model.desk.record import AuditEntry
from stormplan.model.duty import Duty
from stormplan.model.language.numerals import response_number
from stormplan.model.passage import BEAUFORT
from stormplan.model.passives import passive
from stormplan.model.reading import Ladder
from stormplan.model.storms import KNOT_MS
from stormplan_desk.console.translation import Translator

HERE = Path(__file__).parent
LANGUAGES = ("en", "zh")
URGENT = 0.7
_PERIOD = re.compile(r"P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?)?")
_NAMING = (
    *("uploaded", "read", "corrected", "approved", "adopted", "removed", "opened", "closed"),
    *("ordered", "out", "back", "published", "unpublished", "added user", "removed user"),
)
"""The acts whose subject is someone's own words."""
_UTC_TIME = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d) UTC")
_DAY_OF_YEAR = re.compile(r"the date is (after|up to) (\d+ \w{3})")


@cache
def catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _translator(name: str) -> Translator:
    return Translator({en: zh for part in catalogue(name).values() for en, zh in part.items()})


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language

    def say(self, english: str, **values: object) -> str:
        text = catalogue("zh").get(english, english) if self.language == "zh" else english
        return text.format(**values) if values else text

    def told(self, english: str, zone: tzinfo) -> str:
        """Pass on what a service said, with its times in the reader's zone."""
        text = _translator("said.zh").translate(english) if self.language == "zh" else english
        return _UTC_TIME.sub(lambda at: self.when(f"{at[1]}Z", zone), text)

    def condition(self, english: str) -> str:
        """Pass on a part of a start condition, which may offer a choice of several."""
        if self.language != "zh":
            return english
        parts = re.split(r" or (?!more|higher)", english)
        return "或".join(map(_translator("conditions.zh").translate, parts))

    def rule(self, english: str) -> str:
        """Pass on a clone's rule or note, with its quantities by their names."""
        text = self.told(english, UTC)
        if self.language == "zh":
            text = _DAY_OF_YEAR.sub(self._date_bound, text).replace(" and ", " 且 ")
        return re.sub(r"[a-z][a-z0-9_]+", self._quantity, text)

    def _date_bound(self, match: re.Match[str]) -> str:
        day = datetime.strptime(f"{match[2]} 2001", "%d %b %Y")
        return f"日期 {'>' if match[1] == 'after' else '≤'} {self.day(day)}"

    def _quantity(self, match: re.Match[str]) -> str:
        return self.word(match[0], "quantity") if self.language == "zh" else match[0]

    def word(self, value: str | None, kind: str) -> str:
        """Name a value of the record; one that has no name here stands as it is."""
        names = catalogue("values")[kind].get(value)
        return names[LANGUAGES.index(self.language)] if names else value or ""

    def level(self, name: str | None) -> str:
        bare = re.fullmatch(r"[IVX]+|\d", name or "")
        return self.say("Level {name}", name=name) if bare else self.word(name, "phase")

    def wind(self, knots: float) -> str:
        """Chinese plans give their triggers as forces, and English ones as speeds."""
        speed = knots * KNOT_MS
        if self.language == "en":
            return f"{speed:.0f} m/s · {knots:.0f} kt"
        force = bisect_right(BEAUFORT, round(speed, 1)) - 1
        return f"{min(force, 17)}级{'以上' * (force > 17)} · {speed:.0f} 米/秒"

    def period(self, iso: str) -> str:
        if not (match := _PERIOD.fullmatch(iso)):
            return iso
        parts = zip(match.groups(), "WDHM", strict=True)
        space = " " * (self.language == "en")
        return space.join(f"{n}{space}{self.word(unit, 'unit')}" for n, unit in parts if n)

    def from_now(self, time: datetime) -> str:
        minutes = round((time - datetime.now(UTC)).total_seconds() / 60)
        hours, rest = divmod(abs(minutes), 60)
        parts = [f"{hours}H"] * bool(hours) + [f"{rest}M"] * (not hours or (hours < 6 and rest > 0))
        span = self.period(f"P{hours // 24}D" if hours > 96 else f"PT{''.join(parts)}")
        return self.say("in {span}" if minutes > 0 else "{span} ago", span=span)

    def subject(self, entry: AuditEntry) -> str:
        """Name what was acted on. Only the desk's own words are translated, never a plan's."""
        if entry.act == "declared":
            *hazard, level = entry.subject.split(" ", 1)
            return " ".join([*(self.word(one, "hazard") for one in hazard), self.level(level)])
        if "step" in entry.details:
            return _joined(entry.subject)
        if entry.act in _NAMING:
            return entry.subject
        subject = self.word(entry.subject, "subject")
        return "" if entry.act == "reported" else self.told(subject, UTC)

    def when(self, time: datetime | str, zone: tzinfo) -> str:
        local = (datetime.fromisoformat(time) if isinstance(time, str) else time).astimezone(zone)
        year = "" if local.year == datetime.now(zone).year else f"{local.year} "
        return f"{year}{self.day(local)} {local:%H:%M}"

    def day(self, day: date) -> str:
        return f"{day.month}月{day.day}日" if self.language == "zh" else f"{day.day} {day:%b}"


def work(duty: Duty | BoardItem) -> str:
    words = passive(duty.action, duty.object, duty.quote) or f"{duty.action} {duty.object}"
    return _joined(words.strip())


def _joined(words: str) -> str:
    """Chinese has no space between a verb and its object."""
    return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", words)


def typhoon_first(ladders: Iterable[Ladder]) -> list[Ladder]:
    return sorted(ladders, key=lambda ladder: ladder.hazard not in ("typhoon", None))


def open_scales(document: Document, incident: Incident) -> list[Ladder]:
    """Return the warnings of the hazards that the incident is about."""
    hazards = {one.hazard for one in incident.standings if one.phase != "preparedness"}
    hazards = hazards or {ladder.hazard for ladder in typhoon_first(document.ladders)[:1]}
    own = (s for s in document.scales if None in {s.hazard, *hazards} or s.hazard in hazards)
    return typhoon_first(own)


def rung(level: str | None, ladders: Iterable[Ladder], hazard: str | None) -> int:
    """Return how severe a level is, from 1, the worst, to 4, or 0 for none.

    Each has a colour, so a level that is named for one keeps its own.
    """
    for number, names in enumerate(catalogue("values")["colour"].values(), 1):
        if re.search(rf"\b{names[0]}\b|{names[1]}", level or "", re.IGNORECASE):
            return number
    for ladder in ladders:
        rising = [one for one in ladder.levels if one != ladder.closing]
        if ladder.hazard in (hazard, None) and level in rising:
            # China's level III is yellow, also in a plan that stops there.
            numbers = [response_number(one) or 0 for one in rising]
            if all(numbers) and numbers == sorted(numbers, reverse=True):
                return min(numbers[rising.index(level)], 4)
            return min(len(rising) - rising.index(level), 4)
    return 0
