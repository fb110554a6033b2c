"""Advice for each reading of a gauge that has a clone."""

from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.cloning import ControlAdvice
from stormplan.model.messages import GaugeReading
from stormplan_cloner.advice import advise
from stormplan_cloner.history import History, Store
from stormplan_cloner.model import Model
from stormplan_cloner.reservoir.balance import MEMORY


def answer(model: Model, readings: Sequence[GaugeReading], store: Store) -> list[ControlAdvice]:
    """Answer one gauge's readings, in their order."""
    history, answers = History(store, readings[0].gauge), []
    for reading in readings:
        earlier = history.before(reading.time, MEMORY) if model.reservoir else ()
        try:
            advice = advise(model, reading.values, reading.time.date(), earlier)
        except BadInput as error:
            # Said in place of advice, so that the last good advice does not seem current.
            advice = ControlAdvice(settings=(), state={}, notes=(f"No advice: {error}.",))
        if model.reservoir and advice.settings:
            history.add(reading.time, advice.state["inflow"])
        answers.append(replace(advice, gauge=reading.gauge, time=reading.time))
    history.save(readings[-1].time)
    return answers
