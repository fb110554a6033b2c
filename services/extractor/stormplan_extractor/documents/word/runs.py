"""What the runs of a Word paragraph show, with tracked changes accepted."""

import re
from dataclasses import dataclass, field
from typing import Any

from stormplan_extractor.documents.blocks import PICTURE_AREA, AsideKind, tidy
from stormplan_extractor.documents.word.parts import Styles, W, is_on, shown, value

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {"3C": "<", "3E": ">", "7E": "~", "A3": "≤", "B0": "°", "B1": "±", "B3": "≥", "B4": "×"}
"""Of the font Symbol, which Word's "Insert Symbol" uses."""
_GRAPHICS = ("{*}blip", "{*}imagedata", "{*}chart", "{*}relIds")
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}
_EMUS_A_POINT = 12_700


@dataclass(slots=True)
class Runs:
    text: str = ""
    lead: str = ""
    """The emphasised words that it opens with."""
    boxes: list[Any] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each is a footnote or an endnote, with its id."""
    unread: list[AsideKind] = field(default_factory=list)


def runs_of(paragraph: Any, chain: list[Any], styles: Styles) -> Runs:
    """`chain` is the paragraph's styles."""
    found, parts, lead, open_ = Runs(), list[str](), list[str](), True
    inherited = _marks(chain)
    for run in shown(paragraph, f"{W}r", f"{_MATH}r"):
        marks = inherited | _marks([run, *styles.chain(value(run, "rPr/rStyle"))])
        if any(map(marks.get, ("vanish", "strike", "dstrike"))):
            continue
        parts.append(words := _words(run, found))
        if open_ and (any(map(marks.get, "biu")) or (lead and not words.strip())):
            lead += filter(None, [words])
        elif open_ and words.strip():
            open_ = not lead and len("".join(parts).strip()) <= 8
    found.text, found.lead = "".join(parts), tidy("".join(lead))
    return found


def _marks(chain: list[Any]) -> dict[str, bool]:
    return {
        mark.tag.removeprefix(W): is_on(mark.get(f"{W}val", ""))
        for element in reversed(chain)
        for properties in element.iterchildren(f"{W}rPr")
        for mark in properties
    }


def _words(run: Any, found: Runs) -> str:
    parts = []
    for child in run:
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            parts.append(child.text or "")
        elif tag == "sym":
            plain = child.get(f"{W}font") == "Symbol"
            parts.append(_SYMBOLS.get(child.get(f"{W}char", "")[-2:].upper() * plain, "•"))
        elif tag == "ruby":
            parts += (_words(base, found) for base in shown(child, f"{W}r"))
        elif tag in ("footnoteReference", "endnoteReference"):
            found.notes.append((tag.removesuffix("Reference"), child.get(f"{W}id")))
        elif tag in ("drawing", "pict", "object", "AlternateContent"):
            found.boxes += shown(child, f"{W}txbxContent")
            found.unread += _unread(child)
        else:
            parts.append(_SIGNS.get(tag, ""))
    return "".join(parts)


def _unread(drawing: Any) -> list[AsideKind]:
    for embedded in drawing.iter("{*}OLEObject"):
        return ["formula" if "Equation" in embedded.get("ProgID", "") else "object"]
    pictured = next(drawing.iter(*_GRAPHICS), None) is not None
    return ["picture"] if pictured and _area(drawing) >= PICTURE_AREA else []


def _area(drawing: Any) -> float:
    """In square points; a picture of unknown size counts as large."""
    for extent in drawing.iter("{*}extent"):
        sides = [extent.get(side, "") for side in ("cx", "cy")]
        if all(side.isdecimal() for side in sides):
            return float(sides[0]) * float(sides[1]) / _EMUS_A_POINT**2
    for shape in drawing.iter("{*}shape"):
        given = re.findall(
            r"(?:width|height):(\d{1,6}(?:\.\d+)?)([a-z]{2})", shape.get("style", "")
        )
        if len(points := [float(size) * _POINTS.get(unit, 1) for size, unit in given]) == 2:
            return points[0] * points[1]
    return PICTURE_AREA
