"""What a reservoir's rule sees, what it asks for, and what the water allows."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from stormplan.errors import BadInput
from stormplan_cloner.functions.piecewise import Floats, Ints
from stormplan_cloner.model import Model, Reservoir
from stormplan_cloner.wording import DAY

INPUTS = ("storage", "surplus", "inflow", "inflow_7d", "inflow_30d", "usual_release", DAY)
STORED = np.array([1.0, 1, 0, 0, 0, 0, 0])
"""How much each input grows with the storage."""
FAMILIAR = [0, 2, 3, 6]
"""The inputs by which a state is like or unlike the traces."""
MEMORY = 30
SURCHARGE = 1.25
"""A storage above this many capacities is taken for a mistake of units."""
GLOSSARY = (
    "surplus is the storage above what is usual for the date, usual_release the release that is "
    "usual for it, and inflow_7d and inflow_30d are mean inflows up to the day.",
    "Near a threshold the rules on both sides are blended, and more storage never releases less.",
)


def days_of_year(first: date, count: int, before: int = 0) -> Ints:
    """Counted from 0."""
    days = np.datetime64(first) + np.arange(-before, count)
    return np.array(days - days.astype("datetime64[Y]"), np.intp)


def seen(lake: Reservoir, first: date, inflow: Floats, earlier: Sequence[float] = ()) -> Floats:
    """Return each day's inputs if the reservoir were empty.

    An earlier day's inflow that is not known is taken to be the usual one.
    """
    days = days_of_year(first, len(inflow), MEMORY)
    known = np.r_[np.full(MEMORY, np.nan), earlier, inflow][-len(days) :]
    total = np.where(np.isnan(known), np.take(lake.usual_inflow, days), known).cumsum()
    week, month = ((total[MEMORY:] - total[MEMORY - n : -n]) / n for n in (7, MEMORY))
    days = days[MEMORY:]
    storage, release = np.take(lake.usual_storage, days), np.take(lake.usual_release, days)
    return np.column_stack([np.zeros(len(days)), -storage, inflow, week, month, release, days + 1])


def lake_of(model: Model) -> Reservoir:
    if model.reservoir is None or model.rules[0].inputs != INPUTS or model.states != INPUTS:
        raise BadInput("this needs a reservoir's clone: learn one with --system reservoir")
    return model.reservoir


def check_storage(capacity: float, storage: float) -> None:
    if not 0 <= storage <= SURCHARGE * capacity:
        raise BadInput(
            f"a storage of {storage:g} does not fit a capacity of {capacity:g}; check its units"
        )


def levels(model: Model) -> Floats:
    """Return the storages at which the rule is tabulated, closest where the traces were."""
    logged = np.linspace(model.familiar.low[0], model.familiar.high[0], 64)
    return np.unique(np.r_[np.linspace(0, lake_of(model).capacity, 17), logged])


def asked(model: Model, empty: Floats, storages: Floats) -> Floats:
    """Return the rule's own value for each day and storage."""
    x = (empty[:, None] + storages[:, None] * STORED).reshape(-1, len(INPUTS))
    return model.rules[0].function(x).reshape(len(empty), -1)


def possible(request: float, storage: float, inflow: float, capacity: float) -> tuple[float, float]:
    """Return the release, never negative nor more than there is, and the next day's storage."""
    water = max(storage + inflow, 0.0)
    release = min(max(0.0, request, water - capacity), water)
    return release, water - release


def operate(model: Model, empty: Floats, storage: float) -> tuple[Floats, Floats, Floats]:
    """Return each day's storage at its start, its release, and the release that was requested."""
    capacity, storages, (least, most) = (
        lake_of(model).capacity,
        levels(model),
        model.rules[0].limits,
    )
    check_storage(capacity, storage)
    days = []
    for part in np.array_split(empty, 1 + len(empty) // 200):
        # A leaf far from its examples can ask for less at a high storage, and stay there for good.
        table = np.maximum.accumulate(asked(model, part, storages), axis=1).clip(least, most)
        for requests, inflow in zip(table, part[:, 2].tolist(), strict=True):
            request = float(np.interp(storage, storages, requests))
            release, after = possible(request, storage, inflow, capacity)
            days.append((storage, release, request))
            storage = after
    storages, releases, requests = np.array(days).T
    return storages, releases, requests
