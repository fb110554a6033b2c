import csv
import json
from datetime import datetime
from random import Random

import pytest

from stormplan.cli import to_json
from stormplan.errors import BadInput
from stormplan.model.geography.shapes import geojson, standing
from stormplan.model.storms import Site
from stormplan_ingest.alerts.cap import read_alert
from tests.ingest.bulletins import HOUR, START, cap, mangled


def judged(data, hours=1, site=None):
    return standing(read_alert(data, "a.xml"), START + hours * HOUR, (), site, "")


def test_every_real_alert_gives_its_expected_values(shared, sp):
    folder = shared / "data/feeds/cap"
    lines = (folder / "expected.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        alert = sp.ingest.read_alert((folder / row["file"]).read_bytes(), row["file"])
        areas = [area for info in alert.infos for area in info.areas]
        assert alert.sent == datetime.fromisoformat(row.pop("sent"))
        assert bool(alert.faults) == (row.pop("file") == "tw_typhoon_bailu.xml")
        assert row == {
            "version": alert.version,
            "identifier": alert.identifier,
            "sender": alert.sender,
            "status": alert.status,
            "msgType": alert.msg_type,
            "references": str(len(alert.references)),
            "infos": str(len(alert.infos)),
            "areas": str(len(areas)),
            "polygons": str(sum(len(area.polygons) for area in areas)),
            "circles": str(sum(len(area.circles) for area in areas)),
            "event": alert.infos[0].event if alert.infos else "",
        }


def test_a_real_chain_is_followed_although_its_times_are_a_second_off(shared, cli):
    files = [shared / f"data/feeds/cap/tw_rain_{n}.xml" for n in (1, 2, 3, 4)]

    def states(now):
        found = json.loads(cli("alert", *files, "--now", now, "--json").stdout)["alerts"]
        return [one["state"] for one in found]

    assert states("2024-04-22T18:00+08:00")[:3] == ["replaced", "replaced", "live"]
    assert states("2024-04-22T21:15+08:00") == ["replaced", "replaced", "cancelled", "notice"]


def test_an_alert_is_pending_then_live_then_expired():
    data = cap(more=f"<effective>{(START + 2 * HOUR).isoformat()}</effective>")
    assert [judged(data, hours).state for hours in (1, 3, 6)] == ["pending", "live", "expired"]
    assert [judged(cap(hours=None), hours).state for hours in (71, 73)] == ["live", "expired"]
    assert judged(cap(more="<responseType>allclear</responseType>")).state == "cleared"


@pytest.mark.parametrize("status", ["Test", "Exercise", "Draft", "System", "TEST"])
def test_only_an_actual_alert_is_real(status):
    assert (judged(cap(status=status)).real, judged(cap()).real) == (False, True)


@pytest.mark.parametrize(
    ("area", "covers"),
    [
        ("<polygon>-20,170 -20,-170 -10,-170 -10,170 -20,170</polygon>", True),
        ("<polygon>-20,10 -20,-10 -10,-10 -10,10 -20,10</polygon>", False),
        ("<polygon>-17,179.1 -17,179.2 -17.1,179.2</polygon>", True),
        ("<circle>-17,-179 150</circle>", True),
        ("<circle>17,179 150</circle>", False),
        ("<circle>17,179 150</circle><polygon>179,-17 here</polygon>", None),
        ("<geocode><valueName>ISO</valueName><value>fj-n</value></geocode>", True),
        ("<geocode><valueName>ISO</valueName><value>FJ-W</value></geocode>", None),
    ],
)
def test_an_area_is_for_the_site_for_elsewhere_or_unplaced(area, covers):
    assert judged(cap(area=area), site=Site(lat=-17, lon=179, areas=("FJ-N",))).covers is covers


def test_an_alert_reads_the_same_however_it_was_saved_or_wrapped():
    text = cap(event="台风橙色预警信号，请做好防御准备").decode()
    forms = (
        text.replace("UTF-8", "GB2312").encode("gbk"),
        text.encode("gbk"),
        text.encode("utf-16"),
        f"\n {text}".encode(),
        f"<envelope>{text.partition('?>')[2]}</envelope>".encode(),
        text.replace("<event>", "<event><!-- x -->\n").encode(),
    )
    assert {read_alert(form, "a") for form in forms} == {read_alert(text.encode(), "a")}


def test_faults_are_shown_and_lose_no_warning():
    data = cap(more="<web>javascript:alert(1)</web>").replace(b"Severe", b"Orange")
    found = judged(data.replace(b"06:00:00+00:00", b"soon"))
    assert (found.state, found.alert.infos[0].web, len(found.alert.faults)) == ("live", "", 2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (cap()[:300], "not well-formed XML"),
        (b"<rss/>", "set a feed as a source"),
        (cap(status="Real"), "status 'Real' is none of"),
        (cap(status="Actual</status><status>Test"), "one status"),
        (cap().replace(b"00+00:00</sent>", b"00</sent>"), "no time with a zone"),
        (cap("&a;").replace(b"?>", b'?><!DOCTYPE alert [<!ENTITY a "b">]>'), "DOCTYPE"),
        (b" " * 10_000_001, "at most 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_alert_that_cannot_be_trusted_is_refused_with_the_cause(data, cause):
    with pytest.raises(BadInput, match=f"a.xml: .*{cause}"):
        read_alert(data, "a.xml")


@pytest.mark.filterwarnings("error")
def test_a_mangled_test_alert_is_refused_or_stays_a_test(local):
    area = "<polygon>14,121 14,122 16,122 14,121</polygon><circle>15,121.5 50</circle>"
    data, random, read = cap("b", "Update", status="Test", refers=["a"], area=area), Random(7), 0
    for _ in range(600):
        try:
            alert = local.ingest.read_alert(mangled(data, random), "a.xml")
        except BadInput as error:
            assert "\n" not in str(error)
            continue
        found = standing(alert, START, (), Site(lat=15, lon=121), "")
        assert not found.real
        read += bool(to_json([found, geojson(alerts=[found])]))
    assert read > 20
