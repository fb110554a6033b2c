"""The levels that a title or sentence names."""

import re
import unicodedata
from dataclasses import dataclass, field

from stormplan.model.language import lexicon
from stormplan.model.passage import whole
from stormplan_extractor.documents.markers import chinese, counts, roman
from stormplan_extractor.structure.words import Words

TIMETABLE = "timetable"
OWN = "scale of its own"


@dataclass(frozen=True, slots=True)
class Mention:
    scale: str
    """Levels that can stand on one ladder have the same."""
    place: float
    """Its number, its position among named levels, or its hours from landfall."""
    name: str = field(compare=False)
    until: float = 0
    """The end of a timetable's range."""
    signed: bool = True
    """False for hours that do not say whether they are before or after landfall."""


def levels_named(text: str, words: Words, *, alone: bool = True) -> list[Mention]:
    """Return the levels in `text`. Unless it stands `alone`, a bare name or time is not one."""
    text = unicodedata.normalize("NFKC", text[:400]).strip(" .。:")
    found = _chinese(text, words, alone) if words.language == "zh" else _english(text, words, alone)
    own = _own(text, words, alone) if words.own_levels else []
    found = [m for m in found if not any(core_of(m.name, words) in o.name.lower() for o in own)]
    return list(dict.fromkeys([*own, *found, *_times(text, words, alone)]))


def is_issued(level: Mention, words: Words) -> bool:
    """Whether a level is a weather service's warning."""
    return bool(words.ladders("issued").search(level.name))


def core_of(name: str, words: Words) -> str:
    """Return "action" for "Action trigger", "Action" and "The action phase"."""
    return (words.ladders("around_name").sub("", name).strip() or name).lower()


def _own(text: str, words: Words, alone: bool) -> list[Mention]:
    """An everyday word is a level only as a title, beside "stage", or as what is declared."""
    names = words.own_levels
    cores = [core_of(name, words) for name in names]
    found = []
    longest_first = sorted(map(re.escape, cores), key=len, reverse=True)
    for match in re.finditer(whole("|".join(longest_first)), text.lower()):
        before, after = text[: match.start()], text[match.end() :]
        title = words.ladders("label_end").split(text)[0]
        is_title = alone and match.end() <= len(title) and core_of(title, words) == match[0]
        is_said = words.ladders("before_name").search(before) or words.ladders("after_name").match(
            after
        )
        if is_title or is_said:
            place = cores.index(match[0])
            found.append(Mention(OWN, place, names[place]))
    return found


def _span(numbers: list[int], listed: str, words: Words) -> list[int]:
    if len(numbers) == 2 and words.ladders("through").search(listed):
        return list(range(min(numbers), max(numbers) + 1))[:10]
    return numbers


def _chinese(text: str, words: Words, alone: bool) -> list[Mention]:
    found = []
    bare = words.ladders("filler").sub("", words.ladders("numbered").sub("", text))
    bare_title = alone and not re.search(r"\w", bare)
    for match in words.ladders("numbered").finditer(text):
        near = re.split("[,;。]", text[match.end() : match.end() + 16])[0]
        near += re.split("[,;。]", text[max(0, match.start() - 8) : match.start()])[-1]
        kinds = [
            (m.start(), k) for k in ("response", "warning") if (m := words.ladders(k).search(near))
        ]
        tokens = words.ladders("numeral").findall(match[0])
        if tokens[0].isdigit() and not (kinds and min(kinds)[0] <= 2):
            continue
        if kinds or bare_title:
            scale = min(kinds)[1] if kinds else "response"
            write = (lambda n: f"{chinese(n)}级") if "一" in counts(tokens[0]) else roman
            numbers = [next(iter(counts(token).values())) for token in tokens]
            found += [Mention(scale, n, write(n)) for n in _span(numbers, match[0], words)]
    if words.ladders("response").search(text) or (alone and len(text) < 6):
        found += [Mention("response", 9, n) for n in words.ladders("unnumbered").findall(text)]
    if bare_title or words.ladders("coloured").search(text):
        colours = lexicon("zh", "ladders")["colours"]
        found += [
            Mention("colour", colours.index(c), c) for c in words.ladders("colour").findall(text)
        ]
    stages = lexicon("zh", "ladders")["stages"]
    return found + [
        Mention("stage", stages.index(s), s) for s in words.ladders("stage").findall(text)
    ]


