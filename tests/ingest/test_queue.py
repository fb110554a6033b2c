"""The desk's queue of clusters, and the way from a message to the plan."""

import io
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

import stormplan
from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.convert import to_proto
from stormplan.errors import BadInput, Conflict, Forbidden, NotFound, Unavailable
from stormplan.model.desk.incidents import Amendment
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.messages import FeedHealth, FeedReport, Post
from stormplan.model.situation import Declaration
from stormplan.model.triage import NamedPlace
from stormplan.model.triple import Triple
from stormplan.v1 import message_pb2
from tests.desk.harbour import READING, REVIEW, Night, duty
from tests.ingest.office import Office

PLEA = "Family on a roof by the old mill and water is rising fast"
TRIPLE = Triple(line=1, subject="water", predicate="rising", object="", modifiers=("fast",))
BUSING = duty("bus", "III", "Transport Office", "evacuate", "residents over Harbour Bridge")
PLAN = replace(REVIEW, reading=replace(READING, duties=(*READING.duties, BUSING)))


def test_reposts_fold_under_their_most_urgent_message_also_after_a_restart(office):
    office.say(PLEA, f"RT @ana: {PLEA}", "Nice weather for ducks today", urgency=0.4)
    with stormplan.connect(data=office.sp.transport.root) as sp:
        Office(sp).say(Post(id="x", text=f"{PLEA} terrible"), urgency=0.9)
    office.say(f"{PLEA} https://a.example")
    assert office.queue() == [(f"{PLEA} terrible", 4), ("Nice weather for ducks today", 1)]
    assert office.desk.messages(1)[1].text == f"RT @user: {PLEA}"


def test_a_desk_whose_write_was_cut_off_folds_into_what_another_desk_stored(office, monkeypatch):
    def cut_off(*_):
        raise Unavailable("the database is restarting")

    with monkeypatch.context() as patch, suppress(Unavailable):
        patch.setattr(office.service._proposer, "hear", cut_off)
        office.say("Nice weather for ducks today")
    with stormplan.connect(data=office.sp.transport.root) as sp:
        Office(sp).say(Post(id="x", text=PLEA))
    office.say(f"RT @ana: {PLEA}")
    assert office.queue() == [(PLEA, 2)]


def test_the_same_words_from_another_emergency_stay_apart(office):
    office.say(*(Post(id=str(n), text="Help us", author=a) for n, a in enumerate("aab")))
    office.say(Post(id="x", text=PLEA, at=(10, 120)), Post(id="y", text=PLEA, at=(10.2, 120)))
    office.say(f"{PLEA} Portside", places=["Portside"])
    assert [count for _, count in office.queue()] == [2, 1, 1, 1, 1]


def test_a_dismissed_cluster_swallows_copies_but_no_new_words(office):
    office.say(PLEA)
    office.desk.decide_clusters([1], "dismissed")
    office.say(f"RT @user: {PLEA}", f"{PLEA} baby inside")
    assert office.queue(ClusterFilter(states=("new",))) == [(f"{PLEA} baby inside", 1)]


@pytest.mark.parametrize("order", [(0, 0, 1, 1), (1, 0, 1, 0)])
def test_a_message_counts_once_however_its_two_results_arrive(office, order):
    messages = office.accept(PLEA)
    for step, complete in enumerate(order, 1):
        office.arrive(messages * 2, complete=bool(complete), triples=(TRIPLE,) * complete)
        assert (office.counts["triaged"], office.counts["processed"]) == (1, max(order[:step]))
    assert office.queue() == [(PLEA, 1)]
    assert office.desk.messages()[0].triples == (TRIPLE,)


def test_the_queue_is_filtered_ordered_and_paged(office):
    place = NamedPlace(text="Portside", lat=10.0, lon=120.0)
    office.say("100% of Portside is dark", places=[place], urgency=0.6)
    office.say("need insulin", category="requests_or_urgent_needs", urgency=0.9)
    office.say("lovely song on the radio", "LOVELY song on the radio", informative=False, urgency=0)

    def numbers(order="urgency", offset=0, **parts):
        page = office.desk.clusters(ClusterFilter(**parts), order=order, offset=offset, limit=2)
        return [cluster.number for cluster in page.clusters]

    assert [numbers(), numbers(offset=2), numbers("count"), numbers("newest")] == [
        [2, 1],
        [3],
        [3, 1],
        [3, 2],
    ]
    assert numbers(text="PORTSIDE dark") == numbers(text="%") == numbers(placed=True) == [1]
    assert numbers(categories=("requests_or_urgent_needs",)) == numbers(min_urgency=0.7) == [2]
    assert numbers(informative=False) == numbers(max_urgency=0.1) == [3]
    assert numbers(source="other") == numbers(since=datetime.now(UTC)) == []
    page = office.desk.clusters(limit=2)
    assert (page.total, page.newest, page.clusters[1].at) == (3, 4, (10, 120))
    assert page.categories == {"caution_and_advice": 2, "requests_or_urgent_needs": 1}


