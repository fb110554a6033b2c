"""The crane, the bicycle and a reservoir as Gymnasium environments; importing registers them."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from stormplan.model.cloning import Trial
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.reservoir.balance import check_storage, possible
from stormplan_cloner.systems import SYSTEMS

Step = tuple[Floats, float, bool, bool, dict[str, Any]]
_FAR = 1e12


class Task(gymnasium.Env[Floats, Any]):
    """Each step costs 1, and failing costs as much as running out of time."""

    def __init__(self, system: str, trial: Trial = "standard") -> None:
        self.system = task = SYSTEMS[system](self.np_random, trial)
        self.observation_space = Box(-_FAR, _FAR, (len(task.states),), np.float64)
        # Continuous actions are shares of the strongest, as learning libraries expect.
        shares = Box(-1.0, 1.0, (len(task.strongest),), np.float64)
        self.action_space = Discrete(len(task.choices)) if task.choices else shares

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.system.rng = self.np_random
        self.state = self.system.start(1)
        return self.system.observe(self.state)[0].copy(), {}

    def step(self, action: Any) -> Step:
        task = self.system
        setting = [task.choices[action]] if task.choices else np.multiply(action, task.strongest)
        self.state, (done,), (failed,) = task.step(self.state, np.array([setting]))
        reward, info = (
            -float(task.limit if failed else 1),
            {"is_success": bool(done and not failed)},
        )
        return task.observe(self.state)[0].copy(), reward, bool(done or failed), False, info


class MassBalance(gymnasium.Env[Floats, Floats]):
    """Observes the storage, the inflow and the day's number. Water that spills is the cost."""

    def __init__(self, inflows: Sequence[float], capacity: float, storage: float) -> None:
        check_storage(capacity, storage)
        self.inflows, self.capacity, self.first = [*map(float, inflows), 0.0], capacity, storage
        self.observation_space = Box(-_FAR, _FAR, (3,), np.float64)
        self.action_space = Box(0.0, capacity + max(self.inflows), (1,), np.float64)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.storage, self.day = self.first, 0
        return self._seen(), {}

    def step(self, action: Floats) -> Step:
        request, inflow = max(float(action[0]), 0.0), self.inflows[self.day]
        release, self.storage = possible(request, self.storage, inflow, self.capacity)
        self.day += 1
        ended = self.day == len(self.inflows) - 1
        return self._seen(), min(request - release, 0.0), False, ended, {"release": release}

    def _seen(self) -> Floats:
        return np.array([self.storage, self.inflows[self.day], self.day], float)


for _name in ("crane", "bicycle"):
    gymnasium.register(
        f"stormplan/{_name.title()}-v0",
        f"{__name__}:Task",
        max_episode_steps=SYSTEMS[_name].limit,
        kwargs={"system": _name},
    )
gymnasium.register("stormplan/Reservoir-v0", f"{__name__}:MassBalance")
