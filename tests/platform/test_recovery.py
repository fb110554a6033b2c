"""Documents through a real deployment, while its processes are killed."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.errors import Unavailable
from tests.desk.harbour import paused

pytestmark = pytest.mark.slow
DOCUMENTS = 200
SERVICES = ("desk", "extractor", "compiler", "planner")


def plan(number):
    return f"# Plan {number}\n\nThe harbour master shall close gate {number}.\n".encode()


def insist(call, *arguments, **options):
    def answer():
        with suppress(Unavailable):
            return [call(*arguments, **options)]

    return eventually(answer)[0]


def test_each_document_is_finished_exactly_once_though_every_process_is_killed(up):
    deployment = up(None, "--only", ",".join(SERVICES))
    desk = deployment.client.desk

    def upload(number):
        return insist(desk.upload, plan(number), f"{number}.md", key=f"upload {number}").id

    def approve(document):
        insist(desk.approve, document, version=1, key=f"approve {document}")

    def done(kind):
        time.sleep(0.15)
        return sum(job.kind == kind and job.state == "done" for job in insist(desk.jobs))

    def kill_during(work, items, kind, *names):
        """Each kill has a share of the work to itself, so that none comes after all is over."""
        results, share = [], DOCUMENTS // len(names)
        with ThreadPoolExecutor(1) as beside:
            for start, name in zip(range(0, DOCUMENTS, share), names, strict=True):
                before = done(kind)
                working = beside.map(work, items[start : start + share])
                eventually(lambda: done(kind) > before, 300)  # noqa: B023
                deployment.kill(name)
                results += working
        eventually(lambda: done(kind) == DOCUMENTS, 600)
        return results

    def settled():
        counts = deployment.wait_until_healthy().counts
        ours = tuple(f"waiting.{service}/" for service in SERVICES)
        return not any(count for name, count in counts.items() if name.startswith(ours))

    uploaded = kill_during(upload, range(DOCUMENTS), "read", "gateway", "desk", "extractor", "nats")
    kill_during(approve, uploaded, "level", "compiler", "redis", "planner", "nats", "desk")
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


def test_poison_reaches_the_dead_subject_and_holds_up_nothing(up, cli):
    deployment = up(None, "--only", "desk,extractor")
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
    assert deployment.wait_until_healthy().counts["dead.documents"] == 1
    assert dead("retry", "poison") == [{"retried": 1}]
    assert eventually(letters)[0]["time"] > letter["time"]
    assert dead("drop", "poison") == [{"dropped": 1}]
    assert letters() == []
    assert cli("dead", "retry", "poison", "--data", deployment.data).returncode == 2


def test_calls_are_answered_while_nats_is_stalled_and_status_says_so(up):
    deployment = up(None, "--only", "desk", "--hung-after", "600")
    with paused(deployment, "nats"):
        document = deployment.client.desk.upload(plan(1), "1.md")
        assert deployment.client.desk.document(document.id).state == "reading"
        assert "NATS cannot be used" in deployment.client.gateway.status().services["nats"]
    eventually(lambda: deployment.client.gateway.status().counts.get("waiting.extractor/documents"))
