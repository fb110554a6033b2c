"""Recurrences and deadlines, from their wording to ISO 8601 durations."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Literal

from stormplan.model.language import Language, lexicon
from stormplan.model.language.figures import in_digits

Kind = Literal["every", "within"]
DAY = 1440


def stated(kind: Kind, text: str, language: Language) -> tuple[str, str] | None:
    """Return the first interval or deadline in `text`: its duration and its wording."""
    words = lexicon(language, "times")
    written, text = text, unicodedata.normalize("NFKC", text)
    for pattern in _patterns(kind, language):
        if not (match := pattern.search(text)):
            continue
        parts = {name: value.lower() for name, value in match.groupdict().items() if value}
        period = words["adverbs"][parts["A"]] if "A" in parts else words["units"][parts["U"]]
        count, times = (_amount(parts.get(name, "1"), language) for name in "NK")
        count += 0.5 * ("H" in parts or "G" in parts)
        minutes = count * period + _amount(parts.get("M", "0"), language)
        if kind == "every" and minutes == DAY and times == 1:
            # "Every day at 7 and at 17" is twice a day.
            rest = text[max(0, match.start() - 30) : match.end() + 30]
            times = max(1, len(re.findall(words["clock"], rest, re.IGNORECASE)))
        if minutes and times:
            wording = written[slice(*match.span())] if len(written) == len(text) else match[0]
            return _iso(minutes / times), wording
    return None


def _amount(words: str, language: Language) -> float:
    if words[0].isdigit():
        return float(words)
    amounts = lexicon(language, "times")["amounts"]
    return float(amounts.get(words) or in_digits(words, language).rpartition("-")[2])


def _iso(minutes: float) -> str:
    whole = max(1, round(minutes))
    if whole % DAY == 0 and whole > 3 * DAY:
        return f"P{whole // DAY}D"
    return f"PT{whole // 60}H" if whole % 60 == 0 else f"PT{whole}M"


@cache
def _patterns(kind: Kind, language: Language) -> list[re.Pattern[str]]:
    words = lexicon(language, "times")

    def either(names: Iterable[str]) -> str:
        return f"(?:{'|'.join(sorted(names, key=len, reverse=True))})"

    parts = {"numerals": either(lexicon(language, "figures")["numbers"])}
    numeral = words["numeral"].format(**parts)
    parts["number"] = rf"\d{{1,4}}(?:\.\d+)?|{numeral}|{either(words['amounts'])}"
    parts |= {"unit": either(words["units"]), "adverb": either(words["adverbs"])}
    parts["span"] = words["span"].format(**parts)
    return [re.compile(pattern.format(**parts), re.IGNORECASE) for pattern in words[kind]]
