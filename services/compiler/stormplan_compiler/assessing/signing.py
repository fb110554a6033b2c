"""Who signs or approves a level."""

import re
import unicodedata
from collections.abc import Iterator

from stormplan.model.language import lexicon, sentences
from stormplan.model.reading import Clause, Ladder, Reading
from stormplan_compiler.assessing.mentions import whole
from stormplan_compiler.levels import find_level

_MAX_SENTENCE = 600


def signer(reading: Reading, ladder: Ladder, level: str) -> tuple[str | None, str | None]:
    """Return who starts `level` and the sentence that says so, if the plan has one."""
    act = re.compile(lexicon(reading.language, "triggers")["signing"]["act"], re.IGNORECASE)
    found = [
        candidate
        for clause in reading.clauses
        if clause.kind != "heading"
        and act.search(clause.text)
        and (not ladder.hazard or clause.hazard in (ladder.hazard, None))
        for candidate in _candidates(clause, reading, ladder, level)
    ]
    return min(found, key=lambda candidate: candidate[0])[1:] if found else (None, None)


def _candidates(
    clause: Clause, reading: Reading, ladder: Ladder, level: str
) -> Iterator[tuple[tuple[bool, int], str, str]]:
    """Yield signers after their rank: those of this very level first, then by their act."""
    words = lexicon(reading.language, "triggers")["signing"]
    for start, end in sentences(clause.text):
        sentence = clause.text[start:end]
        text = unicodedata.normalize("NFKC", sentence[:_MAX_SENTENCE])
        about = f"{text} {' '.join(clause.headings[-1:])}".lower()
        if not re.search(whole(words["act"]), text.lower()) or not re.search(
            whole(words["level"]), about
        ):
            continue
        named = list(clause.levels)
        for piece in re.split("[,;]", text):
            named = _levels_in(piece, ladder, words.get("numerals")) or named
            if (level in named or not named) and not re.search(words["not_about"], piece):
                for act, who in enumerate(words["acts"]):
                    if match := re.search(who, piece):
                        name = re.sub(r"^The |\.$", "", match[1].strip())
                        yield (not named, act), name, sentence.strip()


def _levels_in(text: str, ladder: Ladder, numerals: str | None) -> list[str]:
    if numerals:
        found = (
            find_level(f"{numeral}级", ladder.levels) for numeral in re.findall(numerals, text)
        )
        return [level for level in found if level]
    return [level for level in ladder.levels if re.search(rf"\b{re.escape(level)}\b", text)]
