"""Duties that the tagger left out, where the words leave little doubt."""

from collections.abc import Iterator, Sequence

from stormplan.model.language import Language, pattern
from stormplan.model.reading import Clause
from stormplan_extractor.tagging.scheme import Frame, Mark

CHANCE = 0.5
"""How likely a verb that only a rule found is taken to be, so that a reviewer looks at it."""


def with_missed_verbs(text: str, frames: Sequence[Frame], language: Language) -> list[Frame]:
    """Add each clause of a chain of duties that opens with a plain order and was given no role."""
    marks = [mark for frame in frames for mark in (frame.predicate, *frame.arguments)]
    subjects = {mark.end for mark in marks if mark.label == "actor"}
    added = []
    for order in pattern(language, "duties", "plain_order").finditer(text) if frames else ():
        start, end = order.span()
        if any(mark.start < end and start < mark.end for mark in marks):
            continue
        if not (start in subjects or text[start - 1 : start] in ("，", ",")):
            continue
        # Its subject is that of the verb after it, if that one's stands right here.
        shared = (f.arguments for f in frames if any(m.end == start for m in f.arguments))
        actors = [mark for mark in next(shared, ()) if mark.label == "actor"]
        object = [Mark("object", *order.span("object"))] if order["object"] else []
        added.append(Frame(Mark("must", *order.span("verb")), (*actors, *object), CHANCE, CHANCE))
    return sorted((*frames, *added), key=lambda frame: frame.predicate.start)


def named_tasks(clause: Clause, language: Language) -> list[Frame]:
    """Return the task that a body's table cell only names: "Generation of impact estimates"."""
    is_assigned = clause.kind == "body" and clause.in_table and clause.actors
    task = pattern(language, "duties", "named_task").match(clause.text) if is_assigned else None
    if not task:
        return []
    verb, object = Mark("must", *task.span("verb")), Mark("object", *task.span("object"))
    return [Frame(verb, (object,), CHANCE, CHANCE)]


def terse_verbs(text: str, language: Language) -> list[tuple[int, float]]:
    """Return a doubt for each verb in a checklist's style: "crews placed on standby"."""
    terse = pattern(language, "duties", "terse").finditer(text)
    return [(order.start("verb"), CHANCE) for order in terse]


def with_approvers(text: str, frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    """Follow "submit it to the chief for approval" by the chief's own duty."""
    verbs = [frame.predicate for frame in frames]
    for frame in frames:
        yield frame
        asked = pattern(language, "duties", "for_approval").match(text, frame.predicate.start)
        if asked and frame.predicate.label == "must":
            verb = Mark("must", *asked.span("verb"))
            if not any(other.start < verb.end and verb.start < other.end for other in verbs):
                kept = [mark for mark in frame.arguments if mark.label == "condition"]
                actor = Mark("actor", *asked.span("actor"))
                yield frame._replace(predicate=verb, arguments=(*kept, actor))
