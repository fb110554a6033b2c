"""The process that runs PDFium: a PDF comes in, and a line of JSON goes out for each page."""

import ctypes
import json
import math
import re
import resource
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stormplan_extractor.documents.blocks import MAX_PAGES, WIDE
from stormplan_extractor.documents.pdf.pages import (
    DAMAGED,
    ENCRYPTED,
    MEMORY,
    SECONDS,
    SECONDS_A_PAGE,
    THIN,
    TOO_LONG,
    Box,
    Page,
    Word,
)

MAX_SHAPES = 20_000
"""On one page. Past this it is a map, whose strokes are not a table's."""
MAX_STRIKES = MAX_LINKS = 500

_WORD = re.compile(f"[{WIDE}]|[^\\s{WIDE}\ufffe\x02]+[\ufffe\x02]?")
_BOLD = re.compile(rb"bold|black|heavy|demi|simhei", re.IGNORECASE)
_SYMBOLS = re.compile(rb"symbol|dings|dingbats", re.IGNORECASE)
_NOTE_MARK = re.compile(r"(?<=[a-zA-Z]{2}|[a-z)][.,;:])(\d{1,2})$")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

Turn = Callable[[float, float], tuple[float, float]]
_TURNS: list[Turn] = [
    lambda x, y: (x, -y),
    lambda x, y: (-y, -x),
    lambda x, y: (-x, y),
    lambda x, y: (y, x),
]


def main() -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _limit(resource.RLIMIT_AS, MEMORY)
    _limit(resource.RLIMIT_CPU, SECONDS)
    try:
        source = pdfium.PdfDocument(sys.stdin.buffer.read())
        if len(source) > MAX_PAGES:
            return TOO_LONG
        for index in range(len(source)):
            _limit(resource.RLIMIT_CPU, SECONDS + int(SECONDS_A_PAGE * index))
            page = source[index]
            text, quarter = _upright_text(page)
            print(json.dumps(_page(page, text, _TURNS[quarter], index + 1), default=_fields))
            page.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return ENCRYPTED if locked else DAMAGED
    return 0


def _limit(kind: int, most: int) -> None:
    # A lower limit from outside stands, and macOS has none on memory.
    with suppress(ValueError):
        resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def _fields(value: Page | Word) -> list[object]:
    return [getattr(value, name) for name in value.__slots__]


