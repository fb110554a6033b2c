"""Which negations forbid: "nobody shall" does, "not later than" and "not only" do not."""

import re
from collections.abc import Iterator, Sequence

from stormplan.model.language import Language, lexicon, pattern
from stormplan_extractor.tagging.scheme import Frame, Mark


def without_idioms(text: str, language: Language) -> str:
    """Return `text` with blanks for those negations, so that any that is left is a real one."""
    return pattern(language, "duties", "no_ban").sub(lambda idiom: " " * len(idiom[0]), text)


def affirmed(text: str, frames: Sequence[Frame], language: Language) -> list[Frame]:
    """Turn each prohibition that rests on such a negation into the order that it is."""
    found = [_unconditional(text, frame, language) for frame in frames]
    for idiom in pattern(language, "duties", "no_ban").finditer(text):
        found = list(_around(idiom, found, language))
    return found


def _around(idiom: re.Match[str], frames: Sequence[Frame], language: Language) -> Iterator[Frame]:
    text, pauses = idiom.string, lexicon(language, "duties")["pauses"]
    start = max(text.rfind(pause, 0, idiom.start()) for pause in pauses) + 1
    end = min((at for p in pauses if (at := text.find(p, idiom.end())) >= 0), default=len(text))
    own = [frame for frame in frames if start <= frame.predicate.start < end]
    inside = [frame for frame in own if idiom.start() <= frame.predicate.start < idiom.end()]
    is_banned = pattern(language, "duties", "negative").search(
        without_idioms(text[start:end], language)
    )
    for frame in frames:
        if frame in inside and idiom.lastgroup == "verb":
            yield _with_verb(frame, Mark("must", *idiom.span("verb")))
        elif frame not in inside:
            frame = _widened(frame, idiom, is_limited=frame in own and idiom.lastgroup == "limit")
            if start <= frame.predicate.start < end and not is_banned:
                label = "must" if frame.predicate.label == "must_not" else frame.predicate.label
                frame = frame._replace(predicate=frame.predicate._replace(label=label))
            yield frame


def _with_verb(frame: Frame, verb: Mark) -> Frame:
    marks = (
        mark._replace(start=verb.end) if mark.start < verb.end <= mark.end else mark
        for mark in frame.arguments
    )
    return frame._replace(predicate=verb, arguments=tuple(m for m in marks if m.start < m.end))


def _widened(frame: Frame, idiom: re.Match[str], *, is_limited: bool) -> Frame:
    """Give a span the whole of an idiom that it cuts, since half of one says the opposite."""
    start, end = idiom.span()
    kept = []
    for mark in frame.arguments:
        if is_limited and mark.label == "time" and mark.start <= end and start <= mark.end:
            start, end = min(start, mark.start), max(end, mark.end)
        elif mark.label in ("time", "condition") and idiom.start() < mark.start < idiom.end():
            kept.append(mark._replace(start=idiom.start()))
        else:
            kept.append(mark)
    return frame._replace(arguments=(*kept, *[Mark("time", start, end)] * is_limited))


def _unconditional(text: str, frame: Frame, language: Language) -> Frame:
    """What is done "whether or not power is lost", or "otherwise", does not wait for that case."""
    concession, otherwise = (pattern(language, "duties", k) for k in ("regardless", "otherwise"))

    def binds(mark: Mark) -> bool:
        is_left = mark.label == "condition" and otherwise.search(
            text, mark.end, frame.predicate.start
        )
        return not (is_left or concession.fullmatch(text, mark.start, mark.end))

    kept = (m for m in frame.arguments if m.label not in ("condition", "exception") or binds(m))
    return frame._replace(arguments=tuple(kept))


def with_negative_subjects(
    text: str, frames: Sequence[Frame], language: Language
) -> Iterator[Frame]:
    """Make "nobody shall remain" a ban, and let "it is forbidden" bind everyone."""
    nobody, dummy = (pattern(language, "duties", key) for key in ("nobody", "dummy"))
    floor = 0
    for frame in frames:
        verb = frame.predicate
        subjects = (
            m for m in frame.arguments if m.label == "actor" and floor <= m.start < verb.start
        )
        if verb.label != "lead" and any(nobody.match(text, mark.start) for mark in subjects):
            verb = verb._replace(label="must_not")
        kept = (m for m in frame.arguments if m.label != "actor" or not dummy.match(text, m.start))
        floor = verb.end
        yield frame._replace(predicate=verb, arguments=tuple(kept))
