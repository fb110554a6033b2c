"""Names of agencies and officers, in headings, table cells and lists."""

import re
from collections.abc import Sequence
from functools import cache

from stormplan.model.language import lexicon, pattern
from stormplan_extractor.documents.blocks import Paragraph, join_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.structure.levels import levels_named
from stormplan_extractor.structure.words import Words

_ASIDE = re.compile(r"\s*[(（][^()（）]{0,80}[)）]")


@cache
def alternatives(words: Words, key: str) -> list[re.Pattern[str]]:
    """Return each pattern of a list whose patterns name the same groups."""
    return [re.compile(p, re.IGNORECASE) for p in lexicon(words.language, "bodies")[key]]


def is_body(text: str, words: Words) -> bool:
    """Whether `text` is the name of one body or officer, and nothing more."""
    name = _ASIDE.sub("", text).strip()
    if not name or words.length(name) > 12 or words.bodies("not_in_name").search(name):
        return False
    if words.language == "zh":
        return len(name) > 1 and _ends_with(words.bodies("head"), name, "")
    if words.orders(name):
        return False
    # The head of "Department of Health" stands before "of", and that of "Director, Ports" too.
    core = re.split(r" (?:of|for|on) |, | [-–] ", name)[0]
    return _ends_name(core, words) and not re.match(r"(?!Plan|Eng|Hous|Build|Train)\w+ing$", core)


def _ends_with(regex: re.Pattern[str], text: str, boundary: str = r"\b") -> bool:
    return bool(re.search(f"{boundary}{regex.pattern}$", text[-30:], re.IGNORECASE))


def _ends_name(text: str, words: Words) -> bool:
    text = _ASIDE.sub("", text).rstrip(",; ")
    if _ends_with(words.bodies("head"), text):
        return True
    shouted = text.isupper() and (" " in text.replace("/ ", "/") or len(text.split("/")[-1]) > 6)
    return not shouted and _ends_with(words.bodies("acronym"), text)


def split_names(text: str, words: Words) -> list[str]:
    """Split a list of names. "A/B" and "A or B" are one, as is "Health and Welfare Dept."."""
    kept = words.bodies("trailer").search(text)
    listed = text[: kept.start()] if kept else text
    if re.search(r"\b(?:dept|depts|govt)\.\W*$", text, re.IGNORECASE):
        listed += "."
    hidden = _ASIDE.sub(lambda aside: "_" * len(aside[0]), listed)
    cuts = [match.span() for match in words.bodies("separator").finditer(hidden)]
    bounds = zip([0, *(end for _, end in cuts)], [*(a for a, _ in cuts), len(listed)], strict=True)
    names: list[str] = []
    for start, end in bounds:
        part = words.bodies("article").sub("", listed[start:end].strip())
        # "Director, Health Services" is one officer.
        post = pattern("en", "bodies", "post")
        if names and part and post.fullmatch(names[-1]) and not post.match(part):
            names[-1] += f", {part}"
        elif part:
            names += _split_at_and(part, words)
    return names


def _split_at_and(text: str, words: Words) -> list[str]:
    for match in re.finditer(r" (?:and|&) ", text[:200]):
        left, right = text[: match.start()], text[match.end() :]
        # A single word can share the head of the name after it: "Police and Prisons Department".
        # Before a small "and", capitals are no shouting: "OCHA CHD and WFP".
        is_initials = match[0] == " and " and re.fullmatch(r"[A-Z]{2,6} [A-Z]{2,6}", left)
        whole = (is_initials or _ends_name(left, words)) and (
            " " in left or not left.istitle() or _is_dependent(left, words) or " " not in right
        )
        if whole and is_body(right, words) and not _is_dependent(right, words):
            return [left, *_split_at_and(right, words)]
    return [text]


def _is_dependent(text: str, words: Words) -> bool:
    return bool(words.bodies("dependent").fullmatch(text.rstrip(",")))


def names_in_cell(cell: Sequence[Paragraph], words: Words) -> tuple[str, ...]:
    """Return the bodies of a cell, where a line break may part two names or wrap one."""
    entries: list[list[str]] = []
    for paragraph in cell:
        for index, line in enumerate(paragraph.lines or (paragraph.text,)):
            marker = marker_of(line) if index == 0 else None
            if (
                entries
                and not marker
                and _wraps(join_lines(entries[-1][-4:]), line, index > 0, words)
            ):
                entries[-1].append(line)
            else:
                entries.append([line[marker.end :] if marker else line])
    names = [name for entry in entries for name in split_names(join_lines(entry), words)]
    return tuple(dict.fromkeys(name for name in names if re.search(r"[^\W\d_]{2}", name)))


def _wraps(before: str, line: str, mended: bool, words: Words) -> bool:
    if before.count("(") + before.count("（") > before.count(")") + before.count("）"):
        return True
    if words.language == "zh":
        ended = _ends_with(words.bodies("head"), before, "")
        return (mended and not ended) or bool(words.bodies("head").fullmatch(line.split("、")[0]))
    if re.search(r"(?:[/&-]|\b(?:of|and|or|for|the))$", before) or re.match(r"[a-z(/&]", line):
        return True
    if mended and before.endswith(","):
        return True
    if _is_dependent(line, words):
        return mended or not _ends_name(before, words)
    # "Ministry of Health" ends with no head, and is whole if another name follows.
    whole = is_body(before, words) and is_body(re.sub(" (of|for)$", "", line), words)
    return mended and not (whole or _ends_name(before, words))


def assigned(text: str, words: Words) -> tuple[tuple[str, ...], bool]:
    """Return the bodies after a label such as "Lead agency:", and whether the text is only that."""
    match = words.bodies("assigned").search(text[-400:])
    names = split_names(match["name"], words) if match else []
    if not match or not any(is_body(name, words) for name in names):
        return (), False
    return tuple(names), len(text) <= 400 and not match.start()


def in_charge(title: str, words: Words) -> tuple[str, ...]:
    """Return the bodies that a title names as those who do what stands under it."""
    title = title.strip(" .。:：")
    if words.length(title) > 30 or levels_named(title, words):
        return ()
    named = [m["name"] for p in alternatives(words, "in_charge") if (m := p.match(title))]
    # After "Role of", any proper name is a body's.
    if (
        named
        and words.looks_like_title(named[0])
        and title.endswith((f" of {named[0]}", f" by {named[0]}"))
    ):
        return tuple(
            n for n in split_names(named[0], words) if not words.bodies("not_in_name").search(n)
        )
    for text in (*named, title):
        names = split_names(text, words)
        if names and all(is_body(name, words) for name in names):
            return tuple(names)
    return ()
