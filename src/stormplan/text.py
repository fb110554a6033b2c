"""Bytes to text."""

import re
import unicodedata
from contextlib import suppress

from stormplan.errors import BadInput

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
"""What Chinese and English offices save in, but for Big5. A wider choice misreads short files."""

_FENCED = re.compile(r"(\s*+)```\w*(\n.*\n)```\s*", re.DOTALL)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(data: bytes, name: str = "the file", declared: str = "") -> str:
    """Return the text of a file in NFC, each line ended by a line feed alone.

    `declared` is the encoding that it says it has. What a copy from a terminal or a chat leaves
    behind is dropped: colour codes, NULs and a code fence around the whole.
    """
    text = _decoded(data, name, declared).replace("\r\n", "\n").replace("\r", "\n")
    text = _COLOUR.sub("", text).replace("\0", "")
    if (fenced := _FENCED.fullmatch(text)) and "\n```" not in fenced[2]:
        text = fenced[1] + fenced[2]
    return unicodedata.normalize("NFC", text)


def storable(text: str) -> str:
    """Replace NUL, and the half of an emoji that is left when a gateway cuts a text."""
    return _UNSTORABLE.sub("\ufffd", text)


def key(name: str) -> str:
    """Return what is left of a name without its case, width, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _decoded(data: bytes, name: str, declared: str) -> str:
    # The detector takes a short text with emoji for GBK. UTF-16 is the one that is full of NULs.
    if data.count(0) * 8 <= len(data):
        for encoding in filter(None, ("utf-8-sig", declared)):
            with suppress(UnicodeError, LookupError):
                return data.decode(encoding)
    from charset_normalizer import from_bytes

    # A few words in GBK look as much like Big5, but Big5 hardly ever keeps within GB 2312.
    big5 = ["big5hkscs"] if "\ufffd" in data[:100_000].decode("gb2312", "replace")[:-1] else []
    # A plan's tables of codes and figures look like noise to the default threshold.
    match = from_bytes(
        data, cp_isolation=ENCODINGS + big5, threshold=0.5, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadInput(f"{name}: this is not text in a known encoding; save it as UTF-8")
    return str(match)
