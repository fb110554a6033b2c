"""What each column of a table holds, from its header and its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from unicodedata import normalize

from stormplan_extractor.documents.blocks import Cell, join_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.structure.bodies import in_charge, is_body, names_in_cell
from stormplan_extractor.structure.hazards import hazards_named
from stormplan_extractor.structure.levels import TIMETABLE, levels_named
from stormplan_extractor.structure.thresholds import is_condition, with_label
from stormplan_extractor.structure.words import Words

ROLES = ("support", "trigger", "time", "hazard", "actor", "action", "topic", "level")
"""What a column can hold, in the order in which a header is tried."""


def text_of(cell: Cell) -> str:
    return join_lines([paragraph.text for paragraph in cell])


def unmarked(text: str) -> str:
    marker = marker_of(text)
    return text[marker.end :] if marker else text


def once(row: Sequence[Cell]) -> list[Cell]:
    return list({id(cell): cell for cell in row if cell}.values())


def upright(rows: list[list[Cell]], words: Words) -> list[list[Cell]]:
    """Turn a table whose headers run down its side."""
    side = [role_of(text_of(row[0]), words) for row in rows[:12]]
    if len(rows) > 12 or len(set(side) - {None}) < 2 or side.count(None) > len(side) / 3:
        return rows
    if sum(role_of(text_of(cell), words) is not None for cell in once(rows[0])) > 1:
        return rows
    return [list(column) for column in zip(*rows, strict=True)]


def role_of(title: str, words: Words) -> str | None:
    title = re.sub(r"\s*[(（].{2,}[)）]|[:：*]", "", title[:300]).strip()
    title = title.replace(" ", "") if words.language == "zh" else title
    return next((r for r in ROLES if words.outline(f"{r}_column").fullmatch(title)), None)


def is_header(row: Sequence[Cell], words: Words) -> bool:
    titles = [text_of(cell) for cell in once(row)]
    if any(words.length(title) > 12 or words.outline("binding").search(title) for title in titles):
        return False
    if any(
        words.opens_with_verb(title) and words.length(title) > 2 and not levels_named(title, words)
        for title in titles
    ):
        return False
    known = sum(role_of(title, words) is not None for title in titles)
    across = titles[1:] if row[0] else titles
    matrix = len(across) > 1 and all(levels_named(t, words) or in_charge(t, words) for t in across)
    bold = all(paragraph.rank for cell in row for paragraph in cell)
    return (
        matrix or bold or known > len(titles) / 2 or known >= 2 or (known > 0 and len(titles) > 2)
    )


def name_bare_levels(titles: list[str], rows: list[list[Cell]], words: Words) -> None:
    """Write "Alert level 2" for the "2" under the header "Alert level"."""
    for column, title in enumerate(titles):
        if role_of(title, words) == "level":
            for cell in once([row[column] for row in rows]):
                text = text_of(cell)
                named = f"{text}级" if words.language == "zh" else f"{title} {text}"
                if words.ladders("numeral").match(normalize("NFKC", text)) and not levels_named(
                    text, words
                ):
                    cell[:] = [replace(cell[0], text=named)] if levels_named(named, words) else cell


def roles_of(titles: list[str], rows: list[list[Cell]], words: Words) -> list[str]:
    """Decide what each column holds, from its header and its cells."""
    roles = []
    for column, title in enumerate(titles):
        cells = once([row[column] for row in rows[:: len(rows) // 40 + 1]])

        def mostly(test: Callable[[Cell], object], cells: list[Cell] = cells) -> bool:
            return sum(bool(test(cell)) for cell in cells) > 0.6 * len(cells)

        def names(cell: Cell) -> bool:
            found = names_in_cell(cell, words) if len(text_of(cell)) < 400 else ()
            return sum(is_body(name, words) for name in found) > len(found) / 2

        role = role_of(title, words)
        prose = mostly(lambda cell: is_prose(cell, words))
        if role in (None, "level", "time", "topic", "trigger") and mostly(
            partial(_names_level, longest=4 if role == "trigger" else 30, words=words)
        ):
            role = "level"
        elif role == "actor" and prose and not mostly(names):
            role = "action"
        elif role == "action" and mostly(names) and not prose and "actor" not in roles:
            role = "actor"
        elif role == "topic" and mostly(names):
            role = "names"
        elif role == "level":
            role = "trigger" if prose else "topic"
        elif role is None and title and (levels_named(title, words) or in_charge(title, words)):
            role = "action"
        elif role is None and mostly(names) and not prose:
            role = "names"
        roles.append(role or ("text" if prose else "data"))
    _settle_conditions(roles, titles, rows, words)
    _settle_topics(roles, titles, rows, words)
    if "action" in roles:
        roles = ["note" if role in ("text", "data") else role for role in roles]
    if "actor" not in roles and "names" in roles and {"action", "text"} & set(roles):
        roles[roles.index("names")] = "actor"
    if not any(titles) and len(roles) == 2 and roles[0] == "data" and roles[1] == "text":
        roles[0] = "topic"
    return roles


def _names_level(cell: Cell, longest: int, words: Words) -> bool:
    text = text_of(cell)
    return (
        words.length(text) < longest and not words.orders(text) and bool(levels_named(text, words))
    )


def are_conditions(cells: Sequence[Cell], label: str, words: Words) -> bool:
    """Whether a row or column that is not headed as work mostly gives the weather."""
    role = role_of(label, words)
    if role in ("trigger", "actor", "action", "support") or in_charge(label, words):
        return role == "trigger"
    texts = [with_label(unmarked(text_of(cell)), label, words) for cell in once(cells)[:12]]
    texts = [text for text in texts if re.search(r"\w", text)]
    return 2 * sum(is_condition(text, words) for text in texts) > len(texts)


def _settle_conditions(
    roles: list[str], titles: list[str], rows: list[list[Cell]], words: Words
) -> None:
    """Beside a column of levels, one of times, warnings or winds holds what starts them."""
    if "level" not in roles:
        return
    columns = list(zip(*rows, strict=True))
    weather = [c for c, title in enumerate(titles) if are_conditions(columns[c], title, words)]
    levels = [column for column, role in enumerate(roles) if role == "level"]
    timed = {
        column
        for column in levels
        for cell in once(columns[column])[:2]
        if any(m.scale == TIMETABLE for m in levels_named(text_of(cell), words)[:1])
    }
    main = min(levels, key=lambda column: (column in timed, column in weather))
    hazards = [c for c, t in enumerate(titles) if hazards_named(t, words) and not role_of(t, words)]
    # Beside the storms that start each level, a column "Floods" gives the floods that do.
    for column in weather + hazards if weather and main not in timed else ():
        roles[column] = "level" if column == main else "trigger"


def _settle_topics(
    roles: list[str], titles: list[str], rows: list[list[Cell]], words: Words
) -> None:
    """A column of tasks holds the duties, unless another of actions spells them out."""
    sizes = [sum(len(text_of(cell)) for cell in once(column)) for column in zip(*rows, strict=True)]
    actions = [size for size, role in zip(sizes, roles, strict=False) if role == "action"]
    for column, size in enumerate(sizes):
        headed = roles[column] == "topic" == role_of(titles[column], words)
        if headed and size >= max(actions, default=0):
            roles[column] = "action"


def is_prose(cell: Cell, words: Words) -> bool:
    for paragraph in cell:
        text = unmarked(paragraph.text)
        if words.orders(text):
            return True
        if words.language == "zh":
            if max(map(len, re.split("[、，, ]", text))) > 5 and not is_body(
                text.split("、")[0], words
            ):
                return True
        elif len(re.findall(r"\b[a-z]{2,}", text)) >= (2 if text.endswith(".") else 4):
            return True
    return False
