"""Levels with names of a plan's own, found as a series of labels over ever graver weather."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from stormplan.model.language import sentences
from stormplan_extractor.documents.blocks import Cell, Table
from stormplan_extractor.structure.bodies import in_charge
from stormplan_extractor.structure.columns import role_of, text_of, unmarked
from stormplan_extractor.structure.levels import TIMETABLE, core_of, levels_named
from stormplan_extractor.structure.prose import statements
from stormplan_extractor.structure.thresholds import (
    graver,
    is_condition,
    is_weather,
    passage_of,
    threshold_of,
    with_label,
)
from stormplan_extractor.structure.tree import RUN_IN, Node
from stormplan_extractor.structure.words import Words

MAX_LEVELS = 8
_MAX_SIBLINGS = 24
_PREAMBLE = 4
"""How many paragraphs under a title, or cells beside it, may hold its condition."""


@dataclass(frozen=True, slots=True)
class _Rung:
    name: str
    condition: str
    has_duties: bool = False
    is_title: bool = False


_Series = tuple[str, list[_Rung]]
"""The title or header over it, and its members."""


def own_levels(root: Node, tables: Sequence[Table], words: Words) -> tuple[str, ...]:
    """Return the names of the best series, least severe first; none if no series is sure."""
    headings = [node for node in root.descendants() if node.kind == "heading"]
    if any(mention.scale == "response" for node in headings for mention in node.mentions):
        return ()
    titles = Counter(core_of(_label(n.text, words), words) for n in headings if not n.in_table)
    found = [
        *(own for node in (root, *root.descendants()) for own in _of_siblings(node, words)),
        *(own for table in tables for own in _of_table(table, words)),
    ]
    ladders = (_ladder(context, rungs, titles, words) for context, rungs in found)
    return max(ladders, key=lambda ladder: (ladder[0], len(ladder[1])), default=(0, ()))[1]


def _label(text: str, words: Words) -> str:
    return words.ladders("label_end").split(text, maxsplit=1)[0].strip(' "“”')


def _is_name(label: str, words: Words) -> bool:
    if not label or words.length(label) > 4 or words.ladders("no_name").search(label):
        return False
    return not label[0].islower() and not in_charge(label, words)


def _side_by_side(parent: Node) -> Iterator[Node]:
    """A label that is known as a level has taken the paragraphs after it for its own."""
    for node in parent.children:
        yield node
        if node.rank == RUN_IN and node.mentions and not node.marker:
            yield from (other for other in node.children[1:] if not other.marker)


def _of_siblings(parent: Node, words: Words) -> Iterator[_Series]:
    """Yield the titles under `parent`, its labelled paragraphs, and its sentences on a stage."""
    shapes: dict[str, list[tuple[str, list[str], bool]]] = defaultdict(list)
    for node in _side_by_side(parent) if not parent.in_table else ():
        label = _label(node.text, words)
        under = islice((other.text for other in node.descendants() if other.text), 2 * _PREAMBLE)
        if node.mentions and words.ladders("ordinal").match(label):
            continue
        if _is_name(label, words) and (node.children or label != node.text):
            is_title = node.kind == "heading" and node.rank != RUN_IN
            shape = node.series[0] or ("title" if is_title else "label")
            texts = [node.text[len(label) + 1 :].strip(), *under]
            shapes[shape].append((label, texts, node.kind == "heading"))
        elif node.kind == "body" and words.ladders("declared").search(node.text):
            for start, end in statements(node.text, words):
                if match := words.ladders("declared").search(node.text[start:end]):
                    name = next(filter(None, match.groups()))
                    name = name[0].upper() + name[1:]
                    texts = [match.string, node.text[end:][:80], *islice(under, 1)]
                    shapes["said"] += [(name, texts, False)] * _is_name(name, words)
    context = " ".join(node.text for node in islice(parent.lineage(), 2))
    for shape, members in shapes.items():
        if not 2 <= len(members) <= _MAX_SIBLINGS:
            continue
        if shape == "said":
            said = [
                _Rung(name, text * is_weather(text, words), any(_is_work(t, words) for t in rest))
                for name, (text, *rest), _ in members
            ]
            yield context, said
        else:
            lead = next((n.text for n in parent.children if words.introduces(n.text)), "")
            yield f"{context} {lead}", [_rung(*member, words) for member in members]


def _rung(name: str, texts: list[str], is_title: bool, words: Words) -> _Rung:
    said = [text[a:b] for text in texts for a, b in sentences(text)]
    condition = next((text for text in said[:_PREAMBLE] if is_condition(text, words)), "")
    has_duties = any(_is_work(text, words) for text in said if text != condition)
    return _Rung(name, condition, has_duties, is_title)


def _is_work(text: str, words: Words) -> bool:
    return words.orders(unmarked(text)) or bool(words.outline("work").search(text))


def _of_table(table: Table, words: Words) -> Iterator[_Series]:
    for lines in (table.rows, list(zip(*table.rows, strict=False))):
        if not 3 <= len(lines) <= _MAX_SIBLINGS:
            continue
        header = [text_of(cell) for cell in lines[0]]
        first = next((i for i, title in enumerate(header) if role_of(title, words) == "level"), 0)
        named = [line for line in lines if _is_name(_name_in(line[first], words), words)]
        rungs = [_line(line, header, first, words) for line in named if line is not lines[0]]
        yield " ".join(header), list({rung.name: rung for rung in rungs[::-1]}.values())[::-1]


def _name_in(cell: Cell, words: Words) -> str:
    return _label(unmarked(text_of(cell)), words)


def _line(line: Sequence[Cell], header: list[str], first: int, words: Words) -> _Rung:
    texts = [text_of(cell) for cell in line]
    name = _name_in(line[first], words)
    texts[first] = texts[first].partition(name)[2]
    cells = (with_label(*pair, words) for pair in zip(texts[: 2 * _PREAMBLE], header, strict=False))
    condition = " | ".join(text for text in cells if is_condition(text, words))
    is_headed = any(role_of(title, words) == "action" for title in header)
    return _Rung(name, condition, is_headed or any(_is_work(text, words) for text in texts))


def _ladder(
    context: str, rungs: list[_Rung], titles: Counter[str], words: Words
) -> tuple[int, tuple[str, ...]]:
    """Return how many signs there are that a series is a ladder, and its names in order.

    A false ladder would hide duties from every other level, so rising figures are not enough:
    a list of past storms, or of the winds at which bridges close, has those too.
    """
    at = [index for index, rung in enumerate(rungs) if rung.condition]
    if len(at) < 2:
        return 0, ()
    is_stage, is_declared = (words.ladders(key).search for key in ("stage_like", "stage_verb"))
    rungs = [rung for rung in rungs[at[0] : at[-1] + 1] if rung.condition or is_stage(rung.name)]
    names = tuple(rung.name for rung in rungs)
    cores = [core_of(name, words) for name in names]
    if not len(set(cores)) == len(names) <= MAX_LEVELS or _are_known(names, words):
        return 0, ()
    thresholds = [threshold_of(rung.condition) for rung in rungs if rung.condition]
    steps = {graver(later, earlier) for earlier, later in pairwise(thresholds)} - {0}
    staged, worked, retold = (
        2 * count > len(rungs)
        for count in (
            sum(bool(is_stage(r.name) or is_declared(r.condition)) for r in rungs),
            sum(rung.has_duties for rung in rungs),
            sum(titles[core] > rung.is_title for core, rung in zip(cores, rungs, strict=True)),
        )
    )
    signs = staged + (worked or retold) + bool(words.ladders("ladder_title").search(context))
    needed = 2 if steps and (staged or len(rungs) > 2) else 3
    if len(steps) > 1 or signs < needed:
        return 0, ()
    return signs, names[::-1] if steps == {-1} else names


def _are_known(names: Sequence[str], words: Words) -> bool:
    """Whether the names are those of a usual scale, or are storm classes and no levels."""
    known = {m for name in names for m in levels_named(name, words)[:1]}
    scales = Counter(mention.scale for mention in known)
    # "Strike Phase" joins three usual phases, but no label replaces a short name such as "ZULU".
    enough = len(names) if all(mention.name in names for mention in known) else min(3, len(names))
    if TIMETABLE in scales or max(scales.values(), default=0) >= enough:
        return True
    numbered = sum(bool(re.search(r"\d|\b[IV]+\b", name)) for name in names)
    classes = [name for name in names if passage_of(name).of("class", "wind", "cyclone")]
    storms = sum(not words.ladders("stage_like").search(name) for name in classes)
    return max(numbered if scales else 0, storms) > 1
