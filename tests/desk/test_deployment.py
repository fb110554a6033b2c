"""The desk in a real deployment: its own process, reached by gRPC, with work going over NATS."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.servers import Up
from stormplan.model.situation import Declaration
from tests.desk.harbour import Night, paused

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SERVICES = ("--only", "desk,extractor,compiler,planner", "--hung-after", "600")
SHORT = b"The Harbour Master shall close the port.\n"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("desk"), *SERVICES) as deployment:
        yield deployment


@pytest.fixture(params=["example", "guangdong"])
def plan(request):
    if request.param == "example":
        return ROOT / "examples/haibin.md"
    return request.getfixturevalue("shared") / "data/plans/zh/guangdong.txt"


def is_valid(sp, domain, problem, actions):
    return len(actions) > 5 and sp.planner.validate(domain, problem, "\n".join(actions)).valid


def test_a_plan_uploaded_by_grpc_comes_back_solved_through_nats(running, plan):
    desk = running.client.desk
    id = desk.upload(plan.read_bytes(), plan.name).id
    assert desk.wait(document=id) == []
    desk.approve(id, version=1)
    incident = desk.open_incident(id, plan.name, zone="Asia/Shanghai")
    desk.amend(incident.id, Declaration(level="二级"), seen=incident.revision)
    assert desk.wait(document=id) == []
    stored, board = desk.plan(incident.id), desk.board(incident.id)
    assert (stored.task.level, stored.revision, board.stale) == ("II", 2, False)
    assert is_valid(running.client, stored.task.domain, stored.task.problem, stored.plan.actions)
    assert {step.id for step in stored.plan.steps} <= {item.step for item in board.items}


def test_a_client_generated_from_the_protos_alone_does_the_same(running, plan, tmp_path):
    outputs = [f"--python_out={tmp_path}", f"--grpc_python_out={tmp_path}"]
    # In this process, protoc's own protobuf library would clash with that of OR-tools.
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
    subprocess.run([*protoc, *outputs, *ROOT.glob("proto/**/*.proto")], check=True)
    program = Path(__file__).with_name("generated_client.py")
    output = subprocess.check_output(
        [sys.executable, program, tmp_path, running.server, plan, "III"],
        env=os.environ | {"STORMPLAN_TOKEN": running.token},
    )
    assert is_valid(running.client, **json.loads(output))


def test_a_file_that_cannot_be_read_fails_visibly(running):
    desk = running.client.desk
    id = desk.upload(b"%PDF-1.7 cut short", "torn.pdf").id
    [job] = desk.wait(document=id)
    assert (job.service, desk.document(id).state) == ("extractor", "failed")
    assert "torn.pdf" in job.reason


def test_officers_read_tick_and_declare_while_nats_and_the_extractor_are_down(running):
    night = Night.open(running.client.desk).settle()
    with paused(running, "nats", "extractor"):
        upload = night.desk.upload(SHORT, "short.txt")
        night.mark("inspect")
        night.amend(Declaration(level="II"))
        night.mark("close")
        assert [night.states()[duty] for duty in ("inspect", "close")] == ["done", "done"]
        assert not night.desk.board(night.id).job.ended
    running.kill("nats")
    assert night.desk.wait(document=upload.id) == []
    assert night.settle().desk.plan(night.id).revision == night.revision
    assert night.desk.document(upload.id).state == "draft"
