"""The gRPC server: every call but health is identified, limited, traced and counted here."""

import logging
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Event, Lock, Semaphore, Thread
from urllib.parse import unquote

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from opentelemetry.trace import SpanKind

from stormplan import telemetry
from stormplan.caller import Call
from stormplan.errors import (
    BadInput,
    Busy,
    Cancelled,
    StormplanError,
    Unauthenticated,
    Unavailable,
    is_outage,
)
from stormplan.folder import read_setting
from stormplan.priority import Priority
from stormplan.service import Listener
from stormplan.serving.access import REFUSED, Access, Pass
from stormplan.serving.routes import Route, reflecting
from stormplan.transport import wire

log = logging.getLogger(__name__)

MAX_STREAMS = 512
_COURTESY = 1.0
"""Seconds that a stream gets to end by itself."""
_NO_DEADLINE = 1e9
_OPTIONS = [
    *wire.SIZES,
    # Otherwise a second server would silently share the port.
    ("grpc.so_reuseport", 0),
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
]


@dataclass(eq=False)
class _Open:
    route: Route
    held: Pass
    call: Call
    context: grpc.ServicerContext
    reason: StormplanError | None = None
    """Why the server ended the call."""
    ended_at: float = 0.0

    def end(self, reason: StormplanError) -> None:
        if self.reason is None:
            self.reason, self.ended_at = reason, time.monotonic()
            self.call.end()


