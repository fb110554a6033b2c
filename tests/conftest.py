"""Fixtures that every service's tests share. No record outlasts its file of tests."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import stormplan
from benchmarks.servers import Server, Up
from stormplan.caller import Caller
from stormplan.cli import root
from stormplan.client import Client
from stormplan.folder import secret

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of our loaded modules, which vary with the tests run before.
providers._get_local_constants = lambda: providers._local_constants

# Those that keep both cores busy alternate with those that mostly wait for a timer.
LONGEST = (
    *("drill/test_short_drill.py", "platform/test_recovery.py"),
    *("deploy/test_rehearsal.py", "platform/test_silence.py", "platform/test_bus.py"),
    *("console/test_night.py", "platform/test_up.py", "desk/test_backups.py"),
    *("docs/test_manual.py", "files/test_limits.py"),
)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Begin with the longest files, then those with a slow test, so that workers end together."""
    ranks = {item.path: len(LONGEST) for item in items if item.get_closest_marker("slow")}
    ranks |= {ROOT / "tests" / name: rank for rank, name in enumerate(LONGEST)}
    items.sort(key=lambda item: ranks.get(item.path, len(LONGEST) + 1))


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORMPLAN_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("PATH", str(ROOT / ".venv/tools/bin"), prepend=os.pathsep)
        for variable in ("STORMPLAN_SERVER", "STORMPLAN_TOKEN", "STORMPLAN_TLS_CA"):
            patch.delenv(variable, raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    """The evaluation data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return folder


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A client of services that run in the test's process."""
    with stormplan.connect(data=tmp_path_factory.mktemp("local")) as client:
        yield client


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A real gRPC server of every service, in the test's process: `server`, `token`, `data`."""
    from stormplan.gateway.tokens import Tokens
    from stormplan.serving.node import ALL, Node, Settings

    data = tmp_path_factory.mktemp("served")
    with Node(ALL, Settings(root=data, grace=1)).serving() as node:
        yield SimpleNamespace(server=node.addresses[0], token=Tokens(data).admin(), data=data)


@pytest.fixture(scope="module")
def remote(served):
    """A client of that server."""
    with stormplan.connect(served.server, token=served.token) as client:
        yield client


@pytest.fixture(scope="module", params=["local", "remote"])
def sp(request):
    """A client on each transport in turn: the tests that take it are the contract suite."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def connect_as(sp, request):
    """Make a client of the same services as `sp`, for another caller."""
    with ExitStack() as stack:
        if sp is not request.getfixturevalue("local"):
            served = request.getfixturevalue("served")
            token = secret(served.data, "service-token")
            sp = stack.enter_context(stormplan.connect(served.server, token=token))
        yield lambda name, role, actors=(): Client(
            sp.transport.acting_for(Caller(name=name, role=role, actors=tuple(actors)))
        )


@pytest.fixture
def server(served, monkeypatch):
    """The address for a command's `--server`, with the token in the environment."""
    monkeypatch.setenv("STORMPLAN_TOKEN", served.token)
    return served.server


@pytest.fixture
def up(tmp_path_factory):
    """Start a real deployment: `up()`, `up(data)` or `up(None, "--only", "desk")`."""
    with ExitStack() as stack:
        yield lambda data=None, *flags: stack.enter_context(
            Up(data or tmp_path_factory.mktemp("up"), *flags)
        )


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    """One real deployment for a file's tests that leave it healthy."""
    with Up(tmp_path_factory.mktemp("deployment")) as running:
        yield running


@pytest.fixture
def nats_server(tmp_path):
    """A real NATS of the test's own: `url`, `kill()` and `start()`."""
    with Server("nats", tmp_path / "servers") as running:
        yield running


@pytest.fixture
def redis_server(tmp_path):
    """A real Redis, likewise."""
    with Server("redis", tmp_path / "servers") as running:
        yield running


@pytest.fixture
def cli(capfd):
    """Run a command line in the test's process, giving `returncode`, `stdout` and `stderr`."""

    def run(*arguments):
        capfd.readouterr()
        words = [str(argument) for argument in arguments]
        status = root.run(words)
        sys.stdout.flush()
        return subprocess.CompletedProcess(words, status, *capfd.readouterr())

    return run
