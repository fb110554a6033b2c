"""The templates, with the functions that they may call."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any

import jinja2

from stormplan.model.desk.incidents import STANDING, BoardItem
from stormplan.model.duty import Duty
from stormplan.model.script import Script, as_written
from stormplan.model.signals import fact_of, grade_in_force
from stormplan_desk.console import assets
from stormplan_desk.console.wording import (
    HERE,
    URGENT,
    Wording,
    open_scales,
    rung,
    typhoon_first,
    work,
)


def pieces(text: str, duties: list[Duty]) -> Iterator[tuple[str, str]]:
    """Cut a clause into stretches, each with the role that its duties give it, or none."""
    at = 0
    spans = {(span.start, span.end, span.role) for duty in duties for span in duty.spans}
    for start, end, role in sorted(spans):
        if start >= at:
            yield from ((text[at:start], ""), (text[start:end], role.lower()))
            at = end
    yield text[at:], ""


def by_actor(items: Iterable[BoardItem], forbidden: bool) -> list[tuple[str, list[BoardItem]]]:
    """Return each agency's steps or, as one list for everyone, the restrictions."""
    lists = defaultdict(list)
    for item in items:
        if (item.state == "forbidden") == forbidden:
            lists["" if forbidden else item.actor or ""].append(item)
    return list(lists.items())


class _Own(str):
    """The console's own words, which no plan's characters replace."""


def _own(function: Callable[..., str]) -> Callable[..., str]:
    return wraps(function)(lambda *given, **named: _Own(function(*given, **named)))


@lru_cache(16)
def templates(language: str, script: Script | None = None) -> jinja2.Environment:
    """With a script, text that is not escaped already shows in a plan's own characters."""
    wording = Wording(language)

    def written(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: written(one) for name, one in value.items()}
        if isinstance(value, list):
            return [*map(written, value)]
        return as_written(value, script) if type(value) is str else value

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=written if script else None,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals |= {"_": _own(wording.say), "language": language, "pieces": pieces}
    environment.globals |= {"by_actor": by_actor, "today": lambda zone: datetime.now(zone).date()}
    environment.globals |= {"static": assets.ADDRESS, "open_scales": open_scales}
    environment.globals |= {"fact_of": fact_of, "grade_in_force": grade_in_force}
    environment.globals |= {"urgent_from": URGENT, "standing_bases": STANDING}
    environment.filters |= {
        "word": _own(wording.word),
        "written": written if script else lambda value: value,
        "level": wording.level,
        "period": _own(wording.period),
        "when": wording.when,
        "told": jinja2.pass_context(
            lambda context, text: _Own(wording.told(text, context["zone"]))
        ),
        "day": wording.day,
        "condition": wording.condition,
        "rule": wording.rule,
        "subject": wording.subject,
        "from_now": _own(wording.from_now),
        "wind": _own(wording.wind),
        "rung": rung,
        "work": work,
        "typhoon_first": typhoon_first,
        "figure": lambda value: f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}",
    }
    return environment
