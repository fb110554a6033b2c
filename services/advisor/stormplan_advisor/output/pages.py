"""Pages that are one file each, with no script and nothing to fetch."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from stormplan.model.advice import AfterAction, Feedback, Marking
from stormplan_advisor.output import summary


class Links(NamedTuple):
    by_exemplar: dict[int, list[int]]
    by_retelling: dict[int, list[int]]


def marking_page(marking: Marking) -> str:
    """Return the class's table, then each text beside the exemplar, with their links."""
    say, pairs = summary.words(marking.language), list(_linked(marking))
    page = _templates().get_template("marking.html")
    return page.render(marking=marking, language=marking.language, say=say, pairs=pairs)


def review_page(review: AfterAction) -> str:
    page = _templates().get_template("review.html")
    return page.render(review=review, language=review.language, say=summary.words(review.language))


def _linked(marking: Marking) -> Iterator[tuple[Feedback, Links]]:
    for feedback in marking.feedback:
        links = Links(defaultdict(list), defaultdict(list))
        for told, segment in feedback.links:
            links.by_exemplar[segment].append(told)
            links.by_retelling[told].append(segment)
        yield feedback, links


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["summary"] = summary
    return templates
