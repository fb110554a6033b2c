"""A duty's values as the texts that a person reads and types."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import timedelta
from difflib import get_close_matches
from functools import cache

from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.language.figures import NUMBER, both, plain, seconds_in
from stormplan.model.review import Detail
from stormplan.tables import MISSING

MAX_CELL = 30_000
"""Characters; a spreadsheet's cell holds 32,767."""
MAX_DURATION = timedelta(days=3660)
OPTIONAL_TEXTS = ("actor", "recipient", "condition", "exception")
LISTS = ("preconditions", "effects", "uses")

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_ISO = re.compile(
    r"P(?=.)(?:(\d+)W)?(?:([\d.]+)D)?(?:T(?=.)(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?"
)
_CALENDAR = re.compile(r"P[1-9]\d{0,2}[YM]")
_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("sec", 1))


def shown(text: str | None) -> str:
    """Return `text` as one line that every format can hold."""
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text or ""))
    return " ".join(text.split())[:MAX_CELL]


def key(text: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", text).casefold()).rstrip(".。")


def typed(text: str) -> str:
    """Return a cell's text, or nothing for the likes of "n/a"."""
    text = shown(text)
    return "" if text.casefold() in _blanks() else text


def cells_of(duty: Duty, detail: Detail | None) -> dict[str, str]:
    detail = detail or Detail(duty=duty.id)
    texts = ("hazard", "phase", "modality", "action", "object", "quote", "section")
    return {
        **{name: shown(getattr(duty, name)) for name in (*texts, *OPTIONAL_TEXTS)},
        **{name: joined(getattr(detail, name)) for name in LISTS},
        "level": joined(duty.levels) or shown(duty.level),
        "every": _show_period(duty.every),
        "within": _show_period(duty.within),
        "timing": joined(duty.timing),
        "duration": _show_duration(detail.duration) if detail.duration else "",
    }


def joined(items: Iterable[str]) -> str:
    return shown("; ".join(items))


def listed(text: str, *, commas: bool = False) -> tuple[str, ...]:
    """Split at semicolons and line ends, or with `commas` and none of those, at commas."""
    marks = "[,，、]" if commas and not re.search("[;；\n]", text) else "[;；\n]"
    return tuple(dict.fromkeys(filter(None, map(typed, re.split(marks, text)))))


def choice(topic: str, text: str) -> str:
    """Return the value of a closed list that `text` stands for."""
    choices = words(topic)
    if key(text) not in choices:
        raise unknown(topic, text, dict.fromkeys(choices.values()))
    return choices[key(text)]


@cache
def words(topic: str) -> Mapping[str, str]:
    return {
        key(word): value
        for table in (both("force", "hazards") if topic == "hazard" else both("review", topic))
        for value, spellings in table.items()
        for word in (value, *spellings)
    }


def unknown(what: str, text: str, known: Iterable[str]) -> BadInput:
    known = list(known)
    if len(known) <= 20:
        hint = f"use one of {', '.join(known)}" if known else "the plan has none"
    else:
        hint = "".join(f'did you mean "{near}"?' for near in get_close_matches(text, known, 1))
    return BadInput(f'{what} "{text[:60]}" is unknown{"; " + hint if hint else ""}')


def duration(column: str, text: str) -> timedelta | None:
    """Read "PT90M", "1.5 h", "1:30", "每6小时" or "1 day 6 hours"."""
    if not text:
        return None
    try:
        span = timedelta(seconds=round(_seconds(plain(text))))
    except (ValueError, OverflowError):
        raise BadInput(
            f'{column} "{text[:60]}" is not a length of time; write it like 30 min, 6 h or 2 d'
        ) from None
    if not timedelta() < span <= MAX_DURATION:
        raise BadInput(f'{column} "{text[:60]}" must be more than nothing and at most ten years')
    return span


def period(column: str, text: str) -> str | None:
    """Return a length of time in ISO 8601."""
    if _CALENDAR.fullmatch(text.upper()):
        return text.upper()
    if (span := duration(column, text)) is None:
        return None
    seconds = int(span.total_seconds())
    return next(
        f"PT{seconds // size}{unit[0].upper()}" for unit, size in _UNITS[1:] if not seconds % size
    )


def _seconds(text: str) -> float:
    if iso := _ISO.fullmatch(text.upper()):
        sizes = (604800, 86400, 3600, 60, 1)
        return sum(float(part) * size for part, size in zip(iso.groups("0"), sizes, strict=True))
    # A spreadsheet turns 1:30 into 01:30:00, and 26:00 into "1 day, 2:00:00".
    text = re.sub(r"\b(\d+):([0-5]\d)(?::([0-5]\d))?$", r"\1h \2min 0\3sec", text)
    text = re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text)
    chinese, english = both("review", "duration")
    text = re.sub(rf"{chinese['around']}|\b(?:{english['around']})\b", "", english.get(text, text))
    total = 0.0
    for part in filter(None, re.split(r"(?<![\d.-])(?=\d)", text.strip())):
        match = re.fullmatch(rf"({NUMBER})? ?(\D+?)(?:,| and)? ?", part)
        if match is None or (size := seconds_in(match[2])) is None:
            raise ValueError(part)
        total += float(match[1] or 1) * size
    return total


def _show_period(text: str | None) -> str:
    if text and _ISO.fullmatch(text):
        return _show_duration(timedelta(seconds=_seconds(text)))
    return text or ""


def _show_duration(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    units = _UNITS if seconds > 3 * 86400 else _UNITS[1:]
    return next(f"{seconds // size} {unit}" for unit, size in units if not seconds % size)


@cache
def _blanks() -> frozenset[str]:
    return frozenset(MISSING).union(*both("review", "empty"))
