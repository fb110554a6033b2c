"""plan.html and timeline.svg: each one file, with no script and nothing to fetch."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from stormplan_planner.output.briefing import Briefing, Row, by_clause
from stormplan_planner.output.chart import Chart
from stormplan_planner.output.phrases import printable


def page(briefing: Briefing) -> bytes:
    linked = {other for step in briefing.plan.steps for other in step.after}

    def has_timing(row: Row) -> bool:
        timed = row.scheduled
        if timed is None or not timed.occurrences:
            return False
        first = timed.occurrences[0]
        return bool(first.due or first.start > briefing.plan.start or timed.id in linked)

    return _render("plan.html", briefing, list(filter(has_timing, briefing.rows)))


def timeline(briefing: Briefing) -> bytes:
    return _render("timeline.svg", briefing, briefing.rows)


def _render(template: str, briefing: Briefing, charted: list[Row]) -> bytes:
    text = (
        _templates()
        .get_template(template)
        .render(b=briefing, say=briefing.say, by_clause=by_clause, chart=Chart(briefing, charted))
    )
    return printable(text).encode()


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
