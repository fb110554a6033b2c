"""What the triage model sees of a message: the encoder's states, and hashed words."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from stormplan.model.language import HAN
from stormplan_extractor.tagging.scheme import Floats, Integers
from stormplan_extractor.tagging.tagger import Tagger, means
from stormplan_extractor.triage import gazetteer

BUCKETS = 1 << 17
"""Words are hashed, so the model holds no one's name."""
CONTEXT_BUCKETS = 1 << 13
LONGEST = 2000
"""Characters of a message that are read."""

_NOISE = re.compile(r"^RT\b:?|@\w+:?|https?://[!-~]+|\[(?:url|phone|email)\]|#")
_TERM = re.compile(rf"[{HAN}]|[A-Z]?[a-z]+|[^\W\d_{HAN}]+|\d+|[!?#@$]")
_NAME = re.compile(rf"[^\W\d_{HAN}]+")


class Seen(NamedTuple):
    pooled: Floats
    terms: Integers
    words: list[tuple[int, int]]
    """The words that might be part of a place's name."""
    states: Floats
    contexts: Integers
    """For each such word, the buckets of its shape and of its neighbours."""


def see(tagger: Tagger, texts: Sequence[str]) -> list[Seen]:
    texts = [text[:LONGEST] for text in texts]
    # Blanking keeps every word where it stands.
    clean = [_NOISE.sub(lambda noise: " " * len(noise[0]), text) for text in texts]
    encoded = list(tagger.lower(clean))
    pooled = means([(window, vector) for window, _, vector in encoded], len(texts))
    tokens: list[dict[int, Floats]] = [{} for _ in texts]
    for window, hidden, _ in encoded:
        own = zip(window.offsets[window.first : -1], hidden[window.first : -1], strict=True)
        tokens[window.text].update((end, state) for (_, end), state in own)
    width = encoded[0][1].shape[1] if encoded else 0
    found = []
    for text, blanked, vector, states in zip(texts, clean, pooled, tokens, strict=True):
        words, contexts = _candidates(text, blanked) if states else ([], [])
        ends = sorted(states)
        rows = [states[ends[min(bisect_right(ends, at), len(ends) - 1)]] for at, _ in words]
        matrix = np.array(rows, np.float32).reshape(-1, width)
        found.append(
            Seen(vector, _terms(text), words, matrix, np.array(contexts, np.int64).reshape(-1, 6))
        )
    return found


def _terms(text: str) -> Integers:
    words = [("0" * len(w) if w.isdigit() else w.lower()) for w in _TERM.findall(text)]
    stems = (f"{word[:5]}*" for word in words if len(word) > 4)
    terms = {*words, *stems, *map(" ".join, pairwise(words)), ""}
    return np.unique([crc32(term.encode()) % BUCKETS for term in terms])


def _candidates(text: str, blanked: str) -> tuple[list[tuple[int, int]], list[list[int]]]:
    matches = list(_NAME.finditer(blanked))
    keys = [m[0].lower() if m[0].isascii() else gazetteer.key(m[0]) for m in matches]
    longest = [0] * len(keys)
    for at in range(len(keys)):
        for count in range(1, min(3, len(keys) - at) + 1):
            if gazetteer.known("".join(keys[at : at + count])):
                longest[at : at + count] = [max(n, count) for n in longest[at : at + count]]
    shapes = [
        f"{match[0][0].isupper()}{match[0].isupper()}{count}"
        for match, count in zip(matches, longest, strict=True)
    ]
    keys.append("")
    shapes.append("")
    words, contexts = [], []
    for at, match in enumerate(matches):
        if match[0][0].isupper() or longest[at]:
            start, end = match.span()
            people = max((site.people for site in gazetteer.sites(match[0])[:1]), default=0)
            clues = (
                f"{shapes[at]} {len(str(int(people)))}",
                f"< {keys[at - 1]}",
                f"> {keys[at + 1]}",
                f"< {shapes[at - 1]} {shapes[at]}",
                f"> {shapes[at]} {shapes[at + 1]}",
                f"{text[start - 1 : start]}{shapes[at]}{text[end : end + 1]}",
            )
            words.append((start, end))
            contexts.append([crc32(clue.encode()) % CONTEXT_BUCKETS for clue in clues])
    return words, contexts