def _upright_text(page: Any) -> tuple[Any, int]:
    """Return a page's text, and by how many quarters most of it is turned."""
    text = page.get_textpage()
    count = text.count_chars()
    sample = (i for i in range(0, count, count // 40 + 1) if not raw.FPDFText_IsGenerated(text, i))
    angles = Counter(_quarter(text.raw, index) for index in sample)
    quarter = angles.most_common(1)[0][0] if angles else 0
    # PDFium orders the text as the page is shown.
    if page.get_rotation() != (rotation := -quarter % 4 * 90):
        page.set_rotation(rotation)
        text = page.get_textpage()
    return text, quarter


def _page(page: Any, text: Any, turn: Turn, number: int) -> Page:
    count = text.count_chars()
    characters = text.get_text_range()
    if len(characters) != count:
        codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(count))
        characters = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    shapes, pictures = _shapes(page)
    pictured = sum((box[2] - box[0]) * (box[3] - box[1]) for box in pictures)
    strokes, pictures = ([_turned(box, turn) for box in boxes] for boxes in (shapes, pictures))
    words = list(_words(text.raw, characters, turn))
    struck = sorted(_struck(text, _strikes(strokes, words), turn))
    gone = "".join(characters[index] for index in struck)
    if struck:
        kept = list(characters)
        for index in struck:
            kept[index] = " "
        words = list(_words(text.raw, "".join(kept), turn))
    _mark_links(page, words, turn)
    left, top, right, bottom = _turned(page.get_bbox(), turn)
    visible = "".join(word.text for word in words)
    garbled = len(_UNREADABLE.findall(visible)) > 0.5 * len(visible)
    # A scan often carries a typed page number or stamp.
    scanned = len(visible) < 40 and pictured > 0.5 * (right - left) * (bottom - top)
    unread = garbled or scanned or (not words and bool(pictures or len(shapes) > 20))
    return Page(number, top, bottom, unread, gone, strokes, pictures, words)


def _quarter(text: Any, index: int) -> int:
    angle = raw.FPDFText_GetCharAngle(text, index)
    return round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0


def _turned(box: Box, turn: Turn) -> Box:
    (x0, y0), (x1, y1) = turn(box[0], box[1]), turn(box[2], box[3])
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _strikes(strokes: list[Box], words: list[Word]) -> list[Box]:
    """Return the lines that may strike out words, as where tracked changes were printed."""
    ordered = sorted(words, key=lambda word: word.y)
    heights, found = [word.y for word in ordered], []
    for box in strokes:
        left, top, right, bottom = box
        y = (top + bottom) / 2
        if bottom - top > THIN or right - left < THIN:
            continue
        near = ordered[bisect(heights, y) : bisect(heights, y + 12)][:400]
        hit = [
            w for w in near if 0.18 < (w.y - y) / w.size < 0.5 and w.left < right and w.right > left
        ]
        if hit:
            found.append(box)
    return found[:MAX_STRIKES]


def _struck(text: Any, strikes: list[Box], turn: Turn) -> Iterator[int]:
    """Yield the characters under lines that start and end just where characters do."""
    indexes = range(text.count_chars() if strikes else 0)
    boxes = [_turned(text.get_charbox(index, loose=True), turn) for index in indexes]
    for start, top, end, bottom in strikes:
        y, slack = (top + bottom) / 2, 0.4 + (bottom - top) / 2
        under = {
            index: box
            for index, box in enumerate(boxes)
            if start < (box[0] + box[2]) / 2 < end and box[1] < y < box[3]
        }
        left = min((box[0] for box in under.values()), default=math.inf)
        right = max((box[2] for box in under.values()), default=math.inf)
        if abs(left - start) < slack and abs(right - end) < slack:
            yield from (i for i, b in under.items() if 0.25 < (y - b[1]) / (b[3] - b[1]) < 0.75)


def _mark_links(page: Any, words: list[Word], turn: Turn) -> None:
    """A web page that was printed keeps its links, which show its menus."""
    at, link, rect = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while at.value < MAX_LINKS and raw.FPDFLink_Enumerate(page.raw, at, ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
            raw.FPDFLink_GetAnnotRect(link, rect)
            box = _turned((rect.left, rect.bottom, rect.right, rect.top), turn)
            for word in words:
                if box[0] < (word.left + word.right) / 2 < box[2] and box[1] < word.y < box[3]:
                    word.link = at.value


def _words(text: Any, characters: str, turn: Turn) -> Iterator[Word]:
    rect, matrix, font = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()

    def box(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        return _turned((rect.left, rect.bottom, rect.right, rect.top), turn)

    for match in _WORD.finditer(characters):
        start, word = match.start(), match[0]
        raw.FPDFText_GetMatrix(text, start, matrix)
        size = abs(raw.FPDFText_GetFontSize(text, start)) * math.hypot(matrix.c, matrix.d)
        slant = math.degrees(math.atan2(matrix.b, matrix.a)) % 90
        first, last = box(start), box(match.end() - 1)
        # Slanted text is a watermark.
        if 10 < slant < 80 or not math.isfinite(size + sum(first) + sum(last)):
            continue
        font.value = b""
        raw.FPDFText_GetFontInfo(text, start, font, len(font), None)
        raw.FPDFText_GetCharOrigin(text, start, x, y)
        note, control = "", word < "\xa0" and not word.isprintable()
        if len(word) == 1 and (control or (word.isalpha() and _SYMBOLS.search(font.value))):
            word = "•"
        elif word[-1] in "\ufffe\x02":
            word = f"{word[:-1]}-"
        elif word[-1].isdigit() and _is_superscript(last, first):
            word, note, *_ = *_NOTE_MARK.split(word), ""
        spaced = start == 0 or characters[start - 1].isspace()
        bold = bool(_BOLD.search(font.value))
        right = max(first[2], last[2])
        baseline = turn(x.value, y.value)[1]
        yield Word(word, first[0], right, baseline, max(size, 1), bold, spaced, note)


def _is_superscript(box: Box, beside: Box) -> bool:
    height = beside[3] - beside[1]
    return box[3] - box[1] < 0.8 * height or box[3] < beside[3] - 0.25 * height


def _shapes(page: Any) -> tuple[list[Box], list[Box]]:
    """Return the straight strokes and specks of a page, and its pictures."""
    boxes: list[Box] = []
    pictures: list[Box] = []
    edges = [ctypes.c_float() for _ in range(4)]
    for kind, shape, placing in _objects(page.raw, None, 0):
        raw.FPDFPageObj_GetBounds(shape, *edges)
        box: Box = (edges[0].value, edges[1].value, edges[2].value, edges[3].value)
        width, height = box[2] - box[0], box[3] - box[1]
        if kind == raw.FPDF_PAGEOBJ_IMAGE and min(width, height) > THIN:
            pictures += [placing.on_rect(*box) if placing else box] * math.isfinite(sum(box))
            continue
        own = [box] if min(width, height) <= THIN or max(width, height) < 7 else _sides(shape)
        boxes += [placing.on_rect(*side) if placing else side for side in own]
        if len(boxes) + len(pictures) > MAX_SHAPES:
            return [], [*pictures[:100], (0, 0, 1, 1)]
    return [box for box in boxes if math.isfinite(sum(box))], pictures


def _objects(parent: Any, placing: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    count = raw.FPDFFormObj_CountObjects if depth else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if depth else raw.FPDFPage_GetObject
    for index in range(count(parent)):
        child = get(parent, index)
        kind = raw.FPDFPageObj_GetType(child)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < 8:
            inner = _matrix(child)
            yield from _objects(child, inner.multiply(placing) if placing else inner, depth + 1)
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield kind, child, placing


def _matrix(shape: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(shape, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _sides(path: Any) -> list[Box]:
    """Return the straight lines that a path strokes, and the thin bars that it fills."""
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    matrix = _matrix(path)
    figures: list[list[tuple[float, float]]] = []
    for index in range(min(raw.FPDFPath_CountSegments(path), MAX_SHAPES)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO or not figures:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    pieces = [list(pair) for f in figures for pair in pairwise(f)] if stroke.value else figures
    boxes = []
    for piece in pieces:
        xs, ys = zip(*piece, strict=True)
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        if min(width, height) <= THIN < max(width, height):
            boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes


if __name__ == "__main__":
    sys.exit(main())
