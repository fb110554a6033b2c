"""Who signs or approves a level."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial

from stormplan.model.language import Language, lexicon, pattern, sentences
from stormplan.model.reading import Clause, Ladder, Reading
from stormplan_compiler.levels import find_level

_MAX_SENTENCE = 600


def signer(reading: Reading, ladder: Ladder, level: str) -> tuple[str | None, str | None]:
    """Return who starts `level` and the sentence that says so, if the plan has one."""
    found = [
        candidate
        for clause in reading.clauses
        if clause.kind != "heading"
        and pattern(reading.language, "signing", "act").search(clause.text)
        and (not ladder.hazard or clause.hazard in (ladder.hazard, None))
        for candidate in _candidates(clause, reading.language, ladder, level)
    ]
    return min(found, key=lambda candidate: candidate[0])[1:] if found else (None, None)


def _candidates(
    clause: Clause, language: Language, ladder: Ladder, level: str
) -> Iterator[tuple[tuple[bool, int], str, str]]:
    """Yield signers after their rank: those of this very level first, then by their act."""
    words = partial(pattern, language, "signing")
    # A Chinese sentence leaves out what its heading says; an English one names its object.
    heading = " ".join(clause.headings[-1:]) if language == "zh" else ""
    for start, end in sentences(clause.text):
        sentence = clause.text[start:end]
        text = words("aside").sub("", unicodedata.normalize("NFKC", sentence[:_MAX_SENTENCE]))
        if not (words("act").search(text) and words("level").search(f"{text} {heading}")):
            continue
        named = [name for name in clause.levels if name in ladder.levels]
        for piece in re.split("[,;]", text):
            named = _levels_in(piece, ladder, language) or named
            is_about = language == "zh" or words("level").search(piece)
            if (level in named or not named) and is_about and not words("not_about").search(piece):
                for rank, act in enumerate(lexicon(language, "signing")["acts"]):
                    if match := words(act).search(piece):
                        name = re.sub(r"^The |\.$", "", match[1].strip())
                        yield (not named, rank), name, sentence.strip()


def _levels_in(text: str, ladder: Ladder, language: Language) -> list[str]:
    numerals = pattern(language, "signing", "numerals").findall(text)
    found = [find_level(f"{numeral}级", ladder.levels) for numeral in numerals]
    if language == "zh":
        return [level for level in found if level]
    return [level for level in ladder.levels if re.search(rf"\b{re.escape(level)}\b", text)]
