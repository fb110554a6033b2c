"""Mend the tagger's frames where they contradict each other, or the words of the text."""

from collections.abc import Iterator, Sequence

from stormplan.model.language import Language, lexicon, pattern
from stormplan_extractor.duties.negations import affirmed, with_negative_subjects, without_idioms
from stormplan_extractor.tagging.scheme import Frame, Mark

_CIRCUMSTANCES = ("condition", "time", "exception")


def mended(
    text: str, sentences: Sequence[tuple[int, int]], frames: Sequence[Frame], language: Language
) -> Iterator[Frame]:
    """Yield the frames that are duties, each with a modality that the text bears out."""
    frames = list(with_negative_subjects(text, affirmed(text, frames, language), language))
    for start, end in sentences:
        own = [frame for frame in frames if start <= frame.predicate.start < end]
        own = [frame for frame in own if not _is_circumstance(frame, own)]
        if own and _is_history(text, start, own[0], language):
            continue
        sentence = without_idioms(text[start:end], language)
        for frame, following in zip(own, [*own[1:], None], strict=False):
            label, verb, _ = frame.predicate
            if kind := _modality(sentence, label, verb - start, language):
                frame = _told(frame._replace(predicate=frame.predicate._replace(label=kind)))
                frame = _counted(text, _cut(text, frame, following, language), following, language)
                yield _timed(text, frame, language)


def _is_history(text: str, start: int, first: Frame, language: Language) -> bool:
    """Whether a sentence tells what someone did: "the clusters adjusted their plans"."""
    verb = first.predicate.start
    return (
        any(mark.label == "actor" and start <= mark.start < verb for mark in first.arguments)
        and bool(pattern(language, "duties", "past").match(text, verb))
        and not pattern(language, "duties", "not_past").search(text, start, verb)
    )


def _told(frame: Frame) -> Frame:
    """In "inform A, B and C", B is told too, and is not who tells."""
    told = [mark.start for mark in frame.arguments if mark.label == "recipient"]
    first, last = max(frame.predicate.start, min(told, default=0)), max(told, default=0)
    return frame._replace(
        arguments=tuple(
            mark._replace(label="recipient")
            if mark.label == "actor" and first < mark.start < last
            else mark
            for mark in frame.arguments
        )
    )


def _is_circumstance(frame: Frame, sentence: list[Frame]) -> bool:
    """The verb of "when level II is declared" is no duty."""
    _, start, end = frame.predicate
    return any(
        mark.label in _CIRCUMSTANCES and mark.start <= start and end <= mark.end
        for other in sentence
        if other is not frame
        for mark in other.arguments
    )


def _modality(sentence: str, label: str, verb: int, language: Language) -> str | None:
    """Return None for a release ("need not"), and for a ban that no word of the sentence makes."""

    def says(kind: str, end: int = len(sentence)) -> bool:
        return bool(pattern(language, "duties", kind).search(sentence, 0, end))

    if label == "lead":
        return label
    if says("releases", verb):
        return None
    if says("forbids", verb):
        return "must_not"
    if label == "must_not" and says("negative"):
        return "must_not"
    if says("allows", verb):
        return "may"
    if label == "must_not":
        return None
    return "may" if label == "may" and says("permissive") else "must"


def _cut(text: str, frame: Frame, following: Frame | None, language: Language) -> Frame:
    """End an object before the next duty's verb, where a pause parts the two."""
    if not following:
        return frame
    marks = []
    for mark in frame.arguments:
        verb = following.predicate.start
        if mark.label == "object" and frame.predicate.start < mark.start < verb < mark.end:
            gap = pattern(language, "duties", "before_next").search(text, mark.start + 1, verb)
            mark = mark._replace(end=gap.start()) if gap else mark
        marks.append(mark)
    return frame._replace(arguments=tuple(marks))


def _counted(text: str, frame: Frame, following: Frame | None, language: Language) -> Frame:
    """In "每天巡查堤防3次" the count after the verb belongs to the interval before it."""
    regular = pattern(language, "duties", "regularly")
    if not any(m.label == "time" and regular.search(text, *m[1:]) for m in frame.arguments):
        return frame
    verb = frame.predicate.end
    pauses = (text.find(pause, verb) for pause in lexicon(language, "duties")["pauses"])
    end = min(
        at for at in (*pauses, following.predicate.start if following else len(text)) if at >= 0
    )
    if not (count := pattern(language, "times", "count").search(text, verb, end)):
        return frame
    start, end = count.span()
    marks = [Mark("time", start, end)]
    for mark in frame.arguments:
        if mark.end <= start or end <= mark.start:
            marks.append(mark)
        elif mark.label == "time" and mark.start < start:
            return frame
        else:
            pieces = (mark._replace(end=start), mark._replace(start=end))
            marks += [piece for piece in pieces if piece.start < piece.end]
    return frame._replace(arguments=tuple(sorted(marks, key=lambda mark: mark.start)))


def _timed(text: str, frame: Frame, language: Language) -> Frame:
    """What is done "at any time" does not keep to the hours of the clause before it."""
    verb = frame.predicate.start
    start = max(text.rfind(pause, 0, verb) for pause in lexicon(language, "duties")["pauses"]) + 1
    if not pattern(language, "duties", "promptly").search(text, start, verb):
        return frame
    regular = pattern(language, "duties", "regularly")
    return frame._replace(
        arguments=tuple(
            mark
            for mark in frame.arguments
            if mark.label != "time" or mark.end > start or not regular.search(text, *mark[1:])
        )
    )
