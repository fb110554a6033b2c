"""Start conditions and definitions, which read like duties and are none."""

from collections.abc import Iterator
from dataclasses import dataclass

from stormplan.model.language import sentences
from stormplan_extractor.documents.blocks import join_lines
from stormplan_extractor.structure.levels import TIMETABLE, Mention, levels_named
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words


@dataclass(frozen=True, slots=True)
class Condition:
    node: Node
    quote: str
    mentions: list[Mention]
    """The levels that it starts; if none, those that it stands under."""


def find_conditions(root: Node, words: Words) -> list[Condition]:
    """Return the start conditions, and set the kind of the nodes that hold nothing else."""
    return list(_conditions(root, words))


def _conditions(parent: Node, words: Words) -> Iterator[Condition]:
    for node in parent.children:
        if node.kind == "trigger":
            yield Condition(node, node.text, [])
        elif node.kind == "body" and node.text and node.children and _lists_conditions(node, words):
            yield from _listed(node, words)
            continue
        elif node.kind == "body" and node.text:
            yield from _stated(node, words)
        yield from _conditions(node, words)


def _lists_conditions(node: Node, words: Words) -> bool:
    start, _ = sentences(node.text)[-1]
    last = node.text[start:]
    if words.outline("action_title").search(last[-12:]):
        return False
    return bool(words.outline("trigger_list").search(last)) or (
        _under_trigger_title(node, words) and not words.orders(last)
    )


def _listed(lead_in: Node, words: Words) -> Iterator[Condition]:
    mentions = [
        m for m in levels_named(lead_in.text[-200:], words, alone=False) if m.scale != TIMETABLE
    ]
    # Where the lead-in also names warnings, the level that it starts comes last.
    mentions = [mention for mention in mentions if mention.scale == mentions[-1].scale]
    if mentions or _under_trigger_title(lead_in, words):
        lead_in.kind = "trigger"
    items = [node for node in lead_in.descendants() if node.text]
    if not items[0].marker if items else False:
        items = [node for node in items if not words.outline("procedure").search(node.text)]
    for node in items:
        node.kind = "trigger"
    if words.outline("all_of").search(lead_in.text):
        yield Condition(lead_in, join_lines([node.text for node in (lead_in, *items)]), mentions)
        return
    for node in items:
        if node.parent is lead_in:
            whole = [node.text, *(part.text for part in node.descendants())]
            yield Condition(node, join_lines(whole), mentions)


def _stated(node: Node, words: Words) -> Iterator[Condition]:
    text = node.text
    duty = words.orders(text) or words.outline("procedure").search(text)
    if _under_trigger_title(node, words) and _under_level(node) and not duty:
        node.kind = "trigger"
        yield Condition(node, text, [])
        return
    spans = sentences(text)
    first = (
        node.parent is not None and bool(node.parent.mentions) and node.parent.children[0] is node
    )
    found = 0
    for start, end in spans:
        sentence = text[start:end]
        if words.outline("sets_level").search(sentence):
            named = [m for m in levels_named(sentence, words, alone=False) if m.scale != TIMETABLE]
            if words.language == "zh":
                named = [mention for mention in named if mention.scale == named[-1].scale]
            if named and _is_about(sentence, named, node):
                yield Condition(node, sentence, named if words.language == "zh" else named[:1])
            elif not named and first and not start and words.outline("this_level").match(sentence):
                yield Condition(node, sentence, [])
            else:
                continue
            found += not words.outline("someone_sets").search(sentence)
        elif first and not start and words.outline("forecast").search(sentence):
            if not words.orders(sentence):
                yield Condition(node, sentence, [])
                found += 1
    if found == len(spans):
        node.kind = "trigger"


def _is_about(sentence: str, named: list[Mention], node: Node) -> bool:
    """Under one level's heading, a sentence that names another does not start it."""
    own = next((above.mentions for above in node.lineage() if above.mentions), [])
    return not own or any(m in own for m in named) or own[0].scale != named[0].scale


def _under_level(node: Node) -> bool:
    return any(above.mentions for above in node.lineage())


def _under_trigger_title(node: Node, words: Words) -> bool:
    titles = [above for above in node.lineage() if above.kind == "heading"]
    for title in titles[:2]:
        if words.outline("action_title").search(title.text) and (
            words.language == "en" or not words.outline("trigger_title").search(title.text)
        ):
            return False
        if words.outline("trigger_title").search(title.text):
            return True
        if not title.mentions:
            return False
    return False


def mark_definitions(root: Node, words: Words) -> None:
    glossaries: set[Node] = set()
    for node in root.descendants():
        if node.parent in glossaries or (
            node.kind == "heading" and words.outline("definitions").search(node.text)
        ):
            glossaries.add(node)
        if node.kind != "body" or not node.text:
            continue
        defined = words.outline("defines").match(node.text)
        if (node in glossaries and (words.language == "zh" or not words.orders(node.text))) or (defined and not words.orders(node.text[defined.end() :]) and not words.orders(node.text[: defined.end()].replace("shall mean", ""))):
            node.kind = "definition"
