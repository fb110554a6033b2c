"""Mastodon's timelines and stream, against a server that follows its API."""

import json
import time
from datetime import UTC, datetime

from benchmarks.servers import eventually
from stormplan_ingest.sources.markup import plain
from tests.ingest.servers import HANG_UP, Stream


class Instance:
    def __init__(self, site, tag="台风"):
        self.site, self.statuses, self.path = site, {}, f"/api/v1/timelines/tag/{tag}"
        site.pages[self.path] = self.timeline
        self.source = {"kind": "mastodon", "url": site.url, "tags": [f"#{tag}"], "every": 0.02}

    def post(self, id, text, uri=None, **more):
        status = {
            "id": str(id),
            "uri": f"https://home.example/statuses/{uri or id}",
            "created_at": "2025-09-06T23:06:39.000Z",
            "edited_at": None,
            "visibility": "public",
            "spoiler_text": "",
            "content": f"<p>{text}</p>",
            "account": {"acct": "ana", "url": "https://home.example/@ana"},
            "reblog": None,
        } | more
        self.site.pages[f"/api/v1/statuses/{id}"] = status
        self.statuses = self.statuses | {id: status}
        return status

    def delete(self, id):
        self.statuses = {key: status for key, status in self.statuses.items() if key != id}
        del self.site.pages[f"/api/v1/statuses/{id}"]

    def timeline(self, request):
        limit, statuses = min(40, int(request.query["limit"][0])), self.statuses
        ids = sorted(statuses)
        if "min_id" in request.query:
            ids = [id for id in ids if id > int(request.query["min_id"][0])][:limit]
        return [statuses[id] for id in reversed(ids[-limit:])]


def test_html_becomes_text_with_hashtags_and_links_whole():
    html = (
        '<p>A &amp; B<br/>#<span>Hato</span></p><p><a href="x"><span class="invisible">https://'
        "</span><span>a.example/lo</span><span>ng</span></a> &lt;b&gt;<script>x()</script></p>"
    )
    assert plain(html) == "A & B\n#Hato\nhttps://a.example/long <b>"


def test_a_burst_longer_than_a_page_is_read_whole_after_a_restart(run, bus, site):
    instance = Instance(site)
    instance.post(95, "first")
    running = run(instance.source)
    eventually(lambda: len(site.asked(instance.path)) > 1)
    running.close()
    for id in range(96, 200):
        instance.post(id, f"post {id}")
    instance.post(200, "for friends", visibility="private")
    asked = len(site.asked(instance.path))
    run(instance.source)
    eventually(lambda: site.asked(instance.path)[-1].query.get("min_id") == ["200"])
    assert bus.texts == ["first", *(f"post {id}" for id in range(96, 200))]
    assert site.asked(instance.path)[asked].query["min_id"] == ["95"]


def test_polling_finds_deletions_and_edits_but_a_proxys_404_erases_nothing(run, bus, site):
    instance = Instance(site)
    for id, text in enumerate(["deleted", "wrong", "kept"], 1):
        instance.post(id, text)
    running = run(instance.source)
    eventually(lambda: len(bus.texts) == 3)
    instance.delete(1)
    instance.post(2, "right", edited_at="2025-09-07T00:00:00Z")
    eventually(lambda: len(bus.erased) == 2 and len(bus.texts) == 4)
    site.pages["/api/v1/statuses/3"] = (404, {}, b"<html>nginx</html>")
    eventually(lambda: running.health()[0].state == "down")
    assert (bus.texts[3:], bus.erased) == (["right"], ["deleted", "wrong"])


def test_a_post_that_two_servers_give_counts_once(run, bus, new_site):
    first, second = Instance(new_site()), Instance(new_site())
    first.post(1, "same", uri=77)
    second.post(2, "same", uri=77)
    run(first.source)
    eventually(lambda: len(first.site.requests) > 1)
    running = run(second.source | {"name": "two"})
    eventually(lambda: running.health()[0].seen)
    assert bus.texts == ["same"]


def test_the_stream_is_followed_with_a_token_and_its_gaps_are_filled(run, bus, site, monkeypatch):
    monkeypatch.setenv("TOOT", "user-token")
    instance = Instance(site)
    with Stream() as stream:
        site.pages["/api/v2/instance"] = {"configuration": {"urls": {"streaming": stream.url}}}
        run(instance.source | {"token_env": "TOOT", "hosts": [stream.host], "every": 600})
        eventually(lambda: stream.heard)
        stream.send({"event": "update", "payload": json.dumps(instance.post(1, "live"))})
        eventually(lambda: bus.texts)
        instance.delete(1)
        stream.send({"event": "filters_changed"}, {"event": "delete", "payload": "1"})
        eventually(lambda: bus.erased)
        instance.post(2, "missed")
        stream.send(HANG_UP)
        eventually(lambda: len(bus.texts) == 2)
    assert (bus.texts, bus.erased) == (["live", "missed"], ["live"])
    assert stream.heard[0] == {"type": "subscribe", "stream": "hashtag", "tag": "台风"}
    assert stream.requests[0].path == "/api/v1/streaming"
    for request in (stream.requests[0], site.requests[0]):
        assert request.headers["Authorization"] == "Bearer user-token"
        assert "access_token" not in request.query


def test_a_token_never_goes_to_a_stream_host_that_is_not_set(run, bus, site, monkeypatch):
    monkeypatch.setenv("TOOT", "user-token")
    instance = Instance(site)
    instance.post(1, "polled")
    with Stream() as stream:
        site.pages["/api/v2/instance"] = {"configuration": {"urls": {"streaming": stream.url}}}
        running = run(instance.source | {"token_env": "TOOT"})
        eventually(lambda: running.health()[0].state == "down")
    assert (stream.requests, bus.texts) == ([], ["polled"])
    assert "add that to hosts" in running.health()[0].error


def test_nothing_is_asked_until_a_spent_rate_limit_resets(run, site):
    instance, resets = Instance(site), []

    def spent(request):
        resets.append(time.time() + 0.3)
        reset = datetime.fromtimestamp(resets[-1], UTC).isoformat()
        return 200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, []

    site.pages[instance.path] = spent
    run(instance.source)
    eventually(lambda: len(site.requests) > 1)
    assert site.requests[1].at >= resets[0]
