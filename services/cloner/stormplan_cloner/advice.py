"""Advice for one state: the setting, its rule, its uncertainty, and whether it is a guess."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import AdvisedSetting, ControlAdvice
from stormplan.text import key
from stormplan_cloner import wording
from stormplan_cloner.control.controller import act, allowed, desired, inputs_of
from stormplan_cloner.model import Model
from stormplan_cloner.reservoir import advice as reservoir
from stormplan_cloner.reservoir.records import GAP_CODES, Days
from stormplan_cloner.traces import LARGEST


def quantities(model: Model) -> tuple[str, ...]:
    return reservoir.QUANTITIES if model.reservoir else model.states


def advise(
    model: Model,
    values: Mapping[str, float],
    today: date | None = None,
    earlier: Sequence[float] = (),
    forecast: Days | None = None,
    steady: int = 0,
) -> ControlAdvice:
    """The date, the earlier inflows, the forecast and the `steady` days are a reservoir's."""
    given, needed = {key(name): value for name, value in values.items()}, quantities(model)
    if missing := [name for name in needed if key(name) not in given]:
        raise BadInput(f"the state lacks {', '.join(missing)}; it needs {', '.join(needed)}")
    state = {name: float(values.get(name, given[key(name)])) for name in needed}
    if wrong := [name for name in needed if not abs(state[name]) <= LARGEST]:
        raise BadInput(f"{wrong[0]} is {state[wrong[0]]}, which is no measurement")
    if any(abs(inflow) > LARGEST for inflow in earlier):
        raise BadInput("an earlier inflow is too large to be a measurement")
    if model.reservoir:
        least = model.familiar.low[model.familiar.names.index("inflow")]
        if codes := [v for v in (state["inflow"], *earlier) if v in GAP_CODES and v < 2 * least]:
            raise BadInput(f"inflow is {codes[0]:g}, which is no measurement")
        eve = forecast.first - timedelta(forecast.first > date.min) if forecast else None
        today = today or eve or datetime.now(UTC).date()
        return reservoir.advise(model, state, today, earlier, forecast, steady)
    if forecast or earlier:
        raise BadInput("only a reservoir's clone takes a forecast or earlier inflows")
    row, settings = np.array([list(state.values())]), []
    for rule in model.rules:
        x = inputs_of(rule, model.states, row)
        leaf, value = int(rule.function.shares(x).argmax()), act(rule, model.states, row)
        low, high = allowed(rule, value + rule.errors[leaf]).tolist()
        text = wording.rule_text(rule, leaf)
        if rule.dynamics:
            text += f" That is {desired(rule, x)[0]:.4g} now, and this setting comes nearest."
        settings.append(
            AdvisedSetting(action=rule.action, value=float(value[0]), low=low, high=high, rule=text)
        )
    outside = model.familiar.outside(row[0])
    return ControlAdvice(settings=tuple(settings), state=state, outside=tuple(outside))
