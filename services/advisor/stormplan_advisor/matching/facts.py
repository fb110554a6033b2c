"""A summary's passages against short statements, each of which must follow from it."""

from collections.abc import Mapping, Sequence

import numpy as np

from stormplan_advisor.matching.alignment import logistic
from stormplan_advisor.matching.likeness import Encoded, Index, Likeness
from stormplan_advisor.networks.encoders import Floats, Infer

WORTH_ASKING = 0.3
"""With less of a fact's words in the summary, the entailment model is spared the question."""


def features(
    index: Index, told: Sequence[Encoded], like: Likeness, infer: Infer | None
) -> tuple[Floats, list[int]]:
    """Describe each fact, and say which passage is nearest to it."""
    fit = like.nearness + like.soft_recall
    best = fit.argmax(axis=0)
    anywhere = [
        np.add.reduceat(np.max(rows, axis=0) * index.weights, index.starts[:-1]) / index.totals
        for rows in zip(
            *([m.max(axis=0) for m in index.word_matches(p)] for p in told), strict=True
        )
    ]
    # Where no model knows the language, the share of the words stands in for entailment.
    entailed = anywhere[0] ** 2
    for fact in range(len(index)):
        if infer and anywhere[0][fact] >= WORTH_ASKING:
            # A fact may be spread over two sentences.
            two = np.argsort(-fit[:, fact])[:2]
            premise = " ".join(told[one].text for one in two)
            entailed[fact] = infer(premise, index.segments[fact].text).entailment
    columns = [
        *anywhere,
        entailed,
        np.log(entailed + 0.01),
        like.nearness.max(axis=0),
        like.soft_recall.max(axis=0),
        (fit - fit.max(axis=1, keepdims=True)).max(axis=0),
        np.ones(len(index)),
    ]
    return np.stack(columns, axis=-1), best.tolist()


def link(
    index: Index,
    told: Sequence[Encoded],
    like: Likeness,
    infer: Infer | None,
    weights: Mapping[str, Floats],
) -> Floats:
    """Return the chance that each fact is told, at its nearest passage."""
    described, best = features(index, told, like, infer)
    chances = np.zeros(like.whole.shape)
    chances[best, np.arange(len(index))] = logistic(described @ weights["facts"])
    return chances
