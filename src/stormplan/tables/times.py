"""Dates and times as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
LONGEST = 80

_CLOCK = re.compile(
    r"[T,\s]*(?P<part>[上下中]午|晚上?|傍晚|凌晨|早上)?\s?(?<![\d:])(?P<hour>\d{1,2})[:时点]"
    r"(?P<minute>\d\d)?(?:[:分](?P<second>\d\d(?:\.\d+)?)?秒?)?\s*(?:(?P<half>[AP])\.?M\.?)?"
    r"\s*(?P<utc>Z|UTC|GMT)?(?:(?P<hours>[-+]\d\d?)(?::?(?P<minutes>\d\d))?)?$",
    re.IGNORECASE,
)
_HALVES = {"上午": "A", "凌晨": "A", "早上": "A", "下午": "P", "傍晚": "P", "晚上": "P", "晚": "P"}
_YEAR_LAST = re.compile(r"(\d{1,2})[-/. ](\d{1,2})[-/. ]\d{4}")


def written_time(text: str) -> datetime:
    """Read one date and time, with a zone only if it has one; a ValueError gives the cause."""
    return time(text, day_first([text]))


def day_first(cells: Iterable[str]) -> bool | None:
    for cell in cells:
        if (match := _YEAR_LAST.match(cell)) and max(pair := list(map(int, match.groups()))) > 12:
            return pair[0] > 12
    return None


def time(cell: str, day_comes_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    if len(cell) > LONGEST:
        raise ValueError("is not a date; write it like 2024-09-06")
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        raise ValueError("is a spreadsheet's day number; format the column as dates, and save")
    clock = _CLOCK.search(cell)
    year, month, day = _day(cell[: clock.start()] if clock else cell, day_comes_first)
    try:
        return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{_iso_clock(clock)}")
    except ValueError:
        raise ValueError("is no date or time in the calendar; write it like 2024-09-06") from None


def _day(text: str, day_comes_first: bool | None) -> list[int]:
    parts = re.findall(r"\d+", text)
    words = re.findall(r"(?<![a-z])[a-z]{3}", text.lower())
    named = [MONTHS.index(word) + 1 for word in words if word in MONTHS]
    lengths, numbers = [len(part) == 4 for part in parts], list(map(int, parts))
    if named and sorted(lengths) == [False, True]:
        return [max(numbers), named[0], min(numbers)]
    if lengths == [True, False, False]:
        return numbers
    if lengths != [False, False, True]:
        raise ValueError("is not a date with a four-digit year; write it like 2024-09-06")
    if day_comes_first is None and numbers[0] != numbers[1]:
        raise ValueError("could be day/month or month/day; write dates like 2024-09-06")
    return numbers[::-1] if day_comes_first else [numbers[2], *numbers[:2]]


def _iso_clock(clock: re.Match[str] | None) -> str:
    if clock is None:
        return "00:00"
    said = clock.groupdict("")
    hour = int(said["hour"])
    if said["part"] == "中午":
        hour += 12 * (hour < 3)
    elif said["part"].startswith("晚") and hour == 12:
        hour = 24
    elif (half := said["half"].upper() or _HALVES.get(said["part"])) and hour <= 12:
        hour = hour % 12 + 12 * (half == "P")
    zone = "Z" * bool(said["utc"])
    if said["hours"]:
        zone = f"{said['hours'][0]}{said['hours'][1:]:0>2}:{said['minutes'] or '00'}"
    return f"{hour:02}:{said['minute'] or '00'}:{said['second'] or '00'}{zone}"
