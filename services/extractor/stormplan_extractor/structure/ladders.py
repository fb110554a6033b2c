"""The one scale of levels that a plan's duties are written under, and its order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from stormplan.model.language import sentences
from stormplan.model.reading import Ladder, Trigger
from stormplan_extractor.structure.levels import TIMETABLE, Mention, levels_named
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.triggers import Condition
from stormplan_extractor.structure.words import Words


@dataclass(frozen=True, slots=True)
class Scale:
    names: dict[Mention, str]
    """Least severe first, each in the spelling that the plan uses most."""

    def among(self, mentions: Sequence[Mention]) -> tuple[str, ...]:
        return tuple(name for level, name in self.names.items() if level in mentions)


def mark_levels(root: Node, words: Words) -> None:
    """Note the levels that each heading, or paragraph with the force of one, names."""
    for node in root.descendants():
        if node.kind == "heading":
            node.mentions = levels_named(node.text, words)
        elif node.kind == "body" and node.text:
            node.mentions = _of_paragraph(node, words)


def _of_paragraph(node: Node, words: Words) -> list[Mention]:
    """Return the level in "At Level 2, the Mayor shall", unless the text goes on to another."""
    if node.children:
        last = node.text[sentences(node.text)[-1][0] :]
        if words.outline("at_level").search(last):
            return levels_named(last, words, alone=False)
    opening = words.outline("opens_at_level").match(node.text)
    named = levels_named(opening[0], words, alone=False) if opening else []
    if not opening or not named or named[0].scale == TIMETABLE:
        return []
    rest = node.text[opening.end() :]
    others = [m for a, b in sentences(rest) for m in levels_named(rest[a:b], words, alone=False)]
    return named if all(m in named or m.scale != named[0].scale for m in others) else []


def choose_scale(root: Node, conditions: list[Condition], words: Words) -> Scale:
    """Return the scale that governs most clauses; a plan may mention warnings and others too."""
    weight: Counter[str] = Counter()
    spellings: dict[Mention, Counter[str]] = defaultdict(Counter)
    about: dict[Mention, list[str]] = defaultdict(list)
    for node in root.descendants():
        for mention in node.mentions:
            spellings[mention][mention.name] += 10 if mention.name[0].isupper() else 1
            about[mention].append(node.text)
        if node.text and node.kind in ("body", "trigger"):
            over = (mention.scale for above in node.lineage() for mention in above.mentions)
            weight.update(dict.fromkeys(over, 1))
    for condition in conditions:
        own = next((above.mentions for above in condition.node.lineage() if above.mentions), [])
        for mention in condition.mentions or own:
            spellings[mention][mention.name] += 1
            about[mention].append(condition.quote)
            weight[mention.scale] += 1
    rungs = Counter(mention.scale for mention in spellings)
    scales = [scale for scale in weight if rungs[scale] > 1 or scale == "response"]
    if not scales:
        return Scale({})
    # Where a title gives both, "Level 2 (48 hours before)", the time only explains the level.
    best = max(scales, key=lambda s: weight[s] * {"response": 10, TIMETABLE: 0.7}.get(s, 1))
    levels = _in_order([mention for mention in spellings if mention.scale == best], about, words)
    return Scale({level: spellings[level].most_common(1)[0][0] for level in levels})


def _in_order(
    levels: list[Mention], about: dict[Mention, list[str]], words: Words
) -> list[Mention]:
    """Put levels, given in the order of the text, least severe first."""
    scale = levels[0].scale
    if scale == TIMETABLE:
        return _by_time(levels)
    rising = sorted(levels, key=lambda level: level.place)
    if words.language == "zh":
        return rising[::-1] if scale in ("response", "warning") else rising
    if scale.startswith("scale"):
        return rising
    texts = [" ".join(about[level]) for level in rising]
    hours = [
        int(m[1]) for text in texts if (m := re.search(r"(\d+)[ -]*(?:hours?|hrs?)", text, re.I))
    ]
    mild, severe = (
        [bool(words.ladders(key).search(text)) for text in texts] for key in ("mild", "severe")
    )
    if words.ladders("counts_up").fullmatch(scale) and levels == rising:
        upwards = True
    elif len(set(hours)) > 1:
        upwards = hours[0] > hours[-1]
    elif lean := mild[0] + severe[-1] - mild[-1] - severe[0]:
        upwards = lean > 0
    else:
        upwards = not words.ladders("counts_down").fullmatch(scale) and levels[0] != rising[-1]
    return rising if upwards else rising[::-1]


def _by_time(levels: list[Mention]) -> list[Mention]:
    """Hours with no sign are before landfall for as long as they count down."""
    unsigned = [level for level in levels if not level.signed]
    before = {
        level for pair in pairwise(unsigned) if pair[0].until > pair[1].until for level in pair
    }
    if len(unsigned) == 1 and unsigned[0] == levels[0]:
        before = set(unsigned)
    return sorted(levels, key=lambda m: (-m.until, -m.place) if m in before else (m.place, m.until))


def levels_of(root: Node, scale: Scale) -> dict[Node, tuple[str, ...]]:
    """Return each node's levels. A lead-in can narrow those of its heading, and not leave them."""
    found: dict[Node, tuple[str, ...]] = {root: ()}
    for node in root.descendants():
        inherited, own = found[node.parent or root], scale.among(node.mentions)
        if node.text and node.kind != "heading" and inherited:
            own = tuple(level for level in own if level in inherited)
        found[node] = own or inherited
    return found


def ladders_of(
    root: Node,
    scale: Scale,
    levels: dict[Node, tuple[str, ...]],
    hazards: dict[Node, str | None],
    triggers: Sequence[Trigger],
    words: Words,
) -> tuple[Ladder, ...]:
    used: dict[str | None, set[str]] = defaultdict(set)
    weight: Counter[str | None] = Counter()
    for node in root.descendants():
        if levels[node]:
            used[hazards[node]].update(levels[node])
            weight[hazards[node]] += node.kind == "body" and bool(node.text)
    for trigger in triggers:
        used[trigger.hazard].add(trigger.level)
    # Levels in a general chapter are those of the hazards' own ladders.
    if None in used and len(used) > 1 and weight[None] < 0.1 * weight.total():
        shared = used.pop(None)
        used = {hazard: own | shared for hazard, own in used.items()}
    elif None in used:
        used = {
            h: own | used[None]
            for h, own in used.items()
            if h is None or not own <= used[None] or weight[h] >= 0.1 * weight.total()
        }
    inherits = _inheritance(root, words)
    return tuple(
        Ladder(
            hazard=hazard,
            levels=tuple(n for n in scale.names.values() if n in own),
            inherits=inherits,
        )
        for hazard, own in used.items()
    )


def _inheritance(root: Node, words: Words) -> str | None:
    for node in root.descendants():
        if match := words.outline("inherits").search(node.text):
            return next(node.text[a:b] for a, b in sentences(node.text) if b > match.start())
    return None
