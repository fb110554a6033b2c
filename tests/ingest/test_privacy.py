"""Pseudonyms, erasure and expiry."""

import io
import random
import re
import time
from datetime import timedelta

import pytest

import stormplan
from benchmarks.servers import eventually
from stormplan.errors import BadInput, Forbidden, NotFound
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.messages import FeedMessage, Post, retention
from stormplan.model.triple import Triple
from stormplan_desk.messages import erasing
from stormplan_desk.record.database import now
from stormplan_ingest.intake import Channel, Intake
from tests.desk.conftest import postgres  # noqa: F401
from tests.desk.harbour import Night
from tests.ingest.office import Office

SECRET = "Quillfeather Road is blocked and Zebulon is stuck in his car"
TRIPLES = (Triple(line=1, subject="Zebulon", predicate="stuck", object=""),)
POST = Post(id="p", text=SECRET, author="+639170000001")


def shown(office):
    desk = office.desk
    return repr((desk.clusters(), desk.messages(), desk.proposals(states=()), desk.audit()))


def test_a_pseudonym_is_steady_for_one_author_and_needs_the_deployments_key(intake, bus):
    sms = Channel("sms", "sms")
    intake.submit(sms, [Post(id=str(n), author=a) for n, a in enumerate(["@Ana", "ana", "bo", ""])])
    first, second, third, none = (message.author for message in bus.of(FeedMessage))
    assert (first == second != third, none) == (True, "")
    assert Intake(intake.ledger, bus, "other key").pseudonym(sms, "ana") != first


ERASURES = {
    "deleted": lambda office: office.accept(Post(id="p", deleted=True)),
    "account deleted": lambda office: office.accept(Post(author=POST.author, deleted=True)),
    "edited": lambda office: office.accept(Post(id="p", text="all clear", edited=True)),
    "message asked for": lambda office: office.desk.erase(messages=[1]),
    "cluster asked for": lambda office: office.desk.erase(clusters=[1]),
    "author asked for": lambda office: office.desk.erase(
        authors=[office.desk.messages()[0].author]
    ),
}


@pytest.mark.parametrize("how", ERASURES)
def test_an_erasure_clears_every_call_and_file_and_survives_a_replay(office, how):
    options = {"triples": TRIPLES, "places": ["Quillfeather"]}
    messages = office.say(POST, **options)
    assert "Quillfeather Road" in repr(office.desk.proposals())
    assert b"Zebulon" in office.files()
    assert POST.author.encode() not in office.files()
    ERASURES[how](office)
    office.arrive(messages + office.accept(POST, again=True), **options)
    assert not re.search("Quillfeather|Zebulon", shown(office))
    assert not re.search(b"(?i)Quillfeather|Zebulon", office.files())
    assert office.desk.clusters(ClusterFilter(text="Zebulon")).total == 0
    assert (office.counts["processed"], office.counts["erased"]) == (1, 1)


@pytest.mark.parametrize("how", ["deleted", "account deleted", "edited"])
def test_a_deletion_that_overtakes_its_message_still_erases_it(office, how):
    in_flight = office.accept(POST)
    ERASURES[how](office)
    office.arrive(in_flight, complete=False)
    office.arrive(in_flight, triples=TRIPLES)
    assert b"Zebulon" not in office.files()
    assert (office.queue(), office.counts["processed"]) == ([], 1)


def test_an_erased_author_can_still_call_for_help(office):
    office.say(POST)
    ERASURES["account deleted"](office)
    office.say(Post(id="later", text="help", author=POST.author))
    assert office.queue() == [("help", 1)]


def test_a_cluster_outlives_its_head_unless_it_is_erased_whole(office):
    office.say(POST, urgency=0.9, places=["Quillfeather"])
    office.say(f"RT @user: {SECRET}", urgency=0.2)
    office.desk.erase(messages=[1])
    (cluster,) = office.desk.clusters(ClusterFilter(max_urgency=0.2)).clusters
    assert (cluster.number, cluster.count, cluster.head.number) == (1, 1, 2)
    assert cluster.first == cluster.last == cluster.head.received
    assert office.desk.proposals()[0].count == 1
    assert office.desk.erase(clusters=[1]) == 1
    office.say(f"{SECRET} https://a.example")
    assert "Zebulon" not in shown(office)


