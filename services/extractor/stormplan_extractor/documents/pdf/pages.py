"""The words and ruled lines of each page, from PDFium.

Positions are in points, with the page turned so that its text is upright and y grows downwards.
"""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import MAX_PAGES, WIDE, check_length

MAX_SHAPES = 20_000
"""On one page. Past this it is a map, whose strokes are not a table's."""
THIN = 3.0

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
_WORD = re.compile(f"[{WIDE}]|[^\\s{WIDE}\ufffe\x02]+[\ufffe\x02]?")
_BOLD = re.compile(rb"bold|black|heavy|demi|simhei", re.IGNORECASE)
_SYMBOLS = re.compile(rb"symbol|dings|dingbats", re.IGNORECASE)
_NOTE_MARK = re.compile(r"(?<=[a-zA-Z]{2}|[a-z)][.,;])\d{1,2}$")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

Turn = Callable[[float, float], tuple[float, float]]
Box = tuple[float, float, float, float]
_TURNS: list[Turn] = [
    lambda x, y: (x, -y),
    lambda x, y: (-y, -x),
    lambda x, y: (-x, y),
    lambda x, y: (y, x),
]


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    y: float
    """Of the baseline."""
    size: float
    bold: bool
    spaced: bool
    """Whether white space stands before it."""


@dataclass(slots=True)
class Page:
    number: int
    top: float
    bottom: float
    words: list[Word]
    strokes: list[Box]
    """Level and upright lines, and specks: left, top, right, bottom."""
    unread: bool


def load_pages(data: bytes, name: str) -> list[Page]:
    with _PDFIUM:
        try:
            with pdfium.PdfDocument(data) as source:
                if len(source) > MAX_PAGES:
                    raise BadInput(f"{name}: more than {MAX_PAGES:,} pages; split it")
                pages, characters = [], 0
                for index in range(len(source)):
                    page = source[index]
                    text, quarter = _upright_text(page)
                    characters += text.count_chars()
                    check_length(characters, name)
                    pages.append(_page(page, text, _TURNS[quarter], index + 1))
                    page.close()
                return pages
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise BadInput(f"{name}: it is encrypted; save it without a password") from None
            raise BadInput(f"{name}: the PDF is damaged or cut short; save it again") from None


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
    found = list(_WORD.finditer(characters))
    words = list(_words(text.raw, characters, found, turn))
    shapes, pictured = _shapes(page)
    left, top, right, bottom = _turned(page.get_bbox(), turn)
    visible = "".join(word.text for word in words)
    garbled = len(_UNREADABLE.findall(visible)) > 0.5 * len(visible)
    # A scan often carries a typed page number or stamp.
    scanned = len(visible) < 40 and pictured > 0.5 * (right - left) * (bottom - top)
    unread = garbled or scanned or (not words and bool(pictured or len(shapes) > 20))
    return Page(number, top, bottom, words, [_turned(box, turn) for box in shapes], unread)


def _quarter(text: Any, index: int) -> int:
    angle = raw.FPDFText_GetCharAngle(text, index)
    return round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0


def _turned(box: Box, turn: Turn) -> Box:
    (x0, y0), (x1, y1) = turn(box[0], box[1]), turn(box[2], box[3])
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _words(text: Any, characters: str, found: list[re.Match[str]], turn: Turn) -> Iterator[Word]:
    rect, matrix, font = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()

    def box(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        return _turned((rect.left, rect.bottom, rect.right, rect.top), turn)

    for match in found:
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
        control = word < "\xa0" and not word.isprintable()
        if len(word) == 1 and (control or (word.isalpha() and _SYMBOLS.search(font.value))):
            word = "•"
        elif word[-1] in "\ufffe\x02":
            word = f"{word[:-1]}-"
        elif word[-1].isdigit() and last[3] - last[1] < 0.8 * (first[3] - first[1]):
            word = _NOTE_MARK.sub("", word)
        spaced = start == 0 or characters[start - 1].isspace()
        bold = bool(_BOLD.search(font.value))
        right = max(first[2], last[2])
        yield Word(word, first[0], right, turn(x.value, y.value)[1], max(size, 1), bold, spaced)


def _shapes(page: Any) -> tuple[list[Box], float]:
    """Return the straight strokes and specks of a page, and the area of its pictures."""
    boxes: list[Box] = []
    pictured = 0.0
    edges = [ctypes.c_float() for _ in range(4)]
    for kind, shape, placing in _objects(page.raw, None, 0):
        raw.FPDFPageObj_GetBounds(shape, *edges)
        box: Box = (edges[0].value, edges[1].value, edges[2].value, edges[3].value)
        width, height = box[2] - box[0], box[3] - box[1]
        if kind == raw.FPDF_PAGEOBJ_IMAGE and min(width, height) > THIN:
            box = placing.on_rect(*box) if placing else box
            pictured += (box[2] - box[0]) * (box[3] - box[1])
            continue
        own = [box] if min(width, height) <= THIN or max(width, height) < 7 else _sides(shape)
        boxes += [placing.on_rect(*side) if placing else side for side in own]
        if len(boxes) > MAX_SHAPES:
            return [], 1.0 + pictured
    return [box for box in boxes if math.isfinite(sum(box))], pictured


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
