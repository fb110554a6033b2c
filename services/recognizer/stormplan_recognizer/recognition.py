"""A model at work: it takes a case's events one at a time, and answers with its reasons."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stormplan.errors import BadInput
from stormplan.model.goals import GoalModel, GoalNet
from stormplan_recognizer import stepping
from stormplan_recognizer.learning import automata
from stormplan_recognizer.metrics import Outcome
from stormplan_recognizer.model import Model, dump, version
from stormplan_recognizer.nets.alignment import Aligner, Frontier, encode
from stormplan_recognizer.nets.automaton import Automaton, Unusable
from stormplan_recognizer.nets.kernels import Floats, Ints
from stormplan_recognizer.nets.net import Example, Net
from stormplan_recognizer.scoring import paper
from stormplan_recognizer.scoring.belief import Belief, Filter
from stormplan_recognizer.scoring.evidence import Evidence, Weigher
from stormplan_recognizer.spelling import Spelling
from stormplan_recognizer.stepping import Bundle, Calls, Steps

MAX_NEXT = 5
EXPLAINED = 1000
"""How many of a whole trace's last events an answer lists."""

Answer = dict[str, Any]
"""The fields of a `GoalAnswer` that follow from a trace."""


@dataclass(slots=True)
class State:
    """A case after some events. Of `evidence` and `belief`, what is not used is empty."""

    events: int
    frontier: Frontier
    evidence: Evidence
    belief: Belief
    shares: Floats
    costs: Ints
    """With `shares`, what `advance` last found."""
    bundle: Bundle

    def arrays(self) -> list[NDArray[Any]]:
        f, e = self.frontier, self.evidence
        return [f.mass, f.cost, f.heads, f.seen, e.sums, e.place, e.seen, *self.belief]


def describe(model: Model, warnings: Sequence[str] = ()) -> GoalModel:
    """Return the model's file with its summary."""
    data, traces = dump(model), Counter(example.goal for example in model.history)
    sizes = (sum(map(len, _expanded(net))) for net in model.nets.values())
    goals = (
        GoalNet(
            goal=goal,
            traces=traces[goal],
            places=len(net.places),
            transitions=len(net.transitions),
            states=states,
        )
        for (goal, net), states in zip(model.nets.items(), sizes, strict=True)
    )
    return GoalModel(
        data=data,
        version=version(data),
        method=model.settings.method,
        goals=tuple(goals),
        warnings=tuple(warnings),
        titles=model.titles,
    )


def _expanded(net: Net) -> tuple[Automaton, ...]:
    try:
        return automata(net)
    except Unusable as error:
        raise BadInput(f"a net of the model {error}; learn it again") from None


