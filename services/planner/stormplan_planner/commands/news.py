"""Adding what a command line says has happened to a situation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from stormplan.errors import BadInput
from stormplan.model.pddl.syntax import did_you_mean
from stormplan.model.plan import Plan
from stormplan.model.situation import Capacity, Declaration, Situation, Tick
from stormplan_planner.commands.situations import read_time


def option_time(
    option: str, text: str | None, zone: tzinfo, now: datetime | None = None
) -> datetime | None:
    try:
        return None if text is None else read_time(text, zone, now)
    except ValueError as cause:
        raise BadInput(f'{option}: "{text}" {cause}') from None


def capacity(text: str) -> Capacity:
    if not (found := re.fullmatch(r"(.+?)\s*[=＝]\s*(\d{1,6})", text.strip())):
        raise BadInput(f'--teams: "{text}" is not NAME=NUMBER')
    return Capacity(name=found[1], teams=int(found[2]))


def dated(situation: Situation, now: datetime) -> Situation:
    """Give a time to what has none, so that the next plan does not start every deadline anew."""
    ticks = tuple(replace(tick, at=tick.at or now) for tick in situation.ticks)
    declarations = situation.declarations
    if not any(declaration.at for declaration in declarations):
        began = min([now, *(tick.at for tick in ticks if tick.at)])
        declarations = tuple(replace(declaration, at=began) for declaration in declarations)
    return replace(situation, declarations=declarations, ticks=ticks)


def declared(situation: Situation, news: Sequence[Declaration], now: datetime) -> Situation:
    """Add declarations after all that is ticked so far, but none that repeats the last."""
    history = list(situation.declarations)
    ticked = (tick.at + timedelta.resolution for tick in situation.ticks if tick.at and history)
    at = max([now, *ticked])
    for declaration in news:
        last = history[-1] if history else None
        hazard = declaration.hazard or (last.hazard if last else None)
        if not last or replace(last, at=None) != replace(declaration, hazard=hazard):
            history.append(replace(declaration, at=at))
    return replace(situation, declarations=tuple(history))


def ticked(situation: Situation, plan: Plan, steps: Sequence[str], now: datetime) -> Situation:
    """Tick the current occurrence of each step of `plan`."""
    known = {step.id: step for step in plan.steps}
    at = max([now, *(news.at for news in situation.declarations if news.at)])
    given = {(tick.step, tick.occurrence) for tick in situation.ticks}
    ticks = []
    for name in steps:
        if name not in known:
            hint = did_you_mean(name, known) or "; plan.html and plan.json give each step's id"
            raise BadInput(f"--done: the plan has no step {name}{hint}")
        due = next(iter(known[name].occurrences), None)
        number = due.number if due else 0
        if due and due.start > now and (name, number - 1) in given:
            raise BadInput(f"--done: {name} is already ticked, and its next occurrence is not open")
        ticks.append(Tick(step=name, occurrence=number, at=at))
    return replace(situation, ticks=(*situation.ticks, *ticks))
