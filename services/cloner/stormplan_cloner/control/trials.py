"""Clones in closed loop: their success, that of others with the same signs, and the best of those.

Every variant keeps the tree, the signs and the fixed points, and so the operator's style.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import numpy as np
from msgspec.structs import replace as revised

from stormplan.errors import BadInput
from stormplan.model.cloning import Trial
from stormplan_cloner.control.controller import Numbers, act
from stormplan_cloner.functions.piecewise import Floats, Ints, expand
from stormplan_cloner.model import Model, Rule
from stormplan_cloner.systems import SYSTEMS
from stormplan_cloner.systems.system import Runs, System, simulate

FACTOR = 3.0
"""A sampled slope lies between the fitted one divided and multiplied by this, evenly in log."""
SHIFT = 0.25
"""How far a threshold or a leaf's level moves, in standard deviations of its variable."""
GENERATIONS, CANDIDATES, ELITE, STARTS = 6, 24, 6, 12
TUNING_SEED = 2**31
"""Apart from the seeds that evaluations use."""


def system_of(model: Model, seed: int, trial: Trial = "varied") -> System:
    if (kind := SYSTEMS.get(model.system or "")) is None:
        raise BadInput(f"this needs a simulator: learn with --system {' or '.join(SYSTEMS)}")
    if trial not in kind.trials:
        raise BadInput(f"the {model.system} has the trials {', '.join(kind.trials)}")
    if {*model.states} - {*kind.states} or len(model.rules) != len(kind.defaults.actions):
        raise BadInput(f"the clone's variables are not those of the {model.system}")
    return kind(np.random.default_rng(seed), trial)


def drive(
    model: Model,
    system: System,
    starts: Floats,
    variants: Sequence[Numbers] = (),
    limit: int | None = None,
) -> Runs:
    """Run the clone from each start; with `variants`, a variant of it from each."""
    seen = [system.states.index(name) for name in model.states]

    def policy(states: Floats, going: Ints) -> Floats:
        own = [Numbers(*(part[going] for part in numbers)) for numbers in variants]
        pairs = zip_longest(model.rules, own)
        return np.column_stack([act(r, model.states, states[:, seen], n) for r, n in pairs])

    return simulate(system, starts, policy, limit)


def sampled(model: Model, system: System, count: int) -> Runs:
    """Run `count` random controllers that obey the clone's constraints, once each."""
    draws = []
    for rule in model.rules:
        # A variable's slope is scaled alike in all leaves, so that neighbours still roughly meet.
        slopes = system.rng.uniform(-1, 1, (count, len(rule.function.terms)))
        slopes[:, 0] = 0
        thresholds = system.rng.uniform(-1, 1, (count, len(rule.function.splits)))
        draws += [np.tile(slopes, len(rule.function.leaves)), thresholds]
    return drive(model, system, system.start(count), vary(model, np.hstack(draws)))


def optimise(model: Model, check: Callable[[], None] = lambda: None) -> Model:
    """Search the clone's family for the quickest member, by the cross-entropy method."""
    system, size = system_of(model, TUNING_SEED), _size(model)
    limit = min(system.limit, int(2 * model.operator.get("steps", system.limit)))

    def costs(draws: Floats, count: int) -> Floats:
        check()
        starts = np.tile(system.start(count), (len(draws), 1))
        runs = drive(model, system, starts, vary(model, draws.repeat(count, 0)), limit)
        mean: Floats = np.where(runs.success, runs.steps, 2 * limit).reshape(-1, count).mean(1)
        return mean

    mean, spread = np.zeros(size), np.full(size, 0.4)
    for _ in range(GENERATIONS):
        draws = np.vstack([mean, system.rng.normal(mean, spread, (CANDIDATES - 1, size))])
        elite = draws[np.argsort(costs(draws, STARTS), kind="stable")[:ELITE]]
        mean, spread = elite.mean(0), 0.5 * spread + 0.5 * elite.std(0)
    # On fresh starts, so that luck does not win, and with the clone as it was among them.
    finalists = np.vstack([np.zeros(size), mean, elite[:3]])
    best = vary(model, finalists[[costs(finalists, 5 * STARTS).argmin()]])
    rules = (
        revised(rule, function=rule.function.with_numbers(weights[0], thresholds[0]))
        for rule, (weights, thresholds) in zip(model.rules, best, strict=True)
    )
    return revised(model, rules=tuple(rules))


def vary(model: Model, draws: Floats) -> list[Numbers]:
    """Return each rule's numbers for each row of `draws`; a row of zeros is the clone itself."""
    ends = np.cumsum([_count(rule) for rule in model.rules])[:-1]
    return list(map(_varied, model.rules, np.split(draws, ends, axis=1)))


def _varied(rule: Rule, draws: Floats) -> Numbers:
    function, spreads, centres = rule.function, np.array(rule.spreads), np.array(rule.centres)
    of_weights, of_thresholds = np.split(draws, [function.weights.size], axis=1)
    of_weights = of_weights.reshape(-1, *function.weights.shape)
    columns = [split.column for split in function.splits]
    thresholds = function.thresholds + SHIFT * spreads[columns] * of_thresholds
    weights = function.weights * FACTOR**of_weights
    # Each leaf turns about the middle of its own examples.
    levels = (function.weights * centres).sum(1) + SHIFT * spreads[-1] * of_weights[..., 0]
    weights[..., 0] = levels - (weights * centres)[..., 1:].sum(2)
    for *point, value in rule.fixed:
        x = np.tile(point, (len(draws), 1))
        miss = value - np.einsum("nt,nlt->nl", expand(x, function.terms), weights)
        weights[..., 0] += miss * function.shares(x, thresholds)
    return Numbers(weights, thresholds)


def _count(rule: Rule) -> int:
    return rule.function.weights.size + len(rule.function.splits)


def _size(model: Model) -> int:
    return sum(map(_count, model.rules))
