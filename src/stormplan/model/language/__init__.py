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
