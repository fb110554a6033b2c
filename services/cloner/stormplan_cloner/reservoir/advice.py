"""Today's release, why, and where the storage goes from here."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import AdvisedSetting, ControlAdvice, ReservoirDay
from stormplan_cloner import wording
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.model import Model
from stormplan_cloner.reservoir import balance
from stormplan_cloner.reservoir.balance import FAMILIAR, INPUTS, MEMORY, STORED
from stormplan_cloner.reservoir.records import Days

QUANTITIES = ("storage", "inflow")


def run(model: Model, first: date, empty: Floats, storage: float) -> list[ReservoirDay]:
    storages, releases, requests = balance.operate(model, empty, storage)
    outside = model.familiar.far((empty + storages[:, None] * STORED)[:, FAMILIAR])
    spills = releases > np.maximum(requests, 0)
    columns = (part.tolist() for part in (empty[:, 2], storages, releases, spills, outside))
    return [
        ReservoirDay(first + timedelta(at), *day)
        for at, day in enumerate(zip(*columns, strict=True))
    ]


def advise(
    model: Model,
    state: Mapping[str, float],
    today: date,
    earlier: Sequence[float] = (),
    forecast: Days | None = None,
    steady: int = 0,
) -> ControlAdvice:
    """`earlier` holds the inflows of the days before, the latest last and NaN if unknown.

    Without a forecast, today's inflow is taken to last for `steady` more days.
    """
    lake, rule = balance.lake_of(model), model.rules[0]
    storage, inflow = state["storage"], state["inflow"]
    later = np.full(min(steady, (date.max - today).days), inflow)
    if forecast:
        skipped = (today - forecast.first).days + 1
        if not 0 <= skipped < len(forecast.inflow):
            raise BadInput(f"{forecast.name}: has no inflow for the day after {today}")
        later = forecast.inflow[skipped:]
    empty = balance.seen(lake, today, np.r_[inflow, later], earlier[-MEMORY:])
    days = run(model, today, empty, storage)
    release, x = days[0].release, empty[0] + storage * STORED

    storages = np.r_[(levels := balance.levels(model))[levels < storage], storage]
    asked = balance.asked(model, empty[:1], storages)[0]
    deciding = storages[asked.argmax()] if asked.max() > max(asked[-1], 0) + 1e-9 else storage
    shares = rule.function.shares(empty[:1] + deciding * STORED)[0]
    main, *others = (int(at) for at in np.argsort(-shares) if shares[at] > 0)
    notes = [f"{shares[at]:.0%} comes from: {wording.rule_text(rule, at)}" for at in others[:2]]
    if deciding < storage:
        notes.append(f"The rule for a storage of {deciding:.4g} asks for more, and is followed.")
    if days[0].spills:
        notes.append("The reservoir is full: it cannot hold back more than this.")
    elif asked.max() > release >= storage + inflow:
        notes.append("The rule asks for more water than there is.")
    if full := next((day for day in days[1:] if day.spills), None):
        basis = "On this forecast" if forecast else "If the inflow stays as it is,"
        notes.append(f"{basis} the reservoir is full, and spills, on {full.date}.")
    if unknown := MEMORY - 1 - sum(map(math.isfinite, earlier[1 - MEMORY :])):
        notes.append(f"{unknown} of the last {MEMORY} days' inflows are assumed to be the usual.")
    band = np.add(release, rule.errors[main]).clip(*rule.limits).tolist()
    low, high = (balance.possible(end, storage, inflow, lake.capacity)[0] for end in band)
    setting = AdvisedSetting(
        action="release", value=release, low=low, high=high, rule=wording.rule_text(rule, main)
    )
    return ControlAdvice(
        settings=(setting,),
        state=dict(zip(INPUTS, x.tolist(), strict=True)),
        outside=tuple(model.familiar.outside(x[FAMILIAR])),
        notes=tuple(notes),
        projection=tuple(days) if len(later) else (),
    )
