"""Jetstream, against a server that sends its frames."""

from datetime import UTC, datetime

import pytest

from benchmarks.servers import eventually
from stormplan.model.messages import FeedMessage
from tests.ingest.servers import HANG_UP, Stream

START = 1_757_200_000_000_000
POSTS = "app.bsky.feed.post"
PATHS = {1: "/subscribe", 2: "/xrpc/network.bsky.jetstream.subscribeEvents"}


def frame(version, second, kind, did, part):
    at = START + second * 10**6
    if version == 1:
        return {"did": did, "time_us": at, "kind": kind, kind: part}
    time = datetime.fromtimestamp(at / 10**6, UTC).isoformat().replace("+00:00", "Z")
    about = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": second}
    rest = part if kind == "commit" else {kind: part}
    return {"$type": "message", "payload": about | {"did": did, "time": time} | rest}


def commit(version, second, rkey, text=None, operation="create", did="did:plc:a", **more):
    part = {"rev": "r", "operation": operation, "collection": POSTS, "rkey": rkey}
    if text is not None:
        part["record"] = {"$type": POSTS, "text": text, "createdAt": "2025-09-06T23:06:39Z", **more}
    return frame(version, second, "commit", did, part)


def source(stream, version=1, **more):
    return {
        "kind": "bluesky",
        "url": stream.url + PATHS[version],
        "keywords": ["flood", "台风"],
    } | more


@pytest.mark.parametrize("version", [1, 2])
def test_wanted_posts_come_in_and_their_edits_and_deletions_erase_them(run, bus, version):
    with Stream() as stream:
        running = run(source(stream, version, languages=["en", "zh"]))
        stream.send(
            commit(version, 1, "a", "Road FLOODED"),
            commit(version, 2, "b", "lunch"),
            "{not json",
            commit(version, 3, "c", "台风来了", langs=["zh-Hans"], did="did:plc:b"),
            commit(version, 4, "d", "flood de novo", langs=["pt"]),
            commit(version, 5, "e", "#CityFlood at the pier"),
            commit(version, 6, "f", "flood stays"),
        )
        eventually(lambda: len(bus.texts) == 4)
        stream.send(
            commit(version, 7, "b", operation="delete"),
            commit(version, 8, "a", operation="delete"),
            frame(version, 9, "account", "did:plc:b", {"active": False, "status": "deleted"}),
            frame(version, 9, "account", "did:plc:a", {"active": False, "status": "throttled"}),
            commit(version, 10, "e", "the pier is dry", operation="update"),
        )
        eventually(lambda: running.health()[0].seen == 11)
    assert bus.texts[3:] == ["flood stays", "the pier is dry"]
    assert bus.erased == ["Road FLOODED", "台风来了", "#CityFlood at the pier"]
    assert not any("did:plc" in repr(item) for item in bus.items)
    assert stream.requests[0].query == {["wantedCollections", "collections"][version - 1]: [POSTS]}
    assert running.health()[0].unreadable == 1


def test_after_an_outage_of_the_bus_and_a_restart_no_post_is_lost_or_repeated(run, bus):
    history = [commit(1, 0, "0", "flood 0")]

    def backlog(request):
        cursor = int(request.query.get("cursor", [0])[0])
        return [one for one in history if one["time_us"] >= cursor]

    with Stream(backlog) as stream:
        running = run(source(stream))
        eventually(lambda: running.health()[0].accepted == 1)
        bus.down = True
        history += [commit(1, 10 * n, str(n), f"flood {n}") for n in (1, 2, 3)]
        stream.send(HANG_UP)
        eventually(lambda: running.health()[0].state == "down")
        bus.down = False
        eventually(lambda: running.health()[0].state == "live" and len(bus.texts) == 4)
        running.close()
        history.append(commit(1, 40, "4", "flood 4"))
        run(source(stream))
        eventually(lambda: len(bus.texts) >= 5)
    assert bus.texts == [f"flood {n}" for n in range(5)]
    assert stream.requests[-1].query["cursor"] == [str(START + 25 * 10**6)]


def test_a_stretch_that_the_server_no_longer_has_is_reported_as_a_gap(run, bus):
    def backlog(request):
        late = [
            {"$type": "message", "payload": {"name": "OutdatedCursor"}},
            commit(2, 7200, "b", "x"),
        ]
        error = {"$type": "error", "error": "ConsumerTooSlow"}
        return late if "cursor" in request.query else [commit(2, 0, "a", "flood"), error]

    with Stream(backlog) as stream:
        running = run(source(stream, 2))
        health = eventually(lambda: next((h for h in running.health() if h.gap), None))
    assert health.gap == "2025-09-06 23:06 to 2025-09-07 01:06 UTC"
    assert "ConsumerTooSlow" in health.error
    assert bus.texts == ["flood"]


def test_an_authors_clock_cannot_date_a_post_in_the_future(run, bus):
    with Stream(lambda _: [commit(1, 0, "a", "flood", createdAt="2999-01-01T00:00:00Z")]) as stream:
        run(source(stream))
        (message,) = eventually(lambda: bus.of(FeedMessage))
    assert message.time.timestamp() == START / 10**6


def test_a_refusal_is_waited_out_and_a_redirect_is_not_followed(run):
    with Stream() as other:
        refusals = [(302, {"Location": other.url}), (429, {"Retry-After": "0.4"})]
        with Stream(refuse=lambda _: refusals and refusals.pop()) as stream:
            run(source(stream))
            eventually(lambda: len(stream.requests) >= 3)
    assert stream.requests[1].at - stream.requests[0].at >= 0.39
    assert other.requests == []
