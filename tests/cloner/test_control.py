from functools import cache

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import stormplan_cloner.systems.environments  # noqa: F401
from benchmarks.cloning_error import distances
from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile, CloneSettings, Knowledge
from stormplan_cloner.control import trials
from stormplan_cloner.functions.equations import discover
from stormplan_cloner.functions.piecewise import Leaf, Piecewise, Split, linear
from stormplan_cloner.functions.trees import Examples, fill
from stormplan_cloner.model import load
from stormplan_cloner.systems import SYSTEMS
from stormplan_cloner.systems.system import simulate


@pytest.fixture(scope="module")
def scripted(local):
    return cache(lambda system: local.cloner.record(system, 6 if system == "bicycle" else 20))


def cart():
    """An operator who brings a cart to 10 at a speed that falls with the distance."""
    rng, rows = np.random.default_rng(0), ["Episode,place,speed,weather,push"]
    for episode in range(10):
        place, speed = rng.uniform(0, 5), 0.0
        for _ in range(80):
            push = 2 * (0.3 * (10 - place) - speed) + rng.normal(0, 0.3)
            rows.append(f"{episode},{place},{speed},{rng.random()},{push}")
            place, speed = place + 0.1 * speed, speed + 0.1 * push
    return ClonerFile("\n".join(rows).encode(), "cart.csv")


def test_the_crane_answers_the_logged_forces_as_published():
    crane, state = SYSTEMS["crane"](np.random.default_rng(0)), np.array([[0, 0, 0, 0, 20.0, 0]])
    forces = [0, 2500, 6000, 10_000, 14_500, 14_500]
    for force in np.interp(np.arange(0.05, 2.5, 0.1), np.arange(6) / 2, forces):
        state = crane.step(state, np.array([[force, 0]]))[0]
    assert state[0] == pytest.approx([0.35, 0.52, -0.91, -1.26, 20, 0.01], abs=0.02)


def test_a_bicycle_that_is_not_steered_falls():
    bicycle = SYSTEMS["bicycle"](np.random.default_rng(0))
    runs = simulate(bicycle, bicycle.start(10), lambda states, _: np.zeros((len(states), 1)), 3000)
    assert not runs.success.any()
    assert np.median(runs.steps) < 3000


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Crane", {}),
        ("Bicycle", {"trial": "displaced"}),
        ("Reservoir", {"inflows": [1, 9, 2], "capacity": 10, "storage": 5}),
    ],
)
def test_the_environments_keep_gymnasiums_contract(name, arguments):
    environment = gymnasium.make(f"stormplan/{name}-v0", **arguments).unwrapped
    check_env(environment, skip_render_check=True)
    assert environment.reset(seed=0)[0] in environment.observation_space


@pytest.mark.parametrize("form", ["qualitative", "tree", "equation"])
def test_a_cloned_crane_parks_within_a_minute(local, scripted, form):
    clone = local.cloner.learn(scripted("crane"), CloneSettings(system="crane", form=form))
    figures = local.cloner.evaluate(clone, starts=20).figures
    assert figures["p95"] <= 60
    assert figures["scripted_success"] == figures["traces_success"] == 1


@pytest.mark.slow
def test_a_cloned_rider_steers_into_the_fall_and_arrives(local, scripted):
    clone = local.cloner.learn(scripted("bicycle"), CloneSettings(system="bicycle"))
    assert all(leaf.signs["tilt"] == 1 for leaf in clone.strategies[0].leaves)
    model = load(clone.data, "")
    system = trials.system_of(model, 0)
    assert trials.drive(model, system, system.start(20), limit=5000).success.mean() >= 0.8


def test_a_cloned_acrobot_swings_up(local, scripted):
    clone = local.cloner.learn(scripted("acrobot"), CloneSettings(system="acrobot"))
    assert local.cloner.evaluate(clone, starts=30).figures["median"] <= 100


@pytest.mark.slow
def test_an_optimised_mountain_car_beats_its_players(local, shared):
    traces = ClonerFile((shared / "data/control/mountaincar/human_a.csv").read_bytes())
    clone = local.cloner.learn(traces, CloneSettings(system="mountaincar"))
    figures = local.cloner.evaluate(clone, starts=50).figures
    assert figures["success"] == 1
    assert figures["median"] <= figures["traces_median"] == 113.5


