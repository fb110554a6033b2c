"""Strategies as SVG: each leaf's examples in a colour of its own."""

import io
from collections.abc import Sequence
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from stormplan.model.cloning import Strategy
from stormplan_cloner import wording
from stormplan_cloner.functions.piecewise import Floats

POINTS, MOST_INPUTS = 600, 4
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "stormplan", "text.parse_math": False}
_DRAWING = Lock()
"""Matplotlib's settings are shared by all threads."""

Panel = tuple[str, Strategy, tuple[Floats, Floats]]


def draw_tables(panels: Sequence[Panel], inputs: Sequence[str]) -> bytes:
    """Draw a row for each table: the target against each variable that a tree uses."""
    leaves = [leaf for _, strategy, _ in panels for leaf in strategy.leaves]
    used = [b.column for leaf in leaves for b in leaf.when] + [n for o in leaves for n in o.signs]
    shown = list(dict.fromkeys(used or inputs))[:MOST_INPUTS]
    with _DRAWING, matplotlib.rc_context(_STYLE):
        size = max(9, 3.5 * len(shown)), 3.5 * len(panels) + 0.25 * len(leaves)
        figure = Figure(size, layout="constrained")
        rows = figure.subfigures(len(panels), squeeze=False)[:, 0]
        for row, (name, strategy, (x, y)) in zip(rows, panels, strict=True):
            some = np.random.default_rng(0).permutation(len(y))[:POINTS]
            x, y = x[some], y[some]
            axes = row.subplots(1, len(shown), sharey=True, squeeze=False)[0]
            marks = []
            for index, leaf in enumerate(strategy.leaves):
                inside = np.ones(len(y), bool)
                for bound in leaf.when:
                    inside &= (x[:, inputs.index(bound.column)] > bound.value) == (bound.op == ">")
                colour, marker = f"C{index % 10}", "os^D"[index // 10]
                for ax, column in zip(axes, shown, strict=True):
                    values = x[inside, inputs.index(column)]
                    mark = ax.scatter(values, y[inside], 9, colour, marker=marker, linewidths=0)
                    ax.set_xlabel(column)
                    for value in {b.value for b in leaf.when if b.column == column}:
                        ax.axvline(value, color="0.6", linewidth=0.6)
                marks.append(mark)
            axes[0].set_ylabel(strategy.target)
            row.suptitle(name)
            labels = [f"{wording.where(o.when)}: {wording.trend(o.signs)}" for o in strategy.leaves]
            row.legend(marks, labels, loc="outside lower left", frameon=False, markerscale=2)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
