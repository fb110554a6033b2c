import json

import pytest

from benchmarks.cloning import saddle
from tests.cloner import lake


@pytest.fixture
def say(cli):
    return lambda line: cli(*line.split())


@pytest.fixture
def folder(tmp_path, monkeypatch, reservoir):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trace.csv").write_bytes(lake.table(lake.lines(1)).data)
    (tmp_path / "inflow.csv").write_bytes(lake.inflows([1, 2.5]).data)
    (tmp_path / "model").write_bytes(reservoir.data)
    return tmp_path


def test_learn_prints_the_strategy_and_run_writes_the_days(say, folder):
    learned = say("clone learn trace.csv --system reservoir --capacity 100 --out new")
    assert "release rises with" in learned.stdout
    assert say("clone run new inflow.csv --storage 50 --out days.csv").returncode == 0
    header, first, second = (line.split(",") for line in (folder / "days.csv").read_text().split())
    assert header == ["date", "inflow", "storage", "release"]
    assert first[:3] == ["2010-06-01", "1.0", "50.0"]
    assert float(second[2]) == 51 - float(first[3])


def test_explain_gives_leaves_as_json_here_and_from_a_server(say, folder, server):
    (folder / "saddle.csv").write_bytes(saddle(0, 0, 300)[1].data)
    words = "clone explain saddle.csv --target z --json"
    leaves = json.loads(say(words).stdout)["leaves"]
    assert leaves == json.loads(say(f"{words} --server {server}").stdout)["leaves"]
    assert leaves[0]["signs"] == {"x": -1, "y": 1}
    assert {(b["column"], b["op"]) for b in leaves[0]["when"]} == {("x", "<="), ("y", "<=")}


def test_explain_reads_a_clone_back(say, folder, reservoir):
    assert reservoir.strategies[0].tree in say("clone explain model").stdout


def test_advise_puts_the_warning_first_and_projects(say, folder):
    said = say("clone advise model storage=50 inflow=70 --forecast inflow.csv").stdout
    assert said.startswith("OUTSIDE THE TRACES")
    assert "2010-06-02" in said


def test_a_scripted_operator_is_recorded_cloned_and_scored(say, folder):
    assert "not a person" in say("clone record mountaincar --out car.csv").stdout
    say("clone learn car.csv --system mountaincar --no-optimise --out car")
    figures = json.loads(say("clone evaluate car --starts 10 --samples 5 --json").stdout)
    assert figures["success"] == 1
    assert {"traces_success", "scripted_success", "sampled_success"} <= figures.keys()


def test_a_replayed_trace_leaves_advice_on_the_desk(say, folder):
    (folder / "three.csv").write_bytes(lake.table(lake.lines(1)[:3]).data)
    say("clone deploy dam model --data data")
    say("ingest replay three.csv --gauge dam --data data")
    assert "dam, read at 2001-01-03" in say("clone gauges --data data").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run model inflow.csv --storage 50 --out inflow.csv", "is an input too"),
        ("run model inflow.csv --storage nan --out x.csv", "does not fit"),
        ("run trace.csv inflow.csv --storage 50 --out x.csv", "trace.csv: not a clone"),
        ("advise model storage=50", "lacks inflow"),
        ("advise model storage=50 inflow=much", '"much" is not a number'),
        ("advise model storage=50 inflow=1 --date 2011-01-01 --forecast inflow.csv", "day after"),
        ("explain trace.csv", "--target"),
        ("explain trace.csv --target level", "no column named level"),
        ("evaluate model", "has no simulator"),
    ],
)
def test_bad_input_is_one_line_and_status_two(say, folder, words, message):
    done = say(f"clone {words}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr
