"""Services reached by gRPC."""

import copy
import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import quote

import grpc

from stormplan import trace
from stormplan.caller import Call, Caller
from stormplan.contract import Method, methods
from stormplan.convert import from_proto
from stormplan.errors import BadInput, Cancelled, Overdue, StormplanError, Unavailable
from stormplan.folder import read_setting, setting
from stormplan.model.deployment import ServiceReport
from stormplan.transport import wire
from stormplan.v1.monitor_pb2 import ServiceReportRequest

ANY = "*"
"""Stands for every service in a table of addresses."""
REPORT_SECONDS = 3.0
_PREAMBLE = re.compile(r".*last error: \w+: (ipv[46]:\S+ )?")
_OPTIONS = [
    *wire.SIZES,
    # A restarted service is found again at once.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.http2.max_pings_without_data", 0),
    # A container may come back at another address; by default a name is asked for every 30 s.
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
    # Spares a thread for each call that the gateway passes on.
    ("SingleThreadedUnaryStream", 1),
    # A name with several addresses is a service's replicas.
    ("grpc.lb_policy_name", "round_robin"),
]
# A caller may be on a slow line, and learns of a vanished host within a minute.
_AFAR = [("grpc.keepalive_time_ms", 30_000), ("grpc.http2.ping_timeout_ms", 20_000)]
# A service must not lose its workers to a peer that is paused or cut off. gRPC answers pings
# without Python's lock, so a peer that is merely busy keeps its calls.
_BETWEEN_SERVICES = [
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),
    # This one is the time that a connection may take to open.
    ("grpc.min_reconnect_backoff_ms", 3000),
]


