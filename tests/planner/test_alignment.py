import json
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest

from stormplan_planner.following.alignment.decoding import GREEDY, Decoder, Search
from stormplan_planner.following.alignment.model import NAMED, Model, Options, numbered
from stormplan_planner.following.alignment.training import Training, align, train
from stormplan_planner.following.alignment.world import Demonstration, Node
from stormplan_planner.following.worlds.evaluation import evaluate, open_benchmark

DATA = Path(__file__).resolve().parents[3] / "shared/data/instructions"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs the evaluation data")


@dataclass(frozen=True)
class Street:
    """Shops in a row, walked one at a time."""

    shops: tuple[str, ...]

    def actions(self, at):
        return [step for step in (-1, 1) if 0 <= at + step < len(self.shops)]

    def apply(self, at, step):
        return at + step

    def graph(self, at, step):
        return Node((f"step={step}",)), Node((), frozenset([self.shops[at + step]]))

    def is_goal(self, at):
        return True


def say(*texts):
    return [(tuple(text.split()),) for text in texts]


@pytest.fixture(scope="module")
def model():
    street = Street(("inn", "mill", "forge", "bank", "well"))
    shown = [
        Demonstration(street, at, say(f"visit {street.shops[at + step]}"), [step])
        for at in (1, 2, 3)
        for step in (-1, 1)
    ]
    shown.append(Demonstration(street, 2, say("east", "west"), [1, -1]))
    shown.append(Demonstration(street, 2, say("west", "east"), [-1, 1]))
    return train(shown, Training(penalty=0.01))


def test_viterbi_finds_the_best_monotone_alignment():
    chance = np.random.default_rng(0)
    for _ in range(30):
        fits = chance.normal(size=chance.integers(1, 5, 2))
        every = combinations_with_replacement(range(fits.shape[1]), len(fits))
        assert tuple(align(fits)) == max(every, key=lambda a: fits[range(len(fits)), a].sum())


def test_the_gradient_of_the_structure_alignment_is_exact():
    blank = Model({}, numbered([NAMED, "a", "b", "c"]), np.zeros((0, 4)))
    shop = Node(("b",), frozenset(["inn"]))
    options = Options(blank, "xy", [(Node(("a",)), shop, Node(("c",))), (Node(("c",)), shop)])
    chance = np.random.default_rng(0)
    meanings, wanted, nudge = (chance.normal(size=size) for size in ((2, 4), (2, 2), (2, 4)))
    named = options.named([("inn",), ("mill",)])
    fits, backward = options.fit(meanings, named)
    change = (options.fit(meanings + 1e-6 * nudge, named)[0] - fits) / 1e-6
    assert (change * wanted).sum() == pytest.approx((backward(wanted) * nudge).sum(), abs=1e-4)


def test_words_are_learned_from_demonstrations(model):
    route = Decoder(model, Street(tuple("abcde")), Search()).follow(2, say("west", "east", "east"))
    assert route.plan == (-1, 1, 1)


def test_planning_fills_in_the_way_to_a_name_never_seen(model):
    street, order = Street(("zoo", "pier", "gate", "park", "quay")), say("visit quay")
    route = Decoder(model, street, Search(gap=1)).follow(2, order)
    assert (route.plan, route.alignment) == ((1, 1), (1,))
    assert Decoder(model, street, GREEDY).follow(2, order).state != 4


def test_decoys_teach_a_name_to_count_where_the_state_left_no_choice():
    street = Street(("inn", "mill", "forge", "bank"))
    shown = [
        Demonstration(street, 0, say("visit mill"), [1]),
        Demonstration(street, 3, say("visit forge"), [-1]),
    ]
    worth = []
    for decoys in 0, 1:
        model = train(shown, Training(penalty=0.01, decoys=decoys))
        worth.append(model.meanings(say("visit")[0])[0, model.labels[NAMED]])
    assert worth[0] == 0 < worth[1]


def test_a_saved_model_is_the_same(model):
    loaded = Model.from_bytes(model.to_bytes())
    assert (loaded.words, loaded.labels) == (model.words, model.labels)
    assert np.array_equal(loaded.weights, model.weights)


@needs_data
@pytest.mark.parametrize(
    ("world", "metric", "least"),
    [("sail", "sentences", 55), ("crossblock", "exact, length given", 60), ("maptask", "F1", 60)],
)
def test_a_fold_of_each_benchmark_is_learned(world, metric, least):
    benchmark = open_benchmark(world, DATA / world)
    benchmark.folds = benchmark.folds[:1]
    if world == "sail":
        benchmark.rows, benchmark.paragraphs = benchmark.rows[::2], benchmark.paragraphs[:5]
        benchmark.training = replace(benchmark.training, decoys=1)
    assert evaluate(benchmark)["model"][metric] >= least


def test_evaluate_names_a_missing_file_or_world(cli, tmp_path):
    done = cli("follow", "evaluate", "sail", tmp_path)
    assert (done.returncode, "maps.jsonl" in done.stderr) == (2, True)
    assert "crossblock" in cli("follow", "evaluate", "chess", tmp_path).stderr


def test_evaluate_reports_both_ablations(cli, tmp_path):
    strokes = [{"cells": [[0, 0], [0, 1]]}]
    action = {"type": "full", "axis": "row", "indices": [0]}
    puzzle = {"id": 1, "k": 2, "board": ["##"], "text": "the row", "moves": strokes}
    (tmp_path / "puzzles.jsonl").write_text(json.dumps(puzzle | {"actions": [action]}))
    (tmp_path / "splits.jsonl").write_text(json.dumps({"train": [1], "test": [1]}))
    done = cli("follow", "evaluate", "crossblock", tmp_path, "--ablations", "--json")
    exact = {name: one["exact, length free"] for name, one in json.loads(done.stdout).items()}
    assert exact == {"model": 100, "without planning": 100, "without grounding graphs": 100}
