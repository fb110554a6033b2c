"""Vary labelled sentences, so that the tagger learns their grammar and not their names."""

import random
from collections import defaultdict
from collections.abc import Sequence

from stormplan.model.language import language_of
from stormplan_extractor.tagging.scheme import Mark
from stormplan_extractor.training.corpora import Example

SWAPS = {"actor": 0.45, "recipient": 0.3, "time": 0.25, "condition": 0.25, "object": 0.12}
"""How often a span of each role gives way to another example's."""


def varied(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Return each example with some of its spans swapped, and at times without its full stop."""
    stock = defaultdict(list)
    for example in examples:
        for mark in _free(example):
            stock[_kind(example, mark)].append(example.text[mark.start : mark.end])
    found = []
    for example in examples:
        for mark in reversed(_free(example)):
            if chance.random() < SWAPS[mark.label]:
                example = _replaced(
                    example, mark, chance.choice(stock[_kind(example, mark)] or [""])
                )
        if chance.random() < 0.15:
            example = example._replace(text=example.text.rstrip(".。；;"))
        found.append(example)
    return found


def chained(examples: Sequence[Example], longest: int, chance: random.Random) -> list[Example]:
    """Join examples into paragraphs of up to `longest`, since most labelled ones are short."""
    found: list[Example] = []
    room = 0
    for example in sorted(examples, key=lambda one: (language_of(one.text), chance.random())):
        chinese = language_of(example.text) == "zh"
        # A Chinese clause without a subject would take the one before it.
        alone = all(
            any(m.label in ("actor", "ARG0") for m in f.arguments) for f in example.frames[:1]
        )
        if room and found[-1].text.endswith("。" if chinese else ".") and (alone or not chinese):
            text = found[-1].text + ("" if chinese else " ")
            frames = [frame.moved(len(text)) for frame in example.frames]
            found[-1] = Example(text + example.text, example.task, [*found[-1].frames, *frames])
            room -= 1
        elif room and not example.text.endswith((".", "。")):
            found.insert(-1, example)
        else:
            found.append(example)
            room = chance.randrange(longest)
    return found


def _kind(example: Example, mark: Mark) -> tuple[object, ...]:
    """Spans are swapped only for others of the same role, language and side of the verb."""
    verb = next(frame.predicate for frame in example.frames if mark in frame.arguments)
    wording = example.text[mark.start : mark.end]
    side = mark.label != "actor" and mark.start < verb.start
    return mark.label, language_of(wording), side, mark.start == 0 and wording.isascii()


def _free(example: Example) -> list[Mark]:
    """Return the arguments that overlap no other span, in order; pronouns stay."""
    marks = {mark for frame in example.frames for mark in (frame.predicate, *frame.arguments)}
    return [
        mark
        for mark in sorted(marks, key=lambda mark: mark.start)
        if mark.label in SWAPS
        and len(example.text[mark.start : mark.end].encode()) > 4
        and not any(o != mark and o.start < mark.end and mark.start < o.end for o in marks)
    ]


def _replaced(example: Example, old: Mark, wording: str) -> Example:
    if not wording:
        return example
    growth = len(wording) - (old.end - old.start)
    frames = [frame.moved(growth, old.end) for frame in example.frames]
    text = example.text[: old.start] + wording + example.text[old.end :]
    return example._replace(text=text, frames=frames)
