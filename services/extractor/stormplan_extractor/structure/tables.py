"""Tables as part of the tree: each row gives its cells a level, a topic and who is responsible."""

import re
from collections.abc import Sequence
from itertools import groupby

from stormplan_extractor.documents.blocks import Cell, Table, join_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.structure.bodies import in_charge, names_in_cell
from stormplan_extractor.structure.columns import (
    ROLES,
    are_conditions,
    is_header,
    is_prose,
    name_bare_levels,
    once,
    role_of,
    roles_of,
    text_of,
    unmarked,
    upright,
)
from stormplan_extractor.structure.levels import Mention, levels_named
from stormplan_extractor.structure.outliner import Outliner
from stormplan_extractor.structure.pieces import pieces
from stormplan_extractor.structure.protocols import stages_of
from stormplan_extractor.structure.thresholds import is_timing, passage_of, with_label
from stormplan_extractor.structure.tree import Kind, Node
from stormplan_extractor.structure.words import Words


def add_table(table: Table, host: Node, words: Words) -> None:
    rows = upright([row for row in table.rows if any(row)], words)
    start = next((i for i, row in enumerate(rows) if not _is_band(row)), len(rows))
    header = rows[start] if start < len(rows) and is_header(rows[start], words) else None
    body = [row for row in rows[start + bool(header) :] if not _is_band(row)]
    titles = [text_of(cell) for cell in header] if header else [""] * len(rows[0] if rows else ())
    name_bare_levels(titles, body, words)
    roles = roles_of(titles, body, words)
    reader = _Rows(host, titles if header else [], roles, words)
    for row, stage in zip(rows, stages_of(rows, words), strict=True):
        if _is_band(row):
            reader.add_band(next(filter(None, row)))
        elif header and list(map(text_of, row)) == titles:
            for cell in once(row) if row is header else ():
                reader.band.adopt(_node(cell, "data"))
        else:
            reader.add_row(row, stage)


def _node(cell: Cell, kind: Kind) -> Node:
    text = unmarked(text_of(cell)) if kind == "heading" else text_of(cell)
    asides = [aside for paragraph in cell for aside in paragraph.asides]
    return Node(text, kind, page=cell[0].page, in_table=True, asides=asides)


def _is_band(row: Sequence[Cell]) -> bool:
    """Whether one cell runs across the row, as a heading inside the table does."""
    filled = once(row)
    if len(filled) != 1:
        return False
    return sum(cell is filled[0] for cell in row) > len(row) / 2 and bool(row[0] or row[1])


class _Rows:
    def __init__(self, host: Node, titles: list[str], roles: list[str], words: Words) -> None:
        self.host, self.band, self.titles, self.roles, self.words = host, host, titles, roles, words
        self.level_band = host
        self.timed = [c for c, title in enumerate(titles) if role_of(title, words) == "time"]
        self.above: dict[int, tuple[Cell, Node]] = {}
        """For each column of headings, the cell in force and its node."""
        self.actors: tuple[str, ...] = ()
        self.seen: set[int] = set()
        self.across = [c for c, title in enumerate(titles) if c and levels_named(title, words)]
        """The columns that a level heads."""
        self.joined: dict[Node | int, Node] = {}
        """For a level's row or column, the one condition that its winds and times make."""

    def add_band(self, cell: Cell) -> None:
        text = text_of(cell)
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

    def add_row(self, row: list[Cell], stage: list[Mention]) -> None:
        if self._is_unmerged_band(row):
            self.add_band(once(row)[0])
            return
        label = text_of(row[0])
        if len(self.across) > 1 and are_conditions(
            [row[c] for c in self.across], label, self.words
        ):
            for column in (column for column in self.across if row[column]):
                level = Node(in_table=True, mentions=levels_named(self.titles[column], self.words))
                self._add_condition(row[column], label, self.band.adopt(level), column)
            return
        parent, fresh = self._headings(row)
        cells = {
            role: [c for c, r in zip(row, self.roles, strict=True) if r == role] for role in ROLES
        }
        named = [paragraph for cell in once(cells["actor"][:1]) for paragraph in cell]
        if not self.words.outline("ditto").fullmatch(text_of(named)) and (named or fresh):
            self.actors = names_in_cell(named, self.words)
        when = join_lines([text_of(cell) for cell in once([row[c] for c in self.timed])])
        context = parent.adopt(Node(in_table=True, actors=self.actors, when=when, mentions=stage))
        for column, (cell, role) in enumerate(zip(row, self.roles, strict=True)):
            if not cell or id(cell) in self.seen:
                continue
            # An action merged down several rows belongs to each row's actor.
            if role != "action" or not named or (column and row[column - 1] is cell):
                self.seen.add(id(cell))
            if role == "trigger":
                self._add_condition(cell, "".join(self.titles[column:][:1]), context, context)
            elif self._holds_duties(cell, role):
                self._add_text(cell, self._under_column(column, row, context))
            else:
                context.adopt(_node(cell, "data"))

    def _add_condition(self, cell: Cell, label: str, parent: Node, level: Node | int) -> None:
        """A level's wind, time and distance hold together; a warning or rain suffices alone."""
        is_list = len(cell) > 1 and all(marker_of(paragraph.text) for paragraph in cell)
        for item in [[paragraph] for paragraph in cell] if is_list else [cell]:
            node = _node(item, "trigger")
            node.text = with_label(unmarked(node.text), label, self.words)
            passage, timing = passage_of(node.text), is_timing(node.text)
            if is_list or passage.of("warning") or not (timing or passage.of("wind", "class")):
                parent.adopt(node)
            elif first := self.joined.get(level):
                texts = (node.text, first.text) if timing else (first.text, node.text)
                first.text, first.asides = " | ".join(texts), [*first.asides, *node.asides]
            else:
                self.joined[level] = parent.adopt(node)

    def _holds_duties(self, cell: Cell, role: str) -> bool:
        if role == "note":
            return any(self.words.orders(unmarked(paragraph.text)) for paragraph in cell)
        return role == "action" or (role in ("text", "data") and is_prose(cell, self.words))

    def _is_unmerged_band(self, row: list[Cell]) -> bool:
        filled = once(row)
        if len(filled) > 1 or not row[0] or self.roles[0] == "level":
            return False
        text = text_of(filled[0])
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
                    not held or held[1].parent is not parent or text_of(held[0]) != text_of(cell)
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
        if not self.titles or role_of(self.titles[column], self.words):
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
        for _, group in groupby(cell, key=lambda paragraph: id(paragraph.within)):
            run = list(group)
            if inner := run[0].within:
                add_table(inner, outliner.host(), self.words)
                continue
            parts = [piece for paragraph in run for piece in pieces(paragraph, self.words)]
            for index, part in enumerate(parts):
                if re.search(r"[^\W\d_]", part.text):
                    outliner.add(part, parts[index + 1 : index + 4])
