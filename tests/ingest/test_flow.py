"""From a source to the desk's record through the real extractor, in process and deployed."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace
from uuid import uuid4

import httpx2
import pytest

from benchmarks.servers import eventually
from stormplan.errors import BadInput, Forbidden, Unavailable
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.messages import Post, Receipt
from stormplan.service import Context
from stormplan_ingest.service import IngestService

PLEA = "We urgently need food, water and medicine in Tacloban, the flood destroyed our homes"
WEBHOOK = '[[source]]\nname = "sms"\nkind = "webhook"\n'


def test_messages_are_triaged_folded_and_counted_once(sp):
    source = uuid4().hex
    texts = ["lol i love this song so much", PLEA, f"RT @ana: {PLEA} https://a.example/1"]
    posts = [Post(id=str(id), text=text) for id, text in enumerate([*texts, ""])]
    assert sp.ingest.submit(posts, source) == Receipt(accepted=4)
    assert sp.ingest.submit(posts, source) == Receipt(repeated=4)
    first, *others = sp.desk.clusters(ClusterFilter(source=source)).clusters
    assert (first.head.text, first.count, len(others)) == (PLEA, 2, 2)
    assert first.head.triage.informative
    assert first.head.triples
    assert [message.triples for message in sp.desk.messages(first.number)] == [
        first.head.triples
    ] * 2
    assert sp.desk.erase(messages=[cluster.head.number for cluster in others]) == 2


def test_a_stream_answers_each_batch_and_stops_at_a_bad_one(sp):
    batches = [[Post(id="1", text="a")], [Post(id="1", text="b")], [Post(text="c", at=(91, 0))]]
    receipts = sp.ingest.submit_stream(batches, uuid4().hex)
    assert [next(receipts), next(receipts)] == [Receipt(accepted=1)] * 2
    with pytest.raises(BadInput, match="item 1: 91, 0 is no latitude"):
        next(receipts)


def test_an_agency_speaks_only_in_its_own_name(sp, connect_as):
    source, name = uuid4().hex, uuid4().hex
    sp.ingest.submit([Post(id="1", text=source)], source)
    agency = connect_as(name, "agency", ["Police"])
    agency.ingest.submit([Post(id="1", deleted=True), Post(id="2", text=name)], source)
    for text, owner in ((source, source), (name, f"@{name}")):
        (cluster,) = sp.desk.clusters(ClusterFilter(text=text)).clusters
        assert cluster.head.source == owner
    with pytest.raises(Forbidden):
        connect_as("val", "viewer").ingest.submit([])


def test_the_commands_take_a_message_from_a_file_to_its_erasure(cli, server, tmp_path):
    def run(*words):
        done = cli(*words, "--server", server)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (file := tmp_path / "a.csv").write_text("id,text\n7,Quay Road is blocked\x1b[2J by trees\n")
    assert run("ingest", "replay", file) == "1 accepted\n"
    (cluster,) = json.loads(run("desk", "messages", "--search", "quay", "--json"))["clusters"]
    assert "> Quay Road is blocked [2J by trees" in run("desk", "messages", cluster["number"])
    assert "out  Quay Road is blocked" in run("desk", "proposals")
    assert run("desk", "reject", cluster["proposals"][0]) == "Now dismissed: 1\n"
    assert run("desk", "sort", "taken", cluster["number"]) == "Now taken: 1\n"
    run("ingest", "delete", "--source", "replay", "--id", "7")
    assert run("ingest", "replay", file, "--again") == "1 repeated\n"
    assert "Quay" not in run("desk", "messages", "--search", "quay") + run(
        "desk", "proposals", "--all"
    )


def test_a_feeds_file_that_is_caught_half_written_stops_no_source(tmp_path):
    (file := tmp_path / "feeds.toml").write_text(WEBHOOK)
    context = Context("ingest", None, SimpleNamespace(publish=list), tmp_path)
    with closing(IngestService(context)) as service:
        service.warm()
        for text in ("", WEBHOOK + "oops"):
            file.write_text(text)
            service.tend_sources()
        service.tend_sources()
        assert service.counts().items() >= {("feeds.live", 1), ("feeds.down", 1)}


@pytest.mark.slow
def test_a_deployment_loses_and_doubles_nothing_when_its_parts_are_killed(up, tmp_path):
    (tmp_path / "feeds.toml").write_text(WEBHOOK)
    running, count = up(tmp_path, "--only", "desk,extractor,ingest"), 640
    sp = running.client

    def send(part):
        posts = [Post(id=str(n), text=f"{n} houses flooded") for n in range(part, count, 4)]
        return eventually(lambda: _unless_down(sp.ingest.submit, posts))

    def counts():
        return running.wait_until_healthy().counts

    with ThreadPoolExecutor(1) as beside:
        for part, name in enumerate(["extractor", "desk", "nats", "ingest"]):
            send(part)
            again = beside.submit(send, part)
            running.kill(name)
            again.result()
    url = running.wait_until_healthy().links["webhook"] + "sms"
    token = {"Authorization": f"Bearer {running.secret('webhook-sms')}"}
    assert httpx2.post(url, json={"text": PLEA}, headers=token, trust_env=False).is_success
    eventually(lambda: counts()["messages.processed"] > count)
    eventually(lambda: not any(n for name, n in counts().items() if name.startswith("waiting")))
    names = ("accepted", "triaged", "processed", "dead")
    assert [counts()[f"messages.{name}"] for name in names] == [count + 1] * 3 + [0]
    assert len({message.text for message in sp.desk.messages()}) == count + 1

    (tmp_path / "feeds.toml").write_text(WEBHOOK + "oops")
    eventually(lambda: [feed.state for feed in sp.desk.feeds()] == ["live", "down"])
    (tmp_path / "feeds.toml").write_text(WEBHOOK + "quiet_after = 0.01")
    eventually(lambda: [feed.state for feed in sp.desk.feeds()] == ["quiet"])


def _unless_down(call, *arguments):
    with suppress(Unavailable):
        return call(*arguments)
    return None
