"""Structure alignment: how well a sentence fits each action's grounding graph.

Every phrase speaks of the action, and of one other node or of none. Which node is hidden, so the
score sums over the choices.
"""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stormplan.errors import BadInput, require_known
from stormplan_planner.following.alignment.world import Graph, Node, Phrase, Sentence, World

Floats = NDArray[np.floating[Any]]
FORMAT = 1
NAMED = "<named>"
"""Label 0. Its value is the share of a node's name that the phrase has."""
PATH: Phrase = ("<step>",)
"""Said of every step, so its weights are the path score."""
NOTHING = Node(())
MAX_BYTES = 200_000_000


@dataclass
class Model:
    words: dict[str, int]
    labels: dict[str, int]
    weights: Floats
    """One for each pair of a word and a label."""
    grounded: bool = True
    """False keeps only each graph's root."""

    def rows(self, phrase: Phrase) -> list[int]:
        return [self.words[word] for word in phrase if word in self.words]

    def meanings(self, sentence: Sentence) -> Floats:
        """Return each phrase's weight for each label."""
        sums = [self.weights[self.rows(phrase)].sum(axis=0) for phrase in sentence]
        return np.array(sums).reshape(len(sentence), len(self.labels))

    def options(self, world: World, state: Any) -> "Options":
        actions = world.actions(state)
        return Options(self, actions, [world.graph(state, action) for action in actions])

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(
            file,
            format=FORMAT,
            words=list(self.words),
            labels=list(self.labels),
            weights=self.weights.astype(np.float32),
            grounded=self.grounded,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "the model") -> "Model":
        try:
            if sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
                raise BadInput(f"{name}: over the limit of {MAX_BYTES // 10**6} MB unpacked")
            saved = np.load(io.BytesIO(data), allow_pickle=False)
            require_known(saved["format"], FORMAT, name)
            words, labels = (numbered(saved[key].tolist()) for key in ("words", "labels"))
            weights = saved["weights"].astype(np.float32).reshape(len(words), len(labels))
            return cls(words, labels, weights, bool(saved["grounded"]))
        except (zipfile.BadZipFile, KeyError, MemoryError, TypeError, ValueError):
            raise BadInput(f"{name}: not a model; `stormplan follow train` makes one") from None


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


class Options:
    """The graphs of some actions as matrices, in which equal nodes are one."""

    def __init__(self, model: Model, actions: Sequence[Any], graphs: Sequence[Graph]) -> None:
        self.actions = actions
        graphs = graphs if model.grounded else [graph[:1] for graph in graphs]
        nodes = {NOTHING: 0}
        members = [[nodes.setdefault(node, len(nodes)) for node in graph] for graph in graphs]
        self.roots = np.array([graph[0] for graph in members], np.intp)
        self.spread = np.zeros((len(nodes), len(graphs)), np.float32)
        for column, graph in enumerate(members):
            self.spread[[0, *graph[1:]], column] = 1 / len(graph)
        self.labels = np.zeros((len(nodes), len(model.labels)), np.float32)
        for row, node in enumerate(nodes):
            self.labels[row, [model.labels[x] for x in node.labels if x in model.labels]] = 1
        self.names = [(row, node.name) for row, node in enumerate(nodes) if node.name]

    def named(self, phrases: Sequence[Phrase]) -> Floats:
        shares = np.zeros((len(phrases), len(self.labels)), np.float32)
        for row, name in self.names:
            shares[:, row] = [len(name.intersection(phrase)) / len(name) for phrase in phrases]
        return shares

    def fit(self, meanings: Floats, named: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Return each phrase's score on each graph, and the way back for its gradient."""
        scores = meanings @ self.labels.T + named * meanings[:, :1]
        odds = np.exp(np.clip(scores, -60, 60))
        totals = odds @ self.spread

        def backward(wanted: Floats) -> Floats:
            nodes = odds * ((wanted / totals) @ self.spread.T)
            np.add.at(nodes.T, self.roots, wanted.T)
            gradient: Floats = nodes @ self.labels
            gradient[:, 0] = (nodes * named).sum(axis=1)
            return gradient

        return scores[:, self.roots] + np.log(totals), backward

    def scores(self, sentence: Sentence, meanings: Floats) -> Floats:
        total: Floats = self.fit(meanings, self.named(sentence))[0].sum(axis=0)
        return total
