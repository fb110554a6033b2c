import random
from statistics import fmean

import pytest

from benchmarks.goals_accuracy import naive_bayes, order_only, problems, score
from stormplan_recognizer.metrics import Outcome, evaluate, observe
from stormplan_recognizer.model import dump, load
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.recognition import Recognition
from tests.recognizer.made import HISTORY, ROUTES, learned, recognition, wander


def test_an_answer_names_matched_skipped_unexpected_and_next_steps():
    answer = recognition().recognize(["warn", "eat lunch", "send buses"], declared="evacuate")
    assert answer["goals"] == ["evacuate"]
    assert answer["matched"] == ["warn", "send buses"]
    assert answer["skipped"] == ["open shelter"]
    assert answer["unexpected"] == ["eat lunch"]
    assert answer["next"] == ["move people"]
    assert answer["missing"] == ["open shelter", "move people", "count heads"]
    assert answer["fits"]


def test_the_start_of_a_long_route_is_matched_although_a_short_route_exists():
    history = [Example("g", tuple(trace)) for trace in ["az", "abcdefz"] * 5]
    answer = Recognition(learned(history)).recognize("ab")
    assert (answer["matched"], answer["next"]) == (["a", "b"], ["c"])


def test_a_step_that_both_goals_take_selects_both():
    assert sorted(recognition().recognize(["warn"])["goals"]) == sorted(ROUTES)


@pytest.mark.parametrize("trace", [["sing", "dance", "warn"], ROUTES["defend"][::-1]])
def test_foreign_or_backward_behaviour_fits_no_goal(trace):
    assert not recognition().recognize(trace)["fits"]


def test_how_often_a_step_occurs_counts():
    history = [Example("usual", ("a", "b"))] * 18 + [Example("usual", ("a", "c"))] * 2
    history += [Example("rare", ("a", "b"))] * 2 + [Example("rare", ("a", "c"))] * 18
    assert Recognition(learned(history)).recognize("ab")["probabilities"]["usual"] > 0.75


def test_a_new_activity_is_judged_by_its_words():
    assert recognition().recognize(["raise dyke north"])["goals"] == ["defend"]


def test_other_spellings_of_a_goal_or_step_are_the_same_goal_or_step():
    typed = Example("Defend", ("Warn.", "ｆｉｌｌ  bags", *ROUTES["defend"][2:]))
    assert learned([*HISTORY, typed]) == learned([*HISTORY, HISTORY[-1]])
    assert recognition().recognize(typed.trace) == recognition().recognize(ROUTES["defend"])


def test_one_trace_for_each_goal_is_enough():
    model = Recognition(learned([Example("x", tuple("abc")), Example("y", tuple("acb"))]))
    assert [model.recognize(trace)["goals"] for trace in ("abc", "acb")] == [["x"], ["y"]]


@pytest.mark.parametrize("kind", ["permuted", "one far pair", "loops"])
def test_goals_that_differ_only_in_order_are_told_apart(kind):
    history, unseen = order_only(kind, random.Random(1))
    model = Recognition(learned(history))
    assert fmean(model.judge(example).precision for example in unseen) >= 0.95


def test_probabilities_are_as_sure_as_they_are_right():
    rng = random.Random(0)
    chances = {"x": [4, 3, 2, 1], "y": [3, 3, 2, 2], "z": [1, 2, 3, 4]}

    def cases(count):
        return [
            Example(goal, tuple(a for a in rng.choices("abcd", chances[goal], k=5) for _ in "123"))
            for _ in range(count)
            for goal in chances
        ]

    history = cases(150)
    model, bayes = Recognition(learned(history)).judge, naive_bayes(history)
    views = [Example(e.goal, observe(e.trace, p, rng)) for e in cases(200) for p in (30, 70, 100)]
    ours, naive = (evaluate(judge(view, 0) for view in views).mean for judge in (model, bayes))
    assert ours.calibration_error < min(0.08, naive.calibration_error)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_event_by_event_through_bytes_gives_the_whole_traces_answer(method):
    model, trace = recognition(method), wander(1, 40)
    packed = b""
    for count, step in enumerate(trace, 1):
        answer, packed = model.resume(packed, [step], trace[:count])
    assert answer | {"titles": {}} == model.recognize(trace)


def test_the_same_history_gives_the_same_file_and_the_file_the_same_model():
    assert dump(learned(HISTORY)) == dump(learned(list(HISTORY)))
    assert load(dump(learned()), "model") == learned()


def test_precision_divides_by_the_number_selected():
    mean = evaluate([Outcome(50, 1, [0, 1], [0.4, 0.4, 0.1, 0.1])]).mean
    assert (mean.precision, mean.recall, mean.accuracy) == (0.5, 1, 0.75)


@pytest.mark.parametrize("name", ["planning/driverlog", "real/daily-living", "real/sepsis"])
def test_the_default_beats_naive_bayes_and_paper_mode_on_published_logs(shared, name):
    data = problems(shared, name)
    default = score(data, lambda history: Recognition(learned(history)).judge)
    paper = score(data, lambda history: Recognition(learned(history, method="paper")).judge)
    assert default.f1 > max(paper.f1, score(data, naive_bayes).f1)
