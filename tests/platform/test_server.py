"""The serving layer, on a service of small methods that do as the test says."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
from google.protobuf.wrappers_pb2 import StringValue
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client import REGISTRY

from benchmarks.servers import eventually
from stormplan import errors, telemetry, trace
from stormplan.caller import Caller
from stormplan.contract import Method
from stormplan.gateway.tokens import Tokens
from stormplan.service import Listener
from stormplan.serving import access
from stormplan.serving.routes import Route, forwarding, typed
from stormplan.serving.server import Server
from stormplan.transport.remote import RemoteTransport

SERVICE_TOKEN = "s" * 32
ASK, FOLLOW, SEND, TALK = METHODS = [
    Method("probe", name, f"/test.Probe/{name}", StringValue, StringValue, *streams)
    for name, streams in {
        "Ask": (False, False),
        "Follow": (False, True),
        "Send": (True, False),
        "Talk": (True, True),
    }.items()
]
NOTHING = StringValue()


def text(value):
    return StringValue(value=value)


class Probe:
    """A server whose every method runs `handler`, reached directly or through a gateway."""

    def __init__(self, stack, folder, forwarded):
        self.stack, self.forwarded, self.tokens = stack, forwarded, Tokens(folder)

    def start(self, handler, role="viewer", **limits):
        self.server, self.address = self._serve(
            [Route(m, lambda: role, typed(m, handler), m.is_unary) for m in METHODS], **limits
        )
        if self.forwarded:
            peers = self.connect(SERVICE_TOKEN)
            _, self.address = self._serve(forwarding(m, peers) for m in METHODS)
        return self.client("duty officer", "officer")

    def _serve(self, routes, **limits):
        server = Server(routes, access.Access(self.tokens, SERVICE_TOKEN), **limits)
        address = server.listen(Listener())
        server.start()
        self.stack.callback(server.stop, 0)
        return server, address

    def client(self, *token, timeout=None, **limits):
        return self.connect(self.tokens.create(*token, **limits).secret, timeout)

    def connect(self, token, timeout=None):
        transport = RemoteTransport(self.address, token, timeout=timeout)
        self.stack.callback(transport.close)
        return transport


@pytest.fixture(params=["direct", "through a gateway"])
def probe(request, tmp_path):
    with ExitStack() as stack:
        yield Probe(stack, tmp_path, request.param != "direct")


@pytest.fixture
def pool():
    with ThreadPoolExecutor(16) as threads:
        yield threads


def endless(request, call):
    yield text("first")
    call.ended.wait(60)


def test_every_shape_of_call_is_answered(probe):
    def handler(request, call):
        if isinstance(request, StringValue):
            return iter([request] * 3) if request.value == "thrice" else request
        first = next(request)
        if first.value == "join":
            return text("".join(part.value for part in request))
        return (text(part.value.upper()) for part in request)

    client = probe.start(handler)
    assert client.call(ASK, text("台风"), "") == text("台风")
    assert client.call(ASK, NOTHING, "") == NOTHING
    assert list(client.stream(FOLLOW, text("thrice"), "")) == [text("thrice")] * 3
    assert client.call(SEND, map(text, ["join", "a", "b"]), "") == text("ab")
    assert list(client.stream(TALK, map(text, ["", "a", "b"]), "")) == [text("A"), text("B")]


def test_a_handler_sees_the_caller_and_the_idempotency_key(probe):
    probe.start(lambda _, call: text(repr((call.caller, call.key))))
    client = probe.client("省水利厅", "agency", ["省水利厅"])
    caller = Caller(name="省水利厅", role="agency", actors=("省水利厅",))
    assert client.call(ASK, NOTHING, "第1次 100%\n").value == repr((caller, "第1次 100%\n"))


def test_each_error_arrives_as_itself(probe):
    def handler(request, call):
        raise getattr(errors, request.value)("plan.pdf: 第3页")

    client = probe.start(handler)
    for name, kind in vars(errors).items():
        if isinstance(kind, type) and kind is not errors.Overdue:
            with pytest.raises(errors.StormplanError) as raised:
                client.call(ASK, text(name), "")
            assert (type(raised.value), str(raised.value)) == (kind, "plan.pdf: 第3页")


def test_a_long_message_is_cut_and_keeps_its_kind(probe):
    def handler(request, call):
        raise errors.BadInput("错" * 20_000)

    with pytest.raises(errors.BadInput, match=r"^错+…$"):
        probe.start(handler).call(ASK, NOTHING, "")


def test_a_fault_shows_its_trace_and_none_of_its_details(probe):
    def handler(request, call):
        raise KeyError("private")

    with pytest.raises(errors.StormplanError, match=r"KeyError; .* trace [0-9a-f]{32}$") as raised:
        probe.start(handler).call(ASK, NOTHING, "")
    assert "private" not in str(raised.value)


def test_bytes_that_are_no_request_are_bad_input(probe):
    probe.start(lambda request, _: request)
    metadata = [("authorization", f"Bearer {probe.tokens.admin()}")]
    with grpc.insecure_channel(probe.address) as channel, pytest.raises(grpc.RpcError) as raised:
        channel.unary_unary(ASK.path)(b"\xff\xff", metadata=metadata)
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_too_low_a_role_never_reaches_the_handler(probe):
    calls = []
    probe.start(lambda request, _: calls.append(request), role="officer")
    with pytest.raises(errors.Forbidden, match="Ask needs the role officer, and press is viewer"):
        probe.client("press", "viewer").call(ASK, NOTHING, "")
    assert not calls


def test_only_a_service_may_call_in_another_name(probe):
    officer = probe.start(lambda _, call: text(call.caller.name))
    chief = Caller(name="chief", role="admin")
    assert probe.connect(SERVICE_TOKEN).acting_for(chief).call(ASK, NOTHING, "") == text("chief")
    with pytest.raises(errors.Unauthenticated):
        officer.acting_for(chief).call(ASK, NOTHING, "")


def test_revoking_a_token_ends_its_streams_and_no_others(probe):
    client = probe.start(endless)
    mine = client.stream(FOLLOW, NOTHING, "")
    other = probe.client("other", "viewer")
    assert next(mine) == text("first")
    probe.tokens.revoke("duty officer")
    with pytest.raises(errors.Unauthenticated):
        next(mine)
    with pytest.raises(errors.Unauthenticated):
        client.call(ASK, NOTHING, "")
    assert next(other.stream(FOLLOW, NOTHING, "")) == text("first")


def test_revoking_ends_a_stream_that_waits_for_the_client(probe):
    client, done = probe.start(lambda requests, _: requests), threading.Event()

    def requests():
        yield text("hello")
        done.wait(60)

    talk = client.stream(TALK, requests(), "")
    assert next(talk) == text("hello")
    probe.tokens.revoke("duty officer")
    with pytest.raises((errors.Cancelled, errors.Unauthenticated)):
        next(talk)
    done.set()


def test_a_deadline_reaches_the_handler_and_ends_its_work(probe):
    remaining, ended = [], threading.Event()

    def handler(request, call):
        remaining.append(call.remaining())
        if request.value:
            call.on_end(ended.set)
            ended.wait(60)
        return request

    probe.start(handler).call(ASK, NOTHING, "")
    probe.client("patient", "viewer", timeout=100).call(ASK, NOTHING, "")
    assert remaining[0] is None
    assert 0 < remaining[1] < 110
    with pytest.raises(errors.Overdue):
        probe.client("hasty", "viewer", timeout=0.3).call(ASK, text("wait"), "")
    assert len(remaining) == 2 or ended.wait(60)


def test_closing_a_stream_ends_its_handler(probe):
    ended = threading.Event()

    def handler(request, call):
        call.on_end(ended.set)
        return endless(request, call)

    stream = probe.start(handler).stream(FOLLOW, NOTHING, "")
    next(stream)
    stream.close()
    assert ended.wait(60)


def test_half_an_upload_is_never_taken_for_the_whole(probe):
    committed, got, ended = [], threading.Semaphore(0), threading.Semaphore(0)

    def handler(requests, call):
        try:
            for _ in requests:
                got.release()
            committed.append(True)
            return NOTHING
        finally:
            ended.release()

    def requests():
        yield text("a")
        got.acquire()
        raise errors.BadInput("line 2 is broken")

    client = probe.start(handler)
    for _ in range(40):
        with pytest.raises(errors.BadInput, match="line 2"):
            client.call(SEND, requests(), "")
        ended.acquire()
    assert not committed


def test_a_full_queue_refuses_at_once_and_health_still_answers(probe, pool):
    release = threading.Event()
    client = probe.start(lambda request, _: release.wait(60) and request, workers=1, queue=2)
    calls = [pool.submit(client.call, ASK, NOTHING, "") for _ in range(5)]
    eventually(lambda: sum(call.done() for call in calls) == 2)
    assert all(isinstance(call.exception(), errors.Busy) for call in calls if call.done())
    with grpc.insecure_channel(probe.address) as channel:
        assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status
    release.set()
    assert sum(call.exception() is None for call in calls) == 3


def test_rate_and_size_limits_bind_one_token(probe):
    officer = probe.start(lambda request, _: request)
    slow = probe.client("slow", "viewer", rate=0.001)
    slow.call(ASK, NOTHING, "")
    with pytest.raises(errors.Busy, match=r"may make 0\.001 calls a second"):
        slow.call(ASK, NOTHING, "")
    large = text("x" * 5_000_000)
    with pytest.raises(errors.BadInput, match="may send 1 MB"):
        probe.client("small", "viewer", megabytes=1).call(ASK, large, "")
    assert officer.call(ASK, large, "") == large


def test_one_token_cannot_hold_every_stream(probe, monkeypatch):
    monkeypatch.setattr(access, "MAX_OPEN_CALLS", 3)
    client = probe.start(endless)
    streams = [client.stream(FOLLOW, NOTHING, "") for _ in range(4)]
    assert [next(stream) for stream in streams[:3]] == [text("first")] * 3
    with pytest.raises(errors.Busy, match="3 calls open"):
        next(streams[3])


def test_a_drain_finishes_calls_ends_streams_and_takes_no_more(probe, pool):
    started, release = threading.Event(), threading.Event()

    def handler(request, call):
        if not request.value:
            return endless(request, call)
        started.set()
        return release.wait(60) and request

    client = probe.start(handler)
    stream = client.stream(FOLLOW, NOTHING, "")
    next(stream)
    call = pool.submit(client.call, ASK, text("slow"), "")
    assert started.wait(60)
    stopping = pool.submit(probe.server.stop, 60)
    with pytest.raises(errors.Unavailable, match="stopping"):
        next(stream)
    with pytest.raises(errors.Unavailable, match="cannot be reached"):
        client.call(ASK, text("late"), "")
    release.set()
    assert call.result() == text("slow")
    stopping.result()


def test_a_second_server_cannot_share_the_port(probe):
    probe.start(endless)
    second = Server([], access.Access(probe.tokens, SERVICE_TOKEN))
    with pytest.raises(errors.BadInput, match="port is taken"):
        second.listen(Listener(port=int(probe.address.rpartition(":")[2])))


def test_a_trace_continues_in_the_handler(probe):
    client = probe.start(lambda *_: text(trace.current.get()))
    reset = trace.current.set(f"00-{'a' * 32}-{'b' * 16}-01")
    _, trace_id, span_id, _ = client.call(ASK, NOTHING, "").value.split("-")
    trace.current.reset(reset)
    assert trace_id == "a" * 32
    assert span_id != "b" * 16


def test_a_refusal_is_counted_and_logged_without_the_token(probe, caplog):
    labels = {"method": "test.Probe/Ask", "code": "UNAUTHENTICATED"}
    before = REGISTRY.get_sample_value("stormplan_calls_total", labels) or 0
    probe.start(endless)
    with caplog.at_level(logging.INFO, "stormplan"), pytest.raises(errors.Unauthenticated):
        probe.connect("sp_wrong").call(ASK, NOTHING, "")
    assert REGISTRY.get_sample_value("stormplan_calls_total", labels) == before + 1
    (line,) = [
        telemetry.JsonLines("probe").format(r) for r in caplog.records if "token" in r.message
    ]
    assert json.loads(line).items() >= labels.items()
    assert "sp_wrong" not in line


def test_a_log_hides_the_password_in_a_url():
    record = logging.makeLogRecord({"msg": "no postgresql://desk:hunter2@db/x or redis://:pw@h"})
    message = json.loads(telemetry.JsonLines("desk").format(record))["message"]
    assert message == "no postgresql://desk:***@db/x or redis://:***@h"
