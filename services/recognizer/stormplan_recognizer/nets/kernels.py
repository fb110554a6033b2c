"""The compiled inner loops of the incremental alignment.

For each state, `cost` is the least (model moves - matches) of any alignment of the events so far
that stands there. Adding the number of events gives the usual cost. Kept like this, a log move
changes nothing, so an event touches only the states that a match improves.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

FIRST_EDGE, PART, TO_GO = range(3)
"""The columns of `Graph.states`."""
SOURCE, LABEL, TARGET = range(3)
"""The columns of `Graph.edges`. A silent edge's label is -1."""
COMPLETE, PREFIX, LAST, AT = range(4)
"""The columns of `heads`, which has a row for each part: the least cost of a complete run and of
any run's start, the former's last matched event, and the state after either's latest match."""


class Graph(NamedTuple):
    """Several automata, numbered through."""

    states: Ints
    edges: Ints
    """Sorted by source."""
    weights: Floats
    by_label: Ints
    """Edge indices; those of label a lie between `bounds[a]` and `bounds[a + 1]`."""
    bounds: Ints
    members: Flags
    """Whether each part belongs to each goal."""


Arrays = tuple[Ints, Ints, Floats, Ints, Ints, Flags]
"""A `Graph` as a plain tuple, which numba takes in less than half the time."""


@njit(cache=True, forceinline=True)
def _step(
    graph: Graph, cost: Ints, mass: Floats, origin: Ints, activity: int, term: float, node: int
) -> Floats:
    """Match one event and relax along model moves; return each match's cost, mass and origin.

    `mass` (the sum of the matched events' terms) breaks ties, and `origin` notes each state's
    last match, numbered from `node`. Either is left out by being empty.
    """
    states, edges = graph.states, graph.edges
    first, count = graph.bounds[activity], graph.bounds[activity + 1] - graph.bounds[activity]
    weighed, traced = len(mass) > 0, len(origin) > 0
    matches = np.empty((count, 3))
    for k in range(count):
        source = edges[graph.by_label[first + k], SOURCE]
        matches[k, 0] = cost[source] - 1
        matches[k, 1] = mass[source] + term if weighed else 0.0
        matches[k, 2] = origin[source] if traced else 0
    queue, head, tail = np.empty(2 * count + 256, np.int32), 0, 0
    for k in range(count):
        target = edges[graph.by_label[first + k], TARGET]
        if matches[k, 0] < cost[target] or (
            weighed and matches[k, 0] == cost[target] and matches[k, 1] < mass[target]
        ):
            cost[target] = matches[k, 0]
            if weighed:
                mass[target] = matches[k, 1]
            if traced:
                origin[target] = node + k
            queue[tail] = target
            tail += 1
    while head < tail:
        source = queue[head]
        head += 1
        begin, end = states[source, FIRST_EDGE], states[source + 1, FIRST_EDGE]
        if tail + end - begin > len(queue):
            larger = np.empty(2 * (tail - head + end - begin) + 256, np.int32)
            for k in range(head, tail):
                larger[k - head] = queue[k]
            queue, head, tail = larger, 0, tail - head
        for edge in range(begin, end):
            target = edges[edge, TARGET]
            moved = cost[source] + (edges[edge, LABEL] >= 0)
            if moved < cost[target] or (
                weighed and moved == cost[target] and mass[source] < mass[target]
            ):
                cost[target] = moved
                if weighed:
                    mass[target] = mass[source]
                if traced:
                    origin[target] = origin[source]
                queue[tail] = target
                tail += 1
    return matches


@njit(cache=True)
def advance(
    arrays: Arrays,
    cost: Ints,
    heads: Ints,
    mass: Floats,
    seen: Flags,
    activities: Ints,
    terms: Floats,
    before: int,
    lam: float,
) -> Flags:
    """Align further events, and return whether each continued a best start of a run of each goal.

    After the states' masses, `mass` holds that of each part's head and then the sum of all terms.
    """
    graph = Graph(*arrays)
    states, members, nowhere = graph.states, graph.members, cost[:0]
    continued = np.zeros((len(activities), members.shape[1]), np.bool_)
    for i in range(len(activities)):
        activity, position, term = activities[i], before + i + 1, 0.0
        if len(mass):
            term = terms[i]
            mass[-1] += term
        if activity < 0:
            continue
        seen[activity] = True
        matches = _step(graph, cost, mass, nowhere, activity, term, np.int64(0))
        onward = -1
        for k in range(len(matches)):
            target = graph.edges[graph.by_label[graph.bounds[activity] + k], TARGET]
            part, complete = states[target, PART], matches[k, 0] + states[target, TO_GO]
            if matches[k, 0] < heads[part, PREFIX]:
                heads[part, PREFIX], heads[part, AT], onward = matches[k, 0], target, part
                for goal in range(members.shape[1]):
                    continued[i, goal] |= members[part, goal]
            better = complete <= heads[part, COMPLETE]
            if len(mass) and complete == heads[part, COMPLETE]:
                held = (mass[-1] - mass[len(cost) + part]) * lam ** float(
                    position - heads[part, LAST]
                )
                better = mass[-1] - matches[k, 1] > held
            if better:
                heads[part, COMPLETE], heads[part, LAST] = complete, position
                if part != onward:
                    heads[part, AT] = target
                if len(mass):
                    mass[len(cost) + part] = matches[k, 1]
    return continued


