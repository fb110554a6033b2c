"""Learning an office's own wording from the orders that it has accepted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.training import Training
from stormplan_planner.following.alignment.world import Graph, Node, Sentence
from stormplan_planner.following.pddl.words import content

TRAINING = Training(rounds=3, iterations=40, penalty=0.02)


@dataclass(frozen=True)
class Kinds:
    """A task as the model sees it: its schemas, or its duties' wordings, in any state."""

    kinds: tuple[str, ...]

    @classmethod
    def of(cls, kinds: Iterable[str]) -> "Kinds":
        return cls(tuple(dict.fromkeys(kinds)))

    def actions(self, state: None) -> Sequence[str]:
        return self.kinds

    def apply(self, state: None, kind: str) -> None:
        return None

    def graph(self, state: None, kind: str) -> Graph:
        name = frozenset(word.stem for word in content(kind))
        return Node((kind,)), Node((), name)

    def is_goal(self, state: None) -> bool:
        return True


def sentence(clause: str) -> Sentence:
    return (tuple(word.stem for word in content(clause)),)


class Experience:
    def __init__(self, model: Model, world: Kinds) -> None:
        self.model, self.options = model, model.options(world, None)

    def of(self, clause: str) -> dict[str, float]:
        """Return how far above chance each kind is, less for a clause with many new words."""
        said = sentence(clause)
        scores = self.options.scores(said, self.model.meanings(said))
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        known = len(self.model.rows(said[0])) / max(1, len(said[0]))
        gains = known * (chances - 1 / max(1, len(chances)))
        return dict(zip(self.options.actions, gains.tolist(), strict=True))
