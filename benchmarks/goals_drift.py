"""Precision through drift, with no adaptation, with re-learning and with repair."""

from statistics import fmean

from benchmarks.goals_accuracy import problems
from benchmarks.harness import Report, shared
from stormplan.model.goals import GoalSettings, Policy
from stormplan_recognizer.adaptation import Adapter
from stormplan_recognizer.learning import learn

POLICIES: tuple[Policy, ...] = ("none", "open", "repair", "closed")
CHANGE, SPAN = 50, 10
"""The rounds before the change, and how many rounds a precision is the mean of."""


def recovery(rounds: list[float], share: float) -> float:
    """Return after how many rounds of feedback the next ones reach `share` of the earlier mean."""
    goal, after = share * fmean(rounds[:CHANGE]), rounds[CHANGE:]
    waits = range(len(after) - SPAN + 1)
    return next((n for n in waits if fmean(after[n : n + SPAN]) >= goal), float("inf"))


def run(report: Report) -> None:
    for name in ("keys-grid", "driverlog"):
        for stream, (history, tests) in problems(shared(), f"drift/{name}").items():
            model, _ = learn(history, GoalSettings())
            goals, unadapted = len(model.nets), 0.0
            for policy in POLICIES:
                adapter, title = Adapter(model, policy), f"{name}, {stream}, {policy}"
                scores = [adapter.feed(example) for example, _ in tests]
                rounds = [fmean(scores[at : at + goals]) for at in range(0, len(scores), goals)]
                report.figure(f"{title}: precision", fmean(scores))
                if policy == "none":
                    unadapted = fmean(scores)
                elif stream in ("stable", "outlier"):
                    report.must(f"{title}: lost", unadapted - fmean(scores), at_most=0.02)
                elif stream == "sudden":
                    report.must(f"{title}: to 85%", recovery(rounds, 0.85), "rounds", at_most=30)
                    report.aim(f"{title}: to 95%", recovery(rounds, 0.95), "rounds", at_most=15)
                if policy == "closed":
                    alarms = sum(notice.kind == "drift" for notice in adapter.notices)
                    report.figure(f"{title}: drifts reported", alarms)
