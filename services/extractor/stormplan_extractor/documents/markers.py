"""The numbers and bullets that open a heading or a list item."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from stormplan.model.language import HAN, pattern

CHINESE_DIGITS = "一二三四五六七八九"
_ROMAN = [tens + units for tens in ("", "x", "xx", "xxx") for units in
          ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]  # fmt: skip
_CHINESE = f"[{CHINESE_DIGITS}十]{{1,3}}"
_COUNT = rf"\d{{1,3}}|{_CHINESE}|[ivx]{{2,6}}|[IVX]{{2,6}}|[A-Za-z]"
_BULLET = re.compile(
    r"([•·▪■□●○◦◆◇►▶➢➤✓✔☐❑❖★※‣⁃∙\ue000-\uf8ff]|§(?! ?\d)|\[[ x]?\]|_{2,})\s*"
    rf"|(——|[-–—*+ox])(?:\s+|(?<=[-–—])(?=[A-Z][a-z]|[{HAN}]))"
)
_DECIMAL = re.compile(r"(\d{1,2}(?:[.．]\d{1,2}){1,7})(?![\d%])[.．、]?\s*")
# "1.24小时内" is item 1 and 24 hours: nobody forecasts for 1.24 hours, or counts 2.2 cities.
_BEFORE_COUNT = re.compile(
    r"(\d)[.．](?=(?:[12369]|12|18|24|36|48|72)小时|\d\d?(?:[个座]|条[以主大中小重河]))"
)
_ENCLOSED = re.compile(rf"([(（]?)\s?({_COUNT})\s?([)）]|[.．、](?!\d{{1,2}}(?:\W|$)))\s*")
_CIRCLED = re.compile(r"([①-⑳]|[⑴-⒇]|[⒈-⒛]|[㈠-㈩])[、.]?\s*")
_BARE = re.compile(rf"(\d{{1,2}})(?:\s+(?=[A-Z])|\s*(?=[{HAN}]))")


@dataclass(frozen=True, slots=True)
class Marker:
    text: str
    """As written: "(12)", "4.5.1", "Chapter 3", "•"."""
    end: int
    """Where the words after it begin."""
    readings: tuple[tuple[str, int], ...]
    """Each series that it may belong to, with its place there: "(i)" is a letter or a numeral."""
    path: tuple[int, ...] = ()
    """The parts of a number such as 4.5.1."""
    division: bool = False
    """A chapter, article or annex."""

    @property
    def bullet(self) -> bool:
        return self.readings[0][0].startswith("bullet")


def roman(number: int) -> str:
    return _ROMAN[number].upper() if 0 < number < len(_ROMAN) else str(number)


def chinese(number: int) -> str:
    if not 0 < number < 100:
        return str(number)
    digits = ["", *CHINESE_DIGITS]
    tens, units = divmod(number, 10)
    return digits[tens] * (tens > 1) + "十" * (tens > 0) + digits[units]


_CHINESE_NUMBERS = {chinese(number): number for number in range(1, 100)}


def counts(token: str) -> dict[str, int]:
    """Return the value of `token` in each way of counting that has it."""
    token = unicodedata.normalize("NFKC", token)
    if token.isdecimal():
        return {"1": int(token)}
    if token in _CHINESE_NUMBERS:
        return {"一": _CHINESE_NUMBERS[token]}
    values = {}
    if token and token.lower() in _ROMAN:
        values["i" if token.islower() else "I"] = _ROMAN.index(token.lower())
    if len(token) == 1 and token.isascii() and token.isalpha():
        values["a" if token.islower() else "A"] = ord(token.lower()) - ord("a") + 1
    return values


@lru_cache(maxsize=4096)
def _marker(text: str) -> Marker | None:
    if match := _BULLET.match(text):
        sign = match[1] or match[2]
        return Marker(sign, match.end(), ((f"bullet {sign}", 0),))
    for language in ("en", "zh"):
        if match := pattern(language, "layout", "division").match(text):
            number = match["number"] or ""
            series = re.sub(r"[\W\d]", "", match["word"].lower())
            value = next(iter(counts(number).values()), 1)
            return Marker(match["marker"].strip(), match.end(), ((series, value),), (), True)
    if match := _CIRCLED.match(text):
        value = int(unicodedata.numeric(match[1]))
        return Marker(match[1], match.end(), ((chr(ord(match[1]) - value + 1), value),))
    if match := _BEFORE_COUNT.match(text):
        return Marker(match[0], match.end(), (("1.1", int(match[1])),), (int(match[1]),))
    if match := _DECIMAL.match(text):
        if _is_quantity(text[match.end() :]) or text[match.end() :][:1].islower():
            return None
        path = tuple(map(int, re.split("[.．]", match[1])))
        path = path[:-1] if path[1:] == (0,) else path
        return Marker(match[1], match.end(), ((f"1.{len(path)}", path[-1]),), path)
    if match := _ENCLOSED.match(text):
        return _enclosed(text, match)
    if (match := _BARE.match(text)) and not _is_quantity(text[match.end() :]):
        return Marker(match[1], match.end(), (("1.1", int(match[1])),), (int(match[1]),))
    return None


def marker_of(text: str) -> Marker | None:
    return _marker(text[:48])


def is_bare_marker(line: str) -> bool:
    """Whether `line` is an item's number or bullet, cut off from its words."""
    marker = marker_of(line)
    return marker is not None and not marker.division and marker.end == len(line)


def _enclosed(text: str, match: re.Match[str]) -> Marker | None:
    opening, token, closing = match.groups()
    bracket = closing in ")）"
    rest = text[match.end() :]
    if opening and not bracket:
        return None
    # "U.S. ports" and "e.g. boats" open with no item, nor does "I、II级".
    spaced = match[0][-1].isspace() or re.match(rf"\d*[{HAN}]|“|$", rest)
    if not bracket and token.isascii() and token.isalpha() and not spaced:
        return None
    is_alike = (token in CHINESE_DIGITS) == (rest[:1] in CHINESE_DIGITS)
    if closing == "、" and is_alike and pattern("zh", "layout", "more_numerals").match(rest):
        return None
    shape = "({})" if opening else "{})" if bracket else "{}."
    readings = tuple((shape.format(kind), value) for kind, value in counts(token).items())
    if not readings:
        return None
    if readings[0][0] == "1.":
        return Marker(match[0].strip(), match.end(), (("1.1", int(token)),), (int(token),))
    return Marker(match[0].strip(), match.end(), readings)


def _is_quantity(rest: str) -> bool:
    return any(pattern(language, "layout", "unit").match(rest) for language in ("en", "zh"))
