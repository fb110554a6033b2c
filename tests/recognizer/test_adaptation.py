import random
from statistics import fmean

import pytest

from stormplan_recognizer.adaptation import Adapter, adapt
from stormplan_recognizer.model import dump, load
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.recognition import Recognition
from tests.recognizer.made import HISTORY, ROUTES, learned

USUAL = [Example(goal, route) for goal, route in ROUTES.items()]
SWAPPED = [Example(g, route) for g, route in zip(ROUTES, reversed(ROUTES.values()), strict=True)]


def run(stream, policy, **settings):
    adapter = Adapter(learned(HISTORY * 3, **settings), policy)
    return [adapter.feed(example) for example in stream], adapter


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("policy", ["closed", "open", "repair"])
def test_precision_returns_after_a_sudden_drift(policy, method):
    scores, _ = run(USUAL * 10 + SWAPPED * 75, policy, method=method, theta=1.0)
    assert scores[20:22] == [0, 0]
    assert set(scores[-10:]) == {1}


def test_without_adaptation_it_does_not():
    scores, adapter = run(SWAPPED * 20, "none")
    assert (set(scores), adapter.notices) == ({0}, [])


def test_the_closed_loop_reports_the_drift_and_recovers_in_six_rounds():
    scores, adapter = run(USUAL * 10 + SWAPPED * 10, "closed")
    assert [notice.kind for notice in adapter.notices] == ["drift", "relearned"]
    assert set(scores[32:]) == {1}


def test_an_environment_that_returns_gets_its_old_model_back():
    _, adapter = run(USUAL * 5 + SWAPPED * 10 + USUAL * 10, "closed")
    assert adapter.notices[-1].kind == "restored"


def test_odd_rounds_raise_no_alarm_and_spoil_no_other():
    rng = random.Random(0)
    stream = [e for _ in range(100) for e in (SWAPPED if rng.random() < 0.05 else USUAL)]
    scores, adapter = run(stream, "closed")
    assert adapter.notices == []
    assert fmean(scores) == fmean(example in USUAL for example in stream) < 1


def test_feedback_in_pieces_through_files_equals_feedback_at_once():
    stream, model = USUAL * 4 + SWAPPED * 8, learned()
    for example in stream:
        model, _ = adapt(load(dump(model), "model"), [example])
    assert model == adapt(learned(), stream)[0]


def test_feedback_can_bring_a_new_goal():
    model, _ = adapt(learned(), [Example("wait", ("listen", "sleep"))])
    assert Recognition(model).recognize(["listen", "sleep"])["goals"] == ["wait"]


def test_a_goal_that_feedback_is_silent_on_survives_a_drift():
    history = HISTORY + [Example("wait", ("listen", "sleep"))] * 8
    model, notices = adapt(learned(history), SWAPPED * 10)
    assert "drift" in [notice.kind for notice in notices]
    assert Recognition(model).recognize(["listen"])["goals"] == ["wait"]
