"""Start conditions and definitions, which read like duties and are none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from stormplan.model.language import sentences
from stormplan_extractor.documents.blocks import join_lines
from stormplan_extractor.structure.hazards import hazards_named
from stormplan_extractor.structure.levels import TIMETABLE
from stormplan_extractor.structure.prose import Condition, conditions_in, started, timed_by_title
from stormplan_extractor.structure.thresholds import (
    is_timing,
    is_weather,
    passage_of,
)
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words


def find_conditions(root: Node, words: Words) -> list[Condition]:
    """Return the start conditions, and set the kind of the nodes that hold nothing else."""
    found: list[Condition] = []
    for condition in _conditions(root, words):
        if _is_about_ending(condition, words):
            continue
        if found and _is_one_with(found[-1], condition, words):
            found[-1] = replace(found[-1], quote=f"{found[-1].quote} {condition.quote}")
        else:
            found.append(condition)
    return found


def _is_about_ending(condition: Condition, words: Words) -> bool:
    """Whether it says when a level is lowered or ended, in its title or in what is guessed at."""
    above = next((node for node in condition.node.lineage() if node.kind == "heading"), None)
    texts = [above.text] if above and not above.mentions else []
    return any(_ends(text, words) for text in texts + [condition.quote] * condition.is_guess)


def _ends(text: str, words: Words) -> bool:
    return bool(words.outline("ends").search(text)) and not words.outline("begins").search(text)


def _is_one_with(earlier: Condition, condition: Condition, words: Words) -> bool:
    """The points under one "Trigger", unlike those under "Triggers", describe it together."""
    if earlier.node is condition.node and not (earlier.mentions or condition.mentions):
        is_next = f"{earlier.quote} {condition.quote}" in condition.node.text
        return is_next and earlier.is_guess and condition.is_guess
    title = condition.node.parent
    if not title or title.kind != "heading" or earlier.node.parent is not title:
        return False
    pair = (earlier, condition)
    if not any(own.mentions for own in pair) and any(map(_is_lead_time, pair)):
        return True
    whole = earlier.node.kind == condition.node.kind == "trigger" and not condition.mentions
    single = words.outline("one_trigger").search(title.text)
    return bool(whole and single) and not words.outline("or_else").search(earlier.quote[-8:])


def _is_lead_time(condition: Condition) -> bool:
    """Whether it is a line that only times the condition beside it."""
    text = condition.quote
    if condition.node.marker and not condition.node.bullet:
        return False
    passage = passage_of(text)
    return is_timing(text) and bool(passage.of("hours")) and not passage.of("class", "cyclone")


def _conditions(parent: Node, words: Words) -> Iterator[Condition]:
    for node in parent.children:
        is_timed = any(mention.scale == TIMETABLE for mention in node.mentions)
        is_under = parent.kind == "heading" and any(m.scale != TIMETABLE for m in parent.mentions)
        if is_timed and is_under and not (node.previous or node.children):
            node.kind, node.mentions = "trigger", []
        if node.kind == "trigger":
            yield Condition(node, node.text, [])
        elif node.kind == "body" and (inline := list(_inline(node, words))):
            yield from inline
        elif node.kind == "body" and node.text and node.children and _lists_conditions(node, words):
            yield from _listed(node, words)
            continue
        elif node.kind == "body" and node.text:
            yield from _stated(node, words)
        yield from _conditions(node, words)


def _inline(node: Node, words: Words) -> Iterator[Condition]:
    """Yield the items of a list of conditions that runs on after its lead-in's colon."""
    lead_in, *rest = re.split("：|: |:(?=[^ -~])", node.text, maxsplit=1)
    if not (rest and rest[0].strip() and words.outline("trigger_list").search(lead_in[-200:])):
        return
    listed, mentions = rest[0][: sentences(rest[0])[0][1]], started(lead_in, words)
    if listed == rest[0] and (mentions or _under_level(node)):
        node.kind = "trigger"
    if _ends(lead_in, words):
        return
    items = [f"{lead_in}: {listed}"] if words.outline("all_of").search(lead_in) else []
    for item in items or filter(str.strip, re.split("[;；]", listed)):
        yield Condition(node, item.strip(), mentions)


def _lists_conditions(node: Node, words: Words) -> bool:
    last = node.text[sentences(node.text)[-1][0] :]
    if words.outline("action_title").search(last[-12:]):
        return False
    return bool(words.outline("trigger_list").search(last))


def _listed(lead_in: Node, words: Words) -> Iterator[Condition]:
    mentions = started(lead_in.text, words)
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
    # A list may also end a level, or give the conditions of one of its duties.
    titles = (node.text for node in lead_in.lineage() if node.kind == "heading")
    is_of_duty = lead_in.kind != "trigger" and words.outline("action_title").search(
        next(titles, "")
    )
    if is_of_duty or _ends(lead_in.text, words):
        return
    if words.outline("all_of").search(lead_in.text):
        yield Condition(lead_in, join_lines([lead_in.text, *quotes]), mentions)
        return
    for item, quote in zip(items, quotes, strict=True):
        yield Condition(item, quote, mentions)


def _stated(node: Node, words: Words) -> Iterator[Condition]:
    text = node.text
    if words.outline("form_letter").search(text):
        return
    spans = sentences(text)
    titled = _under_trigger_title(node, words) and _under_level(node) and not _is_beside(node)
    if titled and _is_no_work(text[: spans[0][1]], words):
        node.kind = "trigger" if _is_no_work(text, words) else "body"
        if not (node.children and words.introduces(text)) or _is_cause(node, words):
            yield timed_by_title(Condition(node, text, []), words)
        return
    yield from conditions_in(node, words)


def _is_cause(lead_in: Node, words: Words) -> bool:
    """Whether a lead-in gives the weather in which the orders of its list are carried out."""
    return is_weather(lead_in.text, words) and words.orders(lead_in.children[0].text)


def _is_no_work(text: str, words: Words) -> bool:
    if words.orders(text) or words.outline("procedure").search(text):
        return False
    return words.language == "zh" or bool(words.outline("weather").search(text))


def _is_beside(node: Node) -> bool:
    """Whether a cell is in a row that has its conditions in another column."""
    row = takewhile(lambda above: above.in_table and above.kind == "body", node.lineage())
    wider = [above for above in row if above not in (node, node.parent)]
    return any(cell.kind == "trigger" for above in wider for cell in above.children)


def _under_level(node: Node) -> bool:
    return any(above.mentions for above in node.lineage())


def _under_trigger_title(node: Node, words: Words) -> bool:
    titles = [above for above in node.lineage() if above.kind == "heading"]
    for title in titles[:3]:
        text = re.sub(r"\(.*?\)", "", title.text[:200])
        triggers = words.outline("trigger_title").search(text)
        if words.outline("action_title").search(text) and (words.language == "en" or not triggers):
            return False
        if triggers:
            row = title.in_table and title.rank is None
            return not row and (words.language == "zh" or words.length(text) <= 8)
        if not (title.mentions or (title is not titles[0] and hazards_named(text, words))):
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
