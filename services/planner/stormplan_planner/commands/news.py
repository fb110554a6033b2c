"""Adding what a command line says has happened to a situation."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from stormplan.errors import BadInput
from stormplan.model.pddl.syntax import did_you_mean
from stormplan.model.plan import Plan
from stormplan.model.script import as_usual
from stormplan.model.situation import Capacity, Declaration, Fact, Situation, Tick
from stormplan.model.task import Task
from stormplan_planner.commands.situations import read_time
from stormplan_planner.wording import short_id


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


def ticked(
    situation: Situation, plan: Plan, steps: Sequence[tuple[str, bool]], now: datetime, by: str
) -> Situation:
    """Tick the current occurrence of each step of `plan`, as done or, if true, as skipped."""
    known = {step.id: step for step in plan.steps}
    at = max([now, *(news.at for news in situation.declarations if news.at)])
    given = {(tick.step, tick.occurrence) for tick in situation.ticks}
    ticks = []
    for typed, skipped in steps:
        option = "--skip" if skipped else "--done"
        if (name := _step(typed, known, option)) is None:
            hint = did_you_mean(typed, [*known, *map(short_id, known)])
            hint = hint or "; give the id at the end of its line, since numbers change"
            raise BadInput(f"{option}: the plan has no step {typed}{hint}")
        due = next(iter(known[name].occurrences), None)
        number = due.number if due else 0
        if due and due.start > now and (name, number - 1) in given:
            raise BadInput(f"{option}: {name} is already ticked; its next occurrence is not open")
        ticks.append(Tick(step=name, occurrence=number, at=at, by=by, skipped=skipped))
    return replace(situation, ticks=(*situation.ticks, *ticks))


def unticked(situation: Situation, steps: Sequence[str]) -> Situation:
    """Take back the last tick of each step."""
    ticks = list(situation.ticks)
    for typed in steps:
        last = {tick.step: place for place, tick in enumerate(ticks)}
        if (name := _step(typed, last, "--undo")) is None:
            raise BadInput(f"--undo: {typed} has no tick")
        del ticks[last[name]]
    return replace(situation, ticks=tuple(ticks))


def answered(
    situation: Situation, task: Task, answers: Sequence[tuple[str, bool]], now: datetime
) -> Situation:
    """Settle conditions, each given by its words, a part that only it has, or its step's id."""
    steps = [*(item.step.id for item in task.waiting), *(step.id for step in task.steps)]
    conditions = dict.fromkeys(
        (
            *(item.condition for item in task.waiting),
            *(stage.condition for stage in task.later),
            *(fact.condition for fact in situation.facts),
        )
    )
    facts = []
    for typed, holds in answers:
        option, typed = "--holds" if holds else "--ruled-out", as_usual(typed, task.script)
        if not typed.strip():
            raise BadInput(f"{option} is empty; give a condition's words, or its step's id")
        fitting = [text for text in conditions if typed.casefold() in text.casefold()]
        if typed not in fitting and len(fitting) > 1:
            raise BadInput(f'{option}: "{typed}" fits several conditions: {"; ".join(fitting[:4])}')
        words = fitting[0] if len(fitting) == 1 else typed
        facts.append(Fact(condition=_step(typed, steps, option) or words, holds=holds, at=now))
    return replace(situation, facts=(*situation.facts, *facts))


def _step(typed: str, steps: Collection[str], option: str) -> str | None:
    """Return the step with that id, in full or as the terminal shortens it."""
    fitting = [typed] if typed in steps else [step for step in steps if short_id(step) == typed]
    if len(fitting) > 1:
        raise BadInput(f"{option}: {typed} fits several steps; use one of {', '.join(fitting)}")
    return next(iter(fitting), None)
