"""A scripted stand-in for a person: it sees the state late, and its intentions waver."""

from collections import deque

import numpy as np

from stormplan_cloner.functions.piecewise import Floats, Ints
from stormplan_cloner.systems.system import System, simulate

PERSISTENCE = 0.7
"""How much of the wavering is left after a step."""


class Operator:
    def __init__(self, system: System, count: int) -> None:
        self.system = system
        self.views: deque[Floats] = deque(maxlen=system.delay + 1)
        self.wavering = np.zeros((count, len(system.unsteadiness)))

    def __call__(self, now: Floats, going: Ints) -> Floats:
        view = np.zeros((len(self.wavering), now.shape[1]))
        view[going] = now
        self.views.append(view)
        fresh = self.system.rng.normal(0, self.system.unsteadiness, self.wavering.shape)
        self.wavering = PERSISTENCE * self.wavering + np.sqrt(1 - PERSISTENCE**2) * fresh
        intention = self.system.intend(self.views[0][going]) + self.wavering[going]
        return self.system.handle(intention, now)


def record(system: System, episodes: int) -> bytes:
    """Return the scripted operator's traces as CSV."""
    operator, log = Operator(system, episodes), list[Floats]()

    def logged(now: Floats, going: Ints) -> Floats:
        action = operator(now, going)
        log.append(np.column_stack([going, np.full(len(going), len(log)), now, action]))
        return action

    success = simulate(system, system.start(episodes), logged).success
    rows = np.vstack(log)
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    rows = np.column_stack([rows, success[rows[:, 0].astype(int)]])
    names = ("episode", "step", *system.states, *system.defaults.actions, "success")
    line = ",".join(["%.6g"] * len(names)) + "\n"
    return (",".join(names) + "\n" + "".join(line % tuple(row) for row in rows.tolist())).encode()
