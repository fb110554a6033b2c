"""What a row of the table is: a feature's inputs, and how each interface is given them."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import httpx2

from benchmarks.servers import Up
from stormplan.client import Client

INTERFACES = ("library", "CLI", "gRPC", "bus", "web", "peer")
Work = Callable[[], object]


@dataclass(frozen=True, kw_only=True)
class Ways:
    call: Work | None = None
    """Calls on the client: timed in process as the library, and on a deployment as gRPC."""
    flow: Work | None = None
    """Work that ends in the record: timed as the bus, and as the library if there is no call."""
    cli: Sequence[str | os.PathLike[str]] = ()
    """Arguments of a command that starts cold, and runs the services in its own process."""
    web: Work | None = None
    """Requests to the console or the webhook, until the result is there."""
    peer: Work | None = None
    """The nearest job in another library, where no other benchmark has the peer."""

    @property
    def interfaces(self) -> list[str]:
        ways = (self.call or self.flow, self.cli, self.call, self.flow, self.web, self.peer)
        return [name for name, way in zip(INTERFACES, ways, strict=True) if way]


class Console:
    """The console's first admin, over plain HTTP. The `console` benchmark times a browser."""

    def __init__(self, up: Up) -> None:
        self._http = httpx2.Client(base_url=up.said["console"], timeout=600, trust_env=False)
        code = up.said["setup"].partition("code=")[2]
        self._read_form(f"setup?code={code}")
        self.post("setup", code=code, name="Lin", password="a long enough password")
        self._read_form("account")

    def get(self, path: str) -> str:
        return self._http.get(path).raise_for_status().text

    def post(self, path: str, file: Path | None = None, **form: object) -> str:
        """Send a form, and return where it leads."""
        files = {"file": (file.name, file.read_bytes())} if file else None
        answer = self._http.post(path, data={"csrf": self._csrf, **form}, files=files)
        if answer.is_error:
            answer.raise_for_status()
        return answer.headers.get("location", "")

    def _read_form(self, path: str) -> None:
        self._csrf = re.findall(r'name="csrf" value="(\w+)"', self.get(path))[0]


@dataclass(frozen=True)
class Case:
    """One cell of the table. Each has its own seed, so that no cache has seen its input."""

    size: int
    chance: Random
    sp: Client
    folder: Path
    """For its files; commands find the in-process client's record by themselves."""
    deployment: Callable[[], Up]
    console: Callable[[], Console]

    def file(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def settle(self) -> None:
        if failed := self.sp.desk.wait():
            raise RuntimeError(failed[0].reason)


@dataclass(frozen=True)
class Feature:
    name: str
    usual: int
    unit: str
    services: str
    """Those that its deployment runs."""
    prepare: Callable[[Case], Ways]
    """Makes the input, and whatever must exist beforehand. It is not timed."""
    growth: int = 10
    """How many times the work that ten times the input is."""
    peer: str = ""
    new_record: bool = False
    """Whether each cell needs a record that no earlier cell has written to."""
