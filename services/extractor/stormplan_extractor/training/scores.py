"""Score a tagger against labelled examples."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from stormplan_extractor.tagging.scheme import Frame, Mark
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training.corpora import Example


def f1(gold: Counter[Hashable], found: Counter[Hashable]) -> float:
    return 2 * (gold & found).total() / max(1, gold.total() + found.total())


def argument_f1(tagger: Tagger, examples: Sequence[Example]) -> float:
    """Return the F1 of exact spans and roles, given the predicates, as PropBank is scored."""
    wanted = [
        [frame for frame in example.frames if frame.predicate.label in ("verb", "noun")]
        for example in examples
    ]
    given = [[frame.predicate for frame in frames] for frames in wanted]
    tagged = tagger.tag([example.text for example in examples], "roles", given=given)

    def spans(frames: Sequence[Sequence[Frame]]) -> Counter[Hashable]:
        return Counter(
            (at, frame.predicate.end, _trimmed(examples[at].text, mark))
            for at, own in enumerate(frames)
            for frame in own
            for mark in frame.arguments
        )

    return f1(spans(wanted), spans([one.frames for one in tagged]))


def duty_f1(tagger: Tagger, examples: Sequence[Example]) -> float:
    """Return the F1 of duties, each right only if its modality and its exact spans are."""
    tagged = tagger.tag([example.text for example in examples], "duties")
    gold: Counter[Hashable] = Counter()
    found: Counter[Hashable] = Counter()
    for example, (frames, _) in zip(examples, tagged, strict=True):
        gold.update(key for frame in example.frames for key in duty_keys(example.text, frame))
        found.update(key for frame in frames for key in duty_keys(example.text, frame))
    return f1(gold, found)


def judged(tagger: Tagger, examples: Sequence[Example]) -> Iterator[tuple[Frame, bool]]:
    """Yield each duty found, and whether its verb, modality, actors and object are the labels'."""
    tagged = tagger.tag([example.text for example in examples], "duties")
    for example, (frames, _) in zip(examples, tagged, strict=True):
        for frame in frames:
            yield frame, any(_agree(frame, label) for label in example.frames)


def _agree(frame: Frame, label: Frame) -> bool:
    """Readers differ on where a span ends, so spans agree if they overlap."""

    def covered(one: Frame, other: Frame) -> bool:
        return all(
            any(
                m.label == o.label and m.start < o.end and o.start < m.end
                for o in (other.predicate, *other.arguments)
            )
            for m in (one.predicate, *one.arguments)
            if m.label in (one.predicate.label, "actor", "object")
        )

    return covered(frame, label) and covered(label, frame)


def duty_keys(text: str, frame: Frame) -> Iterator[Hashable]:
    def wording(mark: Mark) -> str:
        return text[mark.start : mark.end].strip()

    target = "".join(wording(mark) for mark in frame.arguments if mark.label == "object")
    for actor in [wording(mark) for mark in frame.arguments if mark.label == "actor"] or [""]:
        yield text, actor, frame.predicate.label, wording(frame.predicate), target


def _trimmed(text: str, mark: Mark) -> Mark:
    return mark._replace(start=mark.start + text[mark.start].isspace())
