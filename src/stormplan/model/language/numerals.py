"""The numbers that levels go by."""

from functools import cache
from typing import get_args

from stormplan.model.language import Language, lexicon, pattern


@cache
def level_numerals() -> dict[str, int]:
    """Return the value of each numeral, in lower case: "ii", "two" and 二."""
    numerals: dict[str, int] = dict(lexicon("en", "force")["roman"])
    for language in get_args(Language):
        numerals |= lexicon(language, "order")["numbers"]
    return numerals


def response_number(level: str) -> int | None:
    """Return 2 for the Chinese response level that is written II or 二级."""
    return level_numerals().get(pattern("zh", "force", "level_words").sub("", level).lower())