def test_a_confirmed_fact_stays_as_the_officers_word_without_the_message(office):
    night = Night.open(office.desk).settle()
    office.say(POST)
    office.desk.decide_proposals([office.desk.proposals()[0].number], "confirmed", key="k")
    office.desk.erase(messages=[1])
    assert office.desk.incident(night.id).situation.unavailable == ("Quillfeather Road",)
    assert not re.search("Zebulon|is blocked", shown(office))


def test_no_copy_of_an_erased_text_is_left_anywhere_in_a_busy_database(office):
    draw = random.Random(1)
    alive = set(range(1, 1501))
    for start in range(1, 1501, 300):
        texts = [f"mark{n}x {'word ' * draw.randrange(90)}" for n in range(start, start + 300)]
        messages = office.say(*texts, complete=False)
        office.arrive(draw.sample(messages, 300))
        gone = draw.sample(sorted(n for n in alive if n < start + 300), 150)
        office.desk.erase(messages=gone)
        alive -= set(gone)
    assert set(map(int, re.findall(rb"mark(\d+)x", office.files()))) == alive


def test_erasure_survives_a_restore_into_a_new_folder(office, tmp_path):
    office.say(POST)
    office.desk.erase(messages=[1])
    office.desk.backup(backup := io.BytesIO())
    with stormplan.connect(data=tmp_path / "new") as sp:
        sp.desk.restore(io.BytesIO(backup.getvalue()))
        restored = Office(sp)
        assert len(restored.arrive(restored.accept(POST, "other", again=True))) == 2
        assert restored.queue() == [("other", 1)]


def test_messages_expire_and_stay_counted(office):
    office.say(POST, triples=TRIPLES)
    between = now()
    office.say("later")
    with office.service.writing() as write:
        assert erasing.expire(write, between) == 1
    assert (office.queue(), office.accept(POST)) == ([("later", 1)], [])
    office.service._kept = timedelta()
    office.service.tend_messages()
    # The desk's own thread may have been first to expire it, and then it is the one that scrubs.
    eventually(lambda: not re.search(b"Quillfeather|Zebulon|later", office.files()))
    assert (office.queue(), office.counts["processed"]) == ([], 2)
    assert retention("0.5") == timedelta(hours=12)
    with pytest.raises(BadInput, match="STORMPLAN_MESSAGE_DAYS"):
        retention("0")


def test_only_an_officer_erases_and_only_what_exists(office):
    office.say(POST)
    with pytest.raises(Forbidden):
        office.desk_of("val", "agency").erase(messages=[1])
    with pytest.raises(NotFound):
        office.desk.erase(messages=[1, 2])
    with pytest.raises(BadInput):
        office.desk.erase(authors=[""])
    assert office.queue() == [(SECRET, 1)]


def test_postgresql_files_proposes_and_erases_alike(postgres, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("STORMPLAN_DATABASE_URL", postgres.new_database())
    with stormplan.connect(data=tmp_path) as sp:
        office = Office(sp)
        office.say(POST, f"RT @user: {SECRET}", "other", triples=TRIPLES)
        assert office.queue(ClusterFilter(text="zebulon"), order="count") == [(SECRET, 2)]
        assert office.desk.decide_clusters(ClusterFilter(up_to=3), "taken") == [1, 3]
        ERASURES["deleted"](office)
        assert [one.count for one in office.desk.proposals()] == [1]
        assert office.desk.erase(clusters=[1]) == 1
        with office.service.writing() as write:
            assert erasing.expire(write, now()) == 3
        assert "Zebulon" not in shown(office)


def test_the_ledger_forgets_old_messages_and_keeps_their_count(intake):
    def send(*ids):
        return intake.submit(Channel("sms", "sms"), [Post(id=id, text="help") for id in ids])

    send("1", "2")
    intake.ledger.forget(0)
    between = time.time()
    send("3")
    intake.ledger.forget(between)
    assert intake.ledger.accepted() == 3
    assert (send("3").repeated, send("1").accepted) == (1, 1)
