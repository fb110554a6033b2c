"""Cutting a text into segments, and those into passages short enough to tell one thing."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from stormplan.model.language import HAN, language_of, pattern, sentences
from stormplan_advisor.words import lemma, length, thesaurus

LONG = 25
"""Words past which a sentence is taken to run on."""
SHORTEST = 5
LONGEST = 60


def segments(text: str, lines: bool = False) -> list[str]:
    """Return a text's lines, blank ones too so that they keep their numbers, or its sentences."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if lines:
        return [line.strip() for line in text.rstrip().split("\n")] if text.strip() else []
    if re.search(r"[.!?](?:\s|$)", text):
        # In prose, a full line that an editor wrapped goes on in lower case.
        text = re.sub(r"(?<=.{40}[a-z,])[ \t]{0,4}\n[ \t]*(?=[a-z])", " ", text)
    return [part for start, end in sentences(text) for part in _cut(text[start:end], LONGEST)]


def passages(segment: str) -> list[str]:
    text = re.sub(
        r"[０-９Ａ-Ｚａ-ｚ]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), segment
    )
    parts = (part for start, end in sentences(text) for part in _cut(text[start:end], LONG))
    return [" ".join(part.split()) for part in parts if length(part)]


def clauses(text: str) -> list[str]:
    """Cut a passage where both sides say something; a list of things stays whole."""
    cuts = [0]
    joints = [
        joint.span() for joint in pattern(language_of(text), "retelling", "joints").finditer(text)
    ]
    for (start, end), (following, _) in pairwise([*joints, (len(text), 0)]):
        if _has_verb(text[cuts[-1] : start]) and _has_verb(text[end:following]):
            cuts.append(end)
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)])]


def _has_verb(text: str) -> bool:
    if language_of(text) == "zh":
        return length(text) >= 3
    known = thesaurus()
    return any(
        (word in known.irregular or word.endswith("ed")) and lemma(word) in known.verbs
        for word in re.findall("[a-z]+", text.lower())
    ) or bool(pattern("en", "retelling", "intention").search(text))


def trigrams(text: str) -> list[tuple[str, str, str]]:
    units = re.findall(rf"[{HAN}]|[^\W{HAN}]+", text.lower())
    return list(zip(units, units[1:], units[2:], strict=False))


def _cut(sentence: str, most: int) -> Iterator[str]:
    if length(sentence) <= most:
        yield sentence
        return
    joins = pattern(language_of(sentence), "retelling", "joins").finditer(sentence)
    cuts = [0]
    for at in (join.end() for join in joins):
        if min(length(sentence[cuts[-1] : at]), length(sentence[at : at + 80])) >= SHORTEST:
            cuts.append(at)
    for start, end in pairwise([*cuts, len(sentence)]):
        yield from _evenly(sentence[start:end].strip())


def _evenly(text: str) -> Iterator[str]:
    """Cut what has no joins into equal parts, since an encoder reads only so far."""
    if length(text) <= LONGEST:
        yield text
        return
    units = re.findall(r"[!-~]{1,40}\s*|.", text)
    size = math.ceil(len(units) / math.ceil(length(text) / LONG))
    for start in range(0, len(units), size):
        yield "".join(units[start : start + size]).strip()
