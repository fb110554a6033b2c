"""Markings and reviews for a terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from stormplan.model.advice import GRADES, AfterAction, Agreement, Marking
from stormplan_advisor.output import summary


def show_marking(marking: Marking) -> None:
    say = summary.words(marking.language)
    for feedback in marking.feedback:
        _line(f"{feedback.file}: {say[feedback.grade]}", "bold red" if feedback.alert else "bold")
        for statement in feedback.advice:
            _line(f"  - {statement}")
        for finding in feedback.findings if marking.assignment == "report" else ():
            if finding.match in ("missing", "wrong") or finding.doubtful:
                duty = marking.exemplar.segments[finding.segment].text
                _line(f"    [{summary.label(finding, marking.language)}] {duty}", "dim")
    rows = (summary.row(feedback, marking.language) for feedback in marking.feedback)
    _table([say[name] for name in summary.COLUMNS], rows)
    _line(say[marking.assignment], "dim")


def show_agreements(agreements: Sequence[Agreement]) -> None:
    rows = (
        [a.method, f"{a.exact:.0%}", f"{a.within_one:.0%}", f"{a.tau_b or 0:.2f}"]
        for a in agreements
    )
    _table(["cross-validated", "same grade", "within one", "tau-b"], rows)
    counts = zip(GRADES, agreements[0].confusion, strict=True)
    _table(["given \\ learned", *GRADES], ([grade, *map(str, row)] for grade, row in counts))


def show_review(review: AfterAction) -> None:
    say = summary.words(review.language)
    _line(f"{summary.title(review)} · {review.zone}", "bold")
    if not review.closed:
        _line(say["still_open"])
    heading, *rows = summary.tallies(review)
    _table(heading, rows)
    _table(
        [say[name] for name in ("agency", "duty", "outcome", "detail")],
        (
            [one.actor or say["nobody"], one.text, say[one.outcome], summary.detail(one, review)]
            for one in review.duties
        ),
    )


def _text(text: str, style: str = "") -> Text:
    """Users' words are neither Rich's markup nor a terminal's commands."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style)


def _line(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(_text(text, style))


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(_text(name), overflow="fold") for name in heading))
    for row in rows:
        table.add_row(*map(_text, row))
    Console().print(table)
