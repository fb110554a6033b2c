"""A strategy in words: its conditions, formulas, sentences and tree."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

from stormplan.model.cloning import Bound, Strategy, StrategyLeaf
from stormplan_cloner.functions.piecewise import Leaf, Piecewise, Split
from stormplan_cloner.model import Rule

DAY = "day_of_year"


def bounds(function: Piecewise, leaf: Leaf, inputs: Sequence[str]) -> tuple[Bound, ...]:
    return tightest(_bound(function.splits[index], above, inputs) for index, above in leaf.path)


def _bound(split: Split, above: bool, inputs: Sequence[str]) -> Bound:
    return Bound(inputs[split.column], ">" if above else "<=", split.threshold)


def tightest(conditions: Iterable[Bound]) -> tuple[Bound, ...]:
    kept: dict[tuple[str, str], Bound] = {}
    for bound in conditions:
        old = kept.setdefault((bound.column, bound.op), bound)
        if (bound.value > old.value) == (bound.op == ">"):
            kept[bound.column, bound.op] = bound
    return tuple(kept.values())


def condition(bound: Bound) -> str:
    if bound.column == DAY:
        day = date(2001, 1, 1) + timedelta(min(max(int(bound.value), 1), 365) - 1)
        return f"the date is {'after' if bound.op == '>' else 'up to'} {day.day} {day:%b}"
    return f"{bound.column} {'>' if bound.op == '>' else '≤'} {number(bound.value)}"


def number(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value + 0.0:.4g}"


def formula(function: Piecewise, leaf: Leaf, inputs: Sequence[str]) -> str:
    parts = []
    for term, weight in zip(function.terms, leaf.weights, strict=True):
        # A fixed point at the origin leaves a constant of rounding size.
        if weight and (term or abs(weight) > 1e-6 * max(map(abs, leaf.weights))):
            factors = (inputs[c] + {2: "²", 3: "³"}.get(n, "") for c, n in Counter(term).items())
            parts += ["-" if weight < 0 else "+", "·".join([number(abs(weight)), *factors])]
    return ("-" * (parts[0] == "-") + " ".join(parts[1:])) if parts else "0"


def signs(function: Piecewise, leaf: Leaf, inputs: Sequence[str]) -> dict[str, int]:
    """An input that is part of a product has no one sign."""
    mixed = {column for term in function.terms if len(term) > 1 for column in term}
    return {
        inputs[term[0]]: 1 if weight > 0 else -1
        for term, weight in zip(function.terms, leaf.weights, strict=True)
        if weight and len(term) == 1 and term[0] not in mixed
    }


def trend(found: Mapping[str, int]) -> str:
    """Return words such as "rises with a and b, and falls with c"."""
    parts = [
        f"{verb} with {listed(names)}"
        for verb, sign in (("rises", 1), ("falls", -1))
        if (names := [name for name in found if found[name] == sign])
    ]
    return ", and ".join(parts) or "follows no variable steadily"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def where(when: Sequence[Bound]) -> str:
    return f"When {listed([*map(condition, when)])}" if when else "Everywhere"


def qualitative(
    tree: Piecewise, target: str, inputs: Sequence[str], shares: Sequence[float]
) -> Strategy:
    leaves, labels = [], []
    for leaf, share in zip(tree.leaves, shares, strict=True):
        when, found = bounds(tree, leaf, inputs), signs(tree, leaf, inputs)
        sentence = f"{where(when)}, {target} {trend(found)}."
        leaves.append(StrategyLeaf(when=when, signs=found, sentence=sentence, share=share))
        marks = ",".join("+" if sign > 0 else "-" for sign in found.values())
        labels.append(f"{target} = M{marks}({', '.join(found)})")
    return Strategy(target=target, leaves=tuple(leaves), tree=_drawn(tree, inputs, labels))


def numeric(rule: Rule, notes: Sequence[str] = ()) -> Strategy:
    function, inputs = rule.function, rule.inputs
    leaves = [numeric_leaf(rule, index) for index in range(len(function.leaves))]
    if rule.dynamics:
        notes = [
            f"{rule.action} is set to bring {rule.target} nearest this value "
            f"in {rule.dynamics.horizon} step{'s' * (rule.dynamics.horizon > 1)}.",
            *notes,
        ]
    tree = _drawn(function, inputs, [leaf.formula for leaf in leaves])
    return Strategy(target=rule.target, leaves=tuple(leaves), tree=tree, notes=tuple(notes))


def numeric_leaf(rule: Rule, index: int) -> StrategyLeaf:
    function, leaf = rule.function, rule.function.leaves[index]
    when, found = bounds(function, leaf, rule.inputs), signs(function, leaf, rule.inputs)
    value = formula(function, leaf, rule.inputs)
    if rule.choices and not rule.dynamics and len(function.terms) == 1:
        value = number(min(rule.choices, key=lambda choice: abs(choice - leaf.weights[0])))
    plain = found and all(len(term) < 2 for term in function.terms)
    return StrategyLeaf(
        when=when,
        signs=found,
        sentence=f"{where(when)}, {rule.target} {trend(found) if plain else f'is {value}'}.",
        formula=f"{rule.target} = {value}",
        share=rule.shares[index],
    )


def rule_text(rule: Rule, index: int) -> str:
    leaf = numeric_leaf(rule, index)
    return f"{where(leaf.when)}, {leaf.formula}."


def _drawn(function: Piecewise, inputs: Sequence[str], labels: Sequence[str]) -> str:
    lines, seen = [], set()
    for leaf, label in zip(function.leaves, labels, strict=True):
        for depth, (index, above) in enumerate(leaf.path):
            if (index, above) not in seen:
                seen.add((index, above))
                test = _bound(function.splits[index], above, inputs)
                lines.append("|  " * depth + condition(test))
        lines.append("|  " * len(leaf.path) + label)
    return "\n".join(lines)
