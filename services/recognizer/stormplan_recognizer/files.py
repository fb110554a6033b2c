"""What logs, nets and models have in common as files: gzip and XML."""

import gzip
import io
import re
import zlib
from typing import Any

from stormplan.errors import BadInput
from stormplan.tables import MAX_BYTES

XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True}
"""Parser options under which a file cannot make us read another."""


def unpacked(data: bytes, name: str) -> bytes:
    """Return the file's content, whether or not it is gzipped."""
    if data[:2] == b"\x1f\x8b":
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise BadInput(f"{name}: the file is damaged or cut short; copy it again") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: holds more than {MAX_BYTES // 10**6} MB; split it")
    return data


def xml_text(text: str) -> str:
    """Return `text` with a space for each character that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)
