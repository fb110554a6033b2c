"""plan.html and timeline.svg: each one file, with no script and nothing to fetch."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.chart import Chart
from stormplan_planner.output.rows import Row, by_clause

CHARTED = 60
"""As many rows of a timeline as fit on a printed page."""


def page(briefing: Briefing) -> bytes:
    critical = set(briefing.plan.critical_path)
    urgent = [
        (row.step.id not in critical, first.latest_start or first.start, row.number, row)
        for row in briefing.rows
        if row.scheduled
        for first in row.scheduled.occurrences[:1]
        if first.latest_start or row.step.id in critical
    ]
    charted = [entry[-1] for entry in sorted(urgent)[:CHARTED]]
    return _render("plan.html", briefing, charted if len(charted) > 1 else [])


def timeline(briefing: Briefing) -> bytes:
    return _render("timeline.svg", briefing, briefing.rows)


def _render(template: str, briefing: Briefing, charted: list[Row]) -> bytes:
    text = (
        _templates()
        .get_template(template)
        .render(b=briefing, say=briefing.say, by_clause=by_clause, chart=Chart(briefing, charted))
    )
    return briefing.printable(text).encode()


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
