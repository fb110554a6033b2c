"""Compose long Chinese paragraphs from labelled clauses.

Real plans run many subjects and verbs into one paragraph, and few labelled paragraphs do. Without
these, the tagger gives a verb an earlier subject too, and drops verbs late in the paragraph.
"""

import random
import re
from collections.abc import Iterator, Sequence

from stormplan.model.language import language_of
from stormplan_extractor.tagging.scheme import Frame, Mark
from stormplan_extractor.training.corpora import Example

_CLAUSE = re.compile("[^，；。：,;:]+")
_NAME = re.compile(r"\w{3,14}")
_ENDINGS = ("", "", "等单位", "等部门", "等有关单位")
_OPENINGS = ("", "", "", "", "", "要", "应", "负责", "按照职责分工，")
LONGEST = 330
"""Characters, which keeps a paragraph inside one window."""


def composed(examples: Sequence[Example], count: int, chance: random.Random) -> list[Example]:
    chinese = [example for example in examples if language_of(example.text) == "zh"]
    clauses = [clause for example in chinese for clause in _clauses(example)]
    marks = ((e, mark) for e in chinese for frame in e.frames for mark in frame.arguments)
    actors = {e.text[m.start : m.end] for e, m in marks if m.label == "actor"}
    names = sorted(filter(_NAME.fullmatch, actors))
    return [_paragraph(clauses, names, chance) for _ in range(count)]


def _paragraph(clauses: list[Example], names: list[str], chance: random.Random) -> Example:
    text, frames = "", []
    between = chance.choice(["。", "。", "；", "，", "。；，"])
    most = chance.choice([1, 2, 4, 8])
    for _ in range(chance.randint(2, 9 if most < 3 else 4)):
        actors: list[Mark] = []
        for name in chance.sample(names, chance.choice([1, 1, 1, 1, 1, 2, 3, 6])):
            text += "、" * bool(actors)
            actors.append(Mark("actor", len(text), len(text) + len(name)))
            text += name
        text += (chance.choice(_ENDINGS) if actors[1:] else "") + chance.choice(_OPENINGS)
        for at, clause in enumerate(chance.sample(clauses, chance.randint(1, most))):
            text += chance.choice("，，，，，；；。") * bool(at)
            moved = (frame.moved(len(text)) for frame in clause.frames)
            frames += [frame._replace(arguments=(*actors, *frame.arguments)) for frame in moved]
            text += clause.text
            if len(text) > LONGEST - 100:
                return Example(f"{text}。", "duties", frames)
        text += chance.choice(between)
    return Example(f"{text[:-1]}。", "duties", frames)


def _clauses(example: Example) -> Iterator[Example]:
    """Yield each clause that is whole without its subject, and opens with its verb or nearly."""
    for match in _CLAUSE.finditer(example.text):
        start, end = match.span()
        own = [frame for frame in example.frames if start <= frame.predicate.start < end]
        actors = [mark for frame in own for mark in frame.arguments if mark.label == "actor"]
        if own and actors and start < actors[-1].end <= own[0].predicate.start:
            start = actors[-1].end
        if not own or any(mark.end > start and mark.start < end for mark in actors):
            continue
        bare = [
            Frame(frame.predicate, tuple(m for m in frame.arguments if m.label != "actor"))
            for frame in own
        ]
        spans = [mark for frame in bare for mark in (frame.predicate, *frame.arguments)]
        lead = example.text[start : min(mark.start for mark in spans)]
        if (
            all(frame.predicate.label == "must" for frame in own)
            and all(start <= mark.start and mark.end <= end for mark in spans)
            and len(lead) <= 3
            and not re.search(r"[等并也要应须负\W\d①-⑳]", lead)
            and not (own[0].predicate.start > start + 3 and end - own[0].predicate.end < 2)
        ):
            yield Example(example.text[start:end], "duties", [f.moved(-start) for f in bare])
