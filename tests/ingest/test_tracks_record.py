"""Tracks and alerts from the ingest service to the desk's record."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
from lxml import etree

import stormplan
from benchmarks.servers import eventually
from stormplan.errors import BadInput, Conflict, Forbidden, NotFound
from stormplan.model.desk.incidents import Amendment
from stormplan.model.desk.storms import Following
from stormplan.model.reading import Trigger
from stormplan.model.situation import Declaration
from stormplan.model.storms import Site
from stormplan_desk.storms import pruning
from stormplan_ingest.alerts.cap import read_alert
from tests.desk.harbour import READING, REVIEW, Night
from tests.ingest.bulletins import HOUR, TOWARDS_LUZON, cap, deck

NOW = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
COAST = Site(lat=15, lon=121.5)
TRIGGERS = (
    Trigger(hazard="typhoon", level="III", quote="Gale force winds are expected within 48 hours."),
    Trigger(hazard="typhoon", level="II", quote="A red typhoon warning is issued."),
)
PLAN = replace(REVIEW, reading=replace(READING, triggers=TRIGGERS))


@pytest.fixture
def own(tmp_path):
    """A record that no other test writes to, in an office on the coast."""
    (tmp_path / "feeds.toml").write_text("location = [15, 121.5]")
    with stormplan.connect(data=tmp_path) as sp:
        yield sp


def forecast(sp, points=TOWARDS_LUZON, start=NOW - HOUR):
    (key,) = sp.ingest.post_bulletin("track", deck(points, start, technique="JTWC"), "a.dat")
    return key


def alert(sp, *given, minutes=0, **options):
    sent = NOW - HOUR + minutes * HOUR / 60
    sp.ingest.post_bulletin("alert", cap(*given, sent=sent, **options), "a.xml")


def landfall(night):
    return round((night.desk.incident(night.id).situation.landfall - NOW) / HOUR)


def test_a_followed_storm_gives_the_map_the_level_and_the_schedule(sp):
    night, key = Night.open(sp.desk, level=None, review=PLAN), forecast(sp)
    eventually(lambda: key in [storm.key for storm in sp.desk.storms()])
    sp.desk.follow_storm(night.id, Following(storm=key, site=COAST), seen=night.revision)
    watch = sp.desk.storm_watch(night.id)
    assert (watch.storm, watch.followed, watch.schedules) == (sp.desk.storm(key), True, True)
    assert watch.storm.fixes[-1].radii[0].ne_km == 185.2
    assert (watch.assessment.level, watch.assessment.trigger) == ("III", TRIGGERS[0].quote)
    assert sp.desk.incident(night.id).situation.declarations == ()
    assert landfall(night) == 47
    with pytest.raises(NotFound):
        sp.desk.follow_storm(night.id, Following(storm="JTWC:none"), seen=night.revision)


def test_only_an_officer_sends_bulletins_or_follows_a_storm(connect_as):
    agency = connect_as("police", "agency", ["Police"])
    with pytest.raises(Forbidden):
        agency.ingest.post_bulletin("alert", cap(), "a.xml")
    with pytest.raises(Forbidden):
        agency.desk.follow_storm("any", Following(), seen=0)


def test_each_forecast_moves_the_landfall_until_an_officer_sets_it(own):
    night = Night.open(own.desk)
    before = night.revision
    own.desk.follow_storm(night.id, Following(storm=forecast(own)), seen=before)
    with pytest.raises(Conflict):
        own.desk.follow_storm(night.id, Following(), seen=before)
    forecast(own, TOWARDS_LUZON[1:], NOW)
    assert landfall(night) == 36
    assert not night.settle().desk.board(night.id).stale
    night.amend(Amendment(landfall=NOW + 20 * HOUR))
    forecast(own, TOWARDS_LUZON[2:], NOW + HOUR)
    assert (landfall(night), own.desk.storm_watch(night.id).schedules) == (20, False)


def test_a_storm_matched_by_name_is_shown_and_changes_nothing(own):
    document = Night.open(own.desk, level=None).document
    incident = own.desk.open_incident(document, "台风Orca")
    forecast(own)
    watch = own.desk.storm_watch(incident.id)
    assert (watch.storm.name, watch.followed, watch.site) == ("ORCA", False, COAST)
    assert own.desk.incident(incident.id).situation.landfall is None


def test_a_late_forecast_adds_only_history_and_a_best_track_revises_it(own):
    key = forecast(own, [(15, 128), (15, 126)], NOW)
    forecast(own, [(15, 130), (20, 128), (25, 126)], NOW - 12 * HOUR)
    assert [(f.lat, f.lon) for f in own.desk.storm(key).fixes] == [(15, 130), (15, 128), (15, 126)]
    own.ingest.post_bulletin("track", deck([(14, 132), (14, 130)], NOW - 24 * HOUR), "b.dat")
    storm = own.desk.storm(key)
    assert ([fix.lat for fix in storm.fixes], storm.issued) == ([14, 14, 15, 15], NOW)


def test_a_number_that_is_used_again_starts_a_new_track(own):
    for start in (NOW - 500 * HOUR, NOW):
        own.ingest.post_bulletin("track", deck([(15, 130)], start, id="WP, 91"), "b.dat")
    (storm,) = own.desk.storms()
    assert [fix.time for fix in own.desk.storm(storm.key).fixes] == [NOW]


def test_updates_and_cancellations_hold_in_any_order_and_when_repeated(own):
    for n, order in enumerate(permutations(range(4))):
        chain = [("Alert", []), ("Update", [f"{n}-0"]), ("Cancel", [f"{n}-1"]), ("Alert", [])]
        for step in (*order, order[0]):
            alert(own, f"{n}-{step}", chain[step][0], refers=chain[step][1], minutes=step)
    assert {one.alert.identifier for one in own.desk.alerts()} == {f"{n}-3" for n in range(24)}
    states = {one.alert.identifier: one.state for one in own.desk.alerts(past=True)}
    assert [states[f"5-{step}"] for step in range(3)] == ["replaced", "cancelled", "notice"]
    assert len(own.desk.alerts(at=NOW - HOUR)) == 24
    assert own.desk.alerts(at=NOW + 6 * HOUR) == []


def test_a_test_or_exercise_never_counts_and_never_withdraws_a_real_alert(own):
    night = Night.open(own.desk, level=None, review=PLAN)
    drill = own.desk.open_incident(night.document, "drill", drill=True)
    for status in ("Test", "Exercise"):
        alert(own, status, status=status, event="Red typhoon warning")
    alert(own, "far", event="Red typhoon warning", area="<circle>35,135 50</circle>")
    assert own.desk.storm_watch(night.id).alerts == ()
    rehearsed = own.desk.storm_watch(drill.id)
    assert ([a.alert.status for a in rehearsed.alerts], rehearsed.assessment) == (
        ["Exercise"],
        None,
    )
    alert(own, "real", event="Red typhoon warning")
    alert(own, "real", "Update", status="Test", refers=["real"], minutes=1)
    alert(own, "stop", "Cancel", status="Exercise", refers=["real"], minutes=2)
    assert own.desk.storm_watch(night.id).assessment.level == "II"
    alert(own, "stop", "Cancel", refers=["real"], minutes=3)
    assert own.desk.storm_watch(night.id).assessment is None


def test_an_update_that_refers_to_itself_stays_live(own):
    alert(own, "same", "Update", refers=["same"], minutes=5, event="new")
    alert(own, "same", event="old")
    assert [one.alert.infos[0].event for one in own.desk.alerts()] == ["new"]


def exported(sp):
    night, messages = Night.open(sp.desk), []
    for declaration in (None, Declaration(level="II"), Declaration(ends=True)):
        if declaration:
            night.amend(declaration)
        messages.append(sp.desk.export_alert(night.id, "eoc@example.org", "港 <&\x01> 区"))
    return messages


def test_declarations_export_as_a_chain_that_reads_back(sp):
    first, second, end = (read_alert(data, "cap") for data in exported(sp))
    assert [one.msg_type for one in (first, second, end)] == ["Alert", "Update", "Cancel"]
    assert end.withdraws == {("eoc@example.org", one.identifier) for one in (first, second)}
    assert (second.real, second.scope, second.faults) == (True, "Restricted", ())
    assert second.infos[0].parameters == (("level", "II"),)
    assert second.infos[0].areas[0].name == "港 <& > 区"


def test_exported_declarations_pass_the_oasis_schema(shared, own):
    schema = etree.XMLSchema(file=shared / "data/feeds/cap/schema/cap12.xsd")
    forecast(own)
    for data in exported(own):
        schema.assertValid(etree.fromstring(data))
        assert b"<circle>" in data


def test_a_drill_exports_as_an_exercise_and_no_level_as_nothing(local):
    night = Night.open(local.desk, level=None, drill=True)
    with pytest.raises(BadInput, match="no level has been declared"):
        local.desk.export_alert(night.id, "eoc")
    night.amend(Declaration(level="III"))
    assert read_alert(local.desk.export_alert(night.id, "eoc"), "cap").status == "Exercise"
    with pytest.raises(BadInput, match="no space"):
        local.desk.export_alert(night.id, "the office")


@pytest.mark.slow
def test_a_polled_track_and_alert_reach_the_record_over_the_bus(up, site, tmp_path):
    link = f'<entry><id>1</id><link href="{site.url}/a.xml"/></entry>'
    site.pages["/index"] = f'<feed xmlns="http://www.w3.org/2005/Atom">{link}</feed>'.encode()
    site.pages["/a.xml"] = cap(sent=NOW)
    site.pages["/a.dat"] = deck(TOWARDS_LUZON, NOW, technique="JTWC")
    (tmp_path / "feeds.toml").write_text(f"""
        location = [15, 121.5]
        source = [
          {{name = "jtwc", kind = "track", url = "{site.url}/a.dat"}},
          {{name = "met", kind = "feed", carries = "alerts", url = "{site.url}/index"}},
        ]""")
    desk = up(tmp_path, "--only", "desk,ingest").client.desk
    eventually(lambda: desk.storms() and desk.alerts())
    assert [(storm.name, storm.source) for storm in desk.storms()] == [("ORCA", "jtwc")]
    assert [(one.source, one.covers) for one in desk.alerts()] == [("met", True)]


def test_a_night_from_the_terminal(cli, tmp_path):
    data = ("--data", tmp_path / "data")
    with stormplan.connect(data=data[1]) as sp:
        Night.open(sp.desk, review=PLAN, zone="Asia/Manila")
    (tmp_path / "a.dat").write_bytes(deck(TOWARDS_LUZON, NOW, technique="JTWC"))
    (tmp_path / "a.xml").write_bytes(cap(sent=NOW))
    assert "JTWC:WP09" in cli("ingest", "track", tmp_path / "a.dat", *data).stdout
    assert cli("ingest", "alert", tmp_path / "a.xml", *data).returncode == 0
    assert "ORCA" in cli("desk", "storms", *data).stdout
    assert "place is unknown" in cli("desk", "follow", "orca", *data).stderr
    assert (
        "Recommended level: III"
        in cli("desk", "follow", "orca", "--near", "15,121.5", *data).stdout
    )
    shown = cli("desk", "storm", "--json", "--out", tmp_path / "map.geojson", *data)
    assert json.loads(shown.stdout)["alerts"][0]["covers"] is True
    assert '"landfall"' in (tmp_path / "map.geojson").read_text()
    assert "live" in cli("desk", "alerts", *data).stdout
    assert "<msgType>Alert<" in cli("desk", "cap", "--sender", "eoc", *data).stdout


def test_past_storms_and_alerts_are_dropped_unless_an_incident_shows_them(own):
    def prune(days):
        with own.transport.service("desk").service.writing() as write:
            write.at += timedelta(days)
            pruning.prune(write)
        return len(own.desk.storms(past=True)), len(own.desk.alerts(past=True))

    forecast(own)
    alert(own, "early")
    assert (prune(80), prune(100)) == ((1, 1), (0, 0))
    night, key = Night.open(own.desk, level=None), forecast(own)
    alert(own, "during")
    own.desk.follow_storm(night.id, Following(storm=key), seen=night.revision)
    own.desk.close_incident(night.id, seen=night.revision)
    assert prune(100) == (1, 1)
