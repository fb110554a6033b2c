"""XML from outside: in any encoding, of bounded size, and unable to make us read another file."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from stormplan.errors import BadInput
from stormplan.text import decode

MAX_NODES = 4_000_000
"""Tags and attributes held at once. Each takes about 200 bytes, however short it is written."""

_CHUNK = 1 << 18
_DECLARED = re.compile(rb"""(?:encoding|charset)\s?=\s?["']?([\w-]{2,20})""", re.IGNORECASE)
_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def parse(data: bytes, name: str, kind: str = "XML") -> Any:
    """Return the root element. `kind` is what errors call the format."""
    data = _checked(data, name)
    check_nodes(nodes(data), name)
    try:
        return etree.fromstring(data, etree.XMLParser(**_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise _malformed(name, kind, error) from None


def elements(data: bytes, name: str, kind: str, tag: str) -> Iterator[Any]:
    """Yield each element with this tag, and then drop it and what came before it."""
    data, held = _checked(data, name), 0
    parser = etree.XMLPullParser(tag=tag, **_OPTIONS)
    try:
        for start in range(0, len(data), _CHUNK):
            check_nodes(held := held + nodes(chunk := data[start : start + _CHUNK]), name)
            parser.feed(chunk)
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
                held = 0
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _malformed(name, kind, error) from None


def markup_text(data: bytes, name: str) -> str:
    """Return the text of XML or HTML, though an editor saved it again and left its declaration."""
    declared = _DECLARED.search(data, 0, 2000)
    encoding = declared[1].decode().lower() if declared else ""
    # Pages that say GB 2312 are in GBK, and those that say Latin-1 are in Windows-1252.
    meant = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "utf-16": ""}
    return decode(data, name, meant.get(encoding, encoding))


def writable(text: str) -> str:
    """Return `text` with a space for each character that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def nodes(data: bytes) -> int:
    """Return no less than the number of elements and attributes."""
    return data.count(b"<") - data.count(b"</") + data.count(b"=")


def check_nodes(count: int, name: str, limit: int = MAX_NODES) -> None:
    if count > limit:
        raise BadInput(f"{name}: more than {limit:,} tags and attributes; split it")


def check_entities(data: bytes, name: str) -> None:
    if b"<!ENTITY" in data:
        raise BadInput(f"{name}: it declares entities in a DOCTYPE, which are refused")


def _checked(data: bytes, name: str) -> bytes:
    if not (data := markup_text(data, name).lstrip().encode(errors="replace")):
        raise BadInput(f"{name}: the file is empty")
    check_entities(data, name)
    return data


def _malformed(name: str, kind: str, error: Any) -> BadInput:
    cause = " ".join(str(error.msg).split())
    if "Excessive depth" in cause:
        return BadInput(f"{name}: nested more than 256 deep")
    return BadInput(f"{name}: not well-formed {kind}: {cause[:150]}")
