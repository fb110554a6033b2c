"""Rules of the labelling guide that hold always, and so need not be left to the tagger."""

from collections.abc import Iterator, Sequence

from stormplan.model.language import Language, pattern
from stormplan_extractor.tagging.scheme import Frame, Mark


def with_subjects(text: str, frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    """Give each body of a list its own span, and a verb chained to the last one its actors.

    Those who only attend a meeting do not take over from its chair.
    """
    last: Frame | None = None
    meetings = [match.span() for match in pattern(language, "duties", "guests").finditer(text)]
    led = {m.end(): m.start("lead") for m in pattern(language, "duties", "led").finditer(text)}
    subjects: dict[int | None, list[Mark]] = {}
    for frame in frames:
        whole = _bracketed(text, _actors(frame))
        listed = [one for mark in whole for one in _bodies(text, mark, language)]
        actors = _rejoined(text, listed, language)
        verb = frame.predicate.start
        if any(start <= verb < end for start, end in meetings):
            yield _with(frame, actors)
            continue
        actors = [m for m in actors if not any(a <= m.start < b <= verb for a, b in meetings)]
        actors = _nearest_list(actors, frames, verb)
        if last and actors and all(_is_part(mark, _actors(last)) for mark in actors):
            actors = _actors(last)
        if last and not actors:
            between = text[last.predicate.end : frame.predicate.start]
            if pattern(language, "duties", "chained").fullmatch(between):
                actors = _actors(last)
        # After "A牵头，B配合，" the work is A's too.
        actors = subjects[verb] = list(dict.fromkeys(subjects.get(led.get(verb), []) + actors))
        last = _with(frame, actors)
        yield last


def _bracketed(text: str, actors: list[Mark]) -> list[Mark]:
    """Join the pieces of a name that was cut inside its brackets."""
    joined: list[Mark] = []
    for mark in actors:
        name = text[joined[-1].start : joined[-1].end] if joined else ""
        unclosed = sum(map(name.count, "(（")) > sum(map(name.count, ")）"))
        joined.append(joined.pop()._replace(end=mark.end) if unclosed else mark)
    return joined


def _rejoined(text: str, actors: list[Mark], language: Language) -> list[Mark]:
    """Join the items of a list that make one actor: 局长或副局长、主任; 水库、闸坝等管理单位."""
    one_actor, gap = (pattern(language, "duties", key) for key in ("one_actor", "between_bodies"))
    joined: list[Mark] = []
    for mark in reversed(actors):
        touches = joined and gap.fullmatch(text, mark.end, joined[-1].start)
        if touches and one_actor.fullmatch(text[mark.start : joined[-1].end]):
            mark = mark._replace(end=joined.pop().end)
        joined.append(mark)
    return joined[::-1]


def _nearest_list(actors: list[Mark], frames: Sequence[Frame], verb: int) -> list[Mark]:
    """Of subjects with another duty's verb between them, keep those nearest to this one's."""
    verbs = [frame.predicate.start for frame in frames]
    before = [mark.start for mark in actors if mark.start < verb]
    floor = max((at for at in verbs if before and at < before[-1]), default=-1)
    return [mark for mark in actors if mark.start > floor]


def _is_part(mark: Mark, names: list[Mark]) -> bool:
    return any(name.start <= mark.start and mark.end <= name.end for name in names)


def _with(frame: Frame, actors: list[Mark]) -> Frame:
    rest = (mark for mark in frame.arguments if mark.label != "actor")
    return frame._replace(arguments=tuple(sorted((*actors, *rest), key=lambda mark: mark.start)))


def _actors(frame: Frame) -> list[Mark]:
    return [mark for mark in frame.arguments if mark.label == "actor"]


def _bodies(text: str, mark: Mark, language: Language) -> Iterator[Mark]:
    start = mark.start
    if not pattern(language, "duties", "one_body").search(text, mark.start, mark.end):
        for gap in pattern(language, "duties", "between_bodies").finditer(
            text, mark.start, mark.end
        ):
            yield mark._replace(start=start, end=gap.start())
            start = gap.end()
    yield mark._replace(start=start)
