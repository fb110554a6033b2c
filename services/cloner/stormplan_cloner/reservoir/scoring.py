"""A reservoir's clone in closed loop, beside what its operators did."""

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import CloneScores
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.model import Model
from stormplan_cloner.reservoir import balance
from stormplan_cloner.reservoir.records import Days


def efficiency(simulated: Floats, logged: Floats) -> float | None:
    """Nash-Sutcliffe: 1 is perfect, and 0 no better than the mean. None if nothing varies."""
    known = np.isfinite(logged)
    if known.sum() < 2 or not (variance := logged[known].var()):
        return None
    return float(1 - ((simulated - logged)[known] ** 2).mean() / variance)


def score(model: Model, days: Days) -> CloneScores:
    lake, rule = balance.lake_of(model), model.rules[0]
    if np.isnan(days.storage[0]) or not len(rows := days.whole):
        raise BadInput(f"{days.name}: needs the first day's storage, and a complete day")
    empty = balance.seen(lake, days.first, days.inflow)
    storage, release, _ = balance.operate(model, empty, float(days.storage[0]))
    x = empty[rows] + days.storage[rows, None] * balance.STORED
    low, high = np.array(rule.errors)[rule.function.shares(x).argmax(1)].T
    errors = days.release[rows] - rule.function(x).clip(*rule.limits)
    flood = days.inflow > lake.flood
    figures = {
        "nse_release": efficiency(release, days.release),
        "nse_storage": efficiency(storage, days.storage),
        "flood_nse_release": efficiency(release[flood], days.release[flood]),
        "flood_nse_storage": efficiency(storage[flood], days.storage[flood]),
        "band_coverage": float(((low <= errors) & (errors <= high)).mean()),
        "days": len(storage),
        "flood_days": int(flood.sum()),
        "leaves": len(rule.function.leaves),
    }
    return CloneScores(
        figures={name: value for name, value in figures.items() if value is not None},
        notes=(f"A flood day's inflow is above {lake.flood:.4g}, as on 2% of the days learned.",),
    )
