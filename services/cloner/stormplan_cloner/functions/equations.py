"""Equation discovery in the style of GoldHorn: a beam search over sums of products."""

from itertools import combinations_with_replacement

import numpy as np

from stormplan_cloner.functions.piecewise import Floats, Leaf, Piecewise
from stormplan_cloner.functions.trees import RIDGE, Design, Examples, solve

MOST_TERMS, BEAM = 4, 8
INDEPENDENT = 300
"""A trace's rows repeat each other, so they count as this many at most."""


def discover(examples: Examples, signs: Floats, most: int = 3) -> list[Piecewise]:
    """Return the best equations first. An input whose sign is known enters only by itself."""
    width, count = examples.x.shape[1], len(examples.y)
    free = np.flatnonzero(signs == 0).tolist()
    degrees = (2, 3) if len(free) <= 4 else (2,) if len(free) <= 12 else ()
    products = (term for degree in degrees for term in combinations_with_replacement(free, degree))
    terms = ((), *((column,) for column in range(width)), *products)
    design, term_signs = Design(examples, terms), np.r_[0, signs, np.zeros(len(terms) - width - 1)]
    gram, rows = design.gram(), min(count, INDEPENDENT)
    beam: list[frozenset[int]] = [frozenset({0})]
    found: dict[frozenset[int], tuple[float, Floats]] = {}
    for size in range(1, MOST_TERMS + 1):
        tried = sorted(
            {old | {new} for old in beam for new in range(len(terms))} - {*beam}, key=sorted
        )
        if not tried:
            break
        used = np.array([[term in subset for term in range(len(terms))] for subset in tried]) * 1.0
        fits = solve(
            np.broadcast_to(gram, (len(tried), *gram.shape)), term_signs, RIDGE * count, used
        )
        scores = rows * np.log(np.maximum(fits[:, -1] / count, 1e-5)) + size * np.log(rows)
        best = np.argsort(scores, kind="stable")[:BEAM]
        beam = [tried[at] for at in best]
        found |= {tried[at]: (scores[at], fits[at, :-1]) for at in best}
    equations = []
    for subset in sorted(found, key=lambda subset: found[subset][0])[:most]:
        weights = design.weights(found[subset][1])
        leaf = Leaf((), tuple(weights[term] for term in sorted(subset)))
        equations.append(Piecewise(tuple(terms[term] for term in sorted(subset)), (), (leaf,)))
    return equations
