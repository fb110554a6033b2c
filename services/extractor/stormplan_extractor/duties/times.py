"""Recurrences and deadlines, from their wording to ISO 8601 durations."""

import re
import unicodedata
from functools import cache
from typing import Literal

from stormplan.model.language import Language, lexicon

Kind = Literal["every", "within"]
DAY = 1440


def stated(kind: Kind, text: str, language: Language) -> tuple[str, str] | None:
    """Return the first interval or deadline in `text`: its duration and its wording."""
    words = lexicon(language, "duties")["times"]
    text = unicodedata.normalize("NFKC", text)
    for pattern in _patterns(kind, language):
        if not (match := pattern.search(text)):
            continue
        parts = {name: value.lower() for name, value in match.groupdict().items() if value}
        period = words["adverbs"][parts["A"]] if "A" in parts else words["units"][parts["U"]]
        count, times = (
            float(words["numbers"].get(number, number))
            for number in (parts.get("N", "1"), parts.get("K", "1"))
        )
        if kind == "every" and count * period == DAY and times == 1:
            # "Every day at 7 and at 17" is twice a day.
            rest = text[match.start() : match.end() + 30]
            times = max(1, len(re.findall(words["clock"], rest, re.IGNORECASE)))
        if count and times:
            return _iso(count * period / times), match[0]
    return None


def _iso(minutes: float) -> str:
    whole = max(1, round(minutes))
    if whole % DAY == 0 and whole > 3 * DAY:
        return f"P{whole // DAY}D"
    return f"PT{whole // 60}H" if whole % 60 == 0 else f"PT{whole}M"


@cache
def _patterns(kind: Kind, language: Language) -> list[re.Pattern[str]]:
    words = lexicon(language, "duties")["times"]

    def either(name: str) -> str:
        return "|".join(sorted(words[name], key=len, reverse=True))

    number = rf"\d{{1,4}}(?:\.\d+)?|{either('numbers')}"
    parts = {"number": number, "unit": either("units"), "adverb": either("adverbs")}
    return [re.compile(pattern.format(**parts), re.IGNORECASE) for pattern in words[kind]]
