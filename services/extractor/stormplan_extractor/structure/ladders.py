"""The scales of levels that a plan's duties are written under, and their order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from stormplan.model.language import lexicon, sentences
from stormplan.model.reading import Ladder, Trigger
from stormplan_extractor.structure.levels import OWN, TIMETABLE, Mention, is_issued, levels_named
from stormplan_extractor.structure.prose import Condition
from stormplan_extractor.structure.thresholds import threshold_of, trend
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words


@dataclass(frozen=True, slots=True)
class Scale:
    names: dict[Mention, str]
    """Least severe first, each in the spelling that the plan uses most."""
    closing: str | None = None
    titles: frozenset[Node] | None = None
    """Of a scale beside the main one, the only titles that put clauses under its levels."""

    def among(self, mentions: Sequence[Mention]) -> tuple[str, ...]:
        return tuple(name for level, name in self.names.items() if level in mentions)


def mark_levels(root: Node, words: Words) -> None:
    """Note the levels that each heading, or paragraph with the force of one, names."""
    for node in root.descendants():
        if node.kind == "heading":
            node.mentions = levels_named(node.text, words)
        elif node.kind == "body" and node.text:
            node.mentions = _of_paragraph(node, words)
    for parent in (root, *root.descendants()) if words.own_levels else ():
        # A lone chapter "Shelter" is on shelters, though a level has that name.
        if len(_on(OWN, parent.children)) == 1:
            for node in parent.children:
                is_bare = not (node.in_table or words.ladders("kind").search(node.text))
                if node.kind == "heading" and is_bare:
                    node.mentions = [m for m in node.mentions if m.scale != OWN]


def _of_paragraph(node: Node, words: Words) -> list[Mention]:
    """Return the level in "At Level 2, the Mayor shall", unless the text goes on to another."""
    if node.children:
        last = node.text[sentences(node.text)[-1][0] :]
        if words.outline("at_level").search(last):
            return levels_named(last, words, alone=False)
    opening = words.outline("opens_at_level").match(node.text)
    said = (re.sub(r"\(.*?\)", "", opening[0]), opening[0]) if opening else ()
    named: list[Mention] = next(
        filter(None, (levels_named(t, words, alone=False) for t in said)), []
    )
    if not opening or not named or named[0].scale == TIMETABLE:
        return []
    rest = node.text[opening.end() :]
    others = [m for a, b in sentences(rest) for m in levels_named(rest[a:b], words, alone=False)]
    return named if all(m in named or m.scale != named[0].scale for m in others) else []


def scales_of(root: Node, conditions: list[Condition], words: Words) -> list[Scale]:
    """Return the scale that governs most clauses, then any that heads sections of its own."""
    weight: Counter[str] = Counter()
    spellings: dict[Mention, Counter[str]] = defaultdict(Counter)
    about: dict[Mention, list[str]] = defaultdict(list)
    for node in root.descendants():
        for mention in node.mentions:
            spellings[mention][mention.name] += 10 if mention.name[0].isupper() else 1
            about[mention].append(node.text)
        if node.text and node.kind in ("body", "trigger"):
            over = _over(node)
            # Under both, a clause counts twice for a level of the plan's own.
            own = [mention for mention in over if not is_issued(mention, words)]
            weight.update(dict.fromkeys((mention.scale for mention in over), 1))
            weight.update(dict.fromkeys((m.scale for m in own if len(own) < len(over)), 1))
    guessed = Counter(m.scale for m in {m for c in conditions if c.is_guess for m in c.mentions})
    for condition in sorted(conditions, key=lambda condition: condition.is_guess):
        # A guess may add a level to a scale, but it takes three to found one.
        is_known = all(weight[m.scale] or guessed[m.scale] > 2 for m in condition.mentions)
        if condition.is_guess and not is_known:
            continue
        for mention in condition.mentions or _over(condition.node):
            spellings[mention][mention.name] += 1
            about[mention].append(condition.quote)
            weight[mention.scale] += 1
    rungs = Counter(mention.scale for mention in spellings)
    kinds = [scale for scale in weight if rungs[scale] > 1 or scale == "response"]
    # Where a title gives both, "Level 2 (48 hours before)", the time only explains the level.
    kinds.sort(key=lambda kind: -weight[kind] * {"response": 10, TIMETABLE: 0.7}.get(kind, 1))
    scales: list[Scale] = []
    for kind in kinds:
        levels = [mention for mention in spellings if mention.scale == kind]
        names = {level: spellings[level].most_common(1)[0][0] for level in levels}
        series = _series(root, kind, scales) if scales else None
        if series is not None:
            suffix = lexicon(words.language, "ladders")["suffixes"].get(kind, "")
            names = {
                level: name.removesuffix(suffix[:1]) + suffix
                for level, name in names.items()
                if any(level in title.mentions for title in series)
            }
        if len(names) > 1 or not scales:
            names = {level: names[level] for level in _in_order(list(names), about, words)}
            last = list(names)[-1]
            ends = kind != TIMETABLE and words.ladders("closing").search(about[last][0][:60])
            scales.append(Scale(names, names[last] if ends and len(names) > 2 else None, series))
    return scales


def _over(node: Node) -> list[Mention]:
    """Return the levels that `node` stands under, outermost first."""
    return [mention for above in list(node.lineage())[::-1] for mention in above.mentions]


def _series(root: Node, kind: str, scales: list[Scale]) -> frozenset[Node]:
    """Return the titles, side by side and under none of `scales`, that name a scale's levels."""
    under: dict[Node | None, list[Node]] = defaultdict(list)
    for node in root.descendants() if kind != TIMETABLE else ():
        if node.kind == "heading" and node.children and _on(kind, [node]):
            above = [mention for other in node.lineage() for mention in other.mentions]
            if not any(scale.among(above) for scale in scales):
                under[node.parent].append(node)
    return frozenset(node for row in under.values() if len(_on(kind, row)) > 1 for node in row)


