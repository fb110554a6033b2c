"""From what people declared to where each hazard stands."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import get_args

from stormplan.errors import BadInput
from stormplan.model.language import Language, lexicon
from stormplan.model.language.numerals import level_numerals
from stormplan.model.reading import Ladder, Reading
from stormplan.model.situation import Declaration
from stormplan.model.task import Standing
from stormplan_compiler.words import REMEMBERED, cues, fold, hazards_in, plain, stems

DEFAULT_HAZARD = "typhoon"
MAX_DECLARATIONS = 500
LANGUAGES: tuple[Language, ...] = get_args(Language)

Standings = tuple[Standing, ...]
"""One for each hazard and scale, the one declared last first."""


@lru_cache(REMEMBERED)
def _level_key(name: str) -> str:
    name = plain(name).replace("+", " plus ")
    bare = name
    for language in LANGUAGES:
        bare = cues(language, "force", "level_words").any.sub(" ", bare)
    key = fold(bare) or fold(name)
    return str(level_numerals().get(key, key))


def find_level(spelling: str, levels: Iterable[str]) -> str | None:
    """Return the level that `spelling` names: II for "2", "二级" or "level ii"."""
    same = [level for level in levels if _level_key(level) == _level_key(spelling)]
    # Beside response level II, "二级预警" is the warning.
    return max(same, key=lambda level: _likeness(level, spelling), default=None)


def _likeness(level: str, spelling: str) -> tuple[bool, int]:
    shared = set(stems(level)) & set(stems(spelling))
    ending = not level.isascii() and fold(level)[-2:] == fold(spelling)[-2:]
    return plain(level) == plain(spelling), len(shared) + ending


def declared_level(spelling: str, levels: Sequence[str]) -> str | None:
    """Also take "1" for OPCON 1, a warning's colour, and a title: "Stage 3: Cyclone Warning"."""
    if level := find_level(spelling, levels):
        return level
    title = re.split(r"[:：(（]| [-–—] ", spelling)[0]
    ends = [own for own in levels if find_level(spelling, own.split()[-1:]) and " " in own]
    ends = [own for own in ends if len(own.split()[-1]) <= 3]
    ends = ends or [own for own in levels if fold(re.split(" |(?<=色)", own)[0]) == fold(spelling)]
    return find_level(title, levels) or (ends[0] if len(ends) == 1 else None)


@lru_cache(REMEMBERED)
def hours_from_landfall(level: str | None) -> timedelta | None:
    """Return where a timetable's row starts: -48 h for "0 – 48 Hours" or "T-48"."""
    name = plain(level or "").lower()
    row = re.fullmatch(
        r"(?:time ?=? ?)?(?:0|[thdl]|landfall) ?(?:([-–—−+]) ?(\d+)"
        r"(?: ?(?:to|-|–) ?(?:[thdl] ?[-–−+] ?)?\d+)?)? ?(h|hrs?|hours?|days?)?",
        name,
    )
    if row and (row[1] or row[3]):
        hours = int(row[2] or 0) * (24 if (row[3] or row[0]).startswith("d") else 1)
        return timedelta(hours=hours if row[1] == "+" else -hours)
    figures = [int(figure[:4]) for figure in re.findall(r"\d+", name)]
    for language in LANGUAGES if figures else ():
        size = 24 if cues(language, "order", "time", "days")(name) else 1
        if cues(language, "order", "time", "before_landfall")(name):
            return timedelta(hours=-max(figures) * size)
        if cues(language, "order", "time", "after_landfall")(name):
            return timedelta(hours=min(figures) * size)
    return None


def ladders_of(reading: Reading, hazard: str | None) -> list[Ladder]:
    """Return the hazard's own ladders, then those that all hazards share."""
    ladders = [ladder for ladder in reading.ladders if ladder.levels]
    own = [ladder for ladder in ladders if hazard and ladder.hazard == hazard]
    return own + [ladder for ladder in ladders if ladder.hazard is None]


def scales_of(reading: Reading, hazard: str | None) -> list[Ladder]:
    """Return the warnings and signals that stand beside the hazard's ladder."""
    return [scale for scale in reading.scales if not hazard or scale.hazard in (hazard, None)]


def ladder_of(reading: Reading, standing: Standing) -> Ladder | None:
    ladders = ladders_of(reading, standing.hazard)
    return next((ladder for ladder in ladders if standing.level in ladder.levels), None)


