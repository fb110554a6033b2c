"""`stormplan triage`."""

import io
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import stormplan
from stormplan.cli import Json, Server, file_name, print_json_lines, read_file, working
from stormplan.cli.storms import point
from stormplan.tables.rows import Rows

CHUNK = 5000


def triage(
    file: Annotated[Path, typer.Argument(help="JSON Lines, CSV or XLSX, with id and text.")],
    near: Annotated[
        str | None, typer.Option(metavar="LAT,LON", help="The incident's area, to settle names.")
    ] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    """Say of each message whether it informs, its category and urgency, and the places in it."""
    centre = point(near) if near else None
    messages = _messages(read_file(file), file_name(file))
    texts = [text for _, text in messages]
    with stormplan.connect(server) as sp, working("Sorting"):
        parts = (texts[at : at + CHUNK] for at in range(0, len(texts), CHUNK))
        found = [one for part in parts for one in sp.extractor.triage(part, centre)]
    rows = list(zip(messages, found, strict=True))
    if json:
        print_json_lines({"id": name, **asdict(one)} for (name, _), one in rows)
        return
    table = Table("Id", "Urgency", "Category", "Places", "Text", box=None)
    for (name, text), one in sorted(
        rows, key=lambda row: (not row[1].informative, -row[1].urgency)
    ):
        kind = one.category.replace("_", " ") if one.informative else "not informative"
        places = ", ".join(place.text + "?" * (place.lat is None) for place in one.places)
        table.add_row(*map(Text, (str(name), f"{one.urgency:.2f}", kind, places, text)))
    Console().print(table)


def _messages(data: bytes, name: str) -> list[tuple[Any, str]]:
    """Return each message's id, or else its line, with its text."""
    found = []
    for table in Rows(name).tables(io.BytesIO(data)):
        blank = [""] * len(table)
        ids, texts = (table.columns.get(column, blank) for column in ("id", "text"))
        typed = table.typed.get("id", ids)
        for number, id, own, text in zip(table.rows, ids, typed, texts, strict=True):
            found.append((own if isinstance(own, int) else id or number, text))
    return found
