import json
import subprocess
import sys
from uuid import uuid4

import pytest
from lxml import etree

from stormplan.errors import BadInput, Forbidden, NotFound
from stormplan.model.goals import CaseEvent, GoalFile, GoalSettings
from stormplan_recognizer.nets.net import Example
from tests.recognizer.made import HISTORY, ROUTES, csv_of, log_of
from tests.recognizer.test_adaptation import SWAPPED


@pytest.fixture(scope="module")
def model(local):
    return local.recognizer.learn(log_of(HISTORY))


def test_a_learned_model_infers_and_evaluates(sp):
    model = sp.recognizer.learn(log_of(HISTORY))
    answers = sp.recognizer.infer(model, log_of(HISTORY))
    assert [answer.goals for answer in answers] == [(e.goal,) for e in HISTORY]
    scores = sp.recognizer.evaluate(model, log_of(HISTORY), [10, 100], prefix=True).levels
    assert [(s.observed, s.precision, s.recall) for s in scores] == [(10, 0.5, 1), (100, 1, 1)]


def test_case_ids_say_nothing(local, model):
    log = log_of(HISTORY)
    renamed = type(log)(log.data.replace(b"\nc", b"\nevacuate-"))
    assert local.recognizer.learn(renamed).data == model.data


def test_a_stream_answers_each_event_as_a_call_on_its_prefix_would(sp, model):
    route = ROUTES["defend"]
    events = (CaseEvent(case=case, activity=step) for step in route for case in "ab")
    streamed = list(sp.recognizer.follow(model, events))[::2]
    called = [sp.recognizer.recognize(model, route[: n + 1]) for n in range(len(route))]
    assert [(a.probabilities, a.next) for a in streamed] == [
        (a.probabilities, a.next) for a in called
    ]


def test_a_gap_that_is_open_when_a_stream_ends_is_flagged(sp, model):
    events = [CaseEvent(case="a", sequence=n, activity="warn") for n in (1, 3)]
    _, waiting, last = sp.recognizer.follow(model, events)
    assert (waiting.awaited, last.lost) == ((2,), (2,))


def test_exported_nets_import_as_the_same_model(sp):
    paper = GoalSettings(method="paper")
    mined = sp.recognizer.learn(log_of(HISTORY), paper)
    nets = {goal: GoalFile(data) for goal, data in sp.recognizer.export(mined).items()}
    trace = ["warn", "patrol", "send buses", "start pumps"]
    first = sp.recognizer.recognize(mined, trace)
    second = sp.recognizer.recognize(sp.recognizer.learn(None, paper, nets), trace)
    assert (first.costs, first.probabilities) == (second.costs, second.probabilities)
    bare = sp.recognizer.learn(nets=nets)
    assert sp.recognizer.recognize(bare, ROUTES["defend"][:2]).goals == ("defend",)


def test_a_picture_keeps_a_label_as_text(local):
    label = '<script>"\x01&'
    model = local.recognizer.learn(log_of([Example("g", (label, "b"))]))
    picture = etree.fromstring(local.recognizer.export(model, "svg")["g"])
    assert '<script>" &' in [text.text for text in picture.iter("{*}text")]
    assert rb'"<script>\" &"' in local.recognizer.export(model, "dot")["g"]


def test_feedback_replaces_a_deployed_model(sp, model):
    sp.recognizer.deploy(name := uuid4().hex, model)
    assert sp.recognizer.recognize(name, ROUTES["defend"]).goals == ("defend",)
    adapted = sp.recognizer.adapt(name, log_of(SWAPPED * 8))
    assert [notice.kind for notice in adapted.notices] == ["drift", "relearned"]
    assert sp.recognizer.recognize(name, ROUTES["defend"]).goals == ("evacuate",)


def test_a_viewer_cannot_change_a_deployed_model(sp, connect_as, model):
    sp.recognizer.deploy(name := uuid4().hex, model)
    viewer = connect_as("Lin", "viewer").recognizer
    with pytest.raises(Forbidden):
        viewer.deploy(name, model)
    with pytest.raises(Forbidden):
        viewer.adapt(name, log_of(SWAPPED))


def test_bad_requests_say_what_to_do(sp, model):
    with pytest.raises(NotFound, match='no model is deployed as "nope"'):
        sp.recognizer.recognize("nope", [])
    with pytest.raises(BadInput, match=r"m\.bin: not a goal model"):
        sp.recognizer.recognize(GoalFile(b"{}", "m.bin"), [])
    with pytest.raises(BadInput, match="use one of defend, evacuate"):
        sp.recognizer.recognize(model, [], declared="flee")
    with pytest.raises(BadInput, match="theta is 2"):
        sp.recognizer.learn(log_of(HISTORY), GoalSettings(theta=2))


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_commands_learn_infer_evaluate_adapt_and_export(cli, tmp_path, method):
    log, new, model = tmp_path / "log.csv", tmp_path / "new.csv", tmp_path / "model"
    log.write_bytes(csv_of([*HISTORY, Example("../up", ("rest",))]))
    new.write_text("case,activity\n" + "".join(f"x,{step}\n" for step in ROUTES["defend"]))
    assert "evacuate" in cli("goals", "learn", log, "--out", model, "--method", method).stdout
    answer = json.loads(cli("goals", "infer", model, new, "--json").stdout)
    assert (answer["case"], answer["goals"]) == ("x", ["defend"])
    assert sum(answer["probabilities"].values()) == pytest.approx(1)
    assert cli("goals", "infer", model, new).stdout.startswith("x: defend (")
    assert json.loads(cli("goals", "evaluate", model, log, "--json").stdout)["mean"]["recall"] == 1
    assert cli("goals", "adapt", model, log, "--out", model).returncode == 0
    cli("goals", "export", model, "--out", tmp_path / "nets", "--format", "svg")
    names = {path.name for path in (tmp_path / "nets").iterdir()}
    assert names == {"_up.svg", "defend.svg", "evacuate.svg"}
    assert "is an input too" in cli("goals", "learn", log, "--out", log).stderr
    wrong = cli("goals", "infer", log, new)
    assert (wrong.returncode, wrong.stderr.count("\n")) == (2, 1)


def test_the_service_starts_without_its_heavy_libraries():
    code = "import sys, stormplan_recognizer.service; print({'numba', 'pm4py'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
