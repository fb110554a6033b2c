"""Gymnasium's own acrobot and mountain car, stepped for one run after another."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from stormplan.model.cloning import CloneSettings
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.systems.system import Flags, System


class Classic(System):
    gymnasium_id: ClassVar[str]

    @cached_property
    def _environment(self) -> Any:
        import gymnasium

        return gymnasium.make(self.gymnasium_id).unwrapped

    def start(self, count: int) -> Floats:
        self._environment.np_random, starts = self.rng, []
        for _ in range(count):
            self._environment.reset()
            starts.append(self._environment.state)
        return np.array(starts, float)

    def step(self, state: Floats, action: Floats) -> tuple[Floats, Flags, Flags]:
        environment, after, done = self._environment, state.copy(), np.zeros(len(state), bool)
        for run, choice in enumerate(np.abs(action - self.choices).argmin(1).tolist()):
            environment.state = state[run]
            done[run] = environment.step(choice)[2]
            after[run] = environment.state
        return after, done, np.zeros_like(done)

    def handle(self, intention: Floats, now: Floats) -> Floats:
        return np.where(intention >= 0, self.choices[-1], self.choices[0])


class Acrobot(Classic):
    gymnasium_id = "Acrobot-v1"
    states = ("shoulder", "elbow", "shoulder_rate", "elbow_rate")
    defaults = CloneSettings(form="direct", actions=("torque",), dependent=("elbow_rate",))
    horizons = (1,)
    choices = (-1.0, 0.0, 1.0)
    limit = 500
    delay, unsteadiness = 1, (0.3,)

    def intend(self, seen: Floats) -> Floats:
        """Swing the elbow the way that it goes, allowing for its turn at each end."""
        return seen[:, 3:4] - seen[:, 1:2]


class MountainCar(Classic):
    gymnasium_id = "MountainCar-v0"
    states = ("position", "velocity")
    defaults = CloneSettings(
        form="direct", actions=("action",), dependent=("velocity",), leaves=16, optimise=True
    )
    horizons = (1,)
    choices = (0.0, 1.0, 2.0)
    limit = 200
    delay, unsteadiness = 2, (0.001,)

    def intend(self, seen: Floats) -> Floats:
        return seen[:, 1:2]