class RemoteTransport:
    def __init__(
        self,
        servers: str | Mapping[str, str],
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        """`servers` is one address, or each service's."""
        self.addresses = {ANY: servers} if isinstance(servers, str) else dict(servers)
        self.timeout = timeout
        token = (setting("token") or "" if token is None else token).strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise BadInput("the token holds a space or a character that no token has")
        self._authorization = [(wire.AUTHORIZATION, f"Bearer {token}")] if token else []
        self._caller: Caller | None = None
        ca = os.environ.get("STORMPLAN_TLS_CA") if ca is None else ca
        roots = read_setting(Path(ca), "the certificate to trust") if ca else None
        options = [*_OPTIONS, *(_AFAR if ANY in self.addresses else _BETWEEN_SERVICES)]
        self._channels = {name: _channel(at, roots, options) for name, at in self.addresses.items()}
        self._callables: dict[tuple[Method, str, bool], Any] = {}

    def acting_for(self, caller: Caller) -> "RemoteTransport":
        view = copy.copy(self)
        view._caller = caller
        return view

    def call(self, method: Method, request: Any, key: str) -> Any:
        if method.streams_requests:
            with closing(self._exchange(method, request, key, self.timeout)) as responses:
                return next(responses)
        try:
            return self._callable(method, method.shape, False)(
                request, self.timeout, self._metadata(key)
            )
        except grpc.RpcError as error:
            raise self._error(method, error) from None

    def stream(self, method: Method, request: Any, key: str) -> Generator[Any, None, None]:
        return self._exchange(method, request, key, None)

    def forward(self, method: Method, request: Any, call: Call) -> Generator[bytes, None, None]:
        """Pass on a call's serialized messages, with its caller, deadline and cancellation."""
        view = self.acting_for(call.caller)
        return view._exchange(method, request, call.key, call.remaining(), call)

    def reports(self) -> dict[str, ServiceReport]:
        with ThreadPoolExecutor(max(1, len(self.addresses))) as pool:
            return dict(zip(self.addresses, pool.map(self._report, self.addresses), strict=True))

    def close(self) -> None:
        if self._caller is None:
            for channel in self._channels.values():
                channel.close()

    def _report(self, service: str) -> ServiceReport:
        method = replace(methods("monitor")["Report"], service=service)
        request = ServiceReportRequest(service=service)
        try:
            (report,) = self._exchange(method, request, "", REPORT_SECONDS)
        except Overdue:
            return ServiceReport(f"gave no answer in {REPORT_SECONDS:g} s")
        except StormplanError as error:
            return ServiceReport(str(error))
        return from_proto(ServiceReport, report)

    def _exchange(
        self,
        method: Method,
        request: Any,
        key: str,
        timeout: float | None,
        behalf: Call | None = None,
    ) -> Generator[Any, None, None]:
        """Yield the responses of any call; a unary one is made as a stream, to be cancellable."""
        start = self._callable(
            method, "unary_stream" if method.is_unary else method.shape, bool(behalf)
        )
        awaited = method.shape == "stream_unary"
        start = start.future if awaited else start
        feed = _Feed(request if method.streams_requests else ())
        rpc = start(
            iter(feed) if method.streams_requests else request, timeout, self._metadata(key)
        )
        feed.attach(rpc)
        if behalf:
            behalf.on_end(rpc.cancel)
        try:
            yield from [rpc.result()] if awaited else rpc
        except grpc.FutureCancelledError:
            raise feed.error or Cancelled("the call was cancelled") from None
        except grpc.RpcError as error:
            raise feed.error or self._error(method, error) from None
        finally:
            rpc.cancel()

    def _callable(self, method: Method, shape: str, raw: bool) -> Any:
        if (method, shape, raw) not in self._callables:
            channel = self._channels.get(method.service) or self._channels.get(ANY)
            if channel is None:
                raise Unavailable(f"the {method.service} service is not part of this deployment")
            codec = () if raw else (method.request.SerializeToString, method.response.FromString)
            self._callables[method, shape, raw] = getattr(channel, shape)(method.path, *codec)
        return self._callables[method, shape, raw]

    def _metadata(self, key: str) -> list[tuple[str, str | bytes]]:
        metadata: list[tuple[str, str | bytes]] = [*self._authorization]
        if key:
            metadata.append((wire.KEY, quote(key)))
        if parent := trace.current.get():
            metadata.append((wire.TRACE, parent))
        if self._caller:
            metadata.append((wire.CALLER, wire.encode_caller(self._caller)))
        return metadata

    def _error(self, method: Method, error: grpc.RpcError) -> StormplanError:
        code, details = error.code(), error.details() or ""
        ours = any(item.key == wire.OURS for item in error.trailing_metadata() or ())
        if code == grpc.StatusCode.DEADLINE_EXCEEDED:
            return Overdue()
        # gRPC itself cancels a call that reaches a server just as it begins to stop.
        if code == grpc.StatusCode.CANCELLED and method.is_unary and not ours:
            code, details = grpc.StatusCode.UNAVAILABLE, "the call was cut off; call again"
        if ours or code != grpc.StatusCode.UNAVAILABLE:
            return wire.from_status(code, details)
        if method.service in self.addresses:
            where = f"the {method.service} service at {self.addresses[method.service]}"
        else:
            where = f"the server at {self.addresses[ANY]}"
        return Unavailable(f"{where} cannot be reached: {_PREAMBLE.sub('', details)}")


class _Feed:
    """Streamed requests, whose source's error cancels the call and reaches the caller."""

    def __init__(self, requests: Iterable[Any]) -> None:
        self.error: Exception | None = None
        self._requests = requests
        self._attached = Event()

    def attach(self, rpc: Any) -> None:
        self._rpc = rpc
        self._attached.set()

    def __iter__(self) -> Iterator[Any]:
        try:
            yield from self._requests
        except Exception as error:
            self.error = error
            self._attached.wait()
            self._rpc.cancel()


def _channel(address: str, roots: bytes | None, options: list[tuple[str, Any]]) -> grpc.Channel:
    """A token never leaves the host unencrypted."""
    if wire.is_loopback(wire.host_of(address)) and roots is None:
        return grpc.insecure_channel(f"dns:///{address}", options)
    return grpc.secure_channel(f"dns:///{address}", grpc.ssl_channel_credentials(roots), options)
