"""Documents through a real deployment, while its processes are killed."""

import json
import os
import signal
import threading
import time
from collections import Counter

import pytest

from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.errors import Unavailable

pytestmark = pytest.mark.slow
DOCUMENTS = 200
SERVICES = ("desk", "extractor", "compiler", "planner")


def plan(number):
    return f"# Plan {number}\n\nThe harbour master shall close gate {number}.\n".encode()


def insist(call, *arguments, **options):
    while True:
        try:
            return call(*arguments, **options)
        except Unavailable:
            time.sleep(0.1)


def test_each_document_is_finished_exactly_once_though_every_process_is_killed(up):
    deployment = up(None, "--only", ",".join(SERVICES))
    desk = deployment.client.desk
    uploaded, approved = [], set()

    def upload():
        for number in range(DOCUMENTS):
            document = insist(desk.upload, plan(number), f"{number}.md", key=f"upload {number}")
            uploaded.append(document.id)

    def approve():
        for document in insist(desk.documents):
            if document.state == "draft":
                insist(desk.approve, document.id, version=1, key=f"approve {document.id}")
            if document.state in ("draft", "approved"):
                approved.add(document.id)
        time.sleep(0.3)
        return len(approved) == DOCUMENTS

    def done(kind):
        time.sleep(0.15)
        return sum(job.kind == kind and job.state == "done" for job in insist(desk.jobs))

    def kill_during(progress, *names):
        for name in names:
            before = progress()
            eventually(lambda: progress() > before or before == DOCUMENTS, 300)  # noqa: B023
            deployment.kill(name)

    uploading = threading.Thread(target=upload, daemon=True)
    uploading.start()
    kill_during(lambda: len(uploaded), "gateway", "desk")
    kill_during(lambda: done("read"), "extractor", "nats")
    approving = threading.Thread(target=eventually, args=(approve, 900), daemon=True)
    approving.start()
    kill_during(lambda: done("level"), "compiler", "redis", "planner", "nats", "desk")
    assert done("level") < DOCUMENTS, "the kills came too late to prove anything"
    uploading.join(900)
    approving.join(900)
    eventually(lambda: done("level") == DOCUMENTS, 900)

    def settled():
        status = insist(deployment.client.gateway.status)
        ours = tuple(f"waiting.{service}/" for service in SERVICES)
        waiting = [count for name, count in status.counts.items() if name.startswith(ours)]
        return status.healthy and not any(waiting)

    eventually(settled)
    assert sorted(document.id for document in desk.documents()) == sorted(uploaded)
    acts = Counter((entry.document, entry.act) for entry in desk.whole_audit())
    assert set(acts.values()) == {1}
    assert {"read", "approved"} <= {act for _, act in acts}
    assert len(acts) == DOCUMENTS * len({act for _, act in acts})
    for number, document in enumerate(uploaded):
        assert len(desk.reviews(document)) == 1
        assert f"Plan {number}" == desk.level_plan(document).task.title
    assert list(deployment.client.gateway.dead()) == []


def test_poison_reaches_the_dead_subject_and_holds_up_nothing(deployment, cli):
    desk = deployment.client.desk
    bus = JetStreamBus(deployment.secret("nats-url"), "test")
    bus.publish([Outgoing("documents", b"\xff not protobuf", "poison")])
    bus.close()
    document = desk.upload(plan("after the poison"), "after.md")
    assert desk.wait(document=document.id) == []

    def dead(*words):
        ran = cli("dead", *words, "--data", deployment.data, "--json")
        return [json.loads(line) for line in ran.stdout.splitlines()]

    def letters():
        return [letter for letter in dead("list") if letter["id"] == "poison"]

    (letter,) = eventually(letters)
    assert (letter["subject"], letter["service"]) == ("documents", "extractor")
    assert "DecodeError" in letter["reason"]
    assert deployment.client.gateway.status().counts["dead.documents"] >= 1
    assert dead("retry", "poison") == [{"retried": 1}]
    assert eventually(letters)[0]["time"] > letter["time"]
    assert dead("drop", "poison") == [{"dropped": 1}]
    assert letters() == []
    assert cli("dead", "retry", "poison", "--data", deployment.data).returncode == 2


def test_calls_are_answered_while_nats_is_stalled_and_status_says_so(up):
    deployment = up(None, "--only", "desk")
    os.kill(deployment.pids["nats"], signal.SIGSTOP)
    try:
        document = deployment.client.desk.upload(plan(1), "1.md")
        assert deployment.client.desk.document(document.id).state == "reading"
        assert "NATS cannot be used" in deployment.client.gateway.status().services["nats"]
    finally:
        os.kill(deployment.pids["nats"], signal.SIGCONT)
    eventually(lambda: deployment.client.gateway.status().counts.get("waiting.extractor/documents"))
