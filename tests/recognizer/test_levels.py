import pytest

from stormplan.errors import BadInput, NotFound
from stormplan.model.reading import Reading
from stormplan.model.review import Review
from stormplan_recognizer.adaptation import adapt
from stormplan_recognizer.model import load
from stormplan_recognizer.nets.net import Example
from tests.recognizer.made import REVIEW

THIRD = ["inspect the sea walls", "repair the sluices", "record the tide"]
SECOND = ["close the schools", "recall the boats"]


@pytest.fixture(scope="module")
def model(local):
    return local.recognizer.learn_levels(REVIEW, "east district")


def words(answer, field):
    return [answer.titles[step] for step in getattr(answer, field)]


def test_a_district_still_at_level_three_is_told_which_level_two_steps_are_missing(sp):
    model = sp.recognizer.learn_levels(REVIEW, "East District")
    answer = sp.recognizer.recognize(model, THIRD, declared="II")
    assert (answer.goals, answer.lagging) == (("III",), True)
    assert words(answer, "missing") == SECOND


def test_one_step_of_the_next_level_shows_that_it_has_moved_up(local, model):
    answer = local.recognizer.recognize(model, [*THIRD, *THIRD[2:] * 20, SECOND[0]], "II")
    assert (answer.goals, answer.lagging) == (("II",), False)
    assert words(answer, "next")[0] == SECOND[1]


def test_the_higher_levels_steps_may_come_first(local, model):
    answer = local.recognizer.recognize(model, SECOND + THIRD, "II")
    assert (answer.goals, answer.missing, answer.costs["II"]) == (("II",), (), 0)


def test_conditional_optional_and_recurring_steps_cost_nothing(local, model):
    extra = ["pump the tunnel", "hire cranes", "record the tide"]
    assert local.recognizer.recognize(model, THIRD + SECOND + extra).costs["II"] == 0


def test_a_step_before_the_one_it_needs_shows_that_one_as_skipped(local, model):
    answer = local.recognizer.recognize(model, ["repair the sluices"])
    assert words(answer, "skipped") == ["inspect the sea walls"]


def test_practice_cannot_teach_that_lagging_is_the_level(model):
    ids = {title: step for step, title in model.titles.items()}
    lagged, complete = (Example("II", tuple(map(ids.get, t))) for t in (THIRD, THIRD + SECOND))
    before = load(model.data, "model")
    after, _ = adapt(before, [lagged, complete] * 5, "repair")
    assert (after.nets, set(after.history)) == (before.nets, {complete})


def test_an_unknown_actor_or_a_plan_without_levels_is_refused(local):
    with pytest.raises(NotFound, match="the actors are East District, Police"):
        local.recognizer.learn_levels(REVIEW, "Navy")
    with pytest.raises(BadInput, match="no response levels"):
        local.recognizer.learn_levels(Review(reading=Reading()), "Navy")
