"""The two ways in which a client reaches a service: in process and by gRPC."""

from collections.abc import Generator
from typing import Any, Protocol

from stormplan.contract import Method


class Transport(Protocol):
    def call(self, method: Method, request: Any, key: str) -> Any: ...

    def stream(self, method: Method, request: Any, key: str) -> Generator[Any, None, None]: ...

    def close(self) -> None: ...
