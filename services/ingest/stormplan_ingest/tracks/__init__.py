"""Track files, told apart by their content."""

import re
from datetime import datetime

from stormplan.archives import MAX_BYTES, ZIP, gunzipped
from stormplan.errors import BadInput
from stormplan.model.storms import Storm
from stormplan.tables.sheets import MAX_ROWS
from stormplan.text import decode
from stormplan_ingest.tracks import atcf, ibtracs, seasons, warning

_OPENING = 5000
_FROM_A_SPREADSHEET = re.compile(r'(?:\A|\n)(?=[^,\n]{0,12}[";\t])"?[A-Z]{2}(?:\d{6})? ?"?([,;\t])')
"""The start of an ATCF or HURDAT2 line that was saved with quotes or another separator."""


def read_tracks(
    data: bytes, name: str, series: str = "", issued: datetime | None = None
) -> list[Storm]:
    """Return a file's storms in its order.

    `series` is an a-deck's technique or an agency in IBTrACS, and `issued` is about when a
    warning that names no month was issued.
    """
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: larger than {MAX_BYTES // 10**6} MB; take one basin or season")
    data, series = gunzipped(data, name), series.strip().upper()
    if data.startswith(ZIP):
        return ibtracs.read(data, name, series)
    text = decode(data, name).replace("\N{NO-BREAK SPACE}", " ") if data.strip() else ""
    if text.count("\n") > MAX_ROWS:
        raise BadInput(f"{name}: more than {MAX_ROWS:,} lines; take one basin or season")
    opening = text[:_OPENING].upper()
    if "ISO" in opening and re.search(r"\bISO[_ ]?TIME\b", opening):
        return ibtracs.read(data, name, series)
    if respelled := _FROM_A_SPREADSHEET.search(opening):
        text = text.replace('"', "").replace(respelled[1], ",")
        opening = text[:_OPENING].upper()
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
