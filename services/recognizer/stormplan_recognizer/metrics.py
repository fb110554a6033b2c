"""The paper's metrics: computed for each case, then averaged."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from stormplan.model.goals import GoalEvaluation, GoalScore
from stormplan_recognizer.nets.net import Trace

PERCENTAGES = (10, 30, 50, 70, 100)


class Outcome(NamedTuple):
    observed: int
    truth: int
    """The true goal's index; -1 if the model lacks it."""
    selected: Sequence[int]
    probabilities: Sequence[float]

    @property
    def recall(self) -> float:
        return float(self.truth in self.selected)

    @property
    def precision(self) -> float:
        return self.recall / len(self.selected)

    @property
    def accuracy(self) -> float:
        wrong = len(self.selected) - self.recall + (1 - self.recall)
        return max(0.0, 1 - wrong / len(self.probabilities))


def observe(trace: Trace, percent: int, rng: random.Random | None) -> Trace:
    """Return ⌊n · percent / 100⌋ + 1 events: a sample in order, or with no `rng` the first."""
    count = min(len(trace), len(trace) * percent // 100 + 1)
    if rng is None:
        return trace[:count]
    return tuple(trace[index] for index in sorted(rng.sample(range(len(trace)), count)))


def evaluate(outcomes: Iterable[Outcome]) -> GoalEvaluation:
    """Score each percentage observed; in the mean, each percentage counts the same."""
    by_level = defaultdict(list)
    for outcome in outcomes:
        by_level[outcome.observed].append(outcome)
    groups = [by_level[level] for level in sorted(by_level)]
    return GoalEvaluation(
        levels=tuple(_score(group[0].observed, [group]) for group in groups), mean=_score(0, groups)
    )


def _score(observed: int, groups: Sequence[Sequence[Outcome]]) -> GoalScore:
    precision = fmean(fmean(outcome.precision for outcome in group) for group in groups)
    recall = fmean(fmean(outcome.recall for outcome in group) for group in groups)
    # Expected calibration error, over ten bins of the likeliest goal's probability.
    gaps: dict[int, float] = defaultdict(float)
    outcomes = [outcome for group in groups for outcome in group]
    for outcome in outcomes:
        top = outcome.probabilities[outcome.selected[0]]
        gaps[min(int(top * 10), 9)] += top - (outcome.selected[0] == outcome.truth)
    return GoalScore(
        observed=observed,
        cases=len(outcomes),
        precision=precision,
        recall=recall,
        f1=2 * precision * recall / (precision + recall) if recall else 0.0,
        accuracy=fmean(fmean(outcome.accuracy for outcome in group) for group in groups),
        calibration_error=sum(map(abs, gaps.values())) / len(outcomes),
    )
