"""Paragraphs cut where one holds several things: two headings, or a heading and its text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stormplan.model.language import HAN
from stormplan_extractor.documents.blocks import EMPHASISED, Paragraph
from stormplan_extractor.documents.markers import Marker, marker_of
from stormplan_extractor.structure.bodies import in_charge
from stormplan_extractor.structure.levels import TIMETABLE, levels_named
from stormplan_extractor.structure.tree import RUN_IN
from stormplan_extractor.structure.words import Words

_CHINESE_BREAK = re.compile(
    rf"(?<=[。：；]) (?=[{HAN}])"
    r"|(?<=[。；;：:]) ?(?=[(（][\d一二三四五六七八九十]{1,2}[)）]|[①-⑳])"
    rf"|(?<=[。；;：]) ?(?=\d\d?[.、] ?[{HAN}])"
    rf"|(?<=。) ?(?=\d\.\d)|(?<=[{HAN}]) ?(?=\d\d?(?:\.\d\d?){{1,7}} ?[{HAN}])"
)
_CHINESE_GAP = re.compile(rf"(?<=[{HAN}）)]) (?=[{HAN}《“（(【①]|\d{{1,2}}[. ])")
_LABEL = re.compile(
    r"(.{2,110}?)(?:[:：。]|\.(?<!No\.)(?<!Dept\.)(?= )| [-–—](?= )|(?<=\w)—)\s*(?=\S)"
)


def pieces(paragraph: Paragraph, words: Words) -> Iterator[Paragraph]:
    parts = _chinese_parts(paragraph.text, words) if words.language == "zh" else [paragraph.text]
    for text in parts:
        part = paragraph if len(parts) == 1 else replace(paragraph, text=text, lines=())
        for _ in range(4):
            if not (cut := _run_in(part, words)):
                break
            yield cut[0]
            part = cut[1]
        yield part


def _chinese_parts(text: str, words: Words) -> list[str]:
    parts, start = [], 0
    for match in _CHINESE_BREAK.finditer(text):
        end, rest = match.start(), text[match.end() : match.end() + 48]
        numbered = rest[:1].isdigit()
        if numbered and (not marker_of(rest) or re.match(r"[\d.]+ ?[条款节]", rest)):
            continue
        # In running text, "见4.2 应急响应" is a reference.
        titles = end - start < 80 and _is_numbered_title(text[start:end], words)
        if numbered and text[end - 1] not in "。；;：" and not titles:
            continue
        parts.append(text[start:end])
        start = match.end()
    return [p for part in [*parts, text[start:]] for p in _after_titles(part.strip(), words) if p]


def _is_numbered_title(text: str, words: Words) -> bool:
    marker = marker_of(text)
    title = text[marker.end :] if marker else ""
    return bool(marker and marker.path and words.looks_like_title(title.split(" ")[-1]))


def _after_titles(text: str, words: Words) -> Iterator[str]:
    """Cut "4 应急响应 4.1 总体要求 正文" at the spaces that end its titles."""
    while (marker := marker_of(text)) and (gap := _CHINESE_GAP.search(text, marker.end, 48)):
        title, rest = text[marker.end : gap.start()], text[gap.end() :]
        longest = 24 if marker.path or marker.division or marker.text[-1] == "、" else 8
        if marker.bullet or not 1 < len(title) <= longest or not words.could_be_title(title):
            break
        if "，" in title or not (marker_of(rest) or re.match(r"\D.*[，。：:]", rest)):
            break
        yield text[: gap.start()]
        text = rest
    yield text


def _run_in(paragraph: Paragraph, words: Words) -> tuple[Paragraph, Paragraph] | None:
    """Cut "(2) Condition X-RAY. All vessels shall" after its title."""
    if paragraph.rank is not None and paragraph.rank < EMPHASISED:
        return None
    marker = marker_of(paragraph.text)
    start = marker.end if marker else 0
    rest = paragraph.text[start:]
    if marker and not marker.bullet and _opens_list(marker_of(rest)) and rest[0] == "(":
        end = start
    elif (match := _LABEL.match(rest)) and _is_label(match, marker, paragraph.lead, words):
        end = start + match.end()
    else:
        return None
    title = replace(paragraph, text=paragraph.text[:end].rstrip(" -–—"), rank=RUN_IN, lines=())
    return title, replace(paragraph, text=paragraph.text[end:], rank=None, lead="", lines=())


def _opens_list(marker: Marker | None) -> bool:
    return marker is not None and any(value == 1 for _, value in marker.readings)


def _is_lead_time(text: str, words: Words) -> bool:
    """Whether `text` is the end of a title such as "Phase I - Alert: 48 hours before impact"."""
    is_timed = any(level.scale == TIMETABLE for level in levels_named(text, words))
    return is_timed and words.length(text) <= 7 and not words.orders(text)


def _is_label(match: re.Match[str], marker: Marker | None, lead: str, words: Words) -> bool:
    label = match[1]
    if not words.could_be_title(label) or label.count("(") != label.count(")"):
        return False
    rest = match.string[match.end() :]
    name = re.sub(r" ?\(.*\)", "", label)
    if levels_named(label, words) and words.length(name) <= 9 and not re.search("[，,]", name):
        # "Level 2: Partial Activation" is one title.
        is_title = words.looks_like_title(rest) or _is_lead_time(rest, words)
        # "The County normally operates at Level 3." is a sentence.
        is_plain = match[0].rstrip().endswith(".") and not (marker or lead)
        is_sentence = is_plain and not words.looks_like_title(name)
        is_apart = rest.endswith(("。", ".", "：")) or match[0].endswith("。") or marker_of(rest)
        return not is_sentence and (not is_title or bool(is_apart))
    if any(words.outline(key).fullmatch(label) for key in ("trigger_title", "action_title")):
        return True
    if words.language == "zh":
        keys = ("trigger_title", "action_title") if len(label) <= 4 else ("trigger_title",)
        return len(label) <= 8 and any(words.outline(key).search(label) for key in keys)
    if words.bodies("assigned").match(match.string):
        return False
    styled = bool(lead) and lead.rstrip(".:–—- ").endswith(label)
    if marker is None or marker.bullet:
        sign = match[0].rstrip()[-1]
        parted = sign == ":" or (sign != "." and words.opens_with_verb(rest))
        return parted and bool(in_charge(label, words))
    listed = _opens_list(marker_of(rest))
    return styled or listed or (words.looks_like_title(label) and words.length(label) <= 6)
