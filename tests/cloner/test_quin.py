from dataclasses import astuple
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.cloning import right_signs, saddle, uses_irrelevant
from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile
from stormplan_cloner.qualitative.pairs import changes, verdicts


def table(function, header="x,y,a,z", name="table.csv", rows=400):
    points = np.random.default_rng(0).uniform(-10, 10, (rows, 3))
    values = np.column_stack([points, function(*points.T)]).tolist()
    return ClonerFile("\n".join([header, *(",".join(map(str, v)) for v in values)]).encode(), name)


def test_the_gas_law_has_the_published_exceptions_and_ambiguities():
    gas = np.array([(315, 56), (315, 62), (330, 50), (300, 50), (300, 55)], float)
    vectors = changes(np.c_[gas, 2 * gas[:, 0] / gas[:, 1]], np.zeros(4, int), np.arange(1, 5))
    published = {
        (1, 0): ([3], [1]),
        (-1, 0): ([2, 4], [1]),
        (0, 1): ([1, 2, 3], []),
        (0, -1): ([4], []),
        (1, 1): ([1, 3], [2]),
        (1, -1): ([], [3, 4]),
        (-1, 1): ([1, 2], [3, 4]),
        (-1, -1): ([4], [2]),
    }
    ambiguous, inconsistent = verdicts(vectors, np.array(list(published)))
    for at, expected in enumerate(published.values()):
        found = tuple(list(np.flatnonzero(kind[:, at]) + 1) for kind in (inconsistent, ambiguous))
        assert found == expected


@pytest.mark.parametrize(
    ("method", "noise", "least"),
    [("quin", 0, 0.99), ("quin", 0.3, 0.97), ("quin-pairs", 0, 0.9), ("ep-quin", 0, 0.8)],
)
def test_a_saddle_has_its_signs_and_no_irrelevant_attribute(local, method, noise, least):
    points, file = saddle(noise, 1)
    (strategy,) = local.cloner.explain(file, target="z", method=method).strategies
    assert right_signs(strategy, points) >= least
    assert not uses_irrelevant(strategy)


def test_a_monotone_function_is_one_leaf_with_even_its_weak_attribute(sp):
    (strategy,) = sp.cloner.explain(table(lambda x, y, a: 20 * x - y), target="Z").strategies
    (leaf,) = strategy.leaves
    assert leaf.signs == {"x": 1, "y": -1}
    assert leaf.sentence == "Everywhere, Z rises with x, and falls with y."
    assert strategy.tree == "Z = M+,-(x, y)"


def test_a_product_is_found_though_neither_factor_matters_alone(local):
    (strategy,) = local.cloner.explain(table(lambda x, y, a: x * y), target="z").strategies
    assert sorted(tuple(leaf.signs.values()) for leaf in strategy.leaves) == [
        (-1, -1),
        (-1, 1),
        (1, -1),
        (1, 1),
    ]


@pytest.mark.parametrize("spread", [0, 1])
def test_noise_and_a_constant_have_no_signs(local, spread):
    noise = table(lambda x, y, a: np.random.default_rng(1).normal(0, spread, len(x)))
    (leaf,) = local.cloner.explain(noise, target="z").strategies[0].leaves
    assert leaf.signs == {}


@pytest.mark.parametrize("rows", [150, 1000])
def test_turns_off_the_middle_are_all_found(local, rows):
    file = table(lambda x, y, a: (x - 3) ** 2 - (y + 4) ** 2, rows=rows)
    leaves = local.cloner.explain(file, target="z").strategies[0].leaves
    assert [len(leaf.signs) for leaf in leaves] == [2] * 4
    for bound in (bound for leaf in leaves for bound in leaf.when):
        assert bound.value == pytest.approx({"x": 3, "y": -4}[bound.column], abs=0.7)


def test_a_switch_has_the_sign_of_its_step(local):
    (leaf,) = local.cloner.explain(table(lambda x, y, a: x > 2), target="z").strategies[0].leaves
    assert leaf.signs == {"x": 1}


def test_two_operators_differ_where_their_signs_do(sp):
    one, two = table(lambda x, y, a: x + y, name="A"), table(lambda x, y, a: abs(x) + y, name="B")
    found = sp.cloner.explain(one, two, target="z")
    assert found.agreement == pytest.approx(0.5, abs=0.08)
    (difference,) = found.differences
    assert "z rises with x and y in A, but rises with y, and falls with x in B" in difference


def test_a_column_name_stays_text_in_the_plot(local):
    file = table(lambda x, y, a: x * x, header="<b>$x^$,y,a,z")
    svg = ElementTree.fromstring(local.cloner.explain(file, target="z", plot=True).plot)
    assert "<b>$x^$" in [text.text for text in svg.findall(".//{*}text")]


def test_a_mistyped_number_is_an_error_and_not_a_lost_column(local):
    file = table(lambda x, y, a: x)
    with pytest.raises(BadInput, match='row 402, y: "1O" is not a number'):
        local.cloner.explain(ClonerFile(file.data + b"\n1,1O,1,1"), target="z")


def test_a_dam_releases_more_when_more_flows_in(local, shared):
    file = ClonerFile((shared / "data/control/kotogawa/ten_minute.csv.gz").read_bytes())
    (strategy,) = local.cloner.explain(file, target="release", drop=["river_level"]).strategies
    (flood,) = (
        o for o in strategy.leaves if all(b[:2] == ("inflow", ">") for b in map(astuple, o.when))
    )
    assert flood.signs["inflow"] == 1
    assert not any(leaf.signs.get("inflow") == -1 for leaf in strategy.leaves)
    assert strategy.notes[0] == "Not used, being time or text: time."
