"""From traces to a clone: a rule for each action, direct or through a generalised trajectory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as revised

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile, CloneSettings
from stormplan_cloner.control.controller import act, allowed, inputs_of
from stormplan_cloner.control.dynamics import LocalModels
from stormplan_cloner.familiar import Familiar
from stormplan_cloner.functions.equations import discover
from stormplan_cloner.functions.piecewise import Floats, Ints, Piecewise, linear, merged
from stormplan_cloner.functions.trees import Examples, fill, grow
from stormplan_cloner.knowledge import checked, with_defaults
from stormplan_cloner.model import Dynamics, Model, Rule, summarised
from stormplan_cloner.systems import SYSTEMS
from stormplan_cloner.traces import MIN_ROWS, Traces, named, read_traces
from stormplan_cloner.wording import formula

LEAVES = 8
HORIZONS = (1, 2, 3, 5, 8, 12, 20)
MOST_CHOICES = 7
"""An action with no more distinct values than this takes only those."""


def learn(file: ClonerFile, settings: CloneSettings) -> tuple[Model, list[str]]:
    """Return the clone, and notes on what was done to the traces."""
    system = SYSTEMS[settings.system] if settings.system else None
    if system:
        settings = with_defaults(settings, system.defaults)
    if not settings.actions:
        raise BadInput(f"{file.name}: name the action's column with --action, or give a --system")
    form = settings.form or ("qualitative" if settings.dependent else "direct")
    if form != "direct" and len(settings.dependent) != len(settings.actions):
        raise BadInput(f"the {form} form needs one --dependent variable for each action")
    needed = [*settings.actions, *(system.states if system else ())]
    traces = read_traces(file, needed, () if system else settings.drop)
    states = system.states if system else tuple(c for c in traces.columns if c not in needed)
    if not states or traces.success.sum() < MIN_ROWS:
        raise BadInput(f"{file.name}: needs a state column, and {MIN_ROWS} rows that succeeded")
    learner = _Learner(traces, states, replace(settings, form=form))
    rules = tuple(map(learner.rule, range(len(settings.actions))))
    targets = [rule.target for rule in rules]
    if any(point.keys().isdisjoint(targets) for point in learner.knowledge.fixed):
        raise BadInput(f"a fixed point gives no value of {' or '.join(targets)}")
    # A direct rule sees only its inputs; the dynamics see every state.
    seen = rules[0].inputs if form == "direct" else states
    model = Model(
        format="stormplan clone",
        version=1,
        system=settings.system,
        form=form,
        states=seen,
        rules=rules,
        familiar=Familiar.of(seen, traces.take(seen)),
        operator=_results(traces) if system else {},
    )
    return model, learner.notes


class _Learner:
    def __init__(self, traces: Traces, states: tuple[str, ...], settings: CloneSettings) -> None:
        self.traces, self.names, self.settings = traces, states, settings
        self.states, self.actions = traces.take(states), traces.take(settings.actions)
        self.system = SYSTEMS[settings.system] if settings.system else None
        self.knowledge = checked(settings.knowledge, (*states, *settings.actions), traces.name)
        self.notes = list(traces.notes)
        if not traces.success.all():
            self.notes.append("Failed episodes teach the dynamics, and not the strategy.")

    def rule(self, index: int) -> Rule:
        settings, action = self.settings, self.settings.actions[index]
        dropped = self._named(settings.drop) if self.system else []
        if settings.form == "direct":
            inputs = [name for name in self.names if name not in dropped]
            return self._fitted(index, action, inputs, self._rows(0), self.actions[:, index])
        dependent = self._named(settings.dependent)
        target = dependent[index]
        inputs = [name for name in self.names if name not in (*dropped, *dependent)]
        state = self.names.index(target)
        models = LocalModels(self.states, self.actions, self.traces.ahead(1))
        given = settings.horizon or (self.system.horizons[index] if self.system else 0)

        def indirect(horizon: int, form: str | None) -> tuple[float, int, Rule] | None:
            dynamics, rows = models.steering(state, index, horizon), self._rows(horizon)
            if dynamics is None or len(rows) < MIN_ROWS:
                return None
            ahead = np.roll(self.states[:, state], -horizon)
            rule = self._fitted(index, target, inputs, rows, ahead, form, dynamics)
            errors = self.actions[rows, index] - act(rule, self.names, self.states[rows])
            return float(np.abs(errors).mean()), horizon, rule

        # The horizon at which a quick fit acts most like the operator.
        tried = [] if given else [one for h in HORIZONS if (one := indirect(h, "tree"))]
        if not (found := indirect(given or (min(tried)[1] if tried else 1), settings.form)):
            raise BadInput(
                f"{self.traces.name}: the traces do not show {action} moving {target}; "
                "choose another --dependent or --horizon"
            )
        return found[2]

    def _named(self, names: Iterable[str]) -> list[str]:
        return [named(name, self.names, self.traces.name) for name in names]

    def _rows(self, horizon: int) -> Ints:
        rows = self.traces.ahead(horizon)
        return rows[self.traces.success[rows]]

    def _fitted(
        self,
        index: int,
        target: str,
        inputs: list[str],
        rows: Ints,
        values: Floats,
        form: str | None = "direct",
        dynamics: Dynamics | None = None,
    ) -> Rule:
        if not inputs:
            raise BadInput(f"{self.traces.name}: no variable is left to learn {target} from")
        action, limits = self.settings.actions[index], self.knowledge.limits
        logged = np.unique(self.actions[:, index])
        low, high = limits.get(action, (logged[0], logged[-1]))
        choices = logged[(logged >= low) & (logged <= high) & (len(logged) <= MOST_CHOICES)]
        fixed = [_point(p, (*inputs, target)) for p in self.knowledge.fixed if target in p]
        x, y = self.traces.take(inputs)[rows], values[rows]
        examples = Examples.of(x, y, [(np.array(point[:-1]), point[-1]) for point in fixed])
        stepped = form == "direct" and len(choices) > 0
        rule = Rule(
            action=action,
            target=target,
            inputs=tuple(inputs),
            function=self._function(examples, len(y), target, inputs, form, stepped),
            limits=(float(low), float(high)),
            choices=tuple(map(float, choices)),
            target_limits=(limits[target][0], limits[target][1]) if target in limits else None,
            fixed=tuple(fixed),
            dynamics=dynamics,
        )
        errors = self.actions[rows, index] - act(rule, self.names, self.states[rows])
        if stepped:
            rule = _snapped(rule)
        return summarised(rule, inputs_of(rule, self.names, self.states[rows]), y, errors)

    def _function(
        self,
        examples: Examples,
        logged: int,
        target: str,
        inputs: list[str],
        form: str | None,
        stepped: bool,
    ) -> Piecewise:
        signs = np.array([self.knowledge.signs.get(name, 0) for name in inputs], float)
        leaves, columns = self.settings.leaves or LEAVES, range(len(inputs))
        if form == "equation":
            best, *others = discover(examples, signs)
            self.notes += [
                f"Another equation that fits: {target} = {formula(one, one.leaves[0], inputs)}"
                for one in others
            ]
            return best
        if form == "qualitative":
            from stormplan_cloner.qualitative.quin import induce

            shape = induce(examples.x[:logged], examples.y[:logged], "quin", leaves, signs)
            return fill(shape, examples, signs)
        terms, smallest = linear(() if stepped else columns), max(10, logged // 100)
        tree = grow(examples, terms, columns, np.r_[0, signs][: len(terms)], leaves, smallest)
        unsigned = tree.with_numbers(0 * tree.weights, tree.thresholds)
        return tree if stepped else fill(unsigned, examples, signs)


def _snapped(rule: Rule) -> Rule:
    """Give each leaf the choice that it stands for."""
    function = rule.function
    snapped = function.with_numbers(
        allowed(rule, function.weights[:, 0])[:, None], function.thresholds
    )
    return revised(rule, function=revised(snapped, leaves=merged(snapped.leaves)))


def _point(point: Mapping[str, float], names: Sequence[str]) -> tuple[float, ...]:
    if missing := [name for name in names if name not in point]:
        raise BadInput(f"a fixed point of {names[-1]} must also give {', '.join(missing)}")
    return tuple(point[name] for name in names)


def _results(traces: Traces) -> dict[str, float]:
    _, first, steps = np.unique(traces.stretch, return_index=True, return_counts=True)
    success = traces.success[first]
    return {"success": float(success.mean()), "steps": float(np.median(steps[success]))}
