"""How well a clone does, beside its operator."""

import numpy as np

from stormplan.model.cloning import ClonerFile, CloneScores, Trial
from stormplan_cloner.control.controller import act
from stormplan_cloner.control.trials import drive, sampled, system_of
from stormplan_cloner.model import Model
from stormplan_cloner.systems.operator import Operator
from stormplan_cloner.systems.system import Runs, System, simulate
from stormplan_cloner.traces import read_traces


def in_simulator(model: Model, starts: int, trial: Trial, samples: int, seed: int) -> CloneScores:
    system = system_of(model, seed, trial)
    first = system.start(starts)
    figures = _figures("", drive(model, system, first), system)
    figures |= _figures("scripted_", simulate(system, first, Operator(system, starts)), system)
    if samples:
        figures |= _figures("sampled_", sampled(model, system, samples), system)
    if logged := model.operator:
        figures["traces_success"] = logged.get("success", 0)
        figures["traces_median"] = logged.get("steps", 0) * system.tick
    notes = (
        f"Times are in {system.unit}; a failed run counts as the time limit.",
        "traces_* are the operator's own, in the traces that the clone learned from; scripted_* "
        "are those of the built-in noisy, delayed script, from the clone's starts.",
    )
    return CloneScores(figures=figures | {"starts": starts}, notes=notes)


def on_traces(model: Model, file: ClonerFile) -> CloneScores:
    traces = read_traces(file, [*model.states, *(rule.action for rule in model.rules)])
    states, figures = traces.take(model.states), {}
    for rule in model.rules:
        errors = act(rule, model.states, states) - traces.take([rule.action])[:, 0]
        figures[f"{rule.action}_mean_error"] = float(np.abs(errors).mean())
        if rule.choices:
            figures[f"{rule.action}_agreement"] = float((errors == 0).mean())
    figures["outside"] = float(model.familiar.far(states).mean())
    note = "These compare single steps, and say little of how the clone does on its own."
    return CloneScores(figures=figures, notes=(*traces.notes, note))


def _figures(prefix: str, runs: Runs, system: System) -> dict[str, float]:
    times = np.where(runs.success, runs.steps, system.limit) * system.tick
    return {
        f"{prefix}success": float(runs.success.mean()),
        f"{prefix}median": float(np.median(times)),
        f"{prefix}p95": float(np.quantile(times, 0.95, method="higher")),
    }
