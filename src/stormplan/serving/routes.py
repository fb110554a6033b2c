"""What answers each gRPC method: a service here, a service elsewhere, or reflection."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError
from grpc_reflection.v1alpha import reflection, reflection_pb2

from stormplan import catalog
from stormplan.caller import Call, Role
from stormplan.contract import Method, methods, methods_of
from stormplan.convert import to_proto
from stormplan.errors import BadInput
from stormplan.model.deployment import ServiceReport
from stormplan.service import Loaded
from stormplan.transport.remote import RemoteTransport

HEALTH = "grpc.health.v1.Health"


@dataclass(frozen=True, slots=True)
class Route:
    method: Method
    role: Callable[[], Role]
    """Asked late, since a service may be loaded only on first use."""
    run: Callable[[Any, Call], Iterable[bytes]]
    """From the serialized request, or an iterator of them, to the serialized responses."""
    works: bool = False
    """Whether the call takes one of the workers."""


def hosted(name: str, service: Callable[[str], Loaded]) -> list[Route]:
    def route(method: Method) -> Route:
        def run(request: Any, call: Call) -> Iterator[bytes]:
            with catalog.needing(catalog.manifest(name).extra, method.name):
                yield from typed(method, service(name).handler(method).run)(request, call)

        return Route(method, lambda: service(name).handler(method).role, run, method.is_unary)

    return [route(method) for method in methods(name).values()]


def forwarding(method: Method, peers: RemoteTransport) -> Route:
    """The service itself checks the caller's role."""
    return Route(method, lambda: "viewer", partial(peers.forward, method))


def monitor(report: Callable[[str], ServiceReport]) -> Route:
    method = methods("monitor")["Report"]
    answer = typed(method, lambda request, _: to_proto(method.response, report(request.service)))
    return Route(method, lambda: "admin", answer)


def reflecting(routes: Iterable[Route]) -> Route:
    (method,) = methods_of(reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]).values()
    names = {HEALTH, reflection.SERVICE_NAME, *(route.method.full_service for route in routes)}
    servicer: Any = reflection.ReflectionServicer(sorted(names))
    return Route(method, lambda: "viewer", typed(method, servicer.ServerReflectionInfo))


def typed(
    method: Method, handler: Callable[[Any, Call], Any]
) -> Callable[[Any, Call], Iterator[bytes]]:
    def parse(data: bytes) -> Any:
        try:
            return method.request.FromString(data)
        except DecodeError as error:
            raise BadInput(f"the request is no {method.request.DESCRIPTOR.full_name}") from error

    def run(request: Any, call: Call) -> Iterator[bytes]:
        answer = handler(map(parse, request) if method.streams_requests else parse(request), call)
        for response in answer if method.streams_responses else [answer]:
            yield response.SerializeToString()

    return run
