"""Clones in the simulators, beside the operators whose traces they learned from."""

from collections.abc import Mapping
from typing import get_args

import stormplan
from benchmarks.harness import Report, shared
from stormplan.client.cloner import Cloner
from stormplan.model.cloning import Clone, ClonerFile, CloneSettings, Form, SystemName, Trial

PUBLISHED: dict[Trial, float] = {"standard": 59.2, "varied": 58, "displaced": 26}
"""The share of randomly drawn versions of a rider's qualitative tree that reached the goal."""


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        for part in (_crane, _bicycle, _acrobot, _mountain_car):
            part(report, sp.cloner)


def _tried(
    report: Report,
    cloner: Cloner,
    name: str,
    clone: Clone,
    samples: int = 0,
    trial: Trial = "varied",
) -> Mapping[str, float]:
    figures = cloner.evaluate(clone, samples=samples, trial=trial).figures
    for who in ("", "scripted_", "sampled_")[: 3 if samples else 1]:
        label = f"{name}: {who.rstrip('_') or 'clone'}"
        report.figure(f"{label} success", 100 * figures[f"{who}success"], "%")
        report.figure(f"{label} median time", figures[f"{who}median"])
    return figures


def _learn(
    cloner: Cloner,
    traces: ClonerFile,
    system: SystemName,
    form: Form | None = None,
    optimise: bool | None = None,
) -> Clone:
    return cloner.learn(traces, CloneSettings(system=system, form=form, optimise=optimise))


def _crane(report: Report, cloner: Cloner) -> None:
    traces = cloner.record("crane")
    usual = _tried(report, cloner, "crane", _learn(cloner, traces, "crane"), 400)
    report.must("crane: time within which 95% of runs finish", usual["p95"], "s", at_most=60)
    for form in get_args(Form):
        if form != "tree":
            _tried(report, cloner, f"crane, {form}", _learn(cloner, traces, "crane", form))
    _tried(report, cloner, "crane, optimised", _learn(cloner, traces, "crane", optimise=True))


def _bicycle(report: Report, cloner: Cloner) -> None:
    traces = cloner.record("bicycle", 10)
    clone = _learn(cloner, traces, "bicycle")
    for trial, published in PUBLISHED.items():
        figures = _tried(report, cloner, f"bicycle, {trial}", clone, 400, trial)
        sampled = 100 * figures["sampled_success"]
        report.aim(
            f"bicycle, {trial}: sampled, against published", sampled, "%", at_least=published
        )
        if trial == "varied":
            report.must("bicycle: success", 100 * figures["success"], "%", at_least=80)
            report.aim("bicycle: success", 100 * figures["success"], "%", at_least=95)
    _tried(report, cloner, "bicycle, direct", _learn(cloner, traces, "bicycle", "direct"))


def _acrobot(report: Report, cloner: Cloner) -> None:
    clone = _learn(cloner, cloner.record("acrobot"), "acrobot")
    median = _tried(report, cloner, "acrobot", clone, 200)["median"]
    report.must("acrobot: median", median, "steps", at_most=100)


def _mountain_car(report: Report, cloner: Cloner) -> None:
    for name in ("human_a", "human_b"):
        traces = ClonerFile((shared() / f"data/control/mountaincar/{name}.csv").read_bytes())
        plain = _learn(cloner, traces, "mountaincar", optimise=False)
        _tried(report, cloner, f"{name}, not optimised", plain)
        figures = cloner.evaluate(_learn(cloner, traces, "mountaincar")).figures
        report.must(f"{name}: success", 100 * figures["success"], "%", at_least=100)
        report.must(f"{name}: median", figures["median"], "steps", at_most=figures["traces_median"])
