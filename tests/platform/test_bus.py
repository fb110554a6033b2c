"""The bus, on a real NATS."""

import asyncio
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

import nats
import pytest
from google.protobuf.wrappers_pb2 import StringValue
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.servers import eventually
from stormplan import errors
from stormplan.bus import Outgoing, envelope
from stormplan.bus.jetstream import JetStreamBus
from stormplan.bus.topology import Tuning
from stormplan.priority import Priority
from stormplan.service import Consumption
from stormplan.v1.bus_pb2 import DeadLetter

CONSUMERS = {
    "documents": ["reader"],
    "triples": ["desk"],
    "plans": ["desk", "reader"],
    "events": ["reader"],
    "dead": ["desk"],
}
PATIENT = Tuning(ack_wait=60, retry_delays=(0.01, 0.01, 0.01), trim_every=0.1, keep_last=0)
"""Nothing is delivered twice merely because the machine is slow."""
HASTY = replace(PATIENT, ack_wait=0.5)


@pytest.fixture
def join(nats_server):
    """Connect a replica of a service, which consumes the subjects given handlers."""
    with ExitStack() as stack:

        def join(service="sender", tuning=PATIENT, batch=16, **handlers):
            bus = JetStreamBus(nats_server.url, service, consumers=CONSUMERS, tuning=tuning)
            stack.callback(lambda: bus in join.closed or bus.close())
            eventually(lambda: bus.connection.connected)
            for subject, handler in handlers.items():
                kind = DeadLetter if subject == "dead" else StringValue
                bus.consume(Consumption(subject, kind, batch, 0), handler)
            return bus

        join.closed = []
        yield join


def send(bus, subject, values, key=lambda value: ""):
    bus.publish(Outgoing(subject, StringValue(value=str(v)), str(v)[:20], key(v)) for v in values)


def values(deliveries):
    return [delivery.message.value for delivery in deliveries]


def stored(bus, name):
    info = bus.connection.run(bus.connection.api(f"STREAM.INFO.stormplan-{name}"))
    return info["state"]["messages"]


def drained(bus):
    def idle():
        try:
            return not any(bus.lags().values())
        except errors.Unavailable:
            return False

    eventually(idle)


def test_what_is_sent_before_a_service_starts_reaches_it_in_order_and_in_batches(join):
    sender, batches = join(), []
    send(sender, "documents", range(3000))
    join("reader", batch=100, documents=lambda batch: batches.append(values(batch)))
    drained(sender)
    assert [value for batch in batches for value in batch] == [str(n) for n in range(3000)]
    assert max(map(len, batches)) == 100


def test_each_service_gets_every_message_and_its_replicas_share_them(join):
    desk, first, second, both = [], [], [], threading.Barrier(2, timeout=60)

    def replica(got):
        def handle(batch):
            if not got:
                both.wait()
            got.extend(batch)

        return handle

    join("desk", plans=desk.extend)
    join("reader", plans=replica(first))
    join("reader", plans=replica(second))
    send(sender := join(), "plans", range(200))
    drained(sender)
    assert sorted(values(desk)) == sorted(values(first + second)) == sorted(map(str, range(200)))
    assert first and second


def test_a_message_is_deleted_only_when_every_service_has_finished_it(join):
    late, sender = [], join("desk", plans=lambda _: None)
    send(sender, "plans", range(50))
    send(sender, "triples", range(50))
    join("desk", triples=lambda _: None)
    eventually(lambda: stored(sender, "triples") == 0 == sender.lags()["plans", "desk"])
    assert stored(sender, "plans") == 50
    join("reader", plans=late.extend)
    eventually(lambda: stored(sender, "plans") == 0)
    assert len(late) == 50


def test_a_message_that_waits_for_its_retry_outlasts_the_deletion_of_earlier_ones(join):
    got, tuning = [], replace(PATIENT, retry_delays=(1.0,))

    def read(batch):
        got.extend(values(batch))
        if got == ["good", "shaky"]:
            raise ZeroDivisionError

    send(bus := join("reader", tuning, batch=1, documents=read), "documents", ["good", "shaky"])
    eventually(lambda: got == ["good", "shaky", "shaky"])
    eventually(lambda: stored(bus, "documents") == 0)


