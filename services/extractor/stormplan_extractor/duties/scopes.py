"""How far a condition reaches."""

from collections.abc import Iterator, Sequence

from stormplan.model.language import Language, pattern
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
