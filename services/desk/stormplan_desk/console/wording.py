"""The templates, and how they say things in each language."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from stormplan.model.desk.incidents import BoardItem
from stormplan.model.duty import Duty
from stormplan.model.reading import Ladder

HERE = Path(__file__).parent
LANGUAGES = ("en", "zh")
_PERIOD = re.compile(r"P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?)?")


@cache
def catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8"))


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language

    def say(self, english: str, **values: object) -> str:
        text = catalogue("zh").get(english, english) if self.language == "zh" else english
        return text.format(**values) if values else text

    def word(self, value: str | None, kind: str) -> str:
        """Name a value of the record; one that has no name here stands as it is."""
        names = catalogue("values")[kind].get(value)
        return names[LANGUAGES.index(self.language)] if names else value or ""

    def level(self, name: str | None) -> str:
        bare = re.fullmatch(r"[IVX]+|\d", name or "")
        return self.say("Level {name}", name=name) if bare else self.word(name, "phase")

    def period(self, iso: str) -> str:
        if not (match := _PERIOD.fullmatch(iso)):
            return iso
        parts = zip(match.groups(), "WDHM", strict=True)
        return " ".join(f"{count} {self.word(unit, 'unit')}" for count, unit in parts if count)

    def when(self, time: datetime | str, zone: tzinfo) -> str:
        local = (datetime.fromisoformat(time) if isinstance(time, str) else time).astimezone(zone)
        day = (
            f"{local.month}月{local.day}日" if self.language == "zh" else f"{local.day} {local:%b}"
        )
        year = "" if local.year == datetime.now(zone).year else f"{local.year} "
        return f"{year}{day} {local:%H:%M}"


def work(duty: Duty | BoardItem) -> str:
    """Join a verb and its object, with no space between Chinese words."""
    return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", f"{duty.action} {duty.object}".strip())


def typhoon_first(ladders: Iterable[Ladder]) -> list[Ladder]:
    return sorted(ladders, key=lambda ladder: ladder.hazard not in ("typhoon", None))


def pieces(text: str, duties: list[Duty]) -> Iterator[tuple[str, str]]:
    """Cut a clause into stretches, each with the role that its duties give it, or none."""
    at = 0
    spans = {(span.start, span.end, span.role) for duty in duties for span in duty.spans}
    for start, end, role in sorted(spans):
        if start >= at:
            yield from ((text[at:start], ""), (text[start:end], role.lower()))
            at = end
    yield text[at:], ""


def by_actor(items: Iterable[BoardItem], forbidden: bool) -> list[tuple[str, list[BoardItem]]]:
    """Return each agency's steps or, as one list for everyone, the restrictions."""
    lists = defaultdict(list)
    for item in items:
        if (item.state == "forbidden") == forbidden:
            lists["" if forbidden else item.actor or ""].append(item)
    return list(lists.items())


@cache
def templates(language: str) -> jinja2.Environment:
    wording = Wording(language)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {"_": wording.say, "language": language, "pieces": pieces}
    environment.globals |= {"by_actor": by_actor, "today": lambda zone: datetime.now(zone).date()}
    environment.filters |= {
        "word": wording.word,
        "level": wording.level,
        "period": wording.period,
        "when": wording.when,
        "work": work,
        "typhoon_first": typhoon_first,
        "figure": lambda value: f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}",
    }
    return environment
