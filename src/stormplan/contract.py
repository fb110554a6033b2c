"""A service's methods, as its proto declares them."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

MAX_MESSAGE_BYTES = 256 << 20


@dataclass(frozen=True, slots=True)
class Method:
    service: str
    name: str
    path: str
    request: type[Message]
    response: type[Message]
    streams_requests: bool
    streams_responses: bool

    @property
    def python_name(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.name).lower()

    @property
    def full_service(self) -> str:
        return self.path.split("/")[1]

    @property
    def is_unary(self) -> bool:
        return not (self.streams_requests or self.streams_responses)

    @property
    def shape(self) -> str:
        """gRPC's name for the kind of call, such as "unary_stream"."""
        sides = (self.streams_requests, self.streams_responses)
        return "_".join("stream" if streams else "unary" for streams in sides)


@cache
def methods(service: str) -> dict[str, Method]:
    stubs = import_module(f"stormplan.v1.{service}_pb2")
    return methods_of(stubs.DESCRIPTOR.services_by_name[service.title()])


def methods_of(declared: Any) -> dict[str, Method]:
    """Return the methods in a service's descriptor."""
    return {
        method.name: Method(
            declared.name.lower(),
            method.name,
            f"/{declared.full_name}/{method.name}",
            GetMessageClass(method.input_type),
            GetMessageClass(method.output_type),
            method.client_streaming,
            method.server_streaming,
        )
        for method in declared.methods
    }
