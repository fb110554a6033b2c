"""Bytes to text."""

from contextlib import suppress

from charset_normalizer import from_bytes

from stormplan.errors import BadInput

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
"""What Chinese and English offices save in. A wider choice misreads short files."""


def decode(data: bytes, name: str = "the file") -> str:
    """Return the text of a file, without its byte order mark."""
    # The detector takes a short text with emoji for GBK. UTF-16 is the one that has NULs.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    # A plan's tables of codes and figures look like noise to the default threshold.
    match = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=0.5, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadInput(f"{name}: this is not text in a known encoding; save it as UTF-8")
    return str(match)
