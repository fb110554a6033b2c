"""The XML parts of a Word file, and how to look into them (ECMA-376)."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from stormplan import xml
from stormplan.archives import Archive
from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import MAX_BYTES

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""Repeats, for old programs, what stands beside it."""

_NOT_SHOWN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rt", FALLBACK}
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R[1:-1].encode(),
}


class Parts:
    """Unpacks only what is asked for, so never a picture, and minds no link that is broken."""

    def __init__(self, data: bytes, name: str) -> None:
        self.archive, self.name, self._nodes = Archive(data, name, MAX_BYTES), name, 0
        main = dict(self._links("").values()).get("officeDocument")
        main = main or "word/document.xml"
        root = self._parsed(main) if main in self.archive.parts else None
        if root is None or (body := root.find(f"{W}body")) is None:
            raise BadInput(f"{name}: not a Word document; save the plan as .docx or PDF")
        self.body = body
        self.links = self._links(main)

    def children(self, kind: str) -> list[Any]:
        """Return the entries of the styles, the numbering, the footnotes or the endnotes."""
        paths = [path for other, path in self.links.values() if other == kind]
        return list(self._parsed(paths[0])) if paths else []

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """Return the kind and the path of each part that `part` refers to, by its id."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {}
        for link in self._parsed(listing) if listing in self.archive.parts else ():
            path = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
            if (path := path.lstrip("/")) in self.archive.parts:
                links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], path
        return links

    def _parsed(self, part: str) -> Any:
        data = self.archive.read(part)
        for strict, usual in _STRICT.items():
            data = data.replace(strict, usual)
        self._nodes += xml.nodes(data)
        xml.check_nodes(self._nodes, self.name)
        return xml.parse(data, f"{self.name}: its part {part[:60]} is damaged")


def value(element: Any, path: str, attribute: str = "val") -> str | None:
    for step in path.split("/"):
        element = None if element is None else next(element.iterchildren(W + step), None)
    return None if element is None else str(element.get(W + attribute, ""))


def count(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 8 else default


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")


def shown(element: Any, *tags: str) -> Iterator[Any]:
    """Yield the children with one of `tags`, also from inside content controls and insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and len(child) and not _is_prompt(child):
            yield from shown(child, *tags)


def _is_prompt(element: Any) -> bool:
    """Whether it is a control that nobody filled in: "Click here to enter text"."""
    if element.tag != f"{W}sdt" or not is_on(value(element, "sdtPr/showingPlcHdr")):
        return False
    return next(element.iter(f"{W}tc"), None) is None


class Styles:
    def __init__(self, entries: list[Any]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in entries}

    def chain(self, id: str | None) -> list[Any]:
        """Return a style and then those that it is based on."""
        chain: list[Any] = []
        while id and id in self._styles and len(chain) < 12:
            chain.append(self._styles[id])
            id = value(chain[-1], "basedOn")
        return chain


def setting(chain: list[Any], path: str, attribute: str = "val") -> str | None:
    """Return what the first of `chain` that says anything of `path` says."""
    found = (value(element, path, attribute) for element in chain)
    return next((one for one in found if one is not None), None)
