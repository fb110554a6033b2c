"""How far a condition or a time reaches."""

from collections.abc import Iterator, Sequence
from string import digits

from stormplan.model.language import Language, pattern
from stormplan_extractor.duties.times import stated
from stormplan_extractor.tagging.scheme import Frame, Mark


def with_conditions(text: str, frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    """A condition that opens a chain of verbs governs them all, up to the next one or a stop."""
    stop, opening, request, other_case = (
        pattern(language, "duties", key)
        for key in ("stops", "opening_condition", "on_request", "other_case")
    )
    governing: list[Mark] = []
    floor = 0
    for frame in _whole(text, frames, language):
        verb = frame.predicate.start
        own = [mark for mark in frame.arguments if mark.label == "condition"]
        stops = [match.end() for match in stop.finditer(text, floor, verb)]
        if stops or not floor:
            start = stops[-1] if stops else 0
            governing = [m for m in own if m.start >= start and opening.match(text, m.end - 1)]
            if not own and (asked := request.match(text, start, verb)):
                governing = [Mark("condition", *asked.span())]
        elif own not in ([], governing) or other_case.search(text, floor, verb):
            governing = []
        floor = frame.predicate.end
        # A prohibition that is wrongly narrowed would be broken.
        is_settled = own or frame.predicate.label == "must_not"
        yield frame if is_settled else frame._replace(arguments=(*governing, *frame.arguments))


def _whole(text: str, frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    """A condition of several cases starts with its sentence, and not with its last case."""
    starts = {mark.start for frame in frames for mark in (frame.predicate, *frame.arguments)}
    cases = {
        match.end(): match.start()
        for match in pattern(language, "duties", "earlier_cases").finditer(text)
        if not starts.intersection(range(*match.span()))
    }
    for frame in frames:
        yield frame._replace(
            arguments=tuple(
                mark._replace(start=cases[mark.start])
                if mark.label == "condition" and mark.start in cases
                else mark
                for mark in frame.arguments
            )
        )


def with_times(text: str, frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    """A deadline reaches as far as the next one, and a year to the end of its sentence."""
    stop, dated = (pattern(language, "duties", key) for key in ("stops", "dated"))
    for frame in frames:
        verb = frame.predicate.start
        marks = [_with_figure(text, m) if m.label == "time" else m for m in frame.arguments]
        earlier = [mark for mark in marks if mark.label == "time" and mark.end <= verb]
        deadlines = [m for m in earlier if stated("within", text[m.start : m.end], language)]
        spent = sorted(deadlines, key=lambda mark: mark.start)[:-1]
        spent += [
            m for m in earlier if dated.search(text, *m[1:]) and stop.search(text, m.end, verb)
        ]
        yield frame._replace(arguments=tuple(mark for mark in marks if mark not in spent))


def _with_figure(text: str, time: Mark) -> Mark:
    """Give back its figure to a time that was cut after it: 1|小时内."""
    return time._replace(start=len(text[: time.start].rstrip(digits)))
