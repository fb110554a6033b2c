"""Choosing actions: looked up directly, or as those that deviate least from the trajectory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.model import Rule


class Numbers(NamedTuple):
    """Other weights and thresholds for a rule's function, a set for each row."""

    weights: Floats
    thresholds: Floats


def inputs_of(rule: Rule, names: Sequence[str], states: Floats) -> Floats:
    return states[:, [names.index(name) for name in rule.inputs]]


def desired(rule: Rule, x: Floats, numbers: Numbers | None = None) -> Floats:
    value = rule.function(x, *(numbers or ()))
    return value.clip(*rule.target_limits) if rule.target_limits else value


def act(rule: Rule, names: Sequence[str], states: Floats, numbers: Numbers | None = None) -> Floats:
    value = desired(rule, inputs_of(rule, names, states), numbers)
    if rule.dynamics:
        # The local model is linear in the action, so the nearest allowed one deviates least.
        drift, effect = rule.dynamics.predict(states)
        value = (value - drift) / effect
    return allowed(rule, value)


def allowed(rule: Rule, values: Floats) -> Floats:
    if not rule.choices:
        return values.clip(*rule.limits)
    choices = np.array(rule.choices)
    nearest: Floats = choices[np.abs(values[:, None] - choices).argmin(1)]
    return nearest
