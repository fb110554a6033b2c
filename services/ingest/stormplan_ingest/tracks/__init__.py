"""Track files, told apart by their content."""

import gzip
import io
import re
import zlib
from datetime import datetime

from stormplan.errors import BadInput
from stormplan.model.storms import Storm
from stormplan.text import decode
from stormplan_ingest.tracks import atcf, ibtracs, seasons, warning

MAX_BYTES = 200_000_000
_OPENING = 20_000


def read_tracks(
    data: bytes, name: str, series: str = "", issued: datetime | None = None
) -> list[Storm]:
    """Return a file's storms in its order.

    `series` is an a-deck's technique or an agency in IBTrACS, and `issued` is about when a
    warning that names no month was issued.
    """
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: larger than {MAX_BYTES // 10**6} MB; take one basin or season")
    data, series = _unzipped(data, name), series.strip().upper()
    if data.startswith(b"PK\3\4"):
        return ibtracs.read(data, name, series)
    text = decode(data, name) if data.strip() else ""
    opening = "\n".join(text[:_OPENING].upper().splitlines())
    if re.search(r"\bISO[_ ]?TIME\b", opening):
        return ibtracs.read(data, name, series)
    if atcf.LINE.search(opening):
        return atcf.read(text, name, series)
    if series:
        raise BadInput(f"{name}: only an ATCF deck or IBTrACS holds several series to choose from")
    if warning.POSITION.search(opening):
        return warning.read(text, name, issued)
    for season in seasons.FORMATS:
        if season.sign.search(opening):
            return seasons.read(text, name, season)
    what = "not a track file" if text.strip() else "the file is empty"
    raise BadInput(f"{name}: {what}; use ATCF, a JTWC warning, CMA, JMA, IBTrACS or HURDAT2")


def _unzipped(data: bytes, name: str) -> bytes:
    """NHC publishes its a-decks gzipped."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        plain = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BadInput(f"{name}: the file is damaged or cut short; fetch it again") from None
    if len(plain) > MAX_BYTES:
        raise BadInput(f"{name}: unpacks to more than {MAX_BYTES // 10**6} MB; split it")
    return plain
