"""The one client: a typed module for each service, over either transport."""

from collections.abc import Generator, Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

from google.protobuf.message import Message

from stormplan.contract import methods
from stormplan.transport import Transport

if TYPE_CHECKING:
    from stormplan.client.advisor import Advisor
    from stormplan.client.cloner import Cloner
    from stormplan.client.compiler import Compiler
    from stormplan.client.desk import Desk
    from stormplan.client.extractor import Extractor
    from stormplan.client.gateway import Gateway
    from stormplan.client.ingest import Ingest
    from stormplan.client.planner import Planner
    from stormplan.client.recognizer import Recognizer


class Stub:
    """The base of each service's client, which bears the name of the proto's service."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._methods = methods(type(self).__name__.lower())

    def _call(self, method: str, request: Message | Iterable[Message], key: str = "") -> Any:
        """Return the response; `key` is a write's idempotency key."""
        return self._transport.call(self._methods[method], request, key)

    def _stream(
        self, method: str, request: Message | Iterable[Message], key: str = ""
    ) -> Generator[Any, None, None]:
        """Yield the responses; closing the generator cancels the call."""
        return self._transport.stream(self._methods[method], request, key)


class Client:
    """What `stormplan.connect` returns. Threads may share it."""

    advisor: "Advisor"
    cloner: "Cloner"
    compiler: "Compiler"
    desk: "Desk"
    extractor: "Extractor"
    ingest: "Ingest"
    planner: "Planner"
    recognizer: "Recognizer"
    gateway: "Gateway"

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or find_spec(f"{__name__}.{name}") is None:
            raise AttributeError(f"there is no service named {name!r}")
        stub = getattr(import_module(f"{__name__}.{name}"), name.title())(self.transport)
        setattr(self, name, stub)
        return stub

    def close(self) -> None:
        self.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
