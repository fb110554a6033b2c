"""A container crane: a point load on a massless rope, from a trolley with dry friction."""

import numpy as np

from stormplan.model.cloning import CloneSettings, Knowledge
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.systems.system import Flags, System

TROLLEY, LOAD, GRAVITY, FRICTION = 17_000.0, 20_000.0, 9.81, 5_000.0
GOAL = np.array([60.0, 0, 0, 0, 32, 0])
TOLERANCE = np.array([0.5, 0.1, 1, 0.5, 0.5, 0.1])
SUBSTEPS = 5
_TO_RADIANS = np.array([1, 1, np.pi / 180, np.pi / 180, 1, 1])


class Crane(System):
    """Metres, seconds, degrees and newtons. The hoist force is net of the load's weight."""

    states = ("position", "speed", "swing", "swing_rate", "rope", "rope_rate")
    defaults = CloneSettings(
        form="tree",
        actions=("drive", "hoist"),
        dependent=("speed", "rope"),
        drop=("swing_rate", "rope_rate"),
        knowledge=Knowledge(
            fixed=(dict(zip(states, GOAL.tolist(), strict=True)),), signs={"swing": 1}
        ),
    )
    horizons = (5, 20)
    strongest = (30_000.0, 20_000.0)
    limit, tick, unit = 1800, 0.1, "s"
    trials = ("varied", "standard")
    delay, unsteadiness = 4, (0.12, 0.4)

    def start(self, count: int) -> Floats:
        spread = np.array([3, 0, 3, 1, 2, 0]) * (self.trial == "varied")
        starts: Floats = np.array([0, 0, 0, 0, 20, 0]) + self.rng.uniform(
            -spread, spread, (count, 6)
        )
        return starts

    def step(self, state: Floats, action: Floats) -> tuple[Floats, Flags, Flags]:
        drive, hoist = action.clip(np.negative(self.strongest), self.strongest).T
        tension = np.maximum(0, LOAD * GRAVITY - hoist)

        def rates(s: Floats) -> Floats:
            _, speed, swing, swing_rate, rope, rope_rate = s
            sin, cos = np.sin(swing), np.cos(swing)
            push = (drive + tension * sin - FRICTION * np.tanh(speed / 0.02)) / TROLLEY
            turn = -(GRAVITY * sin + push * cos + 2 * rope_rate * swing_rate) / rope
            drop = rope * swing_rate**2 + GRAVITY * cos - push * sin - tension / LOAD
            return np.array([speed, push, swing_rate, turn, rope_rate, drop])

        s, dt = (state * _TO_RADIANS).T.copy(), self.tick / SUBSTEPS
        for _ in range(SUBSTEPS):
            k1 = rates(s)
            k2 = rates(s + dt / 2 * k1)
            k3 = rates(s + dt / 2 * k2)
            s += dt / 6 * (k1 + 2 * (k2 + k3) + rates(s + dt * k3))
        state = s.T / _TO_RADIANS
        position, _, swing, _, rope, _ = state.T
        failed = (position < -5) | (position > 70) | (rope < 5) | (rope > 40) | (abs(swing) > 30)
        return state, (np.abs(state - GOAL) <= TOLERANCE).all(1), failed

    def intend(self, seen: Floats) -> Floats:
        position, swing = seen[:, 0], seen[:, 2]
        speed = np.minimum(np.minimum(0.9 + 0.09 * position, 2), 0.15 * (60 - position))
        return np.column_stack([speed + 0.1 * swing, 20 + 0.2 * position])

    def handle(self, intention: Floats, now: Floats) -> Floats:
        speed, rope = intention.T
        drive = 30_000 * (speed - now[:, 1]) + FRICTION * np.tanh(speed / 0.1)
        hoist = 10_000 * (rope - now[:, 4]) - 20_000 * now[:, 5]
        return np.column_stack([drive, hoist]).clip(np.negative(self.strongest), self.strongest)
