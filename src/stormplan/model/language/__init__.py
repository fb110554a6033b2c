"""Knowledge of each language, kept as data: one folder a language, one file a topic."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

Language = Literal["en", "zh"]

HAN = "\u3400-\u9fff"


@cache
def lexicon(language: Language, topic: str) -> dict[str, Any]:
    """Return the contents of `<language>/<topic>.toml`."""
    return tomllib.loads((files(__name__) / language / f"{topic}.toml").read_text("utf-8"))


def language_of(text: str) -> Language:
    """Return the language that most of the words of `text` are in."""
    chinese = len(re.findall(f"[{HAN}]", text))
    return "zh" if chinese > len(re.findall("[A-Za-z]+", text)) else "en"


@cache
def pattern(language: Language, topic: str, key: str) -> re.Pattern[str]:
    """Return an entry of a lexicon, compiled to ignore case."""
    return re.compile(expression(language, topic, key), re.IGNORECASE)


def expression(language: Language, topic: str, *path: str) -> str:
    """Return an entry, a regular expression or a list of alternatives, as one expression.

    `<<other>>` stands for another entry of the same file.
    """
    entry: Any = lexicon(language, topic)
    for key in path:
        entry = entry[key]
    source = entry if isinstance(entry, str) else "|".join(entry) or "(?!)"
    source = re.sub(r"<<(\w+)>>", lambda m: expression(language, topic, m[1]), source)
    return f"(?:{source})"


_STOP = re.compile(r"""[。！？]+[”’」』）)"]*|[.!?]+[”’"')\]]*(?=\s|$)|\n""")
_NEXT = re.compile(r"""\s*["“‘'(\[]*(\w*)""")


def sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without the white space around it."""
    ends = [stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            spans.append((first, first + len(words)))
    return spans


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    before = text[max(0, stop.start() - 24) : stop.start()]
    after = text[stop.end() : stop.end() + 24]
    if stop[0][0] in "。！？":
        return not after.startswith(tuple("，、；,;"))
    following = match[1] if (match := _NEXT.match(after)) else ""
    if stop[0] == "\n":
        return True
    if following[:1].islower():
        return False
    if stop[0] != ".":
        return True
    if pattern("en", "sentences", "never_last").search(before):
        return False
    if pattern("en", "sentences", "before_number").search(before) and following[:1].isdigit():
        return False
    if pattern("en", "sentences", "sometimes_last").search(before):
        return bool(pattern("en", "sentences", "openers").fullmatch(following))
    return True