class Server:
    def __init__(
        self,
        routes: Iterable[Route],
        access: Access,
        priority: Priority | None = None,
        *,
        workers: int = 8,
        queue: int = 128,
    ) -> None:
        self._access = access
        self._priority = priority or Priority()
        self._workers = Semaphore(workers)
        self._room = {"call": Semaphore(workers + queue), "stream": Semaphore(MAX_STREAMS)}
        self._open: set[_Open] = set()
        self._lock = Lock()
        self._stopped = Event()
        # Admission bounds the threads in use; the spare ones refuse calls and answer health.
        pool = ThreadPoolExecutor(workers + queue + MAX_STREAMS + 64, "call")
        self._server = grpc.server(pool, options=_OPTIONS)
        routes = list(routes)
        self._services = {"", *(route.method.full_service for route in routes)}
        self._server.add_generic_rpc_handlers(
            [self._handler(route) for route in (*routes, reflecting(routes))]
        )
        self._health = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        self.set_healthy(False)

    def listen(self, listener: Listener) -> str:
        """Open a port, 0 for any free one, and return its address."""
        address = wire.join_address(listener.host, listener.port)
        try:
            if listener.cert and listener.key:
                key = read_setting(listener.key, "the TLS key")
                chain = read_setting(listener.cert, "the TLS certificate")
                port = self._server.add_secure_port(
                    address, grpc.ssl_server_credentials([(key, chain)])
                )
            else:
                port = self._server.add_insecure_port(address)
        except RuntimeError as error:
            raise BadInput(
                f"cannot listen on {address}: the port is taken, or the address is not this host's"
            ) from error
        return wire.join_address(listener.host, port)

    def start(self) -> None:
        self._server.start()
        Thread(target=self._watch_tokens, name="tokens", daemon=True).start()

    def set_healthy(self, healthy: bool) -> None:
        states = health_pb2.HealthCheckResponse
        for service in self._services:
            self._health.set(service, states.SERVING if healthy else states.NOT_SERVING)

    def stop(self, grace: float) -> None:
        """Take no more calls, give those that are open `grace` seconds, and end the rest."""
        self._health.enter_graceful_shutdown()
        self._server.stop(grace + 2 * _COURTESY)
        reason = Unavailable("the server is stopping; call again")
        self._wait_for_calls(min(grace, _COURTESY))
        for call in self._calls():
            if call.route.method.streams_responses:
                call.end(reason)
        self._wait_for_calls(grace - _COURTESY)
        for call in self._calls():
            call.end(reason)
        self._wait_for_calls(_COURTESY)
        self._server.stop(_COURTESY).wait()
        self._stopped.set()

    def _calls(self) -> list[_Open]:
        with self._lock:
            return list(self._open)

    def _wait_for_calls(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while self._open and time.monotonic() < end:
            time.sleep(0.02)

    def _watch_tokens(self) -> None:
        while not self._stopped.wait(0.2):
            for call in self._calls():
                try:
                    self._check_token(call)
                except StormplanError as error:
                    call.end(error)
                # A handler that waits for the client's next message cannot send a status.
                if call.reason and time.monotonic() > call.ended_at + _COURTESY:
                    call.context.cancel()

    def _check_token(self, call: _Open) -> None:
        if self._access.revoked(call.held):
            raise Unauthenticated(REFUSED)
        if call.reason:
            raise call.reason

    def _handler(self, route: Route) -> grpc.GenericRpcHandler:
        """Every request is taken as a stream, so that none is read before its token is."""
        answer = partial(self._answer, route)
        handler: grpc.RpcMethodHandler[bytes, bytes]
        if route.method.streams_responses:
            handler = grpc.stream_stream_rpc_method_handler(answer)
        else:
            handler = grpc.stream_unary_rpc_method_handler(lambda *call: [*answer(*call)][-1])
        method = route.method
        return grpc.method_handlers_generic_handler(method.full_service, {method.name: handler})

    def _answer(
        self, route: Route, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[bytes]:
        path, began = route.method.path[1:], time.perf_counter()
        metadata = dict(context.invocation_metadata())
        code, details, caller = grpc.StatusCode.CANCELLED, "", None
        with telemetry.span(path, str(metadata.get(wire.TRACE, "")), SpanKind.SERVER) as span:
            try:
                held = self._access.identify(metadata)
                caller = held.caller.name
                key = unquote(str(metadata.get(wire.KEY, "")))
                with self._admitting(route, held, key, context) as call:
                    yield from self._run(call, requests)
                code = grpc.StatusCode.OK
            except Exception as error:
                code, details = wire.to_status(_public(error, route))
                context.set_trailing_metadata(((wire.OURS, "1"),))
                context.abort(code, details)
            finally:
                seconds = time.perf_counter() - began
                span.set_attribute("rpc.grpc.status_code", code.value[0])
                telemetry.CALLS.labels(path, code.name).inc()
                telemetry.CALL_SECONDS.labels(path).observe(seconds)
                fields = {"method": path, "code": code.name, "caller": caller, "seconds": seconds}
                level = logging.INFO if details else logging.DEBUG
                log.log(level, "%s", details or "call ended", extra={"fields": fields})

    @contextmanager
    def _admitting(
        self, route: Route, held: Pass, key: str, context: grpc.ServicerContext
    ) -> Iterator[_Open]:
        held.caller.require(route.role(), route.method.name)
        remaining = context.time_remaining()
        call = Call(held.caller, key, remaining if remaining < _NO_DEADLINE else None)
        kind = "call" if route.works else "stream"
        with self._access.admitting(held):
            if not self._room[kind].acquire(blocking=False):
                raise Busy(f"the {route.method.service} service's queue is full; try again soon")
            opened = _Open(route, held, call, context)
            try:
                with self._lock:
                    self._open.add(opened)
                if not context.add_callback(call.end):
                    call.end()
                with telemetry.OPEN_CALLS.labels(kind).track_inprogress():
                    yield opened
            except Exception:
                if opened.reason:
                    raise opened.reason from None
                raise
            finally:
                with self._lock:
                    self._open.discard(opened)
                self._room[kind].release()
                call.end()

    def _run(self, opened: _Open, requests: Iterator[bytes]) -> Iterator[bytes]:
        route, call = opened.route, opened.call
        request: Iterator[bytes] | bytes | None = self._checked(opened, requests)
        if not route.method.streams_requests:
            request = next(self._checked(opened, requests), None)
        if request is None:
            raise BadInput("the call holds no request")
        with ExitStack() as stack:
            if route.works:
                while not self._workers.acquire(timeout=0.05):
                    call.check()
                stack.callback(self._workers.release)
                stack.enter_context(self._priority.turn(0))
            call.check()
            for response in route.run(request, call):
                if route.method.streams_responses:
                    self._check_token(opened)
                yield response
        if opened.reason:
            raise opened.reason

    def _checked(self, opened: _Open, requests: Iterator[bytes]) -> Iterator[bytes]:
        try:
            for request in requests:
                self._check_token(opened)
                opened.held.check_size(len(request))
                yield request
            # grpcio may end a cancelled stream as if it were complete; a second read tells them
            # apart, so that half an upload is never taken for the whole.
            next(requests, None)
        except grpc.RpcError as error:
            raise Cancelled("the call was cancelled") from error


def _public(error: Exception, route: Route) -> StormplanError:
    """Return what the caller may know of an error."""
    if isinstance(error, StormplanError):
        return error
    if is_outage(error):
        return Unavailable("Redis cannot be reached")
    log.error("%s failed", route.method.name, exc_info=error)
    return StormplanError(
        f"the {route.method.service} service failed with {type(error).__name__}; "
        f"its log has the details under the trace {telemetry.trace_id()}"
    )
