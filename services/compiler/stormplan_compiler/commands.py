"""`stormplan terms`, `check`, `compare` and `transfer`."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, get_args

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, read_file, working, write_file
from stormplan.errors import BadInput
from stormplan.model.review import Counterpart, Term
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Method, Task
from stormplan.tables import read_table
from stormplan.text import decode
from stormplan_compiler import checking
from stormplan_compiler.reviewing.commands import File, Force, open_file, review_format
from stormplan_compiler.reviewing.sheets import as_text, unquoted

SHOWN = 12
MAPPING_COLUMNS = {"name": ("source", "from", "名称"), "counterpart": ("target", "to", "对应名称")}


def terms(
    file: File,
    propose: Annotated[bool, typer.Option("--propose", help="Add merges by meaning.")] = False,
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Reading"):
        glossary = sp.compiler.list_terms(open_file(sp, file), propose=propose)
    if json:
        print_json(glossary)
        return
    by_type: dict[str, list[str]] = {}
    for term in glossary.terms:
        by_type.setdefault(term.type, []).append(term.text[:30])
    rows = ((kind, len(texts), "; ".join(texts[:SHOWN])) for kind, texts in by_type.items())
    _show(("Type", "Terms", "Most used"), rows)
    _show(
        ("Term", "Read as", "Why", "Applied"),
        ((m.term, m.into, m.why, "no" if m.undone else "yes") for m in glossary.merges),
    )


def check(
    file: Annotated[Path, typer.Argument(help="A plan, a review file, or a .pddl domain.")],
    problem: Annotated[Path, typer.Argument(help="Your problem file.")],
    method: Annotated[Method, typer.Option(help="Whose domain to learn.")] = "stormplan",
    server: Server = None,
    json: Json = False,
) -> None:
    data, name = read_file(problem), file_name(problem)
    if file.suffix.lower() == ".pddl":
        domain = decode(read_file(file), file_name(file))
        faults = checking.check(domain, decode(data, name), file_name(file), name)
    else:
        with stormplan.connect(server) as sp, working("Checking"):
            faults = sp.compiler.check_problem(open_file(sp, file), data, name, method)
    fatal = [fault for fault in faults if fault.fatal]
    if json:
        print_json({"valid": not fatal, "faults": faults})
    elif len(faults) > 1 or not fatal:
        for fault in faults:
            print(fault if fault.fatal else f"{fault} (warning)")
    if fatal:
        raise BadInput(f"{fatal[0]}{f' (and {len(fatal) - 1} more)' if fatal[1:] else ''}")
    if not json:
        print(f"{name} fits the domain")


def compare(
    file: File,
    level: Annotated[str | None, typer.Option(help="The declared level.")] = None,
    hazard: Annotated[str | None, typer.Option(help="The hazard.")] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    situation = Situation(declarations=(Declaration(level=level, hazard=hazard),))
    with stormplan.connect(server) as sp, working("Compiling"):
        review = open_file(sp, file)
        tasks = {name: sp.compiler.compile(review, situation, name) for name in get_args(Method)}
    counts = {name: _counts(task) for name, task in tasks.items()}
    if json:
        print_json(counts)
        return
    labels = counts["stormplan"]
    rows = ((key.replace("_", " "), *(each[key] for each in counts.values())) for key in labels)
    _show(("", *counts), rows)


def _counts(task: Task) -> dict[str, int]:
    reasons = Counter(link.reason for link in task.links)
    return {
        "schemas": task.domain.count("(:action "),
        "steps": len(task.steps),
        "steps_from_lower_levels": sum(s.basis in ("inherited", "carried") for s in task.steps),
        "steps_cited": sum(step.basis == "cited" for step in task.steps),
        "waiting_on_a_condition": len(task.waiting),
        "restrictions": len(task.restrictions),
        "replaced_or_repeated": len(task.set_aside),
        **{f"{reason}_links": reasons[reason] for reason in ("stated", "inferred", "added")},
    }


def transfer(
    file: File,
    to: Annotated[
        Path | None, typer.Option(help="The other city's plan, whose names to suggest.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(help="The other city's agencies, one a line.")
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(help="A table with the columns name and counterpart.")
    ] = None,
    draft: Annotated[
        Path | None, typer.Option(help="Write the mapping with its suggestions to this CSV file.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the other city's review: .xlsx, .csv or .yaml.")
    ] = None,
    force: Force = False,
    server: Server = None,
    json: Json = False,
) -> None:
    format = out and review_format(out, force)
    if draft and draft.exists() and not force:
        raise BadInput(f"{draft}: exists, and may hold edits; choose another name, or add --force")
    decided = _read_mapping(mapping) if mapping else []
    lines = decode(read_file(names), file_name(names)).splitlines() if names else []
    known = [Term(text=line.strip(), type="agency") for line in lines if line.strip()]
    with stormplan.connect(server) as sp, working("Reading"):
        known += sp.compiler.list_terms(open_file(sp, to)).terms if to else ()
        result = sp.compiler.transfer(open_file(sp, file), known, decided)
        if out and format:
            write_file(out, sp.compiler.export_review(result.review, format))
    if draft:
        write_file(draft, _mapping_file(result.mapping))
    if json:
        unmapped = [pair.name for pair in result.unmapped]
        print_json({"mapping": result.mapping, "unmapped": unmapped})
        return
    _show(
        ("Unmapped", "Type", "Duties", "Suggested"),
        ((p.name, p.type, p.count, "; ".join(p.suggestions)) for p in result.unmapped),
    )
    left = len(result.unmapped)
    print(f"{len(result.mapping) - left} mapped; {left} keep their names in {file_name(file)}")


def _read_mapping(path: Path) -> list[Counterpart]:
    table = read_table(read_file(path), file_name(path), [*MAPPING_COLUMNS], (), MAPPING_COLUMNS)
    rows = zip(table.columns["name"], table.columns["counterpart"], strict=True)
    return [Counterpart(name=unquoted(name), counterpart=unquoted(other)) for name, other in rows]


def _mapping_file(mapping: Iterable[Counterpart]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow((*MAPPING_COLUMNS, "suggestions", "type", "duties"))
    for pair in mapping:
        cells = (pair.name, pair.counterpart, "; ".join(pair.suggestions), pair.type)
        writer.writerow((*map(as_text, cells), pair.count))
    return text.getvalue().encode("utf-8-sig")


def _show(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    if table.row_count:
        Console().print(table, "")
