"""`stormplan duties` and `stormplan triples`."""

import os
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, print_json_lines, read_file, working
from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.language import sentences
from stormplan.model.reading import Reading
from stormplan.text import decode

DOUBTFUL = 0.5
_STYLES = {"must": "", "may": "cyan", "must_not": "bold red"}

ModelFolder = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="Use the model in this folder.")
]
Device = Annotated[Literal["cpu", "cuda"] | None, typer.Option(help="Run the model here.")]


def duties(
    document: Annotated[Path, typer.Argument(help="PDF, DOCX, HTML, Markdown or text.")],
    model: ModelFolder = None,
    device: Device = None,
    server: Server = None,
    json: Json = False,
) -> None:
    """List who must do what in a plan, by section, and the clauses that were not understood."""
    _choose(model, device, server)
    data = read_file(document)
    with stormplan.connect(server) as sp, working("Reading"):
        reading = sp.extractor.read(data, file_name(document), as_written=True)
    if json:
        shown = ("title", "levels", "ladders", "duties", "unread", "groups", "abbreviations")
        print_json({name: getattr(reading, name) for name in shown})
    else:
        _show(reading)


def triples(
    file: Annotated[Path, typer.Argument(help="A text file, or - for standard input.")],
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    model: ModelFolder = None,
    device: Device = None,
    server: Server = None,
    json: Json = False,
) -> None:
    """Find subject, predicate and object in any text, with time, place and negation."""
    _choose(model, device, server)
    rows = decode(read_file(file), file_name(file))
    parts = [
        (number, start, row[start:end])
        for number, row in enumerate(rows.split("\n"), 1)
        for start, end in ([(0, len(row))] if lines else sentences(row))
    ]
    with stormplan.connect(server) as sp, working("Reading"):
        found = [
            replace(one, line=parts[one.line - 1][0], start=one.start + parts[one.line - 1][1])
            for one in sp.extractor.triples(text for _, _, text in parts)
        ]
    if json:
        print_json_lines(found)
        return
    table = Table("Line", "Subject", "Predicate", "Object", "Modifiers", "Confidence", box=None)
    for one in found:
        cells = (one.subject, one.predicate, one.object, "; ".join(one.modifiers))
        table.add_row(str(one.line), *map(Text, cells), f"{one.confidence:.2f}")
    Console().print(table)


def _choose(model: Path | None, device: str | None, server: str | None) -> None:
    for name, value in (("model", model), ("device", device)):
        if value and server:
            raise BadInput(f"--{name} is the server's choice; set STORMPLAN_{name.upper()} there")
        if value:
            os.environ[f"STORMPLAN_{name.upper()}"] = str(value)


def _show(reading: Reading) -> None:
    console = Console(highlight=False, soft_wrap=True)
    console.print(Text(reading.title, "bold"))
    for (section, hazard, level), own in groupby(
        reading.duties, lambda duty: (duty.section, duty.hazard, duty.level)
    ):
        heading = "  ".join(filter(None, ("§" + section if section else "", hazard, level)))
        console.print(Text(f"\n{heading}", "bold blue"))
        console.print(Text("\n").join(map(_line, own)))
    if reading.unread:
        console.print(Text("\nNot understood; read these yourself", "bold yellow"))
        for unread in reading.unread:
            console.print(Text.assemble((f"  §{unread.section}  ", "dim"), unread.quote))
    levels = ", ".join(reading.levels) or "none"
    summary = f"\n{len(reading.duties)} duties, {len(reading.unread)} unread. Levels: {levels}."
    console.print(Text(summary))


def _line(duty: Duty) -> Text:
    notes = [
        duty.recipient and f"to {duty.recipient}",
        duty.condition,
        *duty.timing,
        duty.exception,
    ]
    return Text.assemble(
        (" ? " if duty.confidence < DOUBTFUL else "   ", "yellow"),
        (duty.actor or "(no one named)", "bold"),
        (f"  {duty.modality.replace('_', ' ')}  ", _STYLES[duty.modality]),
        f"{duty.action} {duty.object}".strip(),
        ("".join(f"  [{note}]" for note in notes if note), "dim"),
    )
