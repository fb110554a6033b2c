"""The autoscaler against a mock of the Engine's API. No test names any other socket."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.servers import eventually
from stormplan.errors import Unavailable
from stormplan.hosting.replicas import COPY, LABEL, NUMBER, ONE_OFF, Replicas
from tests.deploy.engine import IMAGE, Engine

OURS = {LABEL: "stormplan"}


@pytest.fixture
def engine():
    with Engine() as mock:
        mock.original = mock.add("stormplan-extractor-1", OURS)
        yield mock


@pytest.fixture
def replicas(engine):
    with closing(Replicas(engine.socket, "stormplan")) as made:
        yield made


def test_a_copy_has_the_originals_image_and_confinement_and_a_name_of_its_own(engine, replicas):
    assert replicas.resize(3) == replicas.count() == 3
    original, *copies = engine.running()
    assert [copy["Config"]["Labels"][NUMBER] for copy in copies] == ["2", "3"]
    for copy in copies:
        assert copy["HostConfig"] == original["HostConfig"]
        assert copy["Config"]["Image"] == IMAGE
        for key in "Cmd", "Env", "User":
            assert copy["Config"][key] == original["Config"][key]
        for key in "Hostname", "MacAddress":
            assert copy["Config"][key] != original["Config"][key]
        aliases = copy["NetworkSettings"]["Networks"]["stormplan_inside"]["Aliases"]
        assert aliases == ["extractor", copy["Id"][:12]]


def test_the_newest_copy_is_stopped_before_it_is_removed(engine, replicas):
    replicas.resize(3)
    newest = engine.running()[-1]["Name"][1:]
    assert replicas.resize(2) == 2
    assert engine.changes[-2:] == [("stop", newest), ("remove", newest)]


@settings(max_examples=15)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=5))
def test_only_its_own_copies_are_ever_touched(sizes):
    with Engine() as engine, closing(Replicas(engine.socket, "stormplan")) as replicas:
        others = [
            engine.add("stormplan-extractor-1", OURS),
            engine.add("stormplan-extractor-2", OURS),
            engine.add("stopped-by-hand", OURS, "exited"),
            engine.add("compose-run", OURS | {ONE_OFF: "True"}),
            engine.add("payroll", {}),
            engine.add("unlabelled-copy-1", {COPY: "true"}, "exited"),
            engine.add("exercise-copy-1", {LABEL: "exercise", COPY: "true"}),
        ]
        for size in sizes:
            assert replicas.resize(size) == replicas.count() == max(size, 2)
        assert not {f"/{name}" for _, name in engine.changes} & {each["Name"] for each in others}


def test_a_copy_that_did_not_start_is_cleared_away(engine, replicas):
    engine.failing = {"start"}
    with pytest.raises(Unavailable, match="Docker refused: no space left"):
        replicas.resize(2)
    assert replicas.count() == len(engine.containers) == 1


def test_a_copy_that_keeps_crashing_counts_and_a_stopped_original_is_not_copied(engine, replicas):
    crashing = engine.add("stormplan-extractor-1-copy-0", OURS | {COPY: "true"}, "restarting")
    assert replicas.count() == 2
    engine.original["State"]["Status"] = crashing["State"]["Status"] = "exited"
    assert replicas.count() == replicas.resize(2) == 0
    assert not engine.running()


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [(["--min=3", "--max=2"], 2, "--min 3 is above --max 2"), ([], 1, "Docker does not answer")],
)
def test_bad_bounds_and_a_missing_engine_are_named(cli, server, tmp_path, flags, status, cause):
    done = cli("autoscale", "--socket", tmp_path / "absent", "--server", server, *flags)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert cause in done.stderr


@contextmanager
def autoscaling(engine, server, token):
    command = [sys.executable, "-m", "stormplan", "autoscale", f"--socket={engine.socket}"]
    command += [f"--server={server}", "--backlog=10", "--rise=0", "--every=0.05", "--json"]
    env, pipes = os.environ | {"STORMPLAN_TOKEN": token}, {"stdout": -1, "stderr": -1}
    with subprocess.Popen([*command, "--calm=0"], env=env, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_a_token_that_is_refused_ends_it_and_changes_nothing(engine, served):
    with autoscaling(engine, served.server, "sp_wrong") as process:
        assert process.wait(120) == 1
        assert "unknown or revoked" in process.stderr.read()
    assert engine.changes == []


@pytest.mark.slow
def test_it_follows_a_real_backlog_up_and_down_and_outlasts_the_engines_refusals(engine, up):
    running = up(None, "--only", "desk")
    viewer = running.client.gateway.create_token("autoscale", "viewer").secret
    for number in range(25):
        running.client.desk.upload(b"The Harbour Master shall close the port.", f"{number}.txt")
    engine.failing = {"create"}
    with autoscaling(engine, running.server, viewer) as process:
        next(line for line in process.stderr if "no space left" in line)
        engine.failing = set()
        eventually(lambda: len(engine.running()) == 3)
        running.stop()
        next(line for line in process.stderr if "the backlog is unknown" in line)
        assert len(engine.running()) == 3
        up(running.data, "--only", "desk,extractor")
        sizes = [json.loads(process.stdout.readline())["to"] for _ in range(4)]
    assert (sizes, process.returncode, len(engine.containers)) == ([2, 3, 2, 1], 0, 1)
