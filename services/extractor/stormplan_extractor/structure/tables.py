"""Tables as part of the tree: each row gives its cells a level, a topic and who is responsible."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from unicodedata import normalize

from stormplan_extractor.documents.blocks import Cell, Table, join_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.structure.bodies import in_charge, is_body, names_in_cell
from stormplan_extractor.structure.levels import levels_named
from stormplan_extractor.structure.outliner import Outliner
from stormplan_extractor.structure.pieces import pieces
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

ROLES = ("support", "trigger", "time", "hazard", "actor", "action", "topic", "level")
"""What a column can hold, in the order in which a header is tried."""


def add_table(table: Table, host: Node, words: Words) -> None:
    rows = _upright([row for row in table.rows if any(row)], words)
    start = next((i for i, row in enumerate(rows) if not _is_band(row)), len(rows))
    header = rows[start] if start < len(rows) and _is_header(rows[start], words) else None
    body = [row for row in rows[start + bool(header) :] if not _is_band(row)]
    titles = [_text(cell) for cell in header] if header else [""] * len(rows[0] if rows else ())
    _name_bare_levels(titles, body, words)
    roles = _roles(titles, body, words)
    reader = _Rows(host, titles if header else [], roles, words)
    for row in rows:
        if _is_band(row):
            reader.add_band(next(filter(None, row)))
        elif header and list(map(_text, row)) == titles:
            for cell in _once(row) if row is header else ():
                reader.band.adopt(_node(cell, "data"))
        else:
            reader.add_row(row)


def _upright(rows: list[list[Cell]], words: Words) -> list[list[Cell]]:
    """Turn a table whose headers run down its side."""
    side = [_role(_text(row[0]), words) for row in rows[:12]]
    if len(rows) > 12 or len(set(side) - {None}) < 2 or side.count(None) > len(side) / 3:
        return rows
    if sum(_role(_text(cell), words) is not None for cell in _once(rows[0])) > 1:
        return rows
    return [list(column) for column in zip(*rows, strict=True)]


def _name_bare_levels(titles: list[str], rows: list[list[Cell]], words: Words) -> None:
    """Write "Alert level 2" for the "2" under the header "Alert level"."""
    for column, title in enumerate(titles):
        if _role(title, words) == "level":
            for cell in _once([row[column] for row in rows]):
                text = _text(cell)
                named = f"{text}级" if words.language == "zh" else f"{title} {text}"
                if words.ladders("numeral").match(normalize("NFKC", text)) and not levels_named(
                    text, words
                ):
                    cell[:] = [replace(cell[0], text=named)] if levels_named(named, words) else cell


def _text(cell: Cell) -> str:
    return join_lines([paragraph.text for paragraph in cell])


def _once(row: Sequence[Cell]) -> list[Cell]:
    return list({id(cell): cell for cell in row if cell}.values())


def _node(cell: Cell, kind: str) -> Node:
    text = _text(cell)
    marker = marker_of(text) if kind == "heading" else None
    node = Node(text[marker.end :] if marker else text, page=cell[0].page, in_table=True)
    node.kind = "heading" if kind == "heading" else "data"
    return node


def _is_band(row: Sequence[Cell]) -> bool:
    """Whether one cell runs across the row, as a heading inside the table does."""
    filled = _once(row)
    if len(filled) != 1:
        return False
    return sum(cell is filled[0] for cell in row) > len(row) / 2 and bool(row[0] or row[1])


def _role(title: str, words: Words) -> str | None:
    title = re.sub(r"\s*[(（].{2,}[)）]|[:：*]", "", title).strip()
    title = title.replace(" ", "") if words.language == "zh" else title
    return next((r for r in ROLES if words.outline(f"{r}_column").fullmatch(title)), None)


def _is_header(row: Sequence[Cell], words: Words) -> bool:
    titles = [_text(cell) for cell in _once(row)]
    if any(words.length(title) > 12 or words.outline("binding").search(title) for title in titles):
        return False
    known = sum(_role(title, words) is not None for title in titles)
    across = titles[1:] if row[0] else titles
    matrix = len(across) > 1 and all(levels_named(t, words) or in_charge(t, words) for t in across)
    bold = all(paragraph.rank for cell in row for paragraph in cell)
    return (
        matrix or bold or known > len(titles) / 2 or known >= 2 or (known > 0 and len(titles) > 2)
    )


def _roles(titles: list[str], rows: list[list[Cell]], words: Words) -> list[str]:
    """Decide what each column holds, from its header and its cells."""
    roles = []
    for column, title in enumerate(titles):
        cells = _once([row[column] for row in rows[:: len(rows) // 40 + 1]])

        def mostly(test: Callable[[Cell], object], cells: list[Cell] = cells) -> bool:
            return sum(bool(test(cell)) for cell in cells) > 0.6 * len(cells)

        def names(cell: Cell) -> bool:
            found = names_in_cell(cell, words) if len(_text(cell)) < 400 else ()
            return sum(is_body(name, words) for name in found) > len(found) / 2

        role = _role(title, words)
        prose = mostly(lambda cell: _is_prose(cell, words))
        if role in (None, "level", "time", "topic") and mostly(
            lambda cell: (
                words.length(_text(cell)) < 30
                and not words.orders(_text(cell))
                and levels_named(_text(cell), words)
            )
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
    if "action" in roles:
        roles = ["note" if role in ("text", "data") else role for role in roles]
    if "action" not in roles:
        last = {role: column for column, role in enumerate(roles)}
        if "topic" in last and _role(titles[last["topic"]], words) == "topic":
            roles[last["topic"]] = "action"
    if "actor" not in roles and "names" in roles and {"action", "text"} & set(roles):
        roles[roles.index("names")] = "actor"
    if not any(titles) and len(roles) == 2 and roles[0] == "data" and roles[1] == "text":
        roles[0] = "topic"
    return roles


def _is_prose(cell: Cell, words: Words) -> bool:
    for paragraph in cell:
        marker = marker_of(paragraph.text)
        text = paragraph.text[marker.end if marker else 0 :]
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


class _Rows:
    def __init__(self, host: Node, titles: list[str], roles: list[str], words: Words) -> None:
        self.host, self.band, self.titles, self.roles, self.words = host, host, titles, roles, words
        self.level_band = host
        self.timed = [c for c, title in enumerate(titles) if _role(title, words) == "time"]
        self.above: dict[int, tuple[Cell, Node]] = {}
        """For each column of headings, the cell in force and its node."""
        self.actors: tuple[str, ...] = ()
        self.seen: set[int] = set()

    def add_band(self, cell: Cell) -> None:
        text = _text(cell)
        if id(cell) in self.seen:
            return
        self.seen.add(id(cell))
        named = levels_named(cell[0].text, self.words) and not self.words.orders(cell[0].text)
        if named:
            self.band = self.level_band = self.host.adopt(_node(cell[:1], "heading"))
            self._add_text(cell[1:], self.band)
        elif self.words.could_be_title(text):
            within = in_charge(text, self.words) or not self.words.outline("recovery").search(text)
            self.band = (self.level_band if within else self.host).adopt(_node(cell, "heading"))
        else:
            self._add_text(cell, self.band)
            return
        self.above, self.actors = {}, ()

    def add_row(self, row: list[Cell]) -> None:
        if self._is_unmerged_band(row):
            self.add_band(_once(row)[0])
            return
        parent, fresh = self._headings(row)
        cells = {
            role: [c for c, r in zip(row, self.roles, strict=True) if r == role] for role in ROLES
        }
        named = [paragraph for cell in _once(cells["actor"][:1]) for paragraph in cell]
        if not self.words.outline("ditto").fullmatch(_text(named)) and (named or fresh):
            self.actors = names_in_cell(named, self.words)
        when = join_lines([_text(cell) for cell in _once([row[c] for c in self.timed])])
        context = parent.adopt(Node(in_table=True, actors=self.actors, when=when))
        for column, (cell, role) in enumerate(zip(row, self.roles, strict=True)):
            if not cell or id(cell) in self.seen:
                continue
            # An action merged down several rows belongs to each row's actor.
            if role != "action" or not named or (column and row[column - 1] is cell):
                self.seen.add(id(cell))
            if role == "trigger":
                context.adopt(replace(_node(cell, "data"), kind="trigger"))
            elif self._holds_duties(cell, role):
                self._add_text(cell, self._under_column(column, row, context))
            else:
                context.adopt(_node(cell, "data"))

    def _holds_duties(self, cell: Cell, role: str) -> bool:
        if role == "note":
            return any(self.words.orders(paragraph.text) for paragraph in cell)
        return role == "action" or (role in ("text", "data") and _is_prose(cell, self.words))

    def _is_unmerged_band(self, row: list[Cell]) -> bool:
        filled = _once(row)
        if len(filled) > 1 or not row[0] or self.roles[0] == "level":
            return False
        text = _text(filled[0])
        return self.words.could_be_title(text) and bool(
            filled[0][0].rank or levels_named(text, self.words)
        )

    def _headings(self, row: list[Cell]) -> tuple[Node, bool]:
        """Return the node of the row's level and topic, and whether either is new."""
        parent, fresh = self.band, False
        for wanted in ("hazard", "level", "topic"):
            for column, cell in enumerate(row):
                if self.roles[column] != wanted:
                    continue
                held = self.above.get(column)
                if cell and (
                    not held or held[1].parent is not parent or _text(held[0]) != _text(cell)
                ):
                    node = parent.adopt(_node(cell, "heading"))
                    held = self.above[column] = cell, node
                    fresh = True
                self.seen.add(id(cell))
                if held and held[1].parent is parent:
                    parent = held[1]
        return parent, fresh

    def _under_column(self, column: int, row: list[Cell], context: Node) -> Node:
        """In a matrix, the header over a cell names its level or its actor."""
        if not self.titles or _role(self.titles[column], self.words):
            return context
        self.seen.add(id(row[column]))
        titles = [
            title for title, cell in zip(self.titles, row, strict=True) if cell is row[column]
        ]
        if mentions := [m for title in titles for m in levels_named(title, self.words)]:
            return context.adopt(Node(in_table=True, mentions=mentions))
        actors = tuple(name for title in titles for name in in_charge(title, self.words))
        return context.adopt(Node(in_table=True, actors=actors))

    def _add_text(self, cell: Cell, parent: Node) -> None:
        outliner = Outliner(parent.adopt(Node(in_table=True)), self.words)
        parts = [piece for paragraph in cell for piece in pieces(paragraph, self.words)]
        for index, part in enumerate(parts):
            if re.search(r"[^\W\d_]", part.text):
                outliner.add(part, parts[index + 1 : index + 4])
