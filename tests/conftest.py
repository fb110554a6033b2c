"""Fixtures that every service's tests share."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import stormplan
from stormplan.cli import root

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORMPLAN_DATA", str(tmp_path_factory.mktemp("data")))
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


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    """A client of services that run in the test's process."""
    with stormplan.connect(data=tmp_path_factory.mktemp("local")) as client:
        yield client


@pytest.fixture(scope="session", params=["local"])
def sp(request):
    """A client on each transport in turn: the tests that take it are the contract suite."""
    return request.getfixturevalue(request.param)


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
