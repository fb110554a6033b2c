"""What a flood gives way to, and what it is spared."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

from stormplan.model.desk import record
from stormplan.model.triage import Triage
from stormplan.service import Delivery
from stormplan.v1.message_pb2 import FeedMessage, TriagedMessages
from stormplan_desk.record import jobs
from stormplan_desk.service import messages as desk
from stormplan_extractor import messages


class Flows(messages.MessageFlows):
    """Records what reaches the models, and holds triage until it is let go."""

    engine = triager = property(lambda self: self)

    def __init__(self):
        super().__init__(SimpleNamespace(bus=None))
        self.encoded, self.entered, self.free = [], Event(), Event()
        self.free.set()

    def triage(self, texts, near, bulk):
        self.entered.set()
        self.free.wait(30)
        self.encoded += [("triage", text) for text in texts]
        scores = {"category": "caution_and_advice", "urgency": 0.5}
        return [Triage(informative="flood" in text, **scores) for text in texts]

    def triples(self, texts, bulk):
        self.encoded += [("triples", text) for text in texts]
        return []

    def sort(self, *texts):
        """Return what is left to wait for its triples."""
        outputs = self.on_messages([Delivery(FeedMessage(text=text), "") for text in texts])
        waiting = [one.payload for one in outputs if one.subject == "informative"]
        return [Delivery(TriagedMessages.FromString(payload), "") for payload in waiting]


def test_each_text_is_triaged_once_as_it_stands_and_only_the_informative_get_triples():
    flows = Flows()
    repost = "RT @user: #flood here"
    flows.sort("#flood here", "lunch", repost, repost)
    list(flows.on_informative(flows.sort(repost, "lunch")))
    assert flows.encoded == [
        ("triage", "#flood here"),
        ("triage", "lunch"),
        ("triage", repost),
        ("triples", "flood here"),
    ]


def test_no_triples_are_sought_while_a_flood_is_being_triaged(monkeypatch):
    monkeypatch.setattr(messages, "LULL", 0)
    flows, waits = Flows(), Event()
    waiting = flows.sort("flood")
    flows.entered.clear()
    flows.free.clear()
    clock = SimpleNamespace(monotonic=messages.time.monotonic, sleep=lambda _: waits.set())
    monkeypatch.setattr(messages, "time", clock)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(flows.sort, *map(str, range(messages.BATCH)))
        flows.entered.wait(30)
        pool.submit(list, flows.on_informative(waiting))
        assert waits.wait(30)
        flows.free.set()
    assert [kind for kind, _ in flows.encoded] == ["triage"] * (messages.BATCH + 1) + ["triples"]


def test_a_flood_is_filed_only_once_an_officers_job_has_ended(office, monkeypatch):
    filed = []

    def finish(_):
        filed.append(office.counts["triaged"])
        with office.service.record.write("test") as write:
            jobs.move(write, job, state="done")

    flood = office.accept(*map(str, range(desk.FILED_AT_ONCE)))
    monkeypatch.setattr(record, "STUCK", record.STUCK * 100)
    monkeypatch.setattr(office.service, "deployed", True)
    monkeypatch.setattr(desk, "time", SimpleNamespace(monotonic=lambda: 0, sleep=finish))
    with office.service.record.write("test") as write:
        job = jobs.queue(write, "target", "read")
        jobs.move(write, job, state="running")
    office.arrive(flood)
    assert (filed, office.counts["triaged"]) == ([0], desk.FILED_AT_ONCE)
