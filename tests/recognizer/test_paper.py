import json
import re
from statistics import fmean
from unittest.mock import patch

import numpy as np
import pytest

from stormplan.archives import gunzipped
from stormplan.model.goals import GoalSettings
from stormplan_recognizer.learning import learn
from stormplan_recognizer.metrics import Outcome
from stormplan_recognizer.nets.pnml import read_pnml
from stormplan_recognizer.recognition import Recognition
from stormplan_recognizer.scoring import paper
from tests.recognizer.made import recognition

PARAMETERS = {
    "walk": {},
    "keys-grid": {"lam": 2.5, "delta": 2.1},
    "blocks-world": {"theta": 1.0},
}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read(path, marked):
    """The stored costs count a transition named "… -> end" as visible, though it is `marked`
    silent: the authors' loader goes by names. That adds 1 to every cost, and nothing to a weight.
    """
    data = gunzipped(path.read_bytes(), path.name)
    if not marked:
        data = re.sub(rb"(-&gt; end</text></name>)<toolspecific[^>]*>", rb"\1", data)
    return read_pnml(data, path.name)


@pytest.mark.parametrize(
    ("name", "marked", "less"),
    [
        ("walk", False, 0),
        ("keys-grid", False, 0),
        ("blocks-world", True, 0),
        ("walk", True, 1),
        ("keys-grid", True, 1),
    ],
)
def test_the_authors_nets_give_their_costs_weights_and_probabilities(shared, name, marked, less):
    folder = shared / "data/recognition/conformance" / name
    nets = {
        f"{int(path.name[4:].split('.')[0]):02}": read(path, marked)
        for path in folder.glob("goal*.pnml*")
    }
    settings = GoalSettings(method="paper", **PARAMETERS[name])
    model, warnings = learn([], settings, nets)
    assert not warnings
    model = Recognition(model)
    for case in rows(folder / "cases.jsonl"):
        state, trace = model.start(), case["trace"]
        terms = paper.terms(0, len(trace), settings.delta) * np.array(case.get("event_costs", 1))
        with patch.object(paper, "terms", return_value=terms):
            model.advance(state, trace)
        _, costs, weights = model.score(state)
        assert costs == [cost - less for cost in case["optimal_costs"]]
        assert weights == [max(options) for options in case["weight_options"]]
        probabilities = paper.probabilities(case["weights"])
        assert probabilities == pytest.approx(case["probabilities"], abs=1e-9)
        if "selected" in case:
            assert sorted(paper.select(probabilities, settings.theta)) == case["selected"]


def test_selection_and_metrics_reproduce_the_authors_run(shared):
    outcomes = []
    for case in rows(shared / "data/recognition/conformance/selection.jsonl"):
        probabilities = paper.probabilities(case["weights"])
        selected = paper.select(probabilities, 0.92)
        assert sorted(selected) == case["selected"]
        outcomes.append(Outcome(case["level"], case["goal"], selected, probabilities))
    means = [fmean(getattr(o, m) for o in outcomes) for m in ("precision", "recall", "accuracy")]
    assert means == pytest.approx([0.3042, 0.5223, 0.7135], abs=1e-4)


def test_closing_log_moves_weigh_by_their_place_and_number():
    answer = recognition("paper").recognize(["warn", "fill bags", "raise dyke"])
    assert answer["weights"] == {"defend": 50, "evacuate": int(50 + 1.1**2 * (2 + 3))}
    assert answer["goals"] == ["defend", "evacuate"]


def test_a_weight_saturates_where_a_float_would_overflow():
    answer = recognition("paper").recognize(["eat lunch"] * 10_000)
    assert set(answer["weights"].values()) == {2**31 - 1}
    assert not answer["fits"]