@njit(cache=True)
def costs(members: Flags, heads: Ints, events: int, found: Ints) -> None:
    """Fill in each goal's optimal cost."""
    for goal in range(len(found)):
        found[goal] = events
        for part in range(len(heads)):
            found[goal] += heads[part, COMPLETE] * members[part, goal]


@njit(cache=True)
def trace_back(
    arrays: Arrays, cost: Ints, starts: Ints, activities: Ints, open_ended: bool
) -> Ints:
    """Return two rows by event: its matched edge, and the state from which model moves led there.

    Either is -1 if there is none. `starts` are the first heads, or empty for a start anywhere.
    If `open_ended`, a part takes its optimal alignment with the start of a run where that matches
    more events than the one with a complete run.
    """
    graph = Graph(*arrays)
    bounds, edges, states = graph.bounds, graph.edges, graph.states
    size = 0
    for activity in activities:
        if activity >= 0:
            size += bounds[activity + 1] - bounds[activity]
    # A node is a match: its event, its edge, the match before it, and how many lead up to it.
    nodes, node = np.empty((size, 4), np.int32), 0
    origin, unweighed = np.empty(len(cost), np.int32), np.empty(0)
    least, ends = np.empty((len(graph.members), 2), np.int32), np.empty((len(cost), 2), np.int32)
    for part in range(len(least)):
        least[part, COMPLETE], least[part, PREFIX] = 1 << 30, 0
        ends[part, COMPLETE] = ends[part, PREFIX] = -1
    for state in range(len(cost)):
        part, origin[state] = states[state, PART], -1
        least[part, COMPLETE] = min(least[part, COMPLETE], cost[state] + states[state, TO_GO])
    moves = np.empty((2, len(activities)), np.int32)
    for i in range(len(activities)):
        moves[0, i] = moves[1, i] = -1
        if activities[i] < 0:
            continue
        matches = _step(graph, cost, unweighed, origin, activities[i], 0.0, np.int64(node))
        for k in range(len(matches)):
            edge, previous = graph.by_label[bounds[activities[i]] + k], int(matches[k, 2])
            nodes[node, 0], nodes[node, 1], nodes[node, 2] = i, edge, previous
            nodes[node, 3] = nodes[previous, 3] + 1 if previous >= 0 else 1
            target = edges[edge, TARGET]
            part = states[target, PART]
            for kind, to_go in ((COMPLETE, states[target, TO_GO]), (PREFIX, np.int32(0))):
                if matches[k, 0] + to_go <= least[part, kind]:
                    least[part, kind], ends[part, kind] = matches[k, 0] + to_go, node
            node += 1
    for part in range(len(least)):
        node, rival = ends[part, COMPLETE], ends[part, PREFIX]
        if open_ended and rival >= 0 and (node < 0 or nodes[rival, 3] > nodes[node, 3]):
            node = rival
        while node >= 0:
            event, edge, previous = nodes[node, 0], nodes[node, 1], nodes[node, 2]
            stood = starts[part, AT] if len(starts) else -1
            if previous >= 0:
                stood = edges[nodes[previous, 1], TARGET]
            moves[0, event], moves[1, event] = edge, -1 if stood == edges[edge, SOURCE] else stood
            node = previous
    return moves


@njit(cache=True)
def enabled(arrays: Arrays, heads: Ints, goal: int, most: int) -> Ints:
    """Return up to `most` activities that can come next for `goal`, the most taken first."""
    graph = Graph(*arrays)
    states, edges = graph.states, graph.edges
    weights = np.zeros(len(graph.bounds) - 1)
    visited, stack, size = np.zeros(len(states), np.bool_), np.empty(len(states), np.int32), 0
    for part in range(len(heads)):
        if graph.members[part, goal]:
            stack[size], visited[heads[part, AT]] = heads[part, AT], True
            size += 1
    while size:
        size -= 1
        state = stack[size]
        for edge in range(states[state, FIRST_EDGE], states[state + 1, FIRST_EDGE]):
            label, target = edges[edge, LABEL], edges[edge, TARGET]
            if label >= 0:
                weights[label] = max(weights[label], graph.weights[edge] + 1e-9)
            elif not visited[target]:
                stack[size], visited[target] = target, True
                size += 1
    best = np.empty(most, np.int32)
    for rank in range(most):
        top, weight = -1, 0.0
        for label in range(len(weights)):
            if weights[label] > weight:
                top, weight = label, weights[label]
        if top < 0:
            return best[:rank]
        best[rank], weights[top] = top, 0.0
    return best
