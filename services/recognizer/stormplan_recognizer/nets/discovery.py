"""Mining a net from one goal's traces."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from stormplan.model.goals import Miner
from stormplan_recognizer.nets.net import Example, Net, Trace, Transition, marking

Variants = Mapping[Trace, float]
"""Each distinct trace, with its total weight."""
Arc = tuple[str | None, str | None]
"""Two activities in a row; None is the start or the end."""


def discover(examples: Iterable[Example], miner: Miner = "dfm", keep: float = 0.8) -> Net:
    variants: dict[Trace, float] = defaultdict(float)
    for example in examples:
        variants[example.trace] += example.weight
    if miner == "split":
        from stormplan_recognizer.nets.split import split

        return split(variants, keep)
    return inductive(variants, keep) if miner == "inductive" else directly_follows(variants, keep)


def arcs(variants: Variants) -> dict[Arc, float]:
    counts: dict[Arc, float] = defaultdict(float)
    for trace, weight in variants.items():
        for arc in pairwise((None, *trace, None)):
            counts[arc] += weight
    return counts


def directly_follows(variants: Variants, keep: float = 0.8) -> Net:
    """Return a place for each activity, joined as in the traces that are kept.

    The traces that use the rarest arc are dropped for as long as the share `keep` remains.
    """
    counts = arcs(_frequent(variants, keep))
    places = {a: i + 2 for i, a in enumerate(dict.fromkeys(b for _, b in counts if b is not None))}
    transitions = (
        Transition(b, (0 if a is None else places[a],), (1 if b is None else places[b],), count)
        for (a, b), count in counts.items()
    )
    return Net(tuple(transitions), (0,), ((1,),))


def _frequent(variants: Variants, keep: float) -> Variants:
    counts, kept = arcs(variants), dict(variants)
    users: dict[Arc, dict[Trace, None]] = defaultdict(dict)
    for trace in variants:
        for arc in pairwise((None, *trace, None)):
            users[arc][trace] = None
    # Equally rare arcs go by name, so that the order of the log's cases does not matter.
    rarest = [(count, repr(arc), arc) for arc, count in counts.items()]
    heapq.heapify(rarest)
    spare = (1 - keep) * sum(variants.values()) + 1e-9
    while rarest:
        *_, rare = heapq.heappop(rarest)
        dropped = [trace for trace in users[rare] if trace in kept]
        spare -= sum(kept[trace] for trace in dropped)
        if spare < 0 or len(dropped) == len(kept):
            break
        for trace in dropped:
            weight = kept.pop(trace)
            for arc in pairwise((None, *trace, None)):
                counts[arc] -= weight
                heapq.heappush(rarest, (counts[arc], repr(arc), arc))
    return kept


def inductive(variants: Variants, keep: float = 0.8) -> Net:
    """Return pm4py's inductive miner's net, with 1 - `keep` as its noise threshold."""
    from pm4py.algo.discovery.inductive.dtypes.im_ds import IMDataStructureUVCL
    from pm4py.algo.discovery.inductive.variants.imf import IMFUVCL
    from pm4py.objects.conversion.process_tree import converter
    from pm4py.objects.process_tree.utils.generic import fold

    log = Counter({trace: max(1, round(weight)) for trace, weight in variants.items()})
    parameters = {"noise_threshold": 1 - keep}
    tree = IMFUVCL(parameters).apply(IMDataStructureUVCL(log), parameters)
    net, initial, final = converter.apply(fold(tree))
    places = {place: i for i, place in enumerate(sorted(net.places, key=lambda p: str(p.name)))}
    counts: Counter[str] = Counter()
    for trace, weight in log.items():
        for activity in trace:
            counts[activity] += weight

    def transition(t: Any) -> Transition:
        inputs, outputs = (
            marking(places[arc.source] for arc in t.in_arcs),
            marking(places[arc.target] for arc in t.out_arcs),
        )
        return Transition(t.label, inputs, outputs, counts[t.label] or 1)

    return Net(
        tuple(sorted(map(transition, net.transitions), key=repr)),
        marking(places[place] for place in initial),
        (marking(places[place] for place in final),),
    )
