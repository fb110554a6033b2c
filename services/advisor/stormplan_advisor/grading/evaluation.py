"""The baselines, and how well a way of grading agrees with people."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import sparse, stats
from scipy.sparse.linalg import svds

from stormplan.model.advice import GRADES, Agreement
from stormplan_advisor import words
from stormplan_advisor.grading.bayes import Codes
from stormplan_advisor.networks.encoders import Floats, unit

FOLDS = 10
DIMENSIONS = 100
NEIGHBOURS = 15

Predict = Callable[[Codes, Codes], Codes]
"""Learns from the retellings at the first indices, and grades those at the second."""


def agreement(method: str, given: Codes, predicted: Codes) -> Agreement:
    confusion = np.zeros((len(GRADES), len(GRADES)), int)
    np.add.at(confusion, (given, predicted), 1)
    tau = float(stats.kendalltau(given, predicted).statistic)
    return Agreement(
        method=method,
        exact=float(np.mean(given == predicted)),
        within_one=float(np.mean(np.abs(given - predicted) <= 1)),
        tau_b=None if np.isnan(tau) else tau,
        confusion=tuple(map(tuple, confusion.tolist())),
    )


def cross_validated(methods: Mapping[str, Predict], given: Codes, folds: Codes) -> list[Agreement]:
    results = []
    for name, predict in methods.items():
        predicted = np.zeros_like(given)
        for fold in np.unique(folds):
            held = np.flatnonzero(folds == fold)
            predicted[held] = predict(np.flatnonzero(folds != fold), held)
        results.append(agreement(name, given, predicted))
    return results


def stratified(given: Codes) -> Codes:
    return np.argsort(np.argsort(given, kind="stable")) % FOLDS


def by_rank(values: Floats, given: Codes) -> Predict:
    """Cut a measure so that it gives each grade as often as people did."""

    def predict(known: Codes, held: Codes) -> Codes:
        shares = np.bincount(given[known], minlength=len(GRADES)).cumsum()[:-1] / len(known)
        return np.searchsorted(np.quantile(values[known], shares), values[held], "right")

    return predict


def baselines(texts: Sequence[str], given: Codes) -> dict[str, Predict]:
    places = _latent(texts)

    def nearest(known: Codes, held: Codes) -> Codes:
        voters = min(NEIGHBOURS, round(len(known) ** 0.5))
        neighbours = np.argsort(-places[held] @ places[known].T, axis=1)[:, :voters]
        votes: Codes = np.eye(len(GRADES))[given[known][neighbours]].sum(axis=1).argmax(axis=1)
        return votes

    lengths = np.array([words.length(text) for text in texts])
    return {"LSA with nearest neighbours": nearest, "word count": by_rank(lengths, given)}


def _latent(texts: Sequence[str]) -> Floats:
    """Place each text by a truncated SVD of the tf-idf matrix, which uses no grades."""
    columns: dict[str, int] = {"": 0, " ": 1}
    cells = [
        (row, columns.setdefault(term, len(columns)), count)
        for row, text in enumerate(texts)
        for term, count in Counter([term.lemma for term in words.terms(text)] or [""]).items()
    ]
    rows, terms, counts = np.array(cells).T
    weighted = np.log1p(counts) * np.log(1 + len(texts) / np.bincount(terms)[terms])
    matrix = sparse.csr_array((weighted, (rows, terms)), (len(texts), len(columns)))
    left, sizes, _ = svds(matrix, min(DIMENSIONS, min(matrix.shape) // 2), random_state=0)
    return unit(left * sizes)
