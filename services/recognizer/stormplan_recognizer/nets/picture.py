"""A net as a picture: SVG in layers from left to right, or DOT for Graphviz to lay out."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from html import escape
from statistics import fmean

from stormplan.xml import writable
from stormplan_recognizer.nets.net import Net

ROW, GAP, RADIUS, LONGEST = 44, 46, 11, 40


def write_dot(net: Net, title: str, titles: Mapping[str, str]) -> bytes:
    def quoted(text: str) -> str:
        return '"' + writable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'

    lines = [f"digraph {quoted(title)} {{", "rankdir=LR"]
    for node, (text, shape) in _nodes(net, titles).items():
        style = ", style=filled, width=0.1" if shape == "box" and not text else ""
        lines.append(f"{node} [shape={shape}, label={quoted(text)}{style}]")
    lines += [f"{source} -> {target}" for source, target in _arcs(net)]
    return "\n".join([*lines, "}", ""]).encode()


def write_svg(net: Net, title: str, titles: Mapping[str, str]) -> bytes:
    nodes, arcs = _nodes(net, titles), _arcs(net)
    half = {node: _half_width(*look) for node, look in nodes.items()}
    layers = _layers([*(f"p{place}" for place in net.initial), *nodes], arcs, len(net.initial))
    at: dict[str, tuple[float, float]] = {}
    left = GAP / 2
    for layer in layers:
        widest = max(half[node] for node in layer)
        at |= {node: (left + widest, ROW * (row + 1.5)) for row, node in enumerate(layer)}
        left += 2 * widest + GAP
    height = ROW * (max(map(len, layers)) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left:.0f}" height="{height}" '
        'font-family="sans-serif" font-size="12"><marker id="tip" orient="auto" refX="8" refY="4" '
        'markerWidth="8" markerHeight="8"><path d="M0,0L8,4L0,8z" fill="#667"/></marker>'
        '<rect width="100%" height="100%" fill="#fff"/>'
        f'<text x="12" y="24" font-size="16">{escape(writable(title))}</text>'
    ]
    for source, target in arcs:
        (x1, y1), (x2, y2) = at[source], at[target]
        if x2 > x1:
            x1, x2 = x1 + half[source], x2 - half[target]
            curve, dashes = f"M{x1},{y1}C{x1 + 24},{y1} {x2 - 24},{y2} {x2},{y2}", "none"
        else:
            # An arc that loops back runs dashed below the rows, clear of the nodes on its way.
            curve, dashes = (
                f"M{x1},{y1}C{x1},{height + ROW} {x2},{height + ROW} {x2},{y2 + 12}",
                "4",
            )
        parts.append(
            f'<path d="{curve}" fill="none" stroke="#667" stroke-dasharray="{dashes}" '
            'marker-end="url(#tip)"/>'
        )
    for node, (text, shape) in nodes.items():
        x, y = at[node]
        if shape == "box":
            parts.append(
                f'<rect x="{x - half[node]}" y="{y - 13}" width="{2 * half[node]}" height="26" '
                f'fill="{"#e8f0fa" if text else "#223"}" stroke="#223"/>'
            )
        for radius in {"box": (), "circle": (RADIUS,), "doublecircle": (RADIUS, 8)}[shape]:
            parts.append(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="#fff" stroke="#223"/>')
        if text:
            words = escape(writable(text))
            parts.append(f'<text x="{x}" y="{y + 4}" text-anchor="middle">{words}</text>')
    return "\n".join([*parts, "</svg>", ""]).encode()


def _nodes(net: Net, titles: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """Return each node's text and its shape, by Graphviz's names."""
    final = {place for places in net.finals for place in places}
    nodes = {
        f"p{p}": ("●" if p in net.initial else "", "doublecircle" if p in final else "circle")
        for p in net.places
    }
    for index, transition in enumerate(net.transitions):
        text = titles.get(transition.label or "", transition.label or "")
        nodes[f"t{index}"] = (text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…", "box")
    return nodes


def _arcs(net: Net) -> list[tuple[str, str]]:
    numbered = list(enumerate(net.transitions))
    return [(f"p{place}", f"t{index}") for index, t in numbered for place in t.inputs] + [
        (f"t{index}", f"p{place}") for index, t in numbered for place in t.outputs
    ]


def _half_width(text: str, shape: str) -> float:
    if shape != "box":
        return RADIUS
    return 5 + sum(6 if unicodedata.east_asian_width(c) in "WF" else 3.5 for c in text)


def _layers(nodes: list[str], arcs: list[tuple[str, str]], starts: int) -> list[list[str]]:
    """Put each node past all that lead to it, loops apart, and near their mean row."""
    after, before = defaultdict(list), defaultdict(list)
    for source, target in arcs:
        after[source].append(target)
        before[target].append(source)
    finished: list[str] = []
    entered, stack = set(), [("", iter(nodes[:starts][::-1] + nodes[starts:]))]
    while stack:
        if (node := next(stack[-1][1], None)) is None:
            finished.append(stack.pop()[0])
        elif node not in entered:
            entered.add(node)
            stack.append((node, iter(after[node])))
    depth: dict[str, int] = {}
    layers = defaultdict(list)
    for node in reversed(finished[:-1]):
        depth[node] = max((depth[n] + 1 for n in before[node] if n in depth), default=0)
        layers[depth[node]].append(node)
    rows: dict[str, int] = {}
    for level in sorted(layers):
        layers[level].sort(key=lambda n: fmean([rows[b] for b in before[n] if b in rows] or [0]))
        rows |= {node: row for row, node in enumerate(layers[level])}
    return [layers[level] for level in sorted(layers)]
