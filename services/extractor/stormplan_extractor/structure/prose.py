"""Start conditions in running text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from stormplan.model.language import sentences
from stormplan_extractor.structure.levels import TIMETABLE, Mention, is_issued, levels_named
from stormplan_extractor.structure.thresholds import (
    is_condition,
    is_weather,
    threshold_of,
)
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

_PREAMBLE = 4
"""How many paragraphs under a level's title may hold its condition."""


@dataclass(frozen=True, slots=True)
class Condition:
    node: Node
    quote: str
    mentions: list[Mention]
    """The levels that it starts; if none, those that it stands under."""
    in_passing: bool = False
    """Found in running text, and not under a title or in a list of conditions."""
    is_guess: bool = False
    """Only its weather and its place say so: it counts if the level has no other."""


def conditions_in(node: Node, words: Words) -> Iterator[Condition]:
    """Yield the conditions in a paragraph, and mark it as a trigger if it holds nothing else."""
    text = node.text
    own = _opens_level(node, words)
    only_conditions = True
    for start, end in statements(text, words):
        sentence = text[start:end]
        is_first = not start and (not node.previous or node.previous.kind == "trigger")
        condition = _sentence(sentence, node, own, words, is_first=is_first)
        if condition:
            yield timed_by_title(condition, words) if own else condition
        is_whole = condition and condition.quote == sentence and not condition.is_guess
        only_conditions &= bool(is_whole) and not words.outline("someone_sets").search(sentence)
        own = own if condition or not words.orders(sentence) else []
    if only_conditions:
        node.kind = "trigger"


def statements(text: str, words: Words) -> Iterator[tuple[int, int]]:
    """Yield the sentences, cut where each part is about a level of its own."""
    for start, end in sentences(text):
        stops = words.outline("series_stop").finditer(text[start:end])
        cuts = [start + stop.end() for stop in stops]
        parts = list(pairwise([start, *cuts, end]))
        named = [started(text[a:b], words) for a, b in parts] if cuts else []
        is_series = len({own[0] for own in named if own}) > 1
        for (_, stop), own in zip(parts, named, strict=True) if is_series else ():
            if own and stop < end:
                yield start, len(text[:stop].rstrip())
                start = stop
        yield start, end


def started(sentence: str, words: Words) -> list[Mention]:
    """Return the levels that a sentence starts, and not those that it starts from."""
    verbs = list(words.outline("starts").finditer(sentence))
    # "If Level 2 is in force, the Mayor declares a curfew" starts nothing.
    whole = "" if verbs and words.outline("conditional").match(sentence) else sentence
    for text in (sentence[verbs[-1].start() :] if verbs else "", whole):
        if named := [m for m in levels_named(text, words, alone=False) if m.scale != TIMETABLE]:
            # Beside a level of the plan's own, a warning from outside is only its cause.
            return [m for m in named if not is_issued(m, words)] or named
    return []


def timed_by_title(condition: Condition, words: Words) -> Condition:
    """Under "Action (3 days' lead time)", a wind starts the level only within that time."""
    title, given = condition.node.parent, threshold_of(condition.quote)
    if not title or not title.mentions or "wind" not in given or "hours" in given:
        return condition
    is_timed = words.ladders("bare_time").search(title.text)
    return replace(condition, quote=f"{title.text} {condition.quote}") if is_timed else condition


def _opens_level(node: Node, words: Words) -> list[Mention]:
    """Return the levels whose text `node` opens, before any order."""
    at = node
    for _ in range(_PREAMBLE):
        if not (before := at.previous or at.parent) or (not at.previous and before.mentions):
            return before.mentions if before and before.kind == "heading" else []
        is_work = words.orders(before.text) or words.outline("action_title").search(before.text)
        if is_work or before.mentions:
            break
        at = before
    return []


def _sentence(
    sentence: str, node: Node, own: list[Mention], words: Words, *, is_first: bool
) -> Condition | None:
    """Return the condition in a sentence that names a level, or that opens the level `own`."""
    sets = words.outline("sets_level").search(sentence[:600])
    named = started(sentence, words) if sets else []
    # "This level applies when a hurricane warning is issued" starts the level, not the warning.
    if own and all(m not in own and is_issued(m, words) for m in named):
        named = []
    subjects = (m for m in started(sentence[:40], words) if sentence.startswith(m.name))
    if own and any(m not in own and not is_issued(m, words) for m in subjects):
        own = []
    if named and _is_about(named, node):
        is_lead_in = words.outline("trigger_list").search(sentence) and not is_weather(
            sentence, words
        )
        named = named if words.language == "zh" else named[:1]
        return Condition(node, sentence, named, True, is_guess=bool(is_lead_in and own))
    cause = words.outline("cause_of_order").match(sentence) if own and is_first else None
    if cause and is_weather(cause["cause"], words):
        is_guess = words.language == "zh" and not words.outline("starts").search(sentence)
        return Condition(node, cause["cause"], [], is_guess=is_guess)
    is_this = sets and words.outline("this_level").match(sentence)
    if own and is_this and (is_first or is_weather(sentence, words)):
        return Condition(node, sentence, [])
    if own and is_condition(sentence, words):
        is_sure = is_first and (node.previous or words.outline("forecast").search(sentence))
        return Condition(node, sentence, [], is_guess=not is_sure)
    if not words.outline("weather").search(sentence[:600]):
        return None
    opening = words.outline("opens_at_level").match(sentence)
    named = started(sentence, words)
    if opening and set(named) & set(levels_named(opening[0], words, alone=False)):
        return None
    named = [mention for mention in named if mention.scale == "response"] or named
    if len(named) != 1 or not _is_about(named, node) or not is_weather(sentence, words):
        return None
    is_called = words.outline("calls_for").search(sentence)
    is_plain = not words.orders(sentence) and not words.outline("goes_on").search(sentence)
    return Condition(node, sentence, named, True, True) if is_called or is_plain else None


def _is_about(named: list[Mention], node: Node) -> bool:
    """Under one level's heading, a sentence that names another does not start it."""
    own = next((a.mentions for a in node.lineage() if a.mentions and a is not node), [])
    return not own or any(m in own for m in named) or all(own[0].scale != m.scale for m in named)
