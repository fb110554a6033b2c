"""A model at work: it takes a case's events one at a time, and answers with its reasons."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from numpy.typing import NDArray

from stormplan.errors import BadInput
from stormplan.model.goals import GoalModel, GoalNet
from stormplan_recognizer.learning import automata
from stormplan_recognizer.metrics import Outcome
from stormplan_recognizer.model import Model, dump, version
from stormplan_recognizer.nets.alignment import NO_TERMS, Aligner, Frontier
from stormplan_recognizer.nets.automaton import Automaton, Unusable
from stormplan_recognizer.nets.net import Example, Net
from stormplan_recognizer.scoring import paper
from stormplan_recognizer.scoring.belief import Belief, Filter
from stormplan_recognizer.scoring.evidence import Evidence, Weigher
from stormplan_recognizer.spelling import Spelling

MAX_NEXT = 5
EXPLAINED = 1000
"""How many of a whole trace's last events an answer lists."""

Answer = dict[str, Any]
"""The fields of a `GoalAnswer` that follow from a trace."""


@dataclass(slots=True)
class State:
    """A case after some events. Only the one of `evidence` and `belief` that is used is set."""

    frontier: Frontier
    evidence: Evidence | None
    belief: Belief | None

    def arrays(self) -> list[NDArray[Any]]:
        f, e = self.frontier, self.evidence
        scores = [e.sums, e.place, e.seen] if e else self.belief or ()
        return [f.mass, f.cost, f.heads, f.seen, *scores]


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
        self._alone = cache(lambda goal: Aligner([self.automata[goal]]))
        self._unavoidable = cache(self._find_unavoidable)

    @cached_property
    def automata(self) -> list[tuple[Automaton, ...]]:
        return [_expanded(net) for net in self.model.nets.values()]

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(self.automata)

    @cached_property
    def _filter(self) -> Filter:
        return Filter(self.aligner, self.model.history, self.goals)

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
        frontier = self.aligner.start(weighed=self._paper)
        if self._weigher:
            return State(frontier, self._weigher.start(), None)
        return State(frontier, None, None if self._paper else self._filter.start())

    def advance(self, state: State, activities: Sequence[str]) -> State:
        """Take further events, at a cost for each that does not depend on how many came before."""
        settings, aligner, frontier = self.model.settings, self.aligner, state.frontier
        ids, terms = aligner.encode(activities), NO_TERMS
        if self._paper:
            terms = paper.terms(frontier.events, len(ids), settings.delta)
        continued = aligner.advance(frontier, ids, terms, settings.lam)
        if self._weigher and state.evidence:
            self._weigher.advance(state.evidence, activities)
        elif state.belief is not None:
            self._filter.advance(state.belief, ids, continued)
        return state

    def score(self, state: State) -> tuple[list[float], list[int], list[int]]:
        """Return by goal: the probability, the optimal cost and, in paper mode, the weight."""
        totals = self.aligner.totals(state.frontier).tolist()
        costs = list(map(int, totals[0]))
        if self._weigher and state.evidence:
            return self._weigher.probabilities(state.evidence, state.frontier.events), costs, []
        if state.belief is not None:
            return state.belief.shares.tolist(), costs, []
        pairs = zip(totals[1], totals[2], strict=True)
        weights = [paper.weight(unmatched, m, self.model.settings) for unmatched, m in pairs]
        return paper.probabilities(weights), costs, weights

    def answer(self, state: State, recent: Sequence[str], declared: str = "") -> Answer:
        """Answer for a case, and explain its `recent` events: the last ones, or all."""
        probabilities, costs, weights = self.score(state)
        selected, events = self._select(probabilities), state.frontier.events
        alone, midway = self._alone(selected[0]), len(recent) < events
        matched, skipped, unexpected = alone.explain(
            recent, midway=midway, open_ended=midway or not self._paper
        )
        if self._weigher and state.evidence:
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
        if weigher := self._weigher:
            evidence = weigher.advance(weigher.start(), example.trace)
            probabilities = weigher.probabilities(evidence, len(example.trace))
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
        state.frontier.events = int.from_bytes(packed[:at], "little")
        for view in views:
            view[:] = packed[at : (at := at + len(view))]
        answer = self.answer(self.advance(state, activities), recent, declared)
        return answer, b"".join([state.frontier.events.to_bytes(8, "little"), *views])

    def _select(self, probabilities: Sequence[float]) -> list[int]:
        return paper.select(probabilities, self.model.settings.theta)

    def _find_unavoidable(self, goal: int) -> list[tuple[str, int]]:
        steps = (step for part in self.automata[goal] for step in part.unavoidable())
        return [(step, self.aligner.ids[step]) for step in steps]
