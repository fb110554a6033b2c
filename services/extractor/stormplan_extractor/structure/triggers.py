"""Start conditions and definitions, which read like duties and are none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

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
    in_passing: bool = False
    """Found in running text, and not under a title or in a list of conditions."""


def find_conditions(root: Node, words: Words) -> list[Condition]:
    """Return the start conditions, and set the kind of the nodes that hold nothing else."""
    found: list[Condition] = []
    for condition in _conditions(root, words):
        if found and _is_one_with(found[-1], condition, words):
            found[-1] = replace(found[-1], quote=f"{found[-1].quote} {condition.quote}")
        else:
            found.append(condition)
    return found


def _is_one_with(earlier: Condition, condition: Condition, words: Words) -> bool:
    """The points under one "Trigger", unlike those under "Triggers", describe it together."""
    title = condition.node.parent
    if not title or title.kind != "heading" or earlier.node.parent is not title:
        return False
    whole = earlier.node.kind == condition.node.kind == "trigger" and not condition.mentions
    single = words.outline("one_trigger").search(title.text)
    return bool(whole and single) and not words.outline("or_else").search(earlier.quote[-8:])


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
    last = node.text[sentences(node.text)[-1][0] :]
    if words.outline("action_title").search(last[-12:]):
        return False
    return bool(words.outline("trigger_list").search(last))


def _started(sentence: str, words: Words) -> list[Mention]:
    """Return the levels that a sentence starts, and not those that it starts from."""
    verbs = list(words.outline("starts").finditer(sentence))
    # "If Level 2 is in force, the Mayor declares a curfew" starts nothing.
    whole = "" if verbs and words.outline("conditional").match(sentence) else sentence
    for text in (sentence[verbs[-1].end() :] if verbs else "", whole):
        if named := [m for m in levels_named(text, words, alone=False) if m.scale != TIMETABLE]:
            return named
    return []


def _listed(lead_in: Node, words: Words) -> Iterator[Condition]:
    mentions = _started(lead_in.text, words)
    if mentions or _under_trigger_title(lead_in, words):
        lead_in.kind = "trigger"
    items = [node for node in lead_in.children if node.text and node.in_table == lead_in.in_table]
    if items and items[0].marker:
        items = [node for node in items if node.marker]
    else:
        items = [node for node in items if not words.outline("procedure").search(node.text)]
    quotes = []
    for item in items:
        parts = [node for node in (item, *item.descendants()) if node.text]
        for node in parts:
            node.kind = "trigger"
        quotes.append(join_lines([node.text for node in parts]))
    if words.outline("all_of").search(lead_in.text):
        yield Condition(lead_in, join_lines([lead_in.text, *quotes]), mentions)
        return
    for item, quote in zip(items, quotes, strict=True):
        yield Condition(item, quote, mentions)


def _stated(node: Node, words: Words) -> Iterator[Condition]:
    text = node.text
    spans = sentences(text)
    titled = _under_trigger_title(node, words) and _under_level(node) and not _is_beside(node)
    if titled and _is_condition(text[: spans[0][1]], words):
        node.kind = "trigger" if _is_condition(text, words) else "body"
        if not (node.children and words.introduces(text)):
            yield Condition(node, text, [])
        return
    parent = node.parent
    opening = bool(parent and parent.kind == "heading" and parent.mentions and not node.previous)
    only_conditions = True
    for start, end in statements(text, words):
        sentence, first = text[start:end], opening and not start
        sets = words.outline("sets_level").search(sentence[:600])
        named = _started(sentence, words) if sets else []
        # "This level applies when a hurricane warning is issued" starts the level, not the warning.
        if opening and words.outline("applies").match(sentence):
            yield Condition(node, sentence, [])
        elif named and _is_about(named, node):
            yield Condition(node, sentence, named if words.language == "zh" else named[:1], True)
        elif first and (cause := words.outline("cause_of_order").match(sentence)):
            yield Condition(node, cause["cause"], [])
            only_conditions = False
        elif first and (
            (sets and words.outline("this_level").match(sentence)) or _is_weather(sentence, words)
        ):
            yield Condition(node, sentence, [])
        else:
            only_conditions = False
        if only_conditions and words.outline("someone_sets").search(sentence):
            only_conditions = False
    if only_conditions:
        node.kind = "trigger"


def statements(text: str, words: Words) -> Iterator[tuple[int, int]]:
    """Yield the sentences, cut at their semicolons where each part is about a level of its own."""
    for start, end in sentences(text):
        cuts = [start + stop.end() for stop in re.finditer("[;；] ?(?=.)", text[start:end])]
        parts = list(pairwise([start, *cuts, end]))
        named = [_started(text[a:b], words) for a, b in parts] if cuts else []
        is_series = len({own[0] for own in named if own}) > 1
        for (_, stop), own in zip(parts, named, strict=True) if is_series else ():
            if own and stop < end:
                yield start, len(text[:stop].rstrip())
                start = stop
        yield start, end


def _is_weather(sentence: str, words: Words) -> bool:
    """Whether a sentence says how things stand with a storm, and orders nothing."""
    if words.outline("outlook").match(sentence):
        return True
    return bool(words.outline("forecast").search(sentence)) and not words.orders(sentence)


def _is_condition(text: str, words: Words) -> bool:
    if words.orders(text) or words.outline("procedure").search(text):
        return False
    return words.language == "zh" or bool(
        re.search(r"\d", text) or words.outline("weather").search(text)
    )


def _is_about(named: list[Mention], node: Node) -> bool:
    """Under one level's heading, a sentence that names another does not start it."""
    own = next((a.mentions for a in node.lineage() if a.mentions and a is not node), [])
    return not own or any(m in own for m in named) or all(own[0].scale != m.scale for m in named)


def _is_beside(node: Node) -> bool:
    """Whether a cell is in a row that has its conditions in another column."""
    row = takewhile(lambda above: above.in_table and above.kind == "body", node.lineage())
    wider = [above for above in row if above not in (node, node.parent)]
    return any(cell.kind == "trigger" for above in wider for cell in above.children)


def _under_level(node: Node) -> bool:
    return any(above.mentions for above in node.lineage())


def _under_trigger_title(node: Node, words: Words) -> bool:
    titles = [above for above in node.lineage() if above.kind == "heading"]
    for title in titles[:2]:
        text = re.sub(r"\(.*?\)", "", title.text[:200])
        triggers = words.outline("trigger_title").search(text)
        if words.outline("action_title").search(text) and (words.language == "en" or not triggers):
            return False
        if triggers:
            row = title.in_table and title.rank is None
            return not row and (words.language == "zh" or words.length(text) <= 8)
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
        if defined or node in glossaries:
            rest = node.text.replace("shall mean", "means")
            if not words.orders(rest) or (node in glossaries and words.language == "zh"):
                node.kind = "definition"
