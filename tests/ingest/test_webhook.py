"""What gateways push."""

import httpx2
import pytest

from stormplan.errors import BadInput
from stormplan.model.messages import FeedMessage, GaugeReading
from stormplan_ingest.sources import webhook

TOKEN = "generated-for-webhook-one"


@pytest.fixture
def hook(run):
    with httpx2.Client(trust_env=False, verify=False) as client:

        def start(**settings):
            running = run({"kind": "webhook"} | settings, location=(22.3, 113.6))

            def post(name="one", headers=None, **options):
                own = {} if "auth" in options else {"Authorization": f"Bearer {TOKEN}"}
                url = running.server.url + name
                return client.post(url, headers=own | (headers or {}), **options)

            post.running = running
            return post

        yield start


def test_json_and_forms_are_taken_once_and_their_senders_hidden(hook, bus):
    post = hook()
    form = {"MessageSid": "SM1", "From": "+8613800000000", "Body": "一楼进水了"}
    assert post(data=form, auth=("any", TOKEN)).json()["accepted"] == 1
    assert post(data=form).json()["repeated"] == 1
    weibo = {
        "id": 7,
        "text": "hi",
        "user": {"id": 5},
        "created_at": "Sun Sep 07 08:00:00 +0800 2025",
    }
    assert post(json=[weibo, {"id": "SM1", "deleted": True}]).json()["deletions"] == 1
    gbk = {"Content-Type": "application/x-www-form-urlencoded; charset=GBK"}
    assert post(content=b"id=9&content=%CD%A3%B5%E7", headers=gbk).status_code == 200
    assert (bus.texts, bus.erased) == (["一楼进水了", "hi", "停电"], ["一楼进水了"])
    first, second, _ = bus.of(FeedMessage)
    assert "13800000000" not in repr(bus.items)
    assert (len(first.author), first.near, second.time.hour) == (16, (22.3, 113.6), 0)


def test_without_its_own_token_nothing_is_taken(hook, bus):
    post, message = hook(), {"text": "hi"}
    refused = [
        post(json=message, headers={"Authorization": ""}),
        post(json=message, headers={"Authorization": "Bearer wrong"}),
        post(json=message, headers={"Authorization": "Basic !"}),
        post(json=message, auth=(TOKEN, "")),
        post("other", json=message),
    ]
    assert [answer.status_code for answer in refused] == [401] * 5
    assert bus.items == []


def test_a_gateway_is_told_what_is_wrong_and_when_to_try_again(hook, bus, monkeypatch):
    monkeypatch.setattr(webhook, "MAX_BYTES", 1000)
    post = hook()
    answer = post(json=[{"text": "fine"}, {"words": "hi"}])
    assert (answer.status_code, "row 2 has no text" in answer.json()["error"]) == (400, True)
    assert post(content=bytes(2000)).status_code == 413
    bus.down = True
    answer = post(json={"id": 1, "text": "help"})
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
    assert post.running.health()[0].state == "down"
    bus.down = False
    assert post(json={"id": 1, "text": "help"}).json()["accepted"] == 1
    assert (bus.texts, post.running.health()[0].state) == (["help"], "live")


def test_gauges_and_alerts_can_be_pushed(hook, bus):
    hook(carries="gauges", gauge="dam")(content=b"time;level\n2025-09-07 08:00;3,5\n")
    hook(carries="alerts")(content=b"<alert/>")
    assert [(r.gauge, r.values) for r in bus.of(GaugeReading)] == [("dam", {"level": 3.5})]
    assert [bulletin.data for bulletin in bus.bulletins] == [b"<alert/>"]


def test_no_port_is_opened_without_a_webhook_nor_with_a_weak_token(run, monkeypatch):
    assert run().server is None
    monkeypatch.setenv("WEAK", "123")
    with pytest.raises(BadInput, match="16 characters"):
        run({"kind": "webhook", "token_env": "WEAK"})