def _english(text: str, words: Words, alone: bool) -> list[Mention]:
    found = []
    entries = lexicon("en", "ladders")
    for match in words.ladders("numbered").finditer(text):
        series = re.sub(r"(?i)(?<![ws])(?<!ines)s$", "", match["series"])
        shown = series.upper() if re.search("(?i)cor$|con$|ws$", series) else series.capitalize()
        sign = " No. " if "no" in match["sign"].lower() else " "
        tokens = re.findall(rf"\b{words.ladders('numeral').pattern}", match["numbers"], re.I)
        numbers = [_number(token) for token in tokens]
        written = dict(zip(numbers, tokens, strict=True))
        for number in _span(numbers, match["numbers"], words):
            token = written.get(number, roman(number) if tokens[0][0] in "IV" else str(number))
            found.append(Mention(series.lower(), number, f"{shown}{sign}{token}"))
    qualified = words.ladders("qualifier").search(text)
    for index, scale in enumerate(entries["scales"]):
        for match in re.finditer(rf"\b(?:{'|'.join(f'({name})' for name in scale)})\b", text, re.I):
            is_whole = (
                alone and not match.start() and words.ladders("alone").match(text, match.end())
            )
            near = text[max(0, match.start() - 24) : match.end() + 12]
            is_set = match[0][0].isupper() and (
                words.ladders("is_set").match(text, match.end())
                or words.ladders("before_name").search(text[: match.start()])
            )
            is_qualified = qualified and words.ladders("qualifier").search(near)
            if is_whole or is_set or is_qualified or " " in match[0]:
                suffix = words.ladders("suffix").match(text, match.end())
                name = match[0] + (suffix[0] if suffix else "")
                if not words.ladders("no_level").match(text, match.end()):
                    found.append(Mention(f"scale {index}", match.lastindex or 0, name))
    return found


def _number(token: str) -> int:
    names: list[str] = lexicon("en", "ladders")["number_words"]
    if token.lower() in names:
        return names.index(token.lower())
    return next(iter(counts(token.rstrip("ABCDEabcde")).values()), 0)


def _times(text: str, words: Words, alone: bool) -> list[Mention]:
    text = words.ladders("time_prefix").sub("", text)
    if alone and words.ladders("landfall").fullmatch(name := text.partition(" (")[0]):
        return [Mention(TIMETABLE, 0, name)]
    match = words.ladders("time").search(text)
    if alone and not match:
        match = words.ladders("bare_time").match(text)
        match = match if match and re.match(r"\s*($|[-–—(:])", text[match.end() :]) else None
    if not match or (words.length(text[: match.start()]) > 5):
        return []
    written = match[0]
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    hours = [number * (24 if words.ladders("days").search(written) else 1) for number in numbers]
    after = "+" in written or words.ladders("after").search(written)
    before = words.ladders("before").search(written) or re.match(r"[^\d]*[-–−]", written)
    # "0 - 72 hours" is landfall less 72 hours, or the first three days after it.
    hours = hours[1:] if hours[0] == 0 and len(hours) > 1 else hours
    ends = sorted(-hour if before and not after else hour for hour in hours)
    rest = text[match.end() :]
    named = (
        alone and not match.start() and words.length(rest) <= 4 and not re.search("[(:–-]", rest)
    )
    name = text if named else written
    return [Mention(TIMETABLE, ends[0], name, ends[-1], bool(before or after or not ends[-1]))]
