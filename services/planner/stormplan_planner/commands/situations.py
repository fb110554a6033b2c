"""A situation as an officer types it, in YAML or JSON."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta, tzinfo
from typing import Any, NoReturn, TypeVar

import yaml

from stormplan.errors import BadInput, require_known
from stormplan.model.pddl.syntax import did_you_mean
from stormplan.model.plan import zone_named
from stormplan.model.situation import Capacity, Declaration, Fact, Situation, Tick
from stormplan.tables import written_time
from stormplan.yaml import compose

T = TypeVar("T")

VERSION = 1
MAX_BYTES = 5 << 20
KEYS = (
    *("version", "zone", "now", "landfall", "passed"),
    *("declarations", "facts", "ticks", "unavailable", "capacities"),
)
ANSWERS = {
    **dict.fromkeys(("true", "yes", "y", "1", "是"), True),
    **dict.fromkeys(("false", "no", "n", "0", "否"), False),
}
BLANK = ("", "null", "~")
YEARS = range(1900, 2200)


def read_time(text: str, zone: tzinfo, now: datetime | None = None) -> datetime:
    """Read a date and time, or a number of hours from `now`; raise ValueError with the cause."""
    text = unicodedata.normalize("NFKC", text).strip()
    hours = re.fullmatch(r"(?:in )?([-+]?\d{1,4}(?:\.\d+)?) ?(?:h|hrs?|hours?|小时后?)", text, re.I)
    if hours and now:
        return now + timedelta(hours=float(hours[1]))
    time = written_time(text)
    if time.year not in YEARS:
        raise ValueError(f"is not between the years {YEARS[0]} and {YEARS[-1]}")
    return time if time.tzinfo else time.replace(tzinfo=zone)


class SituationFile:
    """Reads YAML's nodes, so that every value stays text and every fault has its line."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        root = compose(text, name)
        # Before the keys are checked, since a later version may have others.
        for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
            if str(key.value).casefold() == "version":
                require_known(value.value, VERSION, name)
        self.fields = self._mapping(root, KEYS)
        if self._value(self.fields, "version", str) not in (None, str(VERSION)):
            self._stop(self.fields["version"], f"only version {VERSION} can be read")
        self.zone = self._value(self.fields, "zone", _zone)

    def situation(self, zone: tzinfo, now: datetime) -> Situation:
        """Times without a zone are in `zone`; "48h" counts from the file's `now`, else `now`."""
        fields, value = self.fields, self._value
        stated = value(fields, "now", lambda text: read_time(text, zone))

        def time(text: str) -> datetime:
            return read_time(text, zone, stated or now)

        return Situation(
            now=stated,
            landfall=value(fields, "landfall", time),
            passed=value(fields, "passed", time),
            declarations=tuple(
                Declaration(
                    level=value(item, "level", str),
                    hazard=value(item, "hazard", str),
                    at=value(item, "at", time),
                    converts=value(item, "converts", str),
                    ends=bool(value(item, "ends", _answer)),
                )
                for item in self._items("declarations", "level", "hazard", "at", "converts", "ends")
            ),
            facts=tuple(
                Fact(
                    condition=value(item, "condition", str) or "",
                    holds=value(item, "holds", _answer) is not False,
                    at=value(item, "at", time),
                )
                for item in self._items("facts", "condition", "holds", "at", required=1)
            ),
            ticks=tuple(
                Tick(
                    step=value(item, "step", str) or "",
                    occurrence=value(item, "occurrence", _count) or 0,
                    at=value(item, "at", time),
                    by=value(item, "by", str) or "",
                    skipped=bool(value(item, "skipped", _answer)),
                )
                for item in self._items(
                    "ticks", "step", "occurrence", "at", "by", "skipped", required=1
                )
            ),
            unavailable=tuple(
                value(item, "name", str) or "" for item in self._items("unavailable", "name")
            ),
            capacities=tuple(
                Capacity(
                    name=value(item, "name", str) or "", teams=value(item, "teams", _count) or 0
                )
                for item in self._items("capacities", "name", "teams", required=2)
            ),
        )

    def _items(self, key: str, *keys: str, required: int = 0) -> Iterator[dict[str, Any]]:
        """Yield each entry of a list; a bare word is the value of its first key."""
        node = self.fields.get(key)
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node] if node else []:
            fields = (
                {keys[0]: item} if isinstance(item, yaml.ScalarNode) else self._mapping(item, keys)
            )
            for name in keys[:required]:
                if name not in fields:
                    self._stop(item, f"each entry of {key} needs its {name}")
            yield fields

    def _mapping(self, node: Any, keys: tuple[str, ...]) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            self._stop(node, f"expected `key: value` with keys among {', '.join(keys)}")
        fields = {}
        for key, value in node.value:
            name = key.value.strip().lower() if isinstance(key, yaml.ScalarNode) else ""
            if name not in keys:
                hint = did_you_mean(name, keys) or f"; use one of {', '.join(keys)}"
                self._stop(key, f'"{name}" is not a key here{hint}')
            if name in fields:
                self._stop(key, f"{name} is given twice; join the two")
            if name == "holds" and value.value in BLANK:
                self._stop(key, "holds is empty; write true or false, or leave the fact out")
            fields[name] = value
        return {k: v for k, v in fields.items() if v.value not in BLANK}

    def _value(self, fields: Mapping[str, Any], key: str, parse: Callable[[str], T]) -> T | None:
        if (node := fields.get(key)) is None:
            return None
        if not isinstance(node, yaml.ScalarNode):
            self._stop(node, f"{key} takes one value")
        try:
            return parse(node.value.strip())
        except ValueError as cause:
            self._stop(node, f'{key}: "{node.value[:60]}" {cause}')
        except BadInput as cause:
            self._stop(node, str(cause))

    def _stop(self, node: Any, message: str) -> NoReturn:
        one_line = " ".join(message.split())
        raise BadInput(f"{self.name}, line {node.start_mark.line + 1}: {one_line}")


def _zone(name: str) -> str:
    zone_named(name)
    return name


def _answer(text: str) -> bool:
    if text.lower() not in ANSWERS:
        raise ValueError("is neither true nor false")
    return ANSWERS[text.lower()]


def _count(text: str) -> int:
    if not re.fullmatch(r"\d{1,6}", text):
        raise ValueError("is not a whole number")
    return int(text)
