"""The qualitative strategy in a table, and how two operators' strategies differ."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile, Explanation, Induction, Strategy
from stormplan_cloner import wording
from stormplan_cloner.functions.piecewise import Floats, Piecewise
from stormplan_cloner.qualitative.quin import induce
from stormplan_cloner.traces import MIN_ROWS, read_traces

WORTH_SAYING = 0.02
"""The share of the rows that a difference must cover."""


def explain(
    files: Sequence[ClonerFile],
    target: str,
    method: Induction,
    drop: Sequence[str],
    leaves: int,
    plot: bool,
) -> Explanation:
    tables = [read_traces(file, [target], drop) for file in files]
    inputs = [name for name in tables[0].columns if name != target]
    trees, strategies, examples = [], [], []
    for table in tables:
        if table.success.sum() < MIN_ROWS:
            raise BadInput(f"{table.name}: fewer than {MIN_ROWS} rows are marked as a success")
        x, y = table.take(inputs)[table.success], table.take([target])[table.success, 0]
        tree = induce(x, y, method, leaves)
        strategy = wording.qualitative(tree, target, inputs, tree.shares(x).mean(0).tolist())
        failed = () if table.success.all() else ("Rows whose success is 0 are left out.",)
        strategies.append(replace(strategy, notes=(*table.notes, *failed)))
        trees.append(tree)
        examples.append((x, y))
    explanation = Explanation(strategies=tuple(strategies))
    if len(tables) == 2:
        pooled = np.vstack([x for x, _ in examples])
        explanation = _compared(trees, strategies, [table.name for table in tables], pooled)
    if plot:
        from stormplan_cloner.plots import draw_tables

        panels = zip([table.name for table in tables], strategies, examples, strict=True)
        explanation = replace(explanation, plot=draw_tables(list(panels), inputs))
    return explanation


def _compared(
    trees: Sequence[Piecewise], strategies: Sequence[Strategy], names: Sequence[str], x: Floats
) -> Explanation:
    overlap = trees[0].shares(x).T @ trees[1].shares(x) / len(x)
    pairs = zip(overlap.ravel().tolist(), product(*(s.leaves for s in strategies)), strict=True)
    unlike = [(share, one, two) for share, (one, two) in pairs if one.signs != two.signs]
    differences = [
        f"{wording.where(wording.tightest(one.when + two.when))} ({share:.0%} of the rows), "
        f"{strategies[0].target} {wording.trend(one.signs)} in {names[0]}, "
        f"but {wording.trend(two.signs)} in {names[1]}."
        for share, one, two in sorted(unlike, key=lambda found: -found[0])
        if share >= WORTH_SAYING
    ]
    agreement = max(0.0, 1.0 - sum(share for share, _, _ in unlike))
    return Explanation(
        strategies=tuple(strategies), agreement=agreement, differences=tuple(differences)
    )
