"""Editing a net so that it gains a trace's behaviour and loses what is no longer seen."""

from collections.abc import Iterable
from itertools import count, pairwise

from stormplan_recognizer.nets.alignment import Aligner
from stormplan_recognizer.nets.automaton import Automaton, Edge, cheapest, expand, path
from stormplan_recognizer.nets.net import Net, Trace, Transition

FLOOR = 0.2
"""An edge whose fading count falls under this is removed."""


def repair(net: Net, traces: Iterable[Trace], fade: float = 1.0) -> Net:
    """Return a state machine that every one of `traces` fits at no cost.

    Old counts are first multiplied by `fade`. Each stretch where a trace leaves the model becomes
    a detour, or a silent skip if it holds no event, and each edge that it takes counts once more.
    """
    automaton = expand(net)
    aligner = Aligner([[automaton]])
    counts: dict[tuple[int, str | None, int], float] = {}
    for source, label, target, weight in automaton.edges:
        counts[source, label, target] = counts.get((source, label, target), 0) + weight * fade
    fresh = count(len(automaton))
    for trace in dict.fromkeys(traces):
        for step in _run(trace, automaton, aligner, fresh):
            counts[step] = counts.get(step, 0) + 1
    edges = [Edge(*step, weight) for step, weight in counts.items() if weight >= FLOOR]
    # Expanding again drops the states that a removal has cut off from the start or the end.
    kept = expand(_state_machine(edges, automaton.finals))
    return _state_machine(kept.edges, kept.finals)


def _run(
    trace: Trace, automaton: Automaton, aligner: Aligner, fresh: "count[int]"
) -> list[tuple[int, str | None, int]]:
    edges = automaton.edges
    run: list[tuple[int, str | None, int]] = []
    state = 0
    strays: list[str] = []

    def reach(target: int, leading: Iterable[int]) -> None:
        steps = [edges[index][:3] for index in leading]
        if strays:
            stops = pairwise([state, *(next(fresh) for _ in strays[1:]), target])
            steps = [(a, activity, b) for (a, b), activity in zip(stops, strays, strict=True)]
        elif any(label is not None for _, label, _ in steps):
            steps = [(state, None, target)]
        run.extend(steps)
        strays.clear()

    for activity, edge, leading in aligner.moves(trace):
        if edge is None:
            strays.append(activity)
        else:
            reach(edges[edge].source, leading)
            run.append(edges[edge][:3])
            state = edges[edge].target
    reached = cheapest([state], edges)
    end = min(automaton.finals & reached.keys(), key=lambda final: reached[final].cost)
    reach(end, path(reached, edges, end))
    return run


def _state_machine(edges: Iterable[Edge], finals: Iterable[int]) -> Net:
    transitions = (Transition(label, (a,), (b,), weight) for a, label, b, weight in edges)
    return Net(tuple(transitions), (0,), tuple((state,) for state in sorted(finals)))
