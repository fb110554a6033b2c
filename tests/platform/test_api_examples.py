"""The examples of docs/api.md, against a real deployment."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")
*WITH_STORMPLAN, FROM_PROTOS = re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
(GRPCURL,) = re.findall(r"^```sh\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _environment(deployment, monkeypatch):
    monkeypatch.setenv("STORMPLAN_SERVER", deployment.server)
    monkeypatch.setenv("STORMPLAN_TOKEN", deployment.token)
    monkeypatch.chdir(ROOT)


def output(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", timeout=600, **options)


def test_the_python_examples_give_a_plan_and_a_refusal(capsys):
    for example in WITH_STORMPLAN:
        exec(example, {})
    printed = capsys.readouterr().out
    assert "市防指" in printed
    assert "ListTokens needs the role admin, and night shift is agency" in printed


def test_the_grpcurl_examples_run():
    if not shutil.which("grpcurl"):
        pytest.skip("needs grpcurl, which .ci/install-tools takes from conda-forge")
    printed = output("sh", "-ec", GRPCURL)
    assert "stormplan.v1.Planner" in printed
    assert "rpc Upload" in printed
    assert '"desk": "serving"' in printed
    assert '"predicate"' in printed


def test_a_client_from_the_protos_alone_gets_a_plan_through_nats(tmp_path):
    plan = ROOT / "examples/haibin.md"
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    generate = re.search(r"`python( -m grpc_tools\.protoc .*?)`", PAGE)[1]
    output(f'"{sys.executable}" {generate}', shell=True, cwd=tmp_path)
    (tmp_path / "client.py").write_text(
        f"{FROM_PROTOS}\nassert not hasattr(sys.modules['stormplan'], 'connect')", encoding="utf-8"
    )
    # Without `site`, the libraries are found but an editable stormplan is not.
    libraries = os.environ | {"PYTHONPATH": sysconfig.get_path("platlib"), "PYTHONUTF8": "1"}
    steps = output(
        sys.executable, "-S", "client.py", plan, "II", "typhoon", cwd=tmp_path, env=libraries
    )
    assert len(steps.splitlines()) > 10
    assert "气象" in steps
