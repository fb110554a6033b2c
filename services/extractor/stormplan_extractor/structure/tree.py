"""The tree of a plan: what stands under which heading, and in which list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stormplan_extractor.documents.blocks import EMPHASISED, Paragraph
from stormplan_extractor.documents.markers import Marker, marker_of
from stormplan_extractor.structure.bodies import in_charge
from stormplan_extractor.structure.levels import Mention, levels_named
from stormplan_extractor.structure.pieces import RUN_IN
from stormplan_extractor.structure.words import Words

Kind = Literal["heading", "body", "trigger", "definition", "data"]

MAX_DEPTH = 24
"""Deeper items become siblings."""
CAPITALS, LEVEL, PLAIN = 60, 70, 80
"""The ranks of titles that only their words mark."""


@dataclass(slots=True, eq=False)
class Node:
    text: str = ""
    """Empty for a node that only gives its children a context, such as a table's row."""
    kind: Kind = "body"
    marker: Marker | None = None
    series: tuple[str, int] = ("", 0)
    rank: int | None = None
    indent: float = 0
    page: int | None = None
    in_table: bool = False
    actors: tuple[str, ...] = ()
    when: str = ""
    mentions: list[Mention] = field(default_factory=list)
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    def adopt(self, child: "Node") -> "Node":
        child.parent = self
        self.children.append(child)
        return child

    def lineage(self) -> Iterator["Node"]:
        """Yield this node and then those above it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    @property
    def path(self) -> tuple[int, ...]:
        return self.marker.path if self.marker else ()

    @property
    def bullet(self) -> bool:
        return self.marker is not None and self.marker.bullet


class Outliner:
    """Places paragraphs, one after another, under `root`."""

    def __init__(self, root: Node, words: Words) -> None:
        self.root, self.words = root, words
        self.last = root
        self.last_item = root

    def add(self, paragraph: Paragraph, following: Sequence[Paragraph]) -> None:
        marker = marker_of(paragraph.text)
        text = paragraph.text[marker.end :] if marker else paragraph.text
        node = Node(text, marker=marker, indent=paragraph.indent, page=paragraph.page)
        node.in_table = self.root.in_table
        node.rank = self._rank(node, paragraph.rank, following)
        if node.rank is not None:
            node.kind = "heading"
        if self._repeats_heading(node):
            return
        parent = self._parent(node, following)
        while len(list(parent.lineage())) > MAX_DEPTH and parent.parent and parent is not self.root:
            parent = parent.parent
        self.last = parent.adopt(node)
        if node.marker or node.rank is not None:
            self.last_item = node

    def host(self) -> Node:
        """Return the node under which a table, or a paragraph with no number, belongs."""
        for node in self._open(self.last):
            if self._is_section(node) or (node is self.last and self._introduces(node)):
                return node
            # Paragraphs under a lead-in go on until the next item.
            first = node.children[0] if node.children else None
            if first and not first.marker and node.marker and self._introduces(node):
                return node
        return self.root

    def _open(self, node: Node) -> Iterator[Node]:
        for above in node.lineage():
            if above is self.root:
                return
            yield above

    def _rank(self, node: Node, styled: int | None, following: Sequence[Paragraph]) -> int | None:
        words, text = self.words, node.text
        if styled is not None:
            sentence = words.length(text) > 30 or (
                text.endswith((".", "。")) and words.orders(text)
            )
            if styled == RUN_IN or (styled <= 9 and not sentence) or not text:
                return styled
            if words.could_be_title(text) and (
                not text.endswith(".") or words.looks_like_title(text)
            ):
                return RUN_IN if node.bullet else styled
        if node.marker or not following or not words.could_be_title(text):
            return None
        if text[-1] in ".。;；" or (self._introduces(self.last) and text[-1] not in ":：" and (
            not levels_named(text, words)
        )):  # fmt: skip
            return None
        if levels_named(text, words) and (words.length(text) <= 8 or words.looks_like_title(text) or "(" in text):  # fmt: skip
            return LEVEL
        if node.in_table or not words.looks_like_title(text):
            return None
        after = following[0].text
        if not (marker_of(after) or words.length(after) > 6 or words.orders(after) or text.isupper()
                or levels_named(after, words)):  # fmt: skip
            return None
        return (
            CAPITALS
            if text.isupper() and words.language == "en" and not in_charge(text, words)
            else PLAIN
        )

    def _repeats_heading(self, node: Node) -> bool:
        """Drop a number and title that the source prints twice in a row."""
        last = self.last
        if len(node.path) > 1 and node.path == last.path and node.text.startswith(last.text):
            node.text, node.marker = node.text[len(last.text) :].strip(), None
            return not node.text
        return False

    def _introduces(self, node: Node) -> bool:
        text = node.text[-160:]
        return text.endswith((":", "：")) or bool(self.words.outline("introduces").search(text))

    def _is_section(self, node: Node) -> bool:
        """Whether paragraphs with no number of their own can stand under `node`."""
        if node.rank == RUN_IN and (node.bullet or not node.marker):
            return not node.children or bool(
                node.marker is None and levels_named(node.text, self.words)
            )
        if node.rank is not None or len(node.path) > 1:
            return True
        if not node.marker or node.bullet:
            return False
        if node.marker.division:
            return True
        titled = self.words.looks_like_title(node.text) and node.text[-1:] not in ";；"
        if not titled and not (self.words.could_be_title(node.text) and levels_named(node.text, self.words)):  # fmt: skip
            return False
        # The last of a list of short items heads nothing.
        siblings = node.parent.children if node.parent else []
        previous = siblings[-2] if len(siblings) > 1 and siblings[-1] is node else None
        return not (previous and previous.series[0] == node.series[0] and not previous.children)

    def _parent(self, node: Node, following: Sequence[Paragraph]) -> Node:
        marker = node.marker
        if marker is None:
            return self.host() if node.rank is None else self._above_rank(node)
        node.series = marker.readings[0]
        if marker.bullet:
            return self._above_bullet(node)
        if node.rank is not None and node.rank <= 9:
            return self._above_rank(node)
        if len(marker.path) > 1:
            return self._above_number(node)
        opened = list(dict.fromkeys([*self._open(self.last), *self._open(self.last_item)]))
        if marker.division or self._starts_chapter(marker, following):
            return self._above_chapter(node, opened)
        readings = self._readings(marker, following)
        for other in opened:
            if other.marker and (other.series[0], other.series[1] + 1) in readings:
                node.series = (other.series[0], other.series[1] + 1)
                if (node.rank is None) == (other.rank is None) or RUN_IN in (node.rank, other.rank):
                    return other.parent or self.root
                if min(node.rank or RUN_IN, other.rank or RUN_IN) >= EMPHASISED:
                    return other.parent or self.root
        node.series = min(readings, key=lambda reading: reading[1])
        if node.rank is not None and node.rank < EMPHASISED:
            return self._above_rank(node)
        same = next((other for other in opened if other.series[0] == node.series[0]), None)
        if node.series[1] > 1 and same and not self._is_section(same):
            return same.parent or self.root
        if same is self.last and not (self._introduces(same) or self._is_section(same)):
            return same.parent or self.root
        if node.series[1] > 1 and same and self.words.looks_like_title(node.text):
            return same.parent or self.root
        return self._list_host()

    def _readings(self, marker: Marker, following: Sequence[Paragraph]) -> list[tuple[str, int]]:
        """ "(i)" after "(h)" is a letter, unless "(ii)" comes next."""
        if len(marker.readings) > 1 and following and (after := marker_of(following[0].text)):
            agreed = [(s, v) for s, v in marker.readings if (s, v + 1) in after.readings]
            return agreed or list(marker.readings)
        return list(marker.readings)

    def _list_host(self) -> Node:
        last = self.last
        if last.marker or last.rank is not None or self._introduces(last) or last is self.root:
            return last
        return last if last.text[-1:] not in ".。" else self.host()

    def _above_bullet(self, node: Node) -> Node:
        bullets = []
        for other in self._open(self.last):
            if other.bullet:
                bullets.append(other)
            elif (
                other.marker or other.rank is not None or not (other.parent and other.parent.bullet)
            ):
                break
        for other in bullets:
            if abs(other.indent - node.indent) < 1.2 and other.series == node.series:
                return other.parent or self.root
        for other in bullets:
            if other.indent <= node.indent - 1.2:
                return other
        if same := next((other for other in bullets if other.series == node.series), None):
            return same.parent or self.root
        if bullets and node.indent <= bullets[-1].indent - 1.2:
            return bullets[-1].parent or self.root
        return self._list_host()

    def _above_rank(self, node: Node) -> Node:
        rank = node.rank or 0
        levels = {mention.scale for mention in levels_named(node.text, self.words)}
        opened = list(self._open(self.last))
        if rank >= EMPHASISED and levels:
            for other in opened:
                if other.rank is not None and other.rank >= EMPHASISED and not other.marker and (
                    levels & {mention.scale for mention in levels_named(other.text, self.words)}
                ):  # fmt: skip
                    return other.parent or self.root
        for other in opened:
            if other.rank is None or (other.rank == RUN_IN and other.marker):
                if rank >= EMPHASISED and other.marker and self._is_section(other):
                    return other
            elif other.rank < rank or (other.rank == rank and self._stands_over(other, node)):
                return other
        return self.root

    def _stands_over(self, heading: Node, node: Node) -> bool:
        """Between two headings in the same type, numbers and words decide."""
        if heading.path and node.path:
            return node.path[: len(heading.path)] == heading.path != node.path
        if node.rank is None or node.rank < EMPHASISED:
            return False
        if heading.marker and not node.marker:
            return True
        part = in_charge(node.text, self.words) or any(
            self.words.outline(key).search(node.text) for key in ("trigger_title", "action_title")
        )
        return bool(
            part
            and not levels_named(node.text, self.words)
            and levels_named(heading.text, self.words)
        )

    def _above_number(self, node: Node) -> Node:
        opened = list(self._open(self.last))
        for other in reversed(opened):
            if len(other.path) > 1 and node.path[: len(other.path)] != other.path:
                return other.parent or self.root
            if other.path == node.path:
                return other.parent or self.root
        for other in opened:
            if len(other.path) > 1:
                return other
        for other in reversed(opened):
            if other.marker and other.series[1] == node.path[0] and not other.bullet:
                return other
        strong = (o for o in opened if o.rank is not None and o.rank < (node.rank or EMPHASISED))
        return next(strong, next((o for o in opened if o.marker and o.marker.division), self.root))

    def _starts_chapter(self, marker: Marker, following: Sequence[Paragraph]) -> bool:
        after = next(filter(None, (marker_of(paragraph.text) for paragraph in following)), None)
        return bool(marker.path and after and after.path == (*marker.path, 1))

    def _above_chapter(self, node: Node, opened: list[Node]) -> Node:
        for other in reversed(opened):
            if other.series[0] == node.series[0]:
                return other.parent or self.root
        annex = self.words.outline("annex")
        if node.marker and annex.match(node.marker.text):
            return self.root
        divisions = (o for o in opened if o.marker and o.marker.division)
        return next(divisions, self.root if node.rank is None else self._above_rank(node))


def settle_headings(root: Node, words: Words) -> None:
    """Make a heading of each numbered title that turned out to have something under it."""
    for node in root.descendants():
        if node.kind != "body" or not node.marker:
            continue
        numbered = len(node.path) > 1 or node.marker.division
        if not node.text:
            node.kind = "heading"
        elif not words.could_be_title(node.text) or words.outline("introduces").search(node.text):
            continue
        elif (
            node.children
            and not node.bullet
            and (numbered or (node.path and len(node.children[0].path) > 1))
        ) or (node.children and (levels_named(node.text, words) or in_charge(node.text, words))) or (node.children and not node.bullet and words.looks_like_title(node.text)) or (numbered and not re.search("[.。;；]$", node.text)):
            node.kind = "heading"
