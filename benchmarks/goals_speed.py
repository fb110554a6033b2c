"""The cost of one event, beside pm4py aligning each prefix again on the same nets."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.goals_accuracy import problems
from benchmarks.harness import Report, shared
from stormplan.model.goals import GoalSettings
from stormplan_recognizer.learning import learn
from stormplan_recognizer.nets.net import Example, Net, Trace
from stormplan_recognizer.nets.pnml import write_pnml
from stormplan_recognizer.recognition import Recognition
from stormplan_recognizer.streaming.tracker import WINDOW

PROBLEMS = {
    "planning/blocks-world": "p01",
    "planning/logistics": "p01",
    "real/building-permit": "all",
    "real/sepsis": "all",
}


def peer_net(net: Net) -> Any:
    from pm4py.objects.petri_net.importer.variants.pnml import import_net_from_string

    return import_net_from_string(write_pnml(net, "goal"))


def peer_cost(net: Any, trace: Sequence[str], variant: str = "dijkstra_less_memory") -> int:
    """Align with one of pm4py's variants, by default its own default."""
    from pm4py.algo.conformance.alignments.petri_net import variants
    from pm4py.objects.log.obj import Event
    from pm4py.objects.log.obj import Trace as PeerTrace

    events = PeerTrace(Event({"concept:name": activity}) for activity in trace)
    # It charges 10,000 for a log or model move, and 1 for a silent one.
    return int(getattr(variants, variant).apply(events, *net)["cost"] // 10_000)


def stream(model: Recognition, trace: Sequence[str], *, explain: bool = False) -> list[int]:
    """Score after every event, and return the last costs."""
    state = model.start()
    costs: list[int] = []
    for count, activity in enumerate(trace, 1):
        model.advance(state, [activity])
        if explain:
            model.answer(state, trace[max(0, count - WINDOW) : count])
        else:
            _, costs, _ = model.score(state)
    return costs


def cpu_seconds(work: Callable[[], object], runs: int = 1) -> float:
    start = time.process_time()
    for _ in range(runs):
        work()
    return (time.process_time() - start) / runs


def run(report: Report) -> None:
    for path, key in PROBLEMS.items():
        history, tests = problems(shared(), path)[key]
        whole = sorted((e.trace for e, observed in tests if observed == 100), key=len)
        model = Recognition(learn(history, GoalSettings())[0])
        _against_pm4py(report, path.partition("/")[2], model, whole[len(whole) // 2])
    _by_length(report, model, history)


def _against_pm4py(report: Report, name: str, model: Recognition, trace: Trace) -> None:
    nets = [peer_net(net) for net in model.model.nets.values()]
    assert stream(model, trace) == [peer_cost(n, trace, "dijkstra_no_heuristics") for n in nets]
    stream(model, trace, explain=True)
    # Every few prefixes stand for all, to keep the peer's share of the run short.
    prefixes = [trace[:n] for n in range(1, len(trace) + 1, max(1, len(trace) // 6))]
    peer = cpu_seconds(lambda: [peer_cost(n, p) for p in prefixes for n in nets]) / len(prefixes)
    ours = cpu_seconds(partial(stream, model, trace), 200) / len(trace)
    told = cpu_seconds(partial(stream, model, trace, explain=True), 50) / len(trace)
    report.figure(f"{name}: pm4py, for each event", peer * 1e6, "µs")
    report.figure(f"{name}: costs and probabilities, for each event", ours * 1e6, "µs")
    report.figure(f"{name}: with the explanation", told * 1e6, "µs")
    report.must(f"{name}: against pm4py", peer / ours, "times", at_least=100)
    report.aim(f"{name}: against pm4py", peer / ours, "times", at_least=300)


def _by_length(report: Report, model: Recognition, history: Sequence[Example]) -> None:
    steps = random.Random(0).choices([a for example in history for a in example.trace], k=50_000)
    for explain, short in ((False, 50), (True, 500)):
        first, last = (
            cpu_seconds(partial(stream, model, steps[:n], explain=explain), 20_000 // n + 1) / n
            for n in (short, 20_000)
        )
        what = "an explained event" if explain else "an event"
        report.must(f"{what} in 20,000, against in {short}", last / first, "times", at_most=1.5)