def test_a_bulk_decision_spares_what_was_not_seen_or_is_anothers_and_can_be_undone(office):
    ana, bo = office.desk_of("ana"), office.desk_of("bo")
    office.say("one", "two", "three")
    seen = ana.clusters().newest
    bo.decide_clusters([2], "taken")
    office.say("four")
    with pytest.raises(Conflict, match="bo has taken cluster 2"):
        ana.decide_clusters([1, 2], "taken")
    for everything in (ClusterFilter(), []):
        with pytest.raises(BadInput, match="name the clusters"):
            ana.decide_clusters(everything, "dismissed")
    with pytest.raises(Forbidden):
        office.desk_of("val", "agency").decide_clusters([1], "dismissed")
    assert ana.decide_clusters(ClusterFilter(up_to=seen), "dismissed", note="noise") == [1, 3]
    assert ana.decide_clusters([3], "new") == [3]
    states = [(c.state, c.by) for c in ana.clusters().clusters]
    assert states == [("dismissed", "ana"), ("taken", "bo"), ("new", ""), ("new", "")]
    assert [(e.by, e.act, e.subject) for e in ana.audit()][1] == (
        "ana",
        "dismissed",
        "clusters 1 3",
    )


def test_only_an_officers_confirmation_lets_messages_change_the_plan(office):
    night = Night.open(office.desk, review=PLAN).settle()
    before = night.revision
    office.say("Harbour Bridge is closed", "Landslide blocks harbour bridge", urgency=0.7)
    office.say("The tunnel has flooded up to the roof", "The tunnel is not flooding")
    office.desk.decide_clusters([1, 2, 3], "confirmed")
    bridge, tunnel = office.desk.proposals()
    assert (bridge.kind, bridge.subject, bridge.count) == ("out", "Harbour Bridge", 2)
    assert (tunnel.kind, tunnel.subject, tunnel.clusters) == (
        "condition",
        "if the tunnel floods",
        (3,),
    )
    with pytest.raises(Forbidden):
        office.desk_of("val", "agency").decide_proposals([bridge.number], "confirmed")
    with pytest.raises(NotFound):
        office.desk.decide_proposals([bridge.number, 99], "confirmed")
    assert (night.settle().revision, night.states()["bus"]) == (before, "planned")

    office.desk_of("ana").decide_proposals([bridge.number, tunnel.number], "confirmed")
    states = night.settle().states()
    assert (states["bus"], states["pump"]) == ("blocked", "planned")
    assert office.desk.proposals() == []
    assert ("ana", "out") in [(entry.by, entry.act) for entry in office.desk.audit()]
    with pytest.raises(Conflict, match="ana confirmed"):
        office.desk.decide_proposals([bridge.number], "dismissed")

    office.say("Harbour bridge has reopened")
    (back,) = office.desk.proposals()
    office.desk.decide_proposals([back.number], "confirmed")
    assert night.settle().states()["bus"] == "planned"
    office.say("Harbour Bridge is closed")
    assert office.desk.proposals() == []
    office.say("Harbour Bridge is blocked again")
    assert [one.number for one in office.desk.proposals()] == [bridge.number]


def test_a_reported_step_becomes_an_event_of_its_agencys_case_once_confirmed(office):
    night = Night.open(office.desk).settle()
    done = Triple(
        line=1, subject="Water Bureau crews", predicate="inspected", object="the sea wall"
    )
    office.say("Water Bureau crews should have inspected the sea wall", triples=(done,))
    assert office.desk.proposals() == []
    office.say("Water Bureau crews inspected the sea wall", triples=(done,))
    (proposal,) = office.desk.proposals()
    assert proposal.statement == "Water Bureau: inspect the sea walls"
    case = f"{night.id}/typhoon/Water Bureau"
    assert office.desk.case_events([case]) == []
    office.desk.decide_proposals([proposal.number], "confirmed")
    assert night.states()["inspect"] == "done"
    assert [event.activity for event in office.desk.case_events([case])] == [proposal.subject]


def test_earlier_messages_are_read_again_for_a_new_incident_and_a_new_level(office):
    office.say("Route 9 is flooded", "the tunnel is flooding", "Pier 4 is closed")
    early = office.desk.proposals()[0]
    with pytest.raises(Conflict, match="no incident was open"):
        office.desk.decide_proposals([early.number], "confirmed")
    night = Night.open(office.desk, level=None).settle()
    night.amend(Declaration(level="III"))
    eventually(lambda: len(office.desk.proposals(night.id)) == 3)
    route, _, pier = sorted(office.desk.proposals(), key=lambda one: one.clusters)
    office.desk.decide_proposals([route.number], "confirmed", name="Coast Highway")
    assert office.desk.incident(night.id).situation.unavailable == ("Coast Highway",)
    night.amend(Amendment(out=("pier 4",)))
    office.desk.decide_clusters([2], "dismissed")
    assert office.desk.proposals() == []
    assert office.desk.proposals(numbers=[pier.number])[0].state == "proposed"


def test_alarms_are_logged_and_a_silent_ingest_service_is_one_too(office):
    def report(state, ago):
        at = datetime.now(UTC) - timedelta(seconds=ago)
        told = FeedReport(
            feeds=(FeedHealth(name="sms", kind="webhook", state=state, since=at),), at=at
        )
        office.bus.publish([Outgoing("feeds", to_proto(message_pb2.FeedReport, told), "")])
        return office.desk.feeds()[0]

    assert "has not reported since" in report("live", 600).error
    assert [report(*told).state for told in [("quiet", 9), ("down", 20), ("live", 0)]] == [
        "quiet",
        "quiet",
        "live",
    ]
    assert [entry.act for entry in office.desk.audit()] == ["alarm", "recovered"]


def test_a_report_on_the_feeds_does_not_stand_in_the_way_of_a_restore(office):
    report = to_proto(message_pb2.FeedReport, FeedReport(at=datetime.now(UTC)))
    office.bus.publish([Outgoing("feeds", report, "")])
    office.desk.backup(backup := io.BytesIO())
    assert "feeds" not in office.desk.restore(io.BytesIO(backup.getvalue()))