def scale_of(reading: Reading, standing: Standing) -> Ladder | None:
    """Return the scale of a standing that is a warning or signal, and no response level."""
    scales = scales_of(reading, standing.hazard)
    return next((scale for scale in scales if standing.level in scale.levels), None)


def history(reading: Reading, declarations: Sequence[Declaration]) -> list[Standings]:
    """Return how things stood after each declaration."""
    if len(declarations) > MAX_DECLARATIONS:
        raise BadInput(f"an incident holds at most {MAX_DECLARATIONS} declarations")
    past: list[Standings] = []
    now: Standings = ()
    for declaration in declarations or [Declaration()]:
        standing = _standing(reading, declaration, now[0].hazard if now else None)
        # A warning and a response level hold side by side; an end is the end of both.
        scale = scale_of(reading, standing)
        gone = [
            old
            for old in now
            if old.hazard == standing.hazard
            and (not (standing.level and old.level) or scale_of(reading, old) == scale)
        ]
        if declaration.converts:
            converted = _hazard(reading, declaration.converts)
            if not any(old.hazard == converted and old.phase == "response" for old in now):
                raise BadInput(f"there is no {converted} response to convert; declare it first")
            gone += [old for old in now if old.hazard == converted]
        kept = [old for old in now if old not in gone and old.phase != "preparedness"]
        now = (standing, *kept)
        past.append(now)
    return past


def _standing(reading: Reading, declaration: Declaration, last: str | None) -> Standing:
    named = declaration.hazard and _hazard(reading, declaration.hazard)
    spelling, since = (declaration.level or "").strip(), declaration.at
    hazard = named or last or _default_hazard(reading, spelling)
    levels = [level for ladder in ladders_of(reading, hazard) for level in ladder.levels]
    beside = [level for scale in scales_of(reading, hazard) for level in scale.levels]
    level = declared_level(spelling, levels + beside) if spelling else None
    if declaration.ends or (not level and _names_phase(spelling, "recovery")):
        return Standing(hazard=hazard, since=since, phase="recovery")
    if not level and _names_phase(spelling, "preparedness"):
        return Standing(hazard=hazard, since=since, phase="preparedness")
    if not level and (levels or spelling):
        if not levels:
            raise BadInput(f'this plan has no response levels, so leave out "{spelling[:60]}"')
        fault = f'there is no level "{spelling[:60]}"' if spelling else "no level is declared"
        choices = ", ".join(dict.fromkeys(levels + [n for n in beside if n in reading.levels]))
        raise BadInput(f"{fault}; the plan's {f'{hazard} ' if hazard else ''}levels are {choices}")
    return Standing(hazard=hazard, level=level, since=since)


def _names_phase(spelling: str, phase: str) -> bool:
    return any(fold(spelling) in lexicon(language, "force")[phase] for language in LANGUAGES)


def _hazards(reading: Reading) -> list[str]:
    """Return the hazards for which a response can be declared."""
    ladders = [ladder.hazard for ladder in reading.ladders if ladder.levels]
    if not ladders or None in ladders:
        ladders += [trigger.hazard for trigger in reading.triggers]
        ladders += [duty.hazard for duty in reading.duties]
    return [hazard for hazard in dict.fromkeys(ladders) if hazard]


def _default_hazard(reading: Reading, spelling: str) -> str | None:
    if not reading.levels:
        return None
    hazards = _hazards(reading)
    shared = (trigger.quote for trigger in reading.triggers if trigger.hazard is None)
    named = (DEFAULT_HAZARD in hazards_in(quote, reading.language) for quote in shared)
    if DEFAULT_HAZARD in hazards or (ladders_of(reading, None) and any(named)):
        return DEFAULT_HAZARD
    if len(hazards) > 1 and not _names_phase(spelling, "preparedness"):
        raise BadInput(f"this plan covers several hazards; name one of {', '.join(hazards)}")
    return hazards[0] if len(hazards) == 1 else None


def _hazard(reading: Reading, spelling: str) -> str:
    known: dict[str, str] = {
        fold(name): hazard
        for language in LANGUAGES
        for hazard, names in lexicon(language, "force")["hazards"].items()
        for name in names
    }
    hazards = _hazards(reading)
    hazard = ({**known, **{fold(name): name for name in hazards}}).get(fold(spelling))
    shared = not hazards or ladders_of(reading, None)
    if hazard is None or not (hazard in hazards or shared):
        choices = ", ".join(hazards or dict.fromkeys(known.values()))
        raise BadInput(f'there is no hazard "{spelling[:60]}" in this plan; use one of {choices}')
    return hazard
