"""Discovery in the manner of Split Miner: a filtered directly-follows graph, with gateways."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count, islice

from stormplan_recognizer.nets.discovery import Arc, Variants, arcs
from stormplan_recognizer.nets.net import Net, Transition, marking

BALANCE = 0.3
"""Two activities are concurrent if their two orders' counts differ by less than this share."""
MAX_BRANCHINGS = 64
"""Of one gateway."""

Node = str | None


def split(variants: Variants, keep: float) -> Net:
    counts = arcs(variants)
    loops = {
        (a, b) for t in variants for a, b, c in zip(t, t[1:], t[2:], strict=False) if a == c != b
    }
    concurrent, causal = set(), {}
    for (a, b), forth in counts.items():
        back = counts.get((b, a), 0)
        if a is None or b is None or a == b or (a, b) in loops or (b, a) in loops or not back:
            causal[a, b] = forth
        elif abs(forth - back) / (forth + back) < BALANCE:
            concurrent.add((a, b))
        elif forth > back:
            causal[a, b] = forth
    return _net(_filtered(causal, keep), lambda a, b: (a, b) in concurrent)


def _filtered(counts: dict[Arc, float], keep: float) -> dict[Arc, float]:
    """Keep each activity's widest ways from the start and to the end, and the frequent arcs."""
    forward = _widest(counts)
    backward = _widest({(b, a): weight for (a, b), weight in counts.items()})
    best = {(a, b) for b, a in forward.items()} | set(backward.items())
    widths = sorted(counts[arc] for arc in best) or [0]
    floor = widths[int((1 - keep) * (len(widths) - 1))] if keep < 1 else 0
    return {
        arc: weight
        for arc, weight in counts.items()
        if (arc in best or weight >= floor) and all(n in forward and n in backward for n in arc)
    }


def _widest(counts: dict[Arc, float]) -> dict[Node, Node]:
    """Return each node's predecessor on the path from the start whose rarest arc is commonest."""
    leaving = defaultdict(list)
    for (a, b), weight in counts.items():
        leaving[a].append((b, weight))
    before: dict[Node, Node] = {}
    tie = count()
    queue: list[tuple[float, int, Node, Node]] = [
        (-w, next(tie), None, b) for b, w in leaving[None]
    ]
    heapq.heapify(queue)
    while queue:
        width, _, a, b = heapq.heappop(queue)
        if b not in before:
            before[b] = a
            for c, weight in leaving[b] if b is not None else ():
                heapq.heappush(queue, (max(width, -weight), next(tie), b, c))
    return before


def _net(counts: dict[Arc, float], concurrent: Callable[[Node, Node], bool]) -> Net:
    """Give each arc a place. Concurrent neighbours are taken together, and others are choices."""
    place: dict[object, int] = defaultdict(count(2).__next__)
    transitions = []
    after, before = defaultdict(list), defaultdict(list)
    for a, b in counts:
        after[a].append(b)
        before[b].append(a)
    for node in after:
        ready, done = (1, 0) if node is None else (place["in", node, 0], place["out", node, 0])
        if node is not None:
            weight = sum(counts[a, node] for a in before[node])
            transitions.append(Transition(node, (ready,), (done,), weight))
        for group in islice(_cliques(after[node], concurrent), MAX_BRANCHINGS):
            transitions.append(Transition(None, (done,), marking(place[node, b] for b in group)))
        for group in islice(_cliques(before[node], concurrent), MAX_BRANCHINGS):
            transitions.append(Transition(None, marking(place[a, node] for a in group), (ready,)))
    return Net(tuple(transitions), (0,), ((1,),))


def _cliques(nodes: list[Node], joined: Callable[[Node, Node], bool]) -> Iterator[list[Node]]:
    """Yield the largest groups whose members are all joined (Bron and Kerbosch, with a pivot)."""

    def grow(group: list[Node], open_: list[Node], closed: list[Node]) -> Iterator[list[Node]]:
        if not open_ and not closed:
            yield group
            return
        pivot = (open_ + closed)[0]
        for node in [n for n in open_ if not joined(pivot, n)]:
            near = [[n for n in side if joined(node, n)] for side in (open_, closed)]
            yield from grow([*group, node], *near)
            open_, closed = [n for n in open_ if n != node], [*closed, node]

    return grow([], nodes, [])
