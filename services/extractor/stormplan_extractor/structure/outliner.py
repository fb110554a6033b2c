"""Puts each paragraph in its place in the tree, by its style, its number and its words."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from stormplan_extractor.documents.blocks import EMPHASISED, Paragraph
from stormplan_extractor.documents.markers import Marker, marker_of
from stormplan_extractor.structure.bodies import in_charge
from stormplan_extractor.structure.levels import levels_named
from stormplan_extractor.structure.titles import implied_rank, is_part, styled_rank
from stormplan_extractor.structure.tree import CAPITALS, RUN_IN, STYLED, Node
from stormplan_extractor.structure.words import Words

MAX_DEPTH = 24
"""Deeper items become siblings."""
STEP = 1.2
"""The least difference of indent, in characters, that nests a bullet."""
_OFF_THE_LADDER = ("preparedness", "recovery")


class Outliner:
    """Places paragraphs, one after another, under `root`."""

    def __init__(self, root: Node, words: Words) -> None:
        self.root, self.words = root, words
        self.last = root
        self.last_item = root
        """The last with a number or a rank: its list can go on after other paragraphs."""

    def add(self, paragraph: Paragraph, following: Sequence[Paragraph]) -> None:
        marker = marker_of(paragraph.text)
        text = paragraph.text[marker.end :] if marker else paragraph.text
        last = self.last
        # Some sources print a number and title twice, and run the text on after the second.
        if marker and marker.path[1:] and marker.path == last.path and text.startswith(last.text):
            text, marker = text[len(last.text) :].strip(), None
        if not text and (not marker or marker.bullet):
            return
        if last.section_number and not last.text and not marker and self.words.could_be_title(text):
            last.text = text
            return
        node = Node(text, marker=marker, indent=paragraph.indent, page=paragraph.page)
        node.in_table, node.asides = self.root.in_table, paragraph.asides
        node.rank = styled_rank(node, paragraph.rank, self.words)
        if node.rank is None and text:
            node.rank = implied_rank(node, last, following, self.words)
        # "The Governor will:" introduces a list, whatever its style.
        if node.rank is not None and not (self.words.orders(text) and self.words.introduces(text)):
            node.kind, node.mentions = "heading", levels_named(text, self.words)
        parent = self._parent(node, following)
        self.last = [self.root, *list(self._open(parent))[::-1]][:MAX_DEPTH][-1].adopt(node)
        if (marker and not marker.bullet) or node.rank is not None:
            self.last_item = node

    def host(self) -> Node:
        """Return the node under which a table, or a paragraph with no number, belongs."""
        for node in self._open(self.last):
            if self._is_section(node):
                return node
            # Paragraphs under a numbered lead-in go on until the next number.
            numbered = node.marker and not node.bullet and node.rank != RUN_IN
            going = numbered and node.children and not node.children[0].marker
            if (node is self.last or going or self._is_run(node)) and self.words.introduces(
                node.text
            ):
                return node
        return self.root

    def _is_run(self, node: Node) -> bool:
        """Whether the last paragraph is one of a list without bullets that `node` introduces."""
        last = self.last
        if last.parent is not node or last.marker:
            return False
        return last.text[-1:] in (";", "；") or self.words.opens_with_verb(last.text)

    def _open(self, node: Node) -> Iterator[Node]:
        return takewhile(lambda above: above is not self.root, node.lineage())

    def _beside(self, node: Node) -> Node:
        return node.parent or self.root

    def _is_section(self, node: Node) -> bool:
        """Whether paragraphs with no number of their own can stand under `node`."""
        words, previous = self.words, node.previous
        alike = previous is not None and previous.series[0] == node.series[0]
        if node.rank == RUN_IN and not node.section_number:
            if not node.children or node.children[-1].kind == "heading":
                return True
            # It holds more than its own paragraph if the one before it did.
            if previous and alike and previous.rank == RUN_IN and len(previous.children) == 1:
                return False
            return bool(node.mentions or (node.marker and not node.bullet))
        if node.rank is not None or node.section_number:
            return True
        if not node.marker or node.bullet or node.text[-1:] in (";", "；"):
            return False
        named = words.could_be_title(node.text) and levels_named(node.text, words)
        # The last of a list of short items heads nothing.
        bare = alike and previous is not None and not previous.children
        return bool(named or words.looks_like_title(node.text)) and not bare

    def _parent(self, node: Node, following: Sequence[Paragraph]) -> Node:
        marker = node.marker
        if marker is None:
            return self._above_paragraph(node) if node.rank is None else self._above_rank(node)
        node.series = marker.readings[0]
        if marker.bullet:
            return self._above_bullet(node)
        if node.rank is not None and node.rank <= STYLED:
            return self._above_rank(node)
        if len(marker.path) > 1:
            return self._above_number(node)
        after = next(filter(None, (marker_of(paragraph.text) for paragraph in following)), None)
        if marker.division or (marker.path and after and after.path == (*marker.path, 1)):
            return self._above_chapter(node)
        return self._above_item(node, marker, after)

    def _above_paragraph(self, node: Node) -> Node:
        host = self.host()
        # One lead-in follows another, and is not an item of its list.
        if not host.marker and host.rank is None and host is not self.root:
            return self._beside(host) if self.words.introduces(node.text) else host
        return host

    def _above_item(self, node: Node, marker: Marker, after: Marker | None) -> Node:
        opened = list(dict.fromkeys([*self._open(self.last), *self._open(self.last_item)]))
        # "(i)" after "(h)" is a letter, unless "(ii)" comes next.
        agreed = [(s, v) for s, v in marker.readings if after and (s, v + 1) in after.readings]
        readings = agreed or list(marker.readings)
        large = node.rank is not None and node.rank < EMPHASISED
        for other in opened:
            alike = large == (other.rank is not None and other.rank < EMPHASISED)
            if alike and (other.series[0], other.series[1] + 1) in readings:
                node.series = (other.series[0], other.series[1] + 1)
                return self._beside(other)
        node.series = min(readings, key=lambda reading: reading[1])
        if large:
            return self._above_rank(node)
        same = next((other for other in opened if other.series[0] == node.series[0]), None)
        if same and node.series[1] > 1:
            if not self._is_section(same) or self.words.looks_like_title(node.text):
                return self._beside(same)
        elif same is self.last and not (self.words.introduces(same.text) or self._is_section(same)):
            return self._beside(same)
        return self._list_host(node)

    def _list_host(self, item: Node) -> Node:
        """Return the node that a new list hangs from."""
        last = self.last
        if last.rank is not None or last is self.root or self.words.introduces(last.text):
            return last
        if last.bullet and not item.bullet and item.indent <= last.indent:
            return self.host()
        if last.marker or not (re.search("[.。]$|[:：].", last.text) or item.kind == "heading"):
            return last
        return self.host()

    def _above_bullet(self, node: Node) -> Node:
        bullets = []
        for other in self._open(self.last):
            if other.bullet:
                bullets.append(other)
            elif (other.marker or other.rank is not None) and not self._beside(other).bullet:
                break
        for other in bullets:
            if abs(other.indent - node.indent) < STEP and other.series == node.series:
                return self._beside(other)
        for other in bullets:
            if other.indent <= node.indent - STEP:
                return other
        if same := next((other for other in bullets if other.series == node.series), None):
            return self._beside(same)
        if bullets and node.indent <= bullets[-1].indent - STEP:
            return self._beside(bullets[-1])
        return self._list_host(node)

    def _above_rank(self, node: Node) -> Node:
        rank = node.rank or 0
        opened = list(self._open(self.last))
        if rank >= EMPHASISED:
            scales = {mention.scale for mention in node.mentions}
            last = self.last
            # "Level 2 - Partial Activation. The Mayor" gives one level two titles in a row.
            is_twin = rank == last.rank == RUN_IN and scales and last.mentions
            if is_twin and not scales & {mention.scale for mention in last.mentions}:
                return last
            for other in opened:
                inferred = not other.marker and (other.rank or 0) >= EMPHASISED
                if inferred and scales & {mention.scale for mention in other.mentions}:
                    return self._beside(other)
        return next((other for other in opened if self._stands_over(other, node)), self.root)

    def _stands_over(self, other: Node, node: Node) -> bool:
        rank, words = node.rank or 0, self.words
        if other.marker and other.rank in (None, RUN_IN):
            if rank < EMPHASISED or not self._is_section(other):
                return False
            if other.rank is None and rank != RUN_IN and not words.could_be_title(other.text):
                return False
            chapter = other.section_number or not other.children or other.children[-1].rank == rank
            return chapter or bool(node.mentions) or is_part(node.text, words)
        if other.rank is None:
            return rank == RUN_IN and words.introduces(other.text)
        if other.path and node.path[: len(other.path)] == other.path != node.path:
            return True
        if min(rank, other.rank) < EMPHASISED:
            return other.rank < rank
        # Where type does not tell two headings apart, their numbers and words do.
        if other.marker and not node.marker:
            return True
        if other.mentions and not node.mentions and is_part(node.text, words):
            return True
        if other.mentions and any(words.outline(p).search(node.text) for p in _OFF_THE_LADDER):
            return False
        if node.mentions and not other.mentions and not other.children:
            return True
        if other.rank == CAPITALS and in_charge(other.text, words) and in_charge(node.text, words):
            return False
        return other.rank < rank

    def _above_number(self, node: Node) -> Node:
        last = self.last
        # Where every paragraph is numbered, the headings between them are not.
        paragraph = node.rank is None and not self.words.could_be_title(node.text)
        if paragraph and last.kind == "heading" and not last.marker and last.rank != RUN_IN:
            return last
        opened = list(self._open(last))
        for other in reversed(opened):
            if len(other.path) > 1 and not node.path[: len(other.path)] == other.path != node.path:
                return self._beside(other)
        if deepest := next((other for other in opened if len(other.path) > 1), None):
            return deepest
        for other in reversed(opened):
            if other.marker and other.series[1] == node.path[0] and not other.bullet:
                return other
        larger = (o for o in opened if o.rank is not None and o.rank < (node.rank or EMPHASISED))
        return next(larger, next((other for other in opened if other.section_number), self.root))

    def _above_chapter(self, node: Node) -> Node:
        opened = list(self._open(self.last))
        for other in reversed(opened):
            if other.series[0] == node.series[0]:
                return self._beside(other)
        if self.words.outline("annex").match(node.marker.text if node.marker else ""):
            return self.root
        divisions = (other for other in opened if other.marker and other.marker.division)
        return next(divisions, self.root if node.rank is None else self._above_rank(node))
