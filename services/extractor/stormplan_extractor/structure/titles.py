"""Which paragraphs are headings."""

import re
from collections.abc import Sequence

from stormplan_extractor.documents.blocks import EMPHASISED, Paragraph
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.plain import ENDED
from stormplan_extractor.structure.bodies import in_charge
from stormplan_extractor.structure.levels import levels_named
from stormplan_extractor.structure.tree import CAPITALS, LEVEL, PLAIN, RUN_IN, STYLED, Node
from stormplan_extractor.structure.words import Words


def styled_rank(node: Node, rank: int | None, words: Words) -> int | None:
    """Return the rank that a paragraph's style gives it, unless it is a sentence in large type."""
    text = node.text
    if rank is None or rank == RUN_IN or not text:
        return rank
    closed = text.endswith((".", "。", "!", ";", "；"))
    if words.length(text) > 30 or words.outline("binding").search(text):
        return rank if rank <= STYLED and not closed else None
    if rank <= STYLED:
        return None if closed and words.orders(text) else rank
    if node.section_number and not closed:
        return rank
    if not words.could_be_title(text) or (closed and not words.looks_like_title(text)):
        return None
    if words.outline("introduces").search(text) and rank >= EMPHASISED:
        return None
    return RUN_IN if node.bullet else rank


def implied_rank(
    node: Node, last: Node, following: Sequence[Paragraph], words: Words
) -> int | None:
    """Return the rank of a title that has neither style nor number."""
    text = node.text
    if node.marker or not following or text[-1] in ".。;；" or not words.could_be_title(text):
        return None
    titled = words.looks_like_title(text)
    if levels_named(text, words) and (titled or words.length(text) <= 8 or "(" in text):
        return LEVEL
    if re.search("[:：].", text) or words.outline("trigger_list").search(text):
        return None
    named = in_charge(text, words)
    after = following[0].text
    if named and (marker_of(after) or text[-1] in ":：" or words.orders(after)):
        return PLAIN
    brief = words.length(text) <= 6 and bool(marker_of(after)) and not words.introduces(text)
    if node.in_table or not (titled or brief) or last.text[-1:] in (":", "：", ";", "；"):
        return None
    if text.isupper() and words.language == "en":
        return CAPITALS
    opens = marker_of(after) or ENDED.search(after) or words.orders(after) or after.isupper()
    return PLAIN if opens or levels_named(after, words) else None


def is_part(title: str, words: Words) -> bool:
    """Whether a title names a part of each level: its triggers, its actions, or one body."""
    kinds = ("trigger_title", "action_title")
    return any(words.outline(kind).search(title) for kind in kinds) or bool(in_charge(title, words))


def settle_headings(root: Node, words: Words) -> None:
    """Make a heading of each numbered title that turned out to have something under it."""
    for node in root.descendants():
        if node.kind == "body" and node.marker and _heads_something(node, words):
            node.kind = "heading"
        elif node.rank and not (node.children or node.mentions or node.section_number):
            weak = node.rank >= EMPHASISED or (node.in_table and node.rank > STYLED)
            node.kind = "body" if weak else node.kind


def _heads_something(node: Node, words: Words) -> bool:
    text = node.text
    if not text:
        return True
    if words.outline("introduces").search(text):
        return False
    chapter = node.section_number or any(len(child.path) > 1 for child in node.children[:1])
    if not words.could_be_title(text):
        # "5.3 Alert Mechanism" opens with a verb, and is a title all the same.
        titled = words.language == "en" and text.istitle() and not ENDED.search(text)
        return titled and chapter and bool(node.children)
    if not node.children:
        return chapter and not re.search("[.。;；]$", text)
    if chapter or levels_named(text, words) or in_charge(text, words):
        return True
    return not node.bullet and words.looks_like_title(text)