def _on(kind: str, nodes: list[Node]) -> set[Mention]:
    return {mention for node in nodes for mention in node.mentions if mention.scale == kind}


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
    mild, severe = (
        [bool(words.ladders(key).search(text)) for text in texts] for key in ("mild", "severe")
    )
    if words.ladders("counts_up").fullmatch(scale) and levels == rising:
        upwards = True
    elif growth := trend([threshold_of(text) for text in texts]):
        upwards = growth > 0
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


def levels_of(root: Node, scales: list[Scale]) -> dict[Node, tuple[str, ...]]:
    """Return each node's levels. A lead-in can narrow those of its heading, and not leave them."""
    found: dict[Node, tuple[str, ...]] = {root: ()}
    main = set(scales[0].names.values()) if scales else set()
    for node in root.descendants():
        inherited = found[node.parent or root]
        open_to = (scale for scale in scales if scale.titles is None or node in scale.titles)
        own = next(filter(None, (scale.among(node.mentions) for scale in open_to)), ())
        if node.text and node.kind != "heading" and main.intersection(inherited):
            own = tuple(level for level in own if level in inherited)
        found[node] = own or inherited
    return found


def ladders_of(
    root: Node,
    scales: list[Scale],
    levels: dict[Node, tuple[str, ...]],
    hazards: dict[Node, str | None],
    triggers: Sequence[Trigger],
    words: Words,
) -> tuple[tuple[Ladder, ...], tuple[Ladder, ...]]:
    """Return each hazard's ladder, on the first scale that it uses, and those on the others."""
    inherits = _inheritance(root, words)
    ladders: dict[str | None, Ladder] = {}
    beside = []
    for scale in scales:
        names = list(scale.names.values())
        for hazard, own in _by_hazard(set(names), levels, hazards, triggers).items():
            ladder = Ladder(
                hazard=hazard,
                levels=tuple(name for name in names if name in own),
                inherits=inherits if scale is scales[0] else None,
                closing=scale.closing if scale.closing in own else None,
            )
            if scale is scales[0] or (hazard and not ladders.keys() & {hazard, None}):
                ladders[hazard] = ladder
            else:
                beside.append(ladder)
    return tuple(ladders.values()), tuple(beside)


def _by_hazard(
    names: set[str],
    levels: dict[Node, tuple[str, ...]],
    hazards: dict[Node, str | None],
    triggers: Sequence[Trigger],
) -> dict[str | None, set[str]]:
    """Return the levels of one scale that each hazard has."""
    used: dict[str | None, set[str]] = defaultdict(set)
    weight: Counter[str | None] = Counter()
    for node, own in levels.items():
        if own and own[0] in names:
            used[hazards[node]].update(own)
            weight[hazards[node]] += node.kind == "body" and bool(node.text)
    for trigger in triggers:
        if trigger.level in names:
            used[trigger.hazard].add(trigger.level)
    if None not in used:
        return used
    # Levels in a general chapter are those of the hazards' own ladders.
    if len(used) > 1 and weight[None] < 0.1 * weight.total():
        shared = used.pop(None)
        return {hazard: own | shared for hazard, own in used.items()}
    return {
        hazard: own | used[None]
        for hazard, own in used.items()
        if hazard is None or not own <= used[None] or weight[hazard] >= 0.1 * weight.total()
    }


def _inheritance(root: Node, words: Words) -> str | None:
    for node in root.descendants():
        if match := words.outline("inherits").search(node.text):
            return next(node.text[a:b] for a, b in sentences(node.text) if b > match.start())
    return None
