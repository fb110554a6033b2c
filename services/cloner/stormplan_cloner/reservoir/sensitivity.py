"""The compiled closed loop, with the derivatives that fitting a rule to it needs."""

import numpy as np
from numba import njit

from stormplan_cloner.functions.piecewise import Floats, Ints


@njit(cache=True)
def trajectory(
    inputs: Floats,
    stored: Floats,
    restarts: Floats,
    inflow: Floats,
    capacity: float,
    columns: Ints,
    blends: Floats,
    sides: Ints,
    numbers: Floats,
    values: Floats,
    slopes: Floats,
) -> None:
    """Write each day's release and storage to `values`, and their derivatives to `slopes`.

    `inputs` are for an empty reservoir, and grow by `stored` times the storage. `restarts` is the
    storage to start a day from, or NaN. `sides[leaf, split]` is -1, 0 or 1. `numbers` holds each
    leaf's constant and weights, then the thresholds. An empty `slopes` is left alone.
    """
    days, width = inputs.shape
    leaves, splits = sides.shape
    first = leaves * (width + 1)
    x, gates = np.zeros(width), np.zeros(splits)
    of_storage, of_request = np.zeros(len(numbers)), np.zeros(len(numbers))
    storage = 0.0
    for day in range(days):
        restart = not np.isnan(restarts[day])
        if restart:
            storage = restarts[day]
        for i in range(width):
            x[i] = inputs[day, i] + stored[i] * storage
        for s in range(splits):
            gates[s] = min(max((x[columns[s]] - numbers[first + s]) / blends[s] + 0.5, 0.0), 1.0)
        request = feedback = 0.0
        for leaf in range(leaves):
            share = 1.0
            for s in range(splits):
                if sides[leaf, s]:
                    share *= gates[s] if sides[leaf, s] > 0 else 1 - gates[s]
            if share == 0:
                continue
            at = leaf * (width + 1)
            value = numbers[at]
            of_request[at] = share
            for i in range(width):
                value += numbers[at + 1 + i] * x[i]
                of_request[at + 1 + i] = share * x[i]
                feedback += share * numbers[at + 1 + i] * stored[i]
            request += share * value
            for s in range(splits):
                if sides[leaf, s] and 0 < gates[s] < 1:
                    gate = gates[s] if sides[leaf, s] > 0 else gates[s] - 1
                    pull = value * share / gate / blends[s]
                    of_request[first + s] -= pull
                    feedback += pull * stored[columns[s]]
        water = max(storage + inflow[day], 0.0)
        release = min(max(request, 0.0, water - capacity), water)
        values[0, day], values[1, day] = release, storage
        storage = water - release
        if not slopes.size:
            continue
        own = 1.0 if release == request else 0.0
        # A rule that overshoots would make the derivatives grow without bound.
        feedback = min(max(feedback, 0.0), 1.5) if own else 1.0 if release > 0 else 0.0
        for k in range(len(numbers)):
            before = 0.0 if restart or abs(of_storage[k]) < 1e-30 else of_storage[k]
            change = own * of_request[k] + feedback * before
            slopes[0, day, k], slopes[1, day, k] = change, before
            of_storage[k], of_request[k] = before - change, 0.0
