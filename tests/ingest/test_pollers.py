"""RSS, Atom, track files and gauges, against a web server."""

import gzip

import pytest

from benchmarks.servers import eventually
from stormplan.errors import BadInput
from stormplan.model.messages import FeedMessage, GaugeReading
from stormplan_ingest.sources import follower, web
from stormplan_ingest.sources.syndication import entries

CAP = '<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{}</identifier></alert>'


def rss(*items):
    inner = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss xmlns:g="http://www.georss.org/georss"><channel>{inner}</channel></rss>'.encode()


def atom(*items):
    inner = "".join(f"<entry>{item}</entry>" for item in items)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{inner}</feed>'.encode()


def source(site, kind="feed", **more):
    return {"kind": kind, "url": f"{site.url}/feed", "every": 0.02} | more


def rounds(site, count=2):
    before = len(site.asked("/feed"))
    eventually(lambda: len(site.asked("/feed")) > before + count)


def test_a_news_feed_gives_messages_and_its_links_are_never_fetched(run, bus, site):
    def item(text):
        return (
            f"<guid>1</guid><title>Ferry</title><link>{site.url}/story</link>"
            f"<description>&lt;p&gt;{text} {site.url}/more&lt;/p&gt;</description>"
            "<pubDate>Sun, 07 Sep 2025 08:00:00 +0800</pubDate><g:point>22.2 113.5</g:point>"
        )

    site.pages["/feed"] = rss(item("stops"))
    run(source(site))
    rounds(site)
    site.pages["/feed"] = rss(item("runs"))
    rounds(site)
    assert bus.texts == [f"Ferry\n{verb} {site.url}/more" for verb in ("stops", "runs")]
    assert bus.erased == bus.texts[:1]
    first = bus.of(FeedMessage)[0]
    assert (first.time.isoformat(), first.at) == ("2025-09-07T00:00:00+00:00", (22.2, 113.5))
    assert {request.path for request in site.requests} == {"/feed"}


def test_an_unchanged_feed_is_healthy_until_it_has_been_quiet_too_long(run, site):
    def page(request):
        same = request.headers["If-None-Match"] == '"v1"' and request.headers["If-Modified-Since"]
        headers = {"ETag": '"v1"', "Last-Modified": "Sun, 07 Sep 2025 00:00:00 GMT"}
        return (304, {}, b"") if same else (200, headers, rss("<title>Rain</title>"))

    site.pages["/feed"] = page
    running = run(source(site), source(site, name="two", quiet_after=0.1))
    # A source is also quiet before its first item, so wait until both have brought theirs.
    eventually(lambda: [(h.seen, h.state) for h in running.health()] == [(1, "live"), (1, "quiet")])
    rounds(site, 4)
    patient, quiet = running.health()
    assert (patient.seen, patient.error, patient.alarm, quiet.alarm) == (1, "", False, True)


def test_alerts_come_once_each_oldest_first_whether_linked_or_embedded(run, bus, site):
    site.pages["/b.xml"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"B"))
    site.pages["/feed"] = atom(
        '<id>b</id><updated>2025-09-07T02:00:00Z</updated><link href="/page"/>'
        '<link rel="related" type="application/cap+xml" href="b.xml"/>',
        f"<id>a</id><updated>2025-09-07T01:00:00Z</updated><content>{CAP.format('A')}</content>",
    )
    running = run(source(site, carries="alerts"))
    rounds(site)
    running.close()
    run(source(site, carries="alerts"))
    rounds(site)
    assert [(b.kind, b.data) for b in bus.bulletins] == [
        ("alert", CAP.format("A").encode()),
        ("alert", b"B"),
    ]
    assert len(site.asked("/b.xml")) == 1


def test_an_alert_that_fails_is_asked_for_again_and_holds_up_no_other(run, bus, site):
    site.pages |= {"/a": (500, {}, b""), "/b": b"B"}
    site.pages["/feed"] = (200, {"ETag": "1"}, rss("<link>/b</link>", "<link>/a</link>"))
    running = run(source(site, carries="alerts"))
    eventually(lambda: running.health()[0].state == "down")
    assert [bulletin.data for bulletin in bus.bulletins] == [b"B"]
    assert "If-None-Match" not in site.asked("/feed")[1].headers
    site.pages["/a"] = b"A"
    eventually(lambda: running.health()[0].state == "live")
    assert [bulletin.data for bulletin in bus.bulletins] == [b"B", b"A"]


