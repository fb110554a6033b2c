"""Cut a paragraph where nothing refers back, since the tagger errs more on long texts."""

from collections.abc import Callable, Iterator, Sequence

from stormplan.model.language import language_of, pattern, sentences
from stormplan_extractor.tagging.tagger import Tagged


def tag_paragraphs(texts: Sequence[str], tag: Callable[[list[str]], list[Tagged]]) -> list[Tagged]:
    places = [(at, *span) for at, text in enumerate(texts) for span in _passages(text)]
    parts = tag([texts[at][start:end] for at, start, end in places])
    found = [Tagged([], []) for _ in texts]
    for (at, start, _), (frames, doubts) in zip(places, parts, strict=True):
        found[at].doubts.extend((place + start, chance) for place, chance in doubts)
        found[at].frames.extend(frame.moved(start) for frame in frames)
    return found


def _passages(text: str) -> Iterator[tuple[int, int]]:
    refers_back = pattern(language_of(text), "duties", "refers_back")
    first = 0
    for start, end in sentences(text)[1:]:
        if not refers_back.search(text[start:end]):
            yield first, start
            first = start
    yield first, len(text)
