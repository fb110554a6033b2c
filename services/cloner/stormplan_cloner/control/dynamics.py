"""How the system answers to actions, by locally weighted regression around logged states.

The local models are fitted once, around states spread over the traces, so that choosing an
action is a look-up and not a regression.
"""

import numpy as np

from stormplan.errors import BadInput
from stormplan_cloner.functions.piecewise import Floats, Ints
from stormplan_cloner.model import Dynamics

CENTRES, MOST_STEPS = 48, 20_000
NEIGHBOURS = 300
PULL = 1e-3
"""Towards the global model, which decides what a neighbourhood cannot."""


class LocalModels:
    def __init__(self, states: Floats, actions: Floats, rows: Ints) -> None:
        """`rows` are those that have a next step."""
        # An angle that wraps round jumps by most of its range.
        rows = rows[(np.abs(states[rows + 1] - states[rows]) <= 0.75 * np.ptp(states, 0)).all(1)]
        if len(rows) < 20:
            raise BadInput("the traces have too few consecutive steps to learn the dynamics from")
        rows = np.random.default_rng(0).permutation(rows)[:MOST_STEPS]
        both, self.width = np.column_stack([states, actions])[rows], states.shape[1]
        self.mean, spread = both.mean(0), both.std(0)
        self.scale = np.where(spread > 0, spread, 1)
        design = np.column_stack([np.ones(len(rows)), (both - self.mean) / self.scale])
        change = states[rows + 1] - states[rows]
        overall = np.linalg.lstsq(design, change, rcond=1e-8)[0]
        scaled = states[rows] / self.scale[: self.width]
        self.centres, fits = scaled[:CENTRES], [overall]
        count = min(len(rows), max(NEIGHBOURS, len(rows) // 16))
        for centre in self.centres:
            distance = ((scaled - centre) ** 2).sum(1)
            near = np.argpartition(distance, count - 1)[:count]
            weighted = design[near].T * np.exp(-distance[near] / (distance[near].max() + 1e-12))
            gram = weighted @ design[near] + PULL * count * np.eye(design.shape[1])
            rest = weighted @ (change[near] - design[near] @ overall)
            fits.append(overall + np.linalg.solve(gram, rest))
        self.fits = np.array(fits)

    def steering(self, state: int, action: int, horizon: int) -> Dynamics | None:
        """Return where a state goes in `horizon` steps of one action; None if it has no effect."""
        width, size = self.width, self.fits.shape[1]
        step = np.tile(np.eye(size), (len(self.fits), 1, 1))
        step[:, :, 1 : 1 + width] += self.fits / self.scale[:width]
        scaled = np.linalg.matrix_power(step, horizon)[:, :, 1 + state] * self.scale[state]
        # The other actions stay at their means, which are zero once scaled.
        used = [*range(width), width + action]
        weights = scaled[:, 1:][:, used] / self.scale[used]
        constant = self.mean[state] + scaled[:, 0] - weights @ self.mean[used]
        overall, *local = np.column_stack([constant, weights])
        if not abs(overall[-1]) * self.scale[width + action] > 1e-9 * self.scale[state]:
            return None
        # An operator's action is nearly a function of the state, which can turn its local effect.
        models = (model if 0.2 < model[-1] / overall[-1] < 5 else overall for model in local)
        return Dynamics(
            horizon,
            tuple(self.scale[:width].tolist()),
            tuple(map(tuple, self.centres.tolist())),
            tuple(tuple(model.tolist()) for model in models),
        )
