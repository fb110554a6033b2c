"""Footnotes, and what could not be read, each in the section where it stands."""

from collections.abc import Iterator, Mapping, Sequence

from stormplan.model.language import lexicon
from stormplan.model.reading import Unread
from stormplan_extractor.documents.blocks import Aside
from stormplan_extractor.structure.clauses import section_of
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

QUOTED = 20
"""How many characters say where something stands; of English, three times as many."""


def add_notes(root: Node, asides: Sequence[Aside]) -> None:
    """Put each note last under the heading, level or table row of the text that refers to it."""
    hosts = _hosts(root)
    for aside in asides:
        if aside.kind == "note" and aside.text:
            parent = next(filter(_gives_a_context, hosts.get(aside, root).lineage()), root)
            parent.adopt(Node(aside.text, page=aside.page, in_table=parent.in_table))


def unread_of(
    root: Node,
    asides: Sequence[Aside],
    levels: Mapping[Node, tuple[str, ...]],
    hazards: Mapping[Node, str | None],
    words: Words,
) -> Iterator[Unread]:
    hosts, sentences = _hosts(root), lexicon(words.language, "unread")
    most = QUOTED * (3 if words.language == "en" else 1)
    for number, aside in enumerate((one for one in asides if one.kind != "note"), 1):
        host = hosts.get(aside, root)
        text = host.text if len(host.text) <= most else f"{host.text[:most]}…"
        where = sentences["on_page" if aside.page else "after" if text else "at_start"]
        place = where.format(page=aside.page, text=text)
        yield Unread(
            quote=sentences[aside.kind].format(
                number=number, place=place, page=aside.page, text=aside.text
            ),
            section=section_of(host),
            page=aside.page,
            hazard=hazards.get(host),
            level=next(iter(levels.get(host, ())), None),
        )


def _hosts(root: Node) -> dict[Aside, Node]:
    return {aside: node for node in root.descendants() for aside in node.asides}


def _gives_a_context(node: Node) -> bool:
    return node.kind == "heading" or bool(node.mentions) or (node.in_table and not node.text)
