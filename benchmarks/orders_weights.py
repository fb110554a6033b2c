"""Fits the weights of following/pddl/duties.py: `python -m benchmarks.orders_weights`."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

import stormplan
from benchmarks.orders import FIRST, MORE, cases, task
from stormplan.client import Client
from stormplan.model.pddl import read_task
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.clauses import without_negation
from stormplan_planner.following.pddl.duties import Duties
from stormplan_planner.following.pddl.evidence import Evidence
from stormplan_planner.following.pddl.follower import Follower
from stormplan_planner.following.pddl.matching import remembering
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import Limits

RIDGE = 0.02


def choices(sp: Client) -> Iterator[tuple[Floats, Floats]]:
    """Yield each clause's options, of which the last is none, and which of them are right."""
    embed = remembering(sp.extractor.embed)

    @cache
    def follower(name: str) -> Follower:
        domain, problem = task(sp, name)
        return Follower(read_task(domain, problem), problem, embed, Downward(), Limits())

    for name, order, meant in (*cases(FIRST), *cases(MORE)):
        if name.endswith(".pddl") or not isinstance(duties := follower(name).matcher, Duties):
            continue
        clauses = sorted(follower(name).read(order), key=lambda clause: clause.forbids)
        if [clause.forbids for clause in clauses] != [one.startswith("!") for one in meant]:
            continue
        for clause, wanted in zip(clauses, meant, strict=True):
            said = without_negation(clause.words) if clause.forbids else clause.words
            found = duties.examiner.examine(said)
            best = sorted(found, key=lambda row: found[row].said + found[row].addressed)
            titles = {duties.entries[row].work: row for row in best}
            right = [
                wanted != "?" and bool(re.search(wanted.lstrip("!"), duties.entries[row].title))
                for row in titles.values()
            ]
            if any(right) or wanted == "?":
                options = [[*found[row], 0] for row in titles.values()]
                none = [0] * len(Evidence._fields) + [1]
                yield np.array([*options, none]), np.array([*right, wanted == "?"])


def main() -> None:
    with stormplan.connect() as sp:
        made = list(choices(sp))

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = RIDGE * weights[:-1] @ weights[:-1], 2 * RIDGE * np.append(weights[:-1], 0)
        for options, right in made:
            for sign, some in (1, options), (-1, options[right > 0]):
                scores = some @ weights
                total += sign * (size := logsumexp(scores))
                slope += sign * np.exp(scores - size) @ some
        return float(total), slope

    names = [*Evidence._fields, "none"]
    # Of two duties that fit alike, the one that can be done is meant.
    limits = {"barred": (None, -0.5), "thing": (0, None)}
    bounds = [limits.get(name, (None, None)) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    print(len(made), "clauses:", dict(zip(names, fitted.round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
