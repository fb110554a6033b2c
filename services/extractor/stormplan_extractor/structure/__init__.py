"""Everything that a plan's layout says: its sections, levels, hazards, actors and triggers."""

import re
from dataclasses import replace
from pathlib import PurePath

from stormplan.model.language import language_of
from stormplan.model.reading import Reading
from stormplan_extractor.documents import read_document
from stormplan_extractor.documents.blocks import Block, Document, Paragraph, Table, paragraphs_of
from stormplan_extractor.documents.contents import contents_lines
from stormplan_extractor.documents.markers import marker_of
from stormplan_extractor.documents.script import Script
from stormplan_extractor.structure.asides import add_notes, unread_of
from stormplan_extractor.structure.clauses import clauses_of
from stormplan_extractor.structure.groups import abbreviations_of, groups_of
from stormplan_extractor.structure.hazards import hazards_of
from stormplan_extractor.structure.ladders import ladders_of, levels_of, mark_levels, scales_of
from stormplan_extractor.structure.levels import levels_named
from stormplan_extractor.structure.outliner import Outliner
from stormplan_extractor.structure.pieces import pieces
from stormplan_extractor.structure.series import own_levels
from stormplan_extractor.structure.starts import Starts
from stormplan_extractor.structure.tables import add_table
from stormplan_extractor.structure.titles import settle_headings
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.triggers import find_conditions, mark_definitions
from stormplan_extractor.structure.words import Words


def outline(data: bytes, name: str) -> Reading:
    """Return a plan's reading without its duties."""
    return outline_and_script(data, name)[0]


def outline_and_script(data: bytes, name: str) -> tuple[Reading, Script]:
    """Return the reading in the usual characters, and the way back to the plan's own."""
    document = read_document(data, name)
    texts = (paragraph.text for block in document.blocks for paragraph in paragraphs_of(block))
    written = "\n".join((*texts, *(aside.text for aside in document.asides)))
    script = Script(written)
    reading = _outline(script.folded(document), name, Words(language_of(written)))
    return replace(reading, script=script.way_back), script


def _outline(document: Document, name: str, words: Words) -> Reading:
    blocks = _without_contents(document, words)
    title = _title(document, blocks, words)
    root = _tree(blocks, title, words)
    mark_levels(root, words)
    if own := own_levels(root, [block for block in blocks if isinstance(block, Table)], words):
        # Once known, the names mark titles, columns and lead-ins like any other level's.
        words = replace(words, own_levels=own)
        root = _tree(_without_contents(document, words), title, words)
        mark_levels(root, words)
    conditions = find_conditions(root, words)
    mark_definitions(root, words)
    scales = scales_of(root, conditions, words)
    add_notes(root, document.asides)
    levels, hazards = levels_of(root, scales), hazards_of(root, title, words)
    triggers = Starts(scales, levels, hazards, words).triggers(root, conditions)
    ladders, beside = ladders_of(root, scales, levels, hazards, triggers, words)
    abbreviations = abbreviations_of(root, words)
    return Reading(
        title=title or PurePath(name).stem,
        language=words.language,
        ladders=ladders,
        scales=beside,
        unread=tuple(unread_of(root, document.asides, levels, hazards, words)),
        triggers=triggers,
        groups=groups_of(root, abbreviations, words),
        abbreviations=abbreviations,
        clauses=clauses_of(root, levels, hazards, words),
    )


def _without_contents(document: Document, words: Words) -> list[Block]:
    blocks = [
        piece
        for block in document.blocks
        for piece in (pieces(block, words) if isinstance(block, Paragraph) else [block])
    ]
    contents = contents_lines([b.text if isinstance(b, Paragraph) else "table." for b in blocks])
    return [block for index, block in enumerate(blocks) if index not in contents]


def _title(document: Document, blocks: list[Block], words: Words) -> str:
    first = blocks[0] if blocks else None
    title = document.title
    if not title and isinstance(first, Paragraph) and (first.page or 1) == 1:
        # A file's name may stand there, with its number in a collection.
        title = re.sub(r"^\d+-", "", first.text)
    worded = words.length(title) > 25 or words.orders(title) or title.endswith((":", "：", "。"))
    return "" if worded or marker_of(title) or levels_named(title, words) else title


def _tree(blocks: list[Block], title: str, words: Words) -> Node:
    root = Node()
    outliner = Outliner(root, words)
    for index, block in enumerate(blocks):
        if isinstance(block, Table):
            add_table(block, outliner.host(), words)
        elif index == 0 and title and block.text.endswith(title):
            root.adopt(Node(title, "heading", page=block.page))
        else:
            following = [p for b in blocks[index + 1 : index + 6] for p in _opening(b)]
            outliner.add(block, following)
    settle_headings(root, words)
    return root


def _opening(block: Block) -> list[Paragraph]:
    return [block] if isinstance(block, Paragraph) else [Paragraph("• table")]
