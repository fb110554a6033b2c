"""What a simulated task provides, and how many runs of it are made at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stormplan.model.cloning import CloneSettings, Trial
from stormplan_cloner.functions.piecewise import Floats, Ints

Flags = NDArray[np.bool_]
Policy = Callable[[Floats, Ints], Floats]
"""From the states of the runs that are still going, and their numbers, to their actions."""


class System(ABC):
    """Every array has a row for each run."""

    states: ClassVar[tuple[str, ...]]
    defaults: ClassVar[CloneSettings]
    """How a clone is learned unless the user says otherwise; it names the actions."""
    horizons: ClassVar[tuple[int, ...]]
    strongest: ClassVar[tuple[float, ...]] = ()
    """Each continuous action's limit, either way."""
    choices: ClassVar[tuple[float, ...]] = ()
    limit: ClassVar[int]
    """The steps allowed."""
    tick: ClassVar[float] = 1.0
    unit: ClassVar[str] = "steps"
    trials: ClassVar[tuple[Trial, ...]] = ("varied",)
    delay: ClassVar[int]
    """The steps by which the scripted operator's view lags."""
    unsteadiness: ClassVar[tuple[float, ...]]
    """The standard deviation of the noise in each of its intentions."""

    def __init__(self, rng: np.random.Generator, trial: Trial = "varied") -> None:
        self.rng, self.trial = rng, trial

    @abstractmethod
    def start(self, count: int) -> Floats: ...

    @abstractmethod
    def step(self, state: Floats, action: Floats) -> tuple[Floats, Flags, Flags]:
        """Return the next state, and whether the task is done, or has failed."""

    def observe(self, state: Floats) -> Floats:
        return state

    @abstractmethod
    def intend(self, seen: Floats) -> Floats:
        """Return what the scripted operator wants, from the state that it last took in."""

    @abstractmethod
    def handle(self, intention: Floats, now: Floats) -> Floats:
        """Return the actions with which it follows an intention."""


class Runs(NamedTuple):
    success: Flags
    steps: Ints


def simulate(system: System, starts: Floats, policy: Policy, limit: int | None = None) -> Runs:
    limit = limit or system.limit
    state, going = starts, np.arange(len(starts))
    runs = Runs(np.zeros(len(starts), bool), np.full(len(starts), limit))
    for step in range(1, limit + 1):
        state, done, failed = system.step(state, policy(system.observe(state), going))
        if (ended := done | failed).any():
            runs.success[going[done & ~failed]], runs.steps[going[ended]] = True, step
            state, going = state[~ended], going[~ended]
            if not len(going):
                break
    return runs
