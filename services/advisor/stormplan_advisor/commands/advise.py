"""`stormplan advise` and `stormplan advise train`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import Json, Server, print_json, print_json_lines, read_file, working, write_file
from stormplan.model.advice import Approach, Assignment, Kind
from stormplan_advisor.commands import texts
from stormplan_advisor.output import terminal

Source = Annotated[
    Path, typer.Argument(metavar="EXEMPLAR", help="A text or, with --actor, a plan or its review.")
]
Lines = Annotated[bool, typer.Option("--lines", help="A segment is a line, not a sentence.")]
Actor = Annotated[str | None, typer.Option(metavar="NAME", help="Compare with its duties.")]
Level = Annotated[str | None, typer.Option(metavar="L", help="The plan's level.")]
Hazard = Annotated[str | None, typer.Option(metavar="H", help="By default typhoon.")]
Holds = Annotated[
    list[str] | None, typer.Option(metavar="CONDITION", help="A duty's condition that held.")
]
Reading = Annotated[Kind | None, typer.Option(help="What the exemplar is; by default inferred.")]
Asked = Annotated[
    Assignment | None, typer.Option(help="What the writers were asked for; by default inferred.")
]
Method = Annotated[Approach, typer.Option(help="paper matches events by their words alone.")]


def advise(
    exemplar: Source,
    retellings: Annotated[
        list[Path], typer.Argument(metavar="RETELLING...", help="Text, Word or PDF files; folders.")
    ],
    lines: Lines = False,
    actor: Actor = None,
    level: Level = None,
    hazard: Hazard = None,
    holds: Holds = None,
    kind: Reading = None,
    assignment: Asked = None,
    method: Method = "stormplan",
    grader: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Grade as `advise train` has learned.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the texts side by side, as HTML.")
    ] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    """Grade reports or retellings against their exemplar, and say what to fix.

    See also: advise train, advise incident, advise models.
    """
    model = read_file(grader) if grader else None
    with stormplan.connect(server) as sp, working("Comparing"):
        told = texts.retellings(sp, retellings)
        source = texts.exemplar(sp, exemplar, kind, actor, level, hazard, holds or ())
        marking = sp.advisor.advise(
            source, told, lines=lines, assignment=assignment, approach=method, grader=model
        )
    if out:
        from stormplan_advisor.output import pages

        write_file(out, pages.marking_page(marking), exemplar, *retellings)
    if not json:
        terminal.show_marking(marking)
        return
    print_json_lines(
        asdict(one)
        | {
            "assignment": marking.assignment,
            "events": [
                asdict(match) | {"event": marking.events[match.event]} for match in one.events
            ],
            "exemplar": [segment.text for segment in marking.exemplar.segments],
        }
        for one in marking.feedback
    )


def train(
    exemplar: Source,
    grades: Annotated[Path, typer.Argument(metavar="GRADES", help="A table of file and grade.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the grader.")],
    lines: Lines = False,
    actor: Actor = None,
    level: Level = None,
    hazard: Hazard = None,
    holds: Holds = None,
    kind: Reading = None,
    assignment: Asked = None,
    method: Method = "stormplan",
    server: Server = None,
    json: Json = False,
) -> None:
    """Learn a teacher's grades for one exemplar, and cross-validate that beside the baselines."""
    with stormplan.connect(server) as sp, working("Learning"):
        graded = texts.graded(sp, grades)
        source = texts.exemplar(sp, exemplar, kind, actor, level, hazard, holds or ())
        trained = sp.advisor.train(
            source, graded, lines=lines, assignment=assignment, approach=method
        )
    write_file(out, trained.model, exemplar, grades)
    if json:
        print_json({"agreements": trained.agreements})
    else:
        terminal.show_agreements(trained.agreements)
