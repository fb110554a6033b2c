"""Feedback on finished cases: noticing drift, and re-learning or repairing the model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from stormplan.errors import BadInput
from stormplan.model.goals import DriftNotice, Policy
from stormplan_recognizer.learning import usable_net
from stormplan_recognizer.model import Model
from stormplan_recognizer.nets.automaton import TooLarge
from stormplan_recognizer.nets.net import Example, by_goal
from stormplan_recognizer.nets.repair import repair
from stormplan_recognizer.recognition import Recognition

SLACK = 0.25
"""Precision this far under the expected does not count towards an alarm."""
ALARM_ROUNDS = 2
"""The shortfall that raises an alarm, in rounds of one case a goal. One odd round cannot."""
MARGIN = 0.1
"""By how much a candidate must beat the model in use."""
WINDOW, OPEN_FADE, REPAIR_FADE = 10, 0.4, 0.8
"""The open loop's rounds between re-learnings; what it and a repair leave of old weights."""
FORGOTTEN = 0.02
MAX_RETIRED, MAX_TRACES = 3, 20_000
"""Of histories kept from before a drift, and of traces for each goal."""


def adapt(
    model: Model, examples: Iterable[Example], policy: Policy | None = None
) -> tuple[Model, list[DriftNotice]]:
    adapter = Adapter(model, policy)
    for example in examples:
        adapter.feed(example)
    return adapter.model, adapter.notices