def test_a_consumer_ahead_of_its_stream_skips_nothing(join, nats_server):
    """As after a power cut, which kept the consumer's file and lost the stream's newest."""
    got, tuning = [], replace(PATIENT, trim_every=600)
    bus = join("reader", tuning, documents=got.extend)
    send(bus, "documents", range(5))
    drained(bus)
    stream = nats_server.folder / "jetstream/$G/streams/stormplan-documents"
    eventually(lambda: any(file.stat().st_size for file in stream.glob("obs/reader/o.dat")))
    nats_server.kill()
    shutil.rmtree(stream / "msgs")
    nats_server.start()
    send(bus, "documents", ["after"])
    eventually(lambda: "after" in values(got))


def test_a_repeat_is_dropped_and_outputs_carry_their_derived_id_and_the_trace(join):
    inputs, outputs, parent = [], [], f"00-{'a' * 32}-{'b' * 16}-01"

    def read(batch):
        inputs.extend(batch)
        return [delivery.derive("triples", delivery.message) for delivery in batch]

    join("reader", documents=read)
    sender = join("desk", triples=outputs.extend)
    for _ in range(2):
        sender.publish([Outgoing("documents", StringValue(), "预案 1\r\n", "案", parent)])
    eventually(lambda: outputs)
    drained(sender)
    (received,), (output,) = inputs, outputs
    assert (received.id, received.key) == ("预案 1\r\n", "案")
    assert output.id == received.derive("triples", StringValue()).id
    assert output.trace.split("-")[1] == "a" * 32


@given(st.text(min_size=1), st.text())
def test_any_id_and_key_survive_the_headers(id, key):
    sealed = envelope.seal(Outgoing("events", b"x", id, key))
    assert all(value.isascii() and value.split() == [value] for value in sealed.headers.values())
    assert envelope.unseal(sealed.payload, sealed.headers, "") == (b"x", id, key, "")


def test_poison_dies_with_its_reason_and_holds_up_nothing(join):
    done, letters, tries = set(), [], Counter()

    def read(batch):
        for value in values(batch):
            tries[value] += len(batch) == 1
            if value == "3":
                raise errors.BadInput("page 3 is a scan")
            if value == "7":
                raise ZeroDivisionError("bug")
        done.update(values(batch))

    desk = join("desk", dead=letters.extend)
    desk.publish([Outgoing("documents", b"\xff\xff", "garbage")])
    send(desk, "documents", range(20))
    join("reader", documents=read)
    eventually(lambda: len(letters) == 3)
    drained(desk)
    assert done == set(map(str, range(20))) - {"3", "7"}
    found = {letter.message.id: letter.message for letter in letters}
    assert (found["3"].reason, found["3"].attempts) == ("page 3 is a scan", 1)
    assert (found["7"].reason, found["7"].attempts) == ("ZeroDivisionError('bug')", 4)
    assert (found["garbage"].payload, found["garbage"].service) == (b"\xff\xff", "reader")
    assert (tries["3"], tries["7"]) == (1, 4)
    assert desk.dead.counts() == {"documents": 3}


def test_a_retried_dead_message_keeps_its_id_and_goes_only_to_the_service_that_failed(join):
    desk, reader, mended = [], [], threading.Event()

    def read(batch):
        if not mended.is_set():
            raise errors.BadInput("not yet")
        reader.extend(batch)

    join("reader", plans=read)
    bus = join("desk", plans=desk.extend, dead=lambda _: None)
    send(bus, "plans", ["a", "b"])
    eventually(lambda: bus.dead.counts()["plans"] == 2)
    mended.set()
    (first,), (second,) = bus.dead.find("plans", "a"), bus.dead.find(id="b")
    bus.dead.retry(first)
    bus.dead.drop(second)
    drained(bus)
    assert [delivery.id for delivery in reader] == ["a"]
    assert values(desk) == ["a", "b"]
    assert list(bus.dead.find()) == []


def test_an_outage_is_waited_out_in_order_and_kills_no_message(join):
    got, outages = [], iter(range(4))

    def read(batch):
        if next(outages, None) is not None:
            raise errors.Unavailable("the database is down")
        got.extend(batch)

    send(sender := join(), "documents", range(40))
    join("reader", replace(PATIENT, retry_delays=()), documents=read)
    drained(sender)
    assert values(got) == [str(n) for n in range(40)]
    assert not sender.dead.counts()


