"""Naive Bayes on how each segment was matched, learned for one exemplar from a teacher's grades."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from stormplan.errors import BadInput, require_known
from stormplan.model.advice import GRADES, Approach, Assignment, Match
from stormplan_advisor.comparison import Comparison
from stormplan_advisor.networks.encoders import Floats
from stormplan_advisor.reference import Reference

Codes = NDArray[np.integer]
FORMAT = 1
VALUES = 3
_NAMES: dict[Match, int] = {"missing": 0, "wrong": 0, "exact": 2}
_TEMPERINGS = (1.0, 0.3, 0.1, 0.0)


def codes(reference: Reference, comparison: Comparison) -> Codes:
    """Code each segment's match, its order, and how many of its entities were told with it."""
    entities = np.zeros(len(reference), int)
    for match in comparison.events:
        if match.match not in ("missing", "wrong"):
            entities[reference.events[match.event].segment] += sum(
                one != "missing" for one in match.entities
            )
    rows = [
        (_NAMES.get(one.match, 1), 1 + (one.place == "in_order"), min(found, VALUES - 1))
        for one, found in zip(comparison.findings, entities, strict=True)
    ]
    table = np.array(rows)
    return np.ravel(table * (table[:, :1] > 0))


def digest(reference: Reference) -> str:
    return hashlib.sha256(
        json.dumps([" ".join(t.split()) for t in reference.texts]).encode()
    ).hexdigest()


@dataclass(frozen=True, slots=True)
class Bayes:
    """The matches are categorical, with add-one smoothing; the default score is Gaussian."""

    counts: Floats
    """By grade, feature and value."""
    means: Floats
    variance: float
    tempering: float
    """The weight of the matches, which are far from independent; chosen by leaving one out."""

    @classmethod
    def fit(cls, features: Codes, scores: Floats, grades: Codes) -> Self:
        seen = np.eye(VALUES)[features]
        given = np.eye(len(GRADES))[grades]
        counts, sizes = np.tensordot(given, seen, (0, 0)), given.sum(axis=0)
        means = given.T @ scores / np.maximum(sizes, 1)
        variance = float(np.mean((scores - means[grades]) ** 2)) + 1e-4
        others = np.einsum("nfv,gfv->ngf", seen, counts) - given[:, :, None]
        matches = np.log((others + 1) / (sizes - given + VALUES)[:, :, None]).sum(axis=2)
        rest = cls(counts, means, variance, 0).odds(features, scores)
        tempering = max(_TEMPERINGS, key=lambda t: np.sum((rest + t * matches).argmax(1) == grades))
        return cls(counts, means, variance, tempering)

    def odds(self, features: Codes, scores: Floats) -> Floats:
        """Return each grade's log odds; one that the teacher never gave has none."""
        sizes = self.counts[:, 0].sum(axis=1)
        chances = np.log((self.counts + 1) / (sizes[:, None, None] + VALUES))
        matches = np.einsum("nfv,gfv->ng", np.eye(VALUES)[features], chances)
        nearness = -((scores[:, None] - self.means) ** 2) / (2 * self.variance)
        odds = np.log(np.maximum(sizes, 1)) + nearness + self.tempering * matches
        return np.where(sizes > 0, odds, -np.inf)


@dataclass(frozen=True, slots=True)
class Grader:
    bayes: Bayes
    exemplar: str
    assignment: Assignment
    approach: Approach
    ranking: list[int]

    def dumps(self) -> bytes:
        fields = {name: getattr(self, name) for name in self.__slots__ if name != "bayes"}
        bayes = {name: np.array(getattr(self.bayes, name)).tolist() for name in Bayes.__slots__}
        return json.dumps({"format": FORMAT, **fields, "bayes": bayes}).encode()

    @classmethod
    def loads(cls, data: bytes, reference: Reference) -> Self:
        try:
            stored: dict[str, Any] = json.loads(data)
            require_known(stored.pop("format"), FORMAT, "the grader")
            if stored["exemplar"] != digest(reference):
                raise BadInput(
                    "the grader was trained on another exemplar, or other segments of it"
                )
            counts, means, variance, tempering = (stored["bayes"][n] for n in Bayes.__slots__)
            shape = len(GRADES), 3 * len(reference), VALUES
            table, centres = np.array(counts, float), np.array(means, float).reshape(len(GRADES))
            bayes = Bayes(table.reshape(shape), centres, float(variance), float(tempering))
            stored["bayes"] = bayes
            grader = cls(**stored)
            named = grader.assignment in get_args(Assignment) and grader.approach in get_args(
                Approach
            )
            if not named or sorted(grader.ranking) != [*range(len(reference))]:
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise BadInput("the grader is not a file from `stormplan advise train`") from None
        return grader
