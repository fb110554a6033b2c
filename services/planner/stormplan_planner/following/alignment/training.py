"""Learning from demonstrations, by turns: weights by L-BFGS, then alignments by Viterbi."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stormplan.errors import BadInput
from stormplan_planner.following.alignment.model import (
    NAMED,
    PATH,
    Floats,
    Model,
    Options,
    numbered,
)
from stormplan_planner.following.alignment.world import Demonstration, Graph, Phrase, World

Place = tuple[World, Any]
Choice = tuple[list[Phrase], int]
"""What was said of a step, and which of its state's actions was taken."""


@dataclass(frozen=True, kw_only=True)
class Training:
    rounds: int = 3
    iterations: int = 30
    penalty: float = 1.0
    """The strength of the L2 penalty."""
    rarest: int = 1
    """A word that is seen less often gets no weights."""
    decoys: int = 0
    """How many other states' actions each step is set against. They teach how well a sentence fits
    a state at all, by which a later sentence can undo a wrong turn."""
    lexical: bool = True
    """False learns only the path score, and how far each word makes a name count."""


def align(fits: Floats) -> list[int]:
    """Return the best step for each sentence, in order; `fits` has a row for each sentence."""
    best = np.array(fits, float)
    for row in range(1, len(best)):
        best[row] += np.maximum.accumulate(best[row - 1])
    steps: list[int] = []
    for scores in best[::-1]:
        steps.append(int(scores[: steps[-1] + 1 if steps else None].argmax()))
    return steps[::-1]


def train(
    demonstrations: Sequence[Demonstration], training: Training, grounded: bool = True
) -> Model:
    shown = [one for one in demonstrations if one.plan and one.sentences]
    if not shown:
        raise BadInput("there is nothing to learn from: no instruction has a demonstration")
    paths = [list(_places(one)) for one in shown]
    graphs = {
        (world, state): [world.graph(state, action) for action in world.actions(state)]
        for world, state in dict.fromkeys(place for path in paths for place in path)
    }
    counts = Counter(w for one in shown for s in one.sentences for phrase in s for w in phrase)
    words = [*PATH, *sorted(word for word, count in counts.items() if count >= training.rarest)]
    nodes = {node for some in graphs.values() for graph in some for node in graph}
    labels = [NAMED, *sorted({label for node in nodes for label in node.labels})]
    weights = np.zeros((len(words), len(labels)), np.float32)
    model = Model(numbered(words), numbered(labels), weights, grounded)
    options = {
        at: Options(model, at[0].actions(at[1]), some)
        for at, some in _contrasts(graphs, training.decoys)
    }

    sizes = [(len(one.sentences), len(one.plan)) for one in shown]
    alignments = [[i * n // m for i in range(m)] for m, n in sizes]
    for turn in range(training.rounds):
        if turn:
            alignments = [_realign(model, *pair) for pair in zip(shown, paths, strict=True)]
        choices: dict[Place, list[Choice]] = defaultdict(list)
        for one, path, alignment in zip(shown, paths, alignments, strict=True):
            said = [[PATH] for _ in path]
            for sentence, step in zip(one.sentences, alignment, strict=True):
                said[step] += sentence
            for place, phrases, action in zip(path, said, one.plan, strict=True):
                choices[place].append((phrases, options[place].actions.index(action)))
        _weigh(model, [(options[place], made) for place, made in choices.items()], training)
    return model


def _places(demonstration: Demonstration) -> Iterator[Place]:
    world, state = demonstration.world, demonstration.start
    for action in demonstration.plan:
        yield world, state
        state = world.apply(state, action)


def _contrasts(
    graphs: Mapping[Place, list[Graph]], decoys: int
) -> Iterator[tuple[Place, list[Graph]]]:
    """Yield each place with its own actions' graphs, then those of some others in its world."""
    chance = random.Random(0)
    for at, own in graphs.items():
        others = [other for other in graphs if other[0] is at[0] and other != at] if decoys else []
        chosen = chance.sample(others, min(decoys, len(others)))
        yield at, [*own, *(graph for other in chosen for graph in graphs[other])]


def _realign(model: Model, one: Demonstration, path: Sequence[Place]) -> list[int]:
    graphs = [one.world.graph(at[1], action) for at, action in zip(path, one.plan, strict=True)]
    steps = Options(model, one.plan, graphs)
    return align(np.array([steps.scores(s, model.meanings(s)) for s in one.sentences]))


def _weigh(
    model: Model, groups: Sequence[tuple[Options, list[Choice]]], training: Training
) -> None:
    """Make each step that was taken likely, against the others that it is set beside."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    rows: list[list[int]] = []
    batches = []
    for options, choices in groups:
        phrases = [phrase for said, _ in choices for phrase in said]
        sizes = [len(said) for said, _ in choices]
        owners = np.repeat(np.eye(len(choices), dtype=np.float32), sizes, axis=1)
        taken = np.arange(len(choices)), np.array([action for _, action in choices])
        span = slice(len(rows), len(rows) + len(phrases))
        batches.append((options, span, options.named(phrases), owners, taken))
        rows += map(model.rows, phrases)
    columns = [word for row in rows for word in row]
    text = csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])),
        shape=(len(rows), len(model.words)),
    )

    free = np.full(model.weights.shape, training.lexical)
    free[0] = free[:, 0] = True

    def loss(flat: Floats) -> tuple[float, Floats]:
        meanings = text @ flat.reshape(model.weights.shape).astype(np.float32)
        total, gradient = training.penalty / 2 * float(flat @ flat), np.empty_like(meanings)
        for options, span, named, owners, taken in batches:
            fits, backward = options.fit(meanings[span], named)
            scores = owners @ fits
            scores -= scores.max(axis=1, keepdims=True)
            chances = np.exp(scores)
            sums = chances.sum(axis=1, keepdims=True)
            total += float(np.log(sums).sum() - scores[taken].sum())
            chances /= sums
            chances[taken] -= 1
            gradient[span] = backward(owners.T @ chances)
        return total, (free * (text.T @ gradient)).ravel() + training.penalty * flat

    limits = {"maxiter": training.iterations, "maxcor": 5}
    start = model.weights.ravel().astype(float)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options=limits)
    model.weights = found.x.reshape(model.weights.shape).astype(np.float32)