def test_long_work_is_not_handed_to_another_replica(join):
    tuning, got = replace(PATIENT, ack_wait=4), []

    def read(batch):
        got.extend(batch)
        time.sleep(4.5)

    for _ in range(2):
        bus = join("reader", tuning, documents=read)
    send(bus, "documents", ["long"])
    drained(bus)
    assert values(got) == ["long"]


def test_a_large_payload_travels_by_reference_and_is_swept_only_when_finished(join):
    large, got, sender = "台" * 1_500_000, [], join()

    send(sender, "plans", [large])
    join("desk", plans=got.extend)
    eventually(lambda: sender.lags()["plans", "desk"] == 0)
    sender.sweep(margin=60)
    join("reader", plans=got.extend)
    drained(sender)
    assert values(got) == [large, large]
    eventually(lambda: sender.sweep(margin=0) or stored(sender, "payloads") == 0)


def test_a_cluster_is_not_asked_to_drop_repeats_and_they_keep_their_id(join):
    sender, got = join(), []
    send(sender, "documents", ["first"])
    sender._topology.tuning = replace(PATIENT, replicas=3)
    send(sender, "documents", ["twice", "twice"])
    drained(join("reader", documents=got.extend))
    assert [delivery.id for delivery in got] == ["first", "twice", "twice"]


def test_the_stores_are_made_before_they_are_needed(join):
    (bus := join()).lags()
    assert [stored(bus, name) for name in ("attempts", "leases", "payloads")] == [0, 0, 0]


def test_a_large_message_can_die_and_be_retried(join):
    large, got = "x" * 2_000_000, []

    def read(batch):
        got.extend(batch)
        if len(got) == 1:
            raise errors.BadInput("once")

    send(bus := join("reader", documents=read), "documents", [large])
    bus.dead.retry(*eventually(lambda: list(bus.dead.find())))
    eventually(lambda: values(got) == [large, large])


def test_a_batch_larger_than_a_pull_arrives_whole(join):
    got, sent = [], [f"{n:020}" + "x" * 400_000 for n in range(30)]
    send(sender := join(), "documents", sent)
    join("reader", documents=got.extend)
    drained(sender)
    assert values(got) == sent


def test_a_full_subject_refuses_the_sender_and_takes_more_once_drained(join):
    tuning, got = replace(PATIENT, capacity=10), []
    send(sender := join(tuning=tuning), "documents", range(10))
    with pytest.raises(errors.Busy, match="documents is full"):
        send(sender, "documents", ["one more"])
    join("reader", tuning, documents=got.extend)
    drained(sender)
    eventually(lambda: stored(sender, "documents") == 0)
    send(sender, "documents", ["later"])
    drained(sender)
    assert values(got) == [*map(str, range(10)), "later"]


def test_replicas_split_the_partitions_and_keep_each_key_in_order(join):
    tuning, seen = replace(PATIENT, ack_wait=3), []

    def start(name):
        def handle(batch):
            seen.extend((name, delivery.key, int(delivery.message.value)) for delivery in batch)

        return join("reader", tuning, events=handle)

    numbers = iter(range(10**9))

    def more():
        send(sender, "events", [next(numbers) for _ in range(64)], lambda n: f"case {n % 32}")
        drained(sender)
        return {name for name, _, _ in seen[-64:]}

    sender, first = join(tuning=tuning), start("first")
    assert more() == {"first"}
    second = start("second")
    # NATS may drop a message at the instant of a handover; it then comes late, as a retried one.
    eventually(lambda: [len(bus._lanes[0]._lanes) for bus in (first, second)] == [4, 4])
    assert more() == {"first", "second"}
    first.close()
    join.closed.append(first)
    assert more() == {"second"}
    for case in range(32):
        order = list(dict.fromkeys(n for _, key, n in seen if key == f"case {case}"))
        assert order == list(range(case, len(order) * 32, 32))
    assert {n for _, _, n in seen} == set(range(next(numbers)))


def test_a_message_on_its_way_to_a_replica_that_stops_is_handed_back(join):
    got, tuning = [], replace(PATIENT, ack_wait=600)
    sender, first = join(tuning=tuning), join("reader", tuning, documents=got.extend)
    send(sender, "documents", ["first"])
    drained(sender)

    async def stop_before_reading_it():
        send(sender, "documents", ["second"])
        time.sleep(0.1)
        first._lanes[0].stop()

    first.connection.run(stop_before_reading_it())
    first.stop_consuming(60)
    join("reader", tuning, documents=got.extend)
    eventually(lambda: values(got) == ["first", "second"])


