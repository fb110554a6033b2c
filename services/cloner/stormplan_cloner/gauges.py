"""Advice for each reading of a gauge that has a clone."""

from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.cloning import ControlAdvice
from stormplan.model.messages import GaugeReading
from stormplan_cloner.advice import advise
from stormplan_cloner.history import History
from stormplan_cloner.model import Model
from stormplan_cloner.reservoir.balance import MEMORY

PROJECTED = 7
"""Days for which a reservoir is run on, with the inflow that it has now."""


def answer(model: Model, readings: Sequence[GaugeReading], history: History) -> list[ControlAdvice]:
    """Answer one gauge's readings, in their order, and add a reservoir's to its history."""
    answers = []
    for reading in readings:
        earlier = history.before(reading.time, MEMORY) if model.reservoir else ()
        try:
            advice = advise(model, reading.values, reading.time.date(), earlier, steady=PROJECTED)
        except BadInput as error:
            # Said in place of advice, so that the last good advice does not seem current.
            advice = ControlAdvice(settings=(), state={}, notes=(f"No advice: {error}.",))
        if model.reservoir:
            history.add(reading, advice.state["inflow"] if advice.settings else None)
        answers.append(replace(advice, gauge=reading.gauge, time=reading.time))
    return answers


def revised(
    model: Model, readings: Sequence[GaugeReading], history: History
) -> list[ControlAdvice]:
    """Answer the newest reading again if one of these came after it, and so was not counted."""
    newest = history.newest
    return answer(model, [newest], history) if newest and readings[-1].time < newest.time else []