def test_sampled_controllers_keep_the_signs_and_stop_at_the_goal(local, scripted):
    model = load(local.cloner.learn(scripted("crane"), CloneSettings(system="crane")).data, "")
    draws = np.random.default_rng(0).uniform(-1, 1, (50, trials._size(model)))
    for rule, numbers, goal in zip(model.rules, trials.vary(model, draws), (0, 32), strict=True):
        assert (np.sign(numbers.weights) == np.sign(rule.function.weights))[..., 1:].all()
        assert numbers.weights.std(0).any()
        assert rule.function(np.tile([60.0, 0], (50, 1)), *numbers) == pytest.approx(goal)


def test_the_published_crane_equation_is_discovered():
    x = np.random.default_rng(0).uniform([0, -3, 0], [60, 3, 1], (300, 3))
    y = 0.902 - 0.0018 * x[:, 0] ** 2 + 0.09 * x[:, 0] + 0.05 * x[:, 1]
    best = discover(Examples.of(x, y), np.zeros(3))[0]
    assert best.terms == ((), (0,), (1,), (0, 0))
    assert best.weights[0] == pytest.approx([0.902, 0.09, 0.05, -0.0018], rel=1e-3)


def test_a_fixed_point_binds_a_leaf_that_only_just_misses_it():
    x = np.random.default_rng(0).uniform(-1, 1, (200, 1))
    leaves = tuple(Leaf(((0, side),), (0.0, 1.0)) for side in (False, True))
    shape = Piecewise(linear([0]), (Split(0, 0.05),), leaves)
    fitted = fill(shape, Examples.of(x, x[:, 0] + 0.3, [(np.zeros(1), 0.0)]), np.zeros(1))
    assert fitted.weights[:, 0] == pytest.approx(0, abs=1e-3)


def test_of_two_columns_that_repeat_each_other_one_is_kept():
    x = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    shape = Piecewise(linear([0, 1]), (), (Leaf((), (0.0, 0.0, 0.0)),))
    fitted = fill(shape, Examples.of(x[:, [0, 0]], x @ [3, 0.1]), np.zeros(2))
    assert sorted(fitted.weights[0, 1:]) == pytest.approx([0, 3], abs=0.05)


def test_any_trace_gives_a_controller_that_obeys_what_the_user_knows(sp):
    knowledge = Knowledge(limits={"push": (-1, 1)}, fixed=({"place": 10, "speed": 0},))
    asked = CloneSettings(
        actions=("push",), dependent=("speed",), drop=("weather",), knowledge=knowledge
    )
    clone, place, speed = sp.cloner.learn(cart(), asked), 2.0, 0.0
    assert clone.strategies[0].leaves[-1].signs == {"place": -1}
    for _ in range(200):
        (push,) = sp.cloner.advise(clone, {"place": place, "speed": speed}).settings
        assert -1 <= push.low <= push.value <= push.high <= 1
        place, speed = place + 0.1 * speed, speed + 0.1 * push.value
    assert place == pytest.approx(10, abs=0.3)
    assert "place is 50" in sp.cloner.advise(clone, {"place": 50, "speed": 0}).outside[0]


def test_a_known_sign_is_never_contradicted(local):
    asked = CloneSettings(actions=("push",), knowledge=Knowledge(signs={"place": 1}))
    clone = local.cloner.learn(cart(), asked)
    assert all(leaf.signs.get("place") != -1 for leaf in clone.strategies[0].leaves)
    free = local.cloner.learn(cart(), CloneSettings(actions=("push",)))
    assert local.cloner.evaluate(free, cart()).figures["push_mean_error"] < 0.3


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"actions": ()}, "name the action's column"),
        ({"form": "tree"}, "needs one --dependent"),
        ({"dependent": ("sped",)}, "no variable named sped"),
        ({"leaves": 0}, "leaves is 0"),
        ({"optimise": True}, "needs a simulator"),
        ({"knowledge": Knowledge(limits={"push": (1, -1)})}, "the lower first"),
        ({"knowledge": Knowledge(fixed=({"push": 0},))}, "must also give place"),
        ({"knowledge": Knowledge(fixed=({"place": 0},))}, "gives no value of push"),
    ],
)
def test_settings_that_cannot_be_met_are_refused(local, asked, message):
    with pytest.raises(BadInput, match=message):
        local.cloner.learn(cart(), CloneSettings(**{"actions": ("push",)} | asked))


def test_biased_error_hurts_a_direct_controller_far_more():
    assert distances("direct", True)[-1] > 5 * distances("indirect", True)[-1]
    assert distances("direct", True)[-1] > 5 * distances("direct", False)[-1]