def test_nothing_is_lost_when_nats_is_killed_midway(join, nats_server):
    got, tuning = set(), replace(HASTY, publish_patience=120)

    def read(batch):
        return [delivery.derive("triples", delivery.message) for delivery in batch]

    join("reader", tuning, documents=read)
    sender = join("desk", tuning, triples=lambda batch: got.update(values(batch)))
    sending = threading.Thread(target=send, args=(sender, "documents", range(3000)))
    sending.start()
    eventually(lambda: got)
    nats_server.kill()
    nats_server.start()
    sending.join()
    eventually(lambda: len(got) == 3000)
    assert not sender.dead.counts()


def test_a_sender_is_told_that_nats_is_down_and_streams_return_if_it_comes_back_empty(
    join, nats_server
):
    got = []
    reader = join("reader", documents=got.extend)
    drained(reader)
    hasty = join(tuning=replace(PATIENT, publish_patience=0.1))
    nats_server.kill()
    with pytest.raises(errors.Unavailable, match="NATS cannot store"):
        send(hasty, "plans", ["lost"])
    shutil.rmtree(nats_server.folder / "jetstream")
    nats_server.start()
    send(reader, "documents", ["after"])
    eventually(lambda: values(got) == ["after"])


def test_a_handler_that_does_not_come_back_is_found_stuck(join):
    free = threading.Event()
    tuning = replace(PATIENT, longest_batch=0.05)
    reader = join("reader", tuning, documents=lambda batch: free.wait(120) and None)
    assert reader.stuck() == []
    send(reader, "documents", ["endless"])
    assert eventually(reader.stuck) == ["documents"]
    free.set()
    drained(reader)
    assert reader.stuck() == []


CRASHING = """
import os, sys, threading, time
from google.protobuf.wrappers_pb2 import StringValue
from stormplan.bus.jetstream import JetStreamBus
from stormplan.bus.topology import Tuning
from stormplan.service import Consumption

def read(batch):
    if any(delivery.id == "poison" for delivery in batch):
        os._exit(9)
    print(*(delivery.id for delivery in batch), flush=True)

url = input()
while True:
    # A fork is safe here: gRPC is not loaded, and only the children start threads.
    assert "grpc" not in sys.modules and threading.active_count() == 1
    if os.fork() == 0:
        bus = JetStreamBus(url, "reader", consumers={"documents": ["reader"], "dead": ["desk"]},
                           tuning=Tuning(ack_wait=0.5))
        bus.consume(Consumption("documents", StringValue, 16, 0), read)
        while not bus.connection.connected or bus.lags()["documents", "reader"]:
            time.sleep(0.05)
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


def test_a_message_that_kills_its_service_dies_alone(join, nats_server):
    send(sender := join(tuning=HASTY), "documents", ["a", "b", "poison", "c", "d"])
    ran = subprocess.run(
        [sys.executable, "-c", CRASHING],
        input=nats_server.url,
        stdout=subprocess.PIPE,
        text=True,
        timeout=120,
    )
    assert set(ran.stdout.split()) == {"a", "b", "c", "d"}
    (filed,) = sender.dead.find()
    assert filed.letter.id == "poison"
    assert filed.letter.reason == "the reader service dies on this message"


def test_another_program_can_publish_with_plain_jetstream(join, nats_server):
    got = []
    drained(join("reader", documents=got.extend))

    async def publish():
        async with await nats.connect(nats_server.url) as client:
            for _ in range(2):
                payload = StringValue(value="plain").SerializeToString()
                await client.jetstream().publish("stormplan.v1.documents", payload)

    asyncio.run(publish())
    eventually(lambda: values(got) == ["plain", "plain"])
    assert got[0].id != got[1].id


def test_bulk_work_waits_for_urgent_work_but_not_for_ever(monkeypatch):
    priority, order = Priority(), []

    def bulk():
        with priority.turn(1):
            order.append("bulk")

    with priority.turn(0):
        with monkeypatch.context() as patch:
            patch.setattr("stormplan.priority.PATIENCE", 0.01)
            bulk()
        monkeypatch.setattr("stormplan.priority.PATIENCE", 60)
        waiting = threading.Thread(target=bulk)
        waiting.start()
        waiting.join(0.1)
        order.append("urgent")
    waiting.join()
    assert order == ["bulk", "urgent", "bulk"]