class Recognition:
    def __init__(self, model: Model, version: str = "") -> None:
        self.model, self.version, self.goals = model, version, model.goals
        self._columns = {goal: index for index, goal in enumerate(self.goals)}
        self._paper = model.settings.method == "paper"
        self._weigher = None
        if model.calibration and not self._paper:
            self._weigher = Weigher(model.history, self.goals, model.calibration)
        self._bench = threading.local()
        """Each thread's own state, which `resume` fills in place of making one for each event."""
        self._step = lru_cache(2048)(lambda one: self._calls.steps(*self._steps([one])))
        self._alone = cache(lambda goal: Aligner([self.automata[goal]]))
        self._unavoidable = cache(self._find_unavoidable)

    @cached_property
    def automata(self) -> list[tuple[Automaton, ...]]:
        return [_expanded(net) for net in self.model.nets.values()]

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(self.automata)

    @cached_property
    def _filter(self) -> Filter | None:
        if self._paper or self._weigher:
            return None
        return Filter(self.aligner, self.model.history, self.goals)

    @cached_property
    def _calls(self) -> Calls:
        weigher = self._weigher.arrays if self._weigher else stepping.NO_WEIGHER
        chances = self._filter.chances if self._filter else stepping.NO_CHANCES
        model = self.aligner.graph[:], float(self.model.settings.lam), weigher, chances
        return Calls(model, self._blank(), self._steps([]))

    @cached_property
    def _spellings(self) -> tuple[Spelling, Spelling]:
        model = self.model
        steps = {step for example in model.history for step in example.trace}
        steps.update(*(net.labels for net in model.nets.values()))
        return Spelling(self.goals), Spelling(steps, model.titles)

    def respelled(self, example: Example) -> Example:
        """Return a case as the model spells its goal and steps; paper mode changes nothing."""
        if self._paper:
            return example
        goal, step = self._spellings
        return Example(goal(example.goal), tuple(map(step, example.trace)), example.weight)

    def start(self) -> State:
        blank, calls = self._blank(), self._calls
        return State(0, *blank, calls.case(calls.model, blank))

    def advance(self, state: State, activities: Sequence[str]) -> State:
        """Take further events, at a cost for each that does not depend on how many came before."""
        if len(activities) == 1 and not self._paper:
            steps = self._step(activities[0])
        else:
            steps = self._calls.steps(*self._steps(activities, state.events))
        self._calls.advance(state.bundle, steps, state.events)
        state.events += len(activities)
        return state

    def score(self, state: State) -> tuple[list[float], list[int], list[int]]:
        """Return by goal: the probability, the optimal cost and, in paper mode, the weight."""
        if not state.events:
            self.advance(state, ())
        costs = state.costs.tolist()
        if not self._paper:
            return state.shares.tolist(), costs, []
        pairs = self.aligner.log_moves(state.frontier, state.events)
        weights = [paper.weight(unmatched, m, self.model.settings) for unmatched, m in pairs]
        return paper.probabilities(weights), costs, weights

    def answer(self, state: State, recent: Sequence[str], declared: str = "") -> Answer:
        """Answer for a case, and explain its `recent` events: the last ones, or all."""
        probabilities, costs, weights = self.score(state)
        selected, events = self._select(probabilities), state.events
        alone, midway = self._alone(selected[0]), len(recent) < events
        matched, skipped, unexpected = alone.explain(
            recent, midway=midway, open_ended=midway or not self._paper
        )
        if self._weigher:
            fits = self._weigher.fits(state.evidence, events)
        else:
            fits = len(unexpected) <= len(matched)
        goals = self.goals
        answer: Answer = {
            "probabilities": dict(zip(goals, probabilities, strict=True)),
            "goals": [goals[goal] for goal in selected],
            "fits": fits,
            "costs": dict(zip(goals, costs, strict=True)),
            "matched": matched,
            "skipped": skipped,
            "unexpected": unexpected,
            "next": self.aligner.following(state.frontier, selected[0], MAX_NEXT),
            "declared": declared,
            "version": self.version,
        }
        if weights:
            answer["weights"] = dict(zip(goals, weights, strict=True))
        if (due := self._columns.get(declared)) is not None:
            seen = state.frontier.seen.tobytes()
            missing = [step for step, index in self._unavoidable(due) if not seen[index]]
            behind = self.model.origin == "plan" and max(selected) < due
            answer |= {"missing": missing, "lagging": behind and bool(missing)}
        return answer

    def recognize(self, trace: Sequence[str], declared: str = "") -> Answer:
        """Answer for a whole trace, in which a step may go by its id or by its words."""
        trace = self.respelled(Example("", tuple(trace))).trace
        answer = self.answer(self.advance(self.start(), trace), trace[-EXPLAINED:], declared)
        return {**answer, "titles": self.model.titles}

    def judge(self, example: Example, observed: int = 0) -> Outcome:
        """Return how the model does on a trace whose goal is known."""
        example = self.respelled(example)
        if self._weigher:
            probabilities = self._weigher.probabilities(example.trace)
        else:
            probabilities, *_ = self.score(self.advance(self.start(), example.trace))
        truth = self._columns.get(example.goal, -1)
        return Outcome(observed, truth, self._select(probabilities), probabilities)

    def resume(
        self, packed: bytes, activities: Sequence[str], recent: Sequence[str], declared: str = ""
    ) -> tuple[Answer, bytes]:
        """Advance a state kept as bytes, which are empty at first; return its answer and bytes."""
        try:
            state, views, first = self._bench.parts
        except AttributeError:
            state = self.start()
            views = [array.data.cast("B") for array in state.arrays() if array.size]
            first = b"".join([bytes(8), *views])
            self._bench.parts = state, views, first
        packed, at = packed or first, 8
        state.events = int.from_bytes(packed[:at], "little")
        for view in views:
            view[:] = packed[at : (at := at + len(view))]
        answer = self.answer(self.advance(state, activities), recent, declared)
        return answer, b"".join([state.events.to_bytes(8, "little"), *views])

    def _blank(self) -> tuple[Frontier, Evidence, Belief, Floats, Ints]:
        evidence = self._weigher.start() if self._weigher else stepping.NO_EVIDENCE
        belief = self._filter.start() if self._filter else stepping.NO_BELIEF
        shares = belief.shares if self._filter else np.empty(len(self.goals))
        costs = np.empty(len(self.goals), np.int32)
        return self.aligner.start(weighed=self._paper), evidence, belief, shares, costs

    def _steps(self, activities: Sequence[str], before: int = 0) -> Steps:
        ids, terms = encode(self.aligner.ids, activities), stepping.NO_TERMS
        if self._weigher:
            return Steps(ids, terms, *self._weigher.encode(activities))
        if self._paper:
            terms = paper.terms(before, len(ids), self.model.settings.delta)
        return Steps(ids, terms, ids, stepping.NO_ROWS)

    def _select(self, probabilities: Sequence[float]) -> list[int]:
        return paper.select(probabilities, self.model.settings.theta)

    def _find_unavoidable(self, goal: int) -> list[tuple[str, int]]:
        steps = (step for part in self.automata[goal] for step in part.unavoidable())
        return [(step, self.aligner.ids[step]) for step in steps]
