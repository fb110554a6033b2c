"""What the model needs to know of a world and of a text."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Protocol

Phrase = tuple[str, ...]
"""Words that speak of one thing, with any other features of theirs."""
Sentence = tuple[Phrase, ...]


class Node(NamedTuple):
    labels: tuple[str, ...]
    name: frozenset[str] = frozenset()
    """The words of its name, which match a phrase even if training never saw them."""


Graph = tuple[Node, ...]
"""An action's own node, then what it touches or shows; their labels say how they hang from it."""


class World(Hashable, Protocol):
    """States and actions are hashable."""

    def actions(self, state: Any) -> Sequence[Any]: ...

    def apply(self, state: Any, action: Any) -> Any: ...

    def graph(self, state: Any, action: Any) -> Graph: ...

    def is_goal(self, state: Any) -> bool: ...


class Demonstration(NamedTuple):
    world: World
    start: Any
    sentences: Sequence[Sentence]
    plan: Sequence[Any]
