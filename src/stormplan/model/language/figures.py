"""Numbers and spans of time, as people write them in Chinese and English."""

import re
import unicodedata
from functools import cache
from typing import Any

from stormplan.model.language import HAN, Language, lexicon

LANGUAGES: tuple[Language, ...] = ("zh", "en")
NUMBER = r"(?<![\d.])\d{1,9}(?:\.\d+)?"


@cache
def both(topic: str, key: str) -> list[Any]:
    """Return an entry of a topic, from each language that has it."""
    return [
        lexicon(language, topic)[key] for language in LANGUAGES if key in lexicon(language, topic)
    ]


def plain(text: str) -> str:
    """Return `text` in lower case, with its numbers as digits and its ranges as "8-9"."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    text = re.sub(f"(?<=[{HAN}]) | (?=[{HAN}])", "", text)
    text = re.sub("[‐-―−~〜]+", "-", text).replace("’", "'")
    chinese, english = _numerals()
    text = chinese.sub(lambda match: in_digits(match[0], "zh"), text)
    text = english.sub(lambda match: in_digits(match[0], "en"), text)
    text = re.sub(r"(?<=[\d级]) ?- ?(?=\d)", "-", text)
    for rewrites in both("figures", "rewrites"):
        for pattern, replacement in rewrites.items():
            text = re.sub(pattern, replacement, text)
    return text


@cache
def time_units() -> dict[str, int]:
    """Return the seconds in each unit, by its pattern."""
    return {unit: size for units in both("figures", "seconds") for unit, size in units.items()}


def seconds_in(unit: str) -> int | None:
    return next((size for name, size in time_units().items() if re.fullmatch(name, unit)), None)


@cache
def _numerals() -> tuple[re.Pattern[str], re.Pattern[str]]:
    chinese, english = both("figures", "numbers")
    word = f"(?:{'|'.join(english)})\\b"
    return (
        re.compile(
            f"(?<![\\d千百])(?![千百])[{''.join(chinese)}]{{1,8}}?"
            f"(?={lexicon('zh', 'figures')['counted']})"
        ),
        re.compile(f"\\b{word}(?:(?:[ -]|(?<=hundred) and ){word}){{0,4}}"),
    )


def in_digits(numeral: str, language: Language) -> str:
    words = numeral if language == "zh" else re.findall("[a-z]+", numeral)
    values = lexicon(language, "figures")["numbers"]
    total = digit = 0
    for value in (values[word] for word in words if word in values):
        if value >= 100 or (value == 10 and language == "zh"):
            total, digit = total + (digit or 1) * value, 0
        elif language == "en":
            digit += value
        elif digit and value:
            # Neighbouring digits are an estimate: 两三天 is two or three days.
            return f"{total + digit}-{total + value}"
        else:
            digit = value
    return str(total + digit)