class Adapter:
    """Takes finished cases in order. `model` is always the one to use next."""

    def __init__(self, model: Model, policy: Policy | None = None) -> None:
        self._memory = replace(model.memory, policy=policy or model.memory.policy)
        self.notices: list[DriftNotice] = []
        self._use(model)

    @property
    def model(self) -> Model:
        return replace(self._model, memory=self._memory)

    def feed(self, example: Example) -> float:
        """Return the precision from the trace's first half, and then learn from the whole."""
        example = self._recognition.respelled(example)
        outcome = self._recognition.judge(_half(example))
        precision = outcome.precision
        self._note(feedback=self._memory.feedback + 1)
        policy, known = self._memory.policy, example.goal in self._model.nets
        if policy == "none":
            pass
        elif self._model.origin == "plan":
            # The plan says what each level requires; practice only says how often it is done.
            # A case that lagged would teach that the level below is this one.
            if known and not self._recognition.recognize(example.trace, example.goal)["lagging"]:
                self._use(replace(self._model, history=_capped([*self._model.history, example])))
        elif not known:
            self._use(self._learned([*self._model.history, example]))
            self._tell("relearned", f"{example.goal} is a new goal")
        elif policy == "repair":
            self._repair(example, {self._recognition.goals[goal] for goal in outcome.selected})
        elif policy == "open":
            self._open_loop(example)
        else:
            self._closed_loop(example, precision)
        return precision

    def _open_loop(self, example: Example) -> None:
        self._note(pending=(*self._memory.pending, example))
        if len(pending := self._memory.pending) >= WINDOW * len(self._model.nets):
            old = _faded(self._model.history, {e.goal for e in pending}, OPEN_FADE)
            self._use(self._learned([*old, *pending]))
            self._note(pending=())
            self._tell("relearned", f"learned again with the last {len(pending)} cases")

    def _closed_loop(self, example: Example, precision: float) -> None:
        """Watch a cumulative sum of lost precision, and hold back the cases that add to it."""
        memory, goals = self._memory, len(self._model.nets)
        expected = self._on_history() if memory.expected is None else memory.expected
        shortfall = max(0.0, memory.shortfall + expected * (1 - SLACK) - precision)
        suspect = (*memory.suspect, example)
        self._note(expected=expected, shortfall=shortfall, suspect=suspect)
        if shortfall > ALARM_ROUNDS * max(goals, 3) * expected or len(suspect) > 50 * goals:
            self._challenge(expected)
        elif not shortfall:
            measured = memory.measured + len(suspect)
            rate = len(suspect) / (min(measured, 200) + len(suspect) + 5)
            expected += rate * (_precision(self._recognition, suspect) - expected)
            pending = memory.pending + suspect
            if len(pending) >= max(goals, len(self._model.history) // 10):
                self._use(self._learned([*self._model.history, *pending]))
                pending = ()
            self._note(expected=expected, measured=measured, suspect=(), pending=pending)

    def _challenge(self, expected: float) -> None:
        """Let a fresh history and the retired ones compete with the present one."""
        memory = self._memory
        present, recent = (*self._model.history, *memory.pending), memory.suspect
        fallen = _precision(self._recognition, recent)
        bases = [present, *memory.retired, ()]
        scores = [self._cross_validated(base, present, recent) for base in bases]
        # A retired history is longer than the fresh one, so it wins a near tie.
        best = max(range(1, len(bases)), key=lambda i: scores[i] + MARGIN / 2 * bool(bases[i]))
        base, score = bases[best], scores[best]
        if score < max(scores[0], fallen) + MARGIN:
            # The past still helps. It gives way only if the recent cases help far more.
            scale = sum(e.weight for e in recent) / max(sum(e.weight for e in present), 1)
            base, score = _scaled(present, min(1.0, scale / 2)), scores[0]
        changed = base is bases[best] or score >= fallen + 2 * MARGIN
        if changed or memory.measured >= len(recent):
            self._tell(
                "drift",
                f"precision fell from {expected:.2f} to {fallen:.2f} over {len(recent)} cases",
            )
        self._note(shortfall=0.0, suspect=(), pending=())
        if not changed:
            self._use(self._learned([*present, *recent]))
            self._note(expected=(expected + fallen) / 2)
            return
        self._use(self._learned(_joined(base, present, recent), mine=True))
        retired = [old for old in bases if old and old is not base]
        # A young model is held to its own standard, so that its misses are learned from at once.
        self._note(retired=tuple(retired[:MAX_RETIRED]), expected=score, measured=0)
        restored = bool(base) and base is bases[best]
        self._tell(
            "restored" if restored else "relearned",
            f"{'an earlier model' if restored else 'a model of the recent cases'} takes over, "
            f"with precision {score:.2f} on them in cross-validation",
        )

    def _cross_validated(
        self, base: Sequence[Example], present: Sequence[Example], recent: Sequence[Example]
    ) -> float:
        groups, hits = by_goal(recent).values(), 0.0
        for fold in range(3):
            held = [e for group in groups for e in group[fold::3]]
            rest = [e for group in groups for i, e in enumerate(group) if i % 3 != fold]
            if held:
                model = self._learned(_joined(base, present, rest), mine=base is not present)
                hits += len(held) * _precision(Recognition(model), held)
        return hits / len(recent)

    def _repair(self, example: Example, selected: set[str]) -> None:
        """After a miss, edit the true goal's net, and fade it and those wrongly selected.

        Hits wait for the next miss or a full window, and then count too.
        """
        model, pending = self._model, (*self._memory.pending, example)
        missed = selected != {example.goal}
        if not missed and len(pending) < WINDOW * len(model.nets):
            self._note(pending=pending)
            return
        nets = dict(model.nets)
        for goal, examples in by_goal(pending).items():
            fade = REPAIR_FADE if missed and goal in {example.goal, *selected} else 1.0
            try:
                nets[goal] = repair(nets[goal], [e.trace for e in examples], fade)
            except TooLarge as error:
                raise BadInput(f"the net of goal {goal} {error}; re-learn it instead") from None
        old = _faded(model.history, {example.goal} if missed else set(), REPAIR_FADE)
        self._use(replace(model, nets=nets, history=_capped([*old, *pending])))
        self._note(pending=())
        if missed:
            self._tell("repaired", f"the net of goal {example.goal} now fits a case that it missed")

    def _learned(self, history: Sequence[Example], *, mine: bool = False) -> Model:
        """Return the model with this history. Nets that were given stay, unless told to `mine`."""
        model, kept = self._model, _capped(history)
        nets = dict(model.nets)
        for goal, examples in by_goal(kept).items():
            if mine or model.origin == "log" or goal not in nets:
                nets[goal], _ = usable_net(goal, examples, model.settings)
        return replace(model, nets=nets, history=kept, origin="log" if mine else model.origin)

    def _on_history(self) -> float:
        """Guess the precision before there is feedback; too high a guess only costs a challenge."""
        history = self._model.history
        sample = history[:: max(1, len(history) // 100)]
        return _precision(self._recognition, sample) if sample else 1.0

    def _use(self, model: Model) -> None:
        self._model, self._recognition = model, Recognition(model)

    def _note(self, **changes: Any) -> None:
        self._memory = replace(self._memory, **changes)

    def _tell(self, kind: Any, text: str) -> None:
        self.notices.append(DriftNotice(kind=kind, feedback=self._memory.feedback, text=text))


def _precision(recognition: Recognition, examples: Iterable[Example]) -> float:
    return fmean(recognition.judge(_half(example)).precision for example in examples)


def _half(example: Example) -> Example:
    return Example(example.goal, example.trace[: (len(example.trace) + 1) // 2])


def _joined(
    base: Sequence[Example], present: Sequence[Example], recent: Sequence[Example]
) -> list[Example]:
    """Return `base` and `recent`; a goal that both lack keeps its traces, at a like weight."""
    joined = [*base, *recent]
    groups = by_goal(joined)
    usual = sum(e.weight for e in joined) / len(groups) if groups else 1.0
    for goal, examples in by_goal(present).items():
        if goal not in groups:
            joined += _scaled(examples, min(1.0, usual / sum(e.weight for e in examples)))
    return joined


def _scaled(history: Iterable[Example], factor: float) -> tuple[Example, ...]:
    return tuple(replace(e, weight=max(e.weight * factor, 1e-6)) for e in history)


def _faded(history: Iterable[Example], goals: set[str], factor: float) -> list[Example]:
    return [
        replace(e, weight=e.weight * factor) if e.goal in goals else e
        for e in history
        if e.goal not in goals or e.weight * factor >= FORGOTTEN
    ]


def _capped(history: Iterable[Example]) -> tuple[Example, ...]:
    return tuple(e for examples in by_goal(history).values() for e in examples[-MAX_TRACES:])
