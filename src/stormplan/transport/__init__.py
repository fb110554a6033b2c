"""The two ways in which a client reaches a service: in process and by gRPC."""

from collections.abc import Generator
from typing import Any, Protocol

from stormplan.caller import Caller
from stormplan.contract import Method
from stormplan.model.deployment import ServiceReport


class Transport(Protocol):
    timeout: float | None
    """Seconds for each call that is no stream."""

    def call(self, method: Method, request: Any, key: str) -> Any: ...

    def stream(self, method: Method, request: Any, key: str) -> Generator[Any, None, None]: ...

    def acting_for(self, caller: Caller) -> "Transport":
        """Return a view that calls in `caller`'s name; by gRPC, only a service may."""

    def reports(self) -> dict[str, ServiceReport]:
        """Ask each service within reach how it is."""

    def close(self) -> None: ...
