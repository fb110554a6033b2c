"""A story's passages against its exemplar's segments: a hidden Markov chain over the segments.

The teller mostly stays or moves a little forward, and may make an aside that leaves the place
as it is. One who keeps no order is explained better by a chain that jumps anywhere, so the two
chains are mixed by how well each explains the retelling.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from stormplan_advisor.matching.likeness import Index, Likeness
from stormplan_advisor.networks.encoders import Floats

ORDERLY = 0.9
"""The prior belief that a retelling follows its exemplar's order."""
RESTATES = 0.7
"""A passage this near to one segment hardly tells a second by the same words."""
RETURNS = 0.1
"""About how often a teller says something out of its place."""
LINKED = 0.4
"""The chance that makes a link; the best for link F1 on the recalls of films."""


class Posterior(NamedTuple):
    evidence: float
    """The logarithm of the sum over all alignments."""
    links: Floats
    jumps: Floats
    """The expected number of moves from each place to each segment."""


def pair_features(index: Index, like: Likeness) -> Floats:
    lengths = np.log(index.lengths)
    columns = (lengths - lengths.mean(), index.typicality - index.typicality.mean(), 1.0)
    return np.stack(np.broadcast_arrays(*like, *columns), axis=-1)


def jump_features(size: int) -> Floats:
    """Describe the move to each segment from each place; place 0 is before the story."""
    step = np.arange(size) - np.arange(-1, size)[:, None]
    far = np.log(np.maximum(np.abs(step), 1))
    features = [step == 0, step == 1, step < 0, far * (step > 0), far * (step < 0)]
    return np.stack(features, axis=-1, dtype=float)


def transitions(size: int, weights: Floats) -> Floats:
    odds = np.exp(jump_features(size) @ weights)
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def forward_backward(odds: Floats, asides: Floats, moves: Floats) -> Posterior:
    """`odds` says how well each passage fits each segment, and `asides` how well it fits none."""
    count, size = odds.shape
    before, arriving = np.zeros((count + 1, size + 1)), np.zeros((count, size))
    before[0, 0], scales = 1, np.ones(count)
    for at in range(count):
        arriving[at] = before[at] @ moves * odds[at]
        state = before[at] * asides[at]
        state[1:] += arriving[at]
        scales[at] = state.sum()
        before[at + 1] = state / scales[at]
    after, ahead = np.ones(size + 1), np.zeros((count, size))
    for at in reversed(range(count)):
        ahead[at] = after[1:] / scales[at]
        after = moves @ (odds[at] * ahead[at]) + after * asides[at] / scales[at]
    jumps = before[:-1].T @ (odds * ahead) * moves
    return Posterior(float(np.log(scales).sum()), arriving * ahead, jumps)


def alone(odds: Floats) -> Floats:
    """Return the chance that each passage, taken by itself, is chiefly about each segment."""
    chances: Floats = odds / (odds.sum(axis=1, keepdims=True) + odds.shape[1])
    return chances


def pair_odds(index: Index, like: Likeness, weights: Mapping[str, Floats]) -> Floats:
    odds: Floats = np.exp(pair_features(index, like) @ weights["pairs"])
    return odds


def align(odds: Floats, weights: Mapping[str, Floats]) -> Floats:
    """Return the chance that each passage is chiefly about each segment."""
    count, size = odds.shape
    orderly = forward_backward(odds, np.ones(count), transitions(size, weights["jumps"]))
    lead = orderly.evidence - np.log(odds.mean(axis=1) + 1).sum() + np.log(ORDERLY / (1 - ORDERLY))
    share = logistic(lead)
    chances: Floats = share * orderly.links + (1 - share) * alone(odds)
    return chances


def on_course(odds: Floats, weights: Mapping[str, Floats]) -> Floats:
    """Return the log of how much better each passage fits where the others put it than anywhere."""
    count, size = odds.shape
    links = forward_backward(odds, np.ones(count), transitions(size, weights["jumps"])).links
    fit = links.sum(axis=1) / (links / odds).sum(axis=1) / odds.mean(axis=1)
    logarithms: Floats = np.log(fit + RETURNS)
    return logarithms


def among_trusted(odds: Floats, trust: Floats, weights: Mapping[str, Floats]) -> Floats:
    """Return the chain's links, to which a passage with no trust makes no difference at all."""
    asides = 1 + (1 - trust) * odds.mean(axis=1)
    moves = transitions(odds.shape[1], weights["jumps"])
    return forward_backward(odds * trust[:, None], asides, moves).links


def link_features(like: Likeness, chances: Floats) -> Floats:
    """Describe each pair for the last decision, which may give a passage several segments."""
    beside = np.pad(chances, ((0, 0), (1, 1)))
    features = [
        chances,
        np.log(chances + 1e-3),
        beside[:, :-2],
        beside[:, 2:],
        np.minimum(chances.sum(axis=0) - chances, 1),
        like.whole - like.whole.max(axis=1, keepdims=True),
        like.soft_recall - like.soft_recall.max(axis=0),
        like.shared,
        like.borrowed * (chances < chances.max(axis=1, keepdims=True)),
        np.ones_like(chances),
    ]
    return np.stack(features, axis=-1)


def pair_chances(index: Index, like: Likeness, weights: Mapping[str, Floats]) -> Floats:
    chances = align(pair_odds(index, like, weights), weights)
    return logistic(link_features(like, chances) @ weights["links"])


def presence_features(index: Index, like: Likeness, links: Floats) -> Floats:
    """Describe each segment; several weak links may add up to its being told."""
    best, lengths = links.max(axis=0), np.log(index.lengths)
    features = [
        best,
        np.log(best + 0.01),
        np.minimum(links.sum(axis=0) - best, 1),
        lengths - lengths.mean(),
        like.soft_recall.max(axis=0),
        like.nearness.max(axis=0),
        like.borrowed[links.argmax(axis=0), np.arange(len(index))],
        np.ones_like(best),
    ]
    return np.stack(features, axis=-1)


def link(index: Index, like: Likeness, weights: Mapping[str, Floats]) -> Floats:
    """Return the chance that each segment is told, at the passages that tell it."""
    links = pair_chances(index, like, weights)
    restates = like.whole.max(axis=1, keepdims=True) >= RESTATES
    lesser = links < links.max(axis=1, keepdims=True)
    kept = np.where(restates & lesser & (like.borrowed > 0), 0.5, 1)
    links = links * kept
    like = like._replace(whole=like.whole * kept, part=like.part * kept)
    present = logistic(presence_features(index, like, links) @ weights["presence"])
    chances: Floats = present * (links >= np.minimum(links.max(axis=0), LINKED))
    return chances


def logistic(x: Floats) -> Floats:
    chance: Floats = 0.5 * (1 + np.tanh(x / 2))
    return chance