def test_links_and_redirects_lead_only_to_hosts_that_are_set(run, bus, site, new_site, monkeypatch):
    monkeypatch.setenv("KEY", "secret")
    other = new_site()
    other.pages |= {"/a": b"A", "/b": b"B"}
    site.pages["/hop"] = (302, {"Location": f"{other.url}/b"}, b"")
    site.pages["/feed"] = rss("<link>/hop</link>", f"<link>{other.url}/a</link>")
    running = run(source(site, carries="alerts", token_env="KEY"))
    eventually(lambda: running.health()[0].state == "down")
    assert (other.requests, bus.bulletins) == ([], [])
    running.close()
    run(source(site, carries="alerts", token_env="KEY", hosts=[other.host]))
    eventually(lambda: len(bus.bulletins) == 2)
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html><body/></html>", "not an RSS or Atom feed"),
        (b"<rss><channel>", "not well-formed XML"),
        (b"", "empty"),
        (b'<!DOCTYPE rss [<!ENTITY a "b">]><rss><item><title>&a;</title></item></rss>', "entities"),
    ],
)
def test_what_is_no_feed_is_named(body, cause):
    with pytest.raises(BadInput, match=cause):
        entries(body, "")


def test_entries_that_share_a_link_or_an_id_do_not_erase_each_other(run, bus, site):
    shared = ["<link>/home</link>", "<guid>1</guid>"] * 2
    site.pages["/feed"] = rss(*(f"<title>{n}</title>{part}" for n, part in enumerate(shared)))
    run(source(site))
    rounds(site)
    assert (bus.texts, bus.erased) == (["3", "2", "1", "0"], [])


def test_a_feed_in_gbk_is_read():
    feed = '<?xml version="1.0" encoding="GBK"?><rss><item><title>台风预警</title></item></rss>'
    assert entries(feed.encode("gbk"), "")[0].post.text == "台风预警"


def test_an_answer_over_the_limit_is_refused(run, site, monkeypatch):
    monkeypatch.setattr(web, "MAX_BYTES", 1 << 20)
    site.pages["/feed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2 << 20)))
    running = run(source(site))
    assert "limit of 1 MB" in eventually(lambda: running.health()[0].error)


def test_real_indexes_are_read_and_a_new_gdacs_episode_is_a_new_entry(shared):
    folder = shared / "data/feeds/cap/index"
    gdacs = (folder / "gdacs_rss.xml").read_bytes()
    before = entries(gdacs, "")
    after = entries(gdacs.replace(b"<gdacs:episodeid>", b"<gdacs:episodeid>9", 1), "")
    assert len({entry.mark for entry in after} - {entry.mark for entry in before}) == 1
    assert len(before) == 16
    assert all(entry.alert_link.endswith(".xml") and entry.post.at for entry in before)
    assert [bool(e.link) for e in entries((folder / "nws_index.atom").read_bytes(), "")] == [1, 1]


def test_a_track_file_is_handed_over_whenever_it_changes(run, bus, site):
    site.pages["/feed"] = b"one"
    run(source(site, "track"))
    rounds(site)
    site.pages["/feed"] = b"two"
    rounds(site)
    assert [(b.kind, b.data) for b in bus.bulletins] == [("track", b"one"), ("track", b"two")]


def test_each_gauge_reading_is_passed_on_once_in_its_own_zone(run, bus, site):
    rows = [{"stcd": "dam", "tm": "2025-09-07 08:00", "inq": "12.5", "note": "ok"}]
    site.pages["/feed"] = lambda _: {"data": {"rows": rows}}
    fields = {"gauge": "stcd", "time": "tm", "inflow": "inq"}
    run(source(site, "gauges", within="data.rows", fields=fields, zone="Asia/Shanghai"))
    rounds(site)
    rows.insert(0, {"stcd": "dam", "tm": "2025-09-07 09:00", "inq": 14})
    rounds(site)
    assert [(r.gauge, r.time.hour, r.values, r.source) for r in bus.of(GaugeReading)] == [
        ("dam", 0, {"inflow": 12.5}, "one"),
        ("dam", 1, {"inflow": 14}, "one"),
    ]


def test_pauses_double_up_to_a_limit():
    for failures, longest in [(1, 1), (2, 2), (5, 16), (8, 120), (10**6, 120)]:
        assert longest / 2 <= follower.pause(failures) <= longest
