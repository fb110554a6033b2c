"""Services run in the caller's own process, each loaded on first use."""

import copy
import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from stormplan import catalog
from stormplan.bus.local import LocalBus
from stormplan.caller import Call, Caller, service_caller
from stormplan.chores import Chores
from stormplan.client import Client
from stormplan.contract import Method
from stormplan.errors import StormplanError
from stormplan.folder import data_folder
from stormplan.model.deployment import ServiceReport
from stormplan.service import Context, Handler, Listener, Loaded, load


class LocalTransport:
    def __init__(
        self,
        data: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
        caller: Caller | None = None,
        http: Listener | None = None,
    ) -> None:
        self.root = Path(data) if data else data_folder()
        self.timeout = timeout
        # Whoever runs the process can read the data folder, so no role would hold them back.
        self.caller = caller or Caller(name=os.environ.get("USER") or "local", role="admin")
        self.bus = LocalBus(self.service)
        self._http = http
        self._owner = self
        self._services: dict[str, Loaded] = {}
        self._chores: list[Chores] = []
        self._calls: set[Call] = set()
        self._loading = RLock()

    def service(self, name: str) -> Loaded:
        if loaded := self._services.get(name):
            return loaded
        with self._loading:
            if name not in self._services:
                client = Client(self.acting_for(service_caller(name)))
                http = self._http if catalog.manifest(name).http else None
                loaded = load(Context(name, client, self.bus, self.root, http=http))
                self._services[name] = loaded
                self._chores.append(Chores(loaded))
            return self._services[name]

    def acting_for(self, caller: Caller) -> "LocalTransport":
        view = copy.copy(self)
        view.caller = caller
        return view

    def reports(self) -> dict[str, ServiceReport]:
        reports = {}
        for name in catalog.manifests():
            try:
                reports[name] = self.service(name).report()
            except StormplanError as error:
                reports[name] = ServiceReport(str(error))
        return reports

    def call(self, method: Method, request: Any, key: str) -> Any:
        with self._calling(method, key, self.timeout) as (handler, call):
            response = handler.run(iter(request) if method.streams_requests else request, call)
            call.check()
            return response

    def stream(self, method: Method, request: Any, key: str) -> Generator[Any, None, None]:
        with self._calling(method, key, None) as (handler, call):
            yield from handler.run(iter(request) if method.streams_requests else request, call)

    @contextmanager
    def _calling(
        self, method: Method, key: str, timeout: float | None
    ) -> Generator[tuple[Handler, Call], None, None]:
        handler = self.service(method.service).handler(method)
        self.caller.require(handler.role, method.name)
        call = Call(self.caller, key, timeout)
        self._calls.add(call)
        try:
            with catalog.needing(catalog.manifest(method.service).extra, method.name):
                yield handler, call
        finally:
            self._calls.discard(call)
            call.end()

    def close(self) -> None:
        if self is not self._owner:
            return
        for call in list(self._calls):
            call.end()
        while self._chores:
            self._chores.pop(0).stop()
        while self._services:
            self._services.popitem()[1].service.close()
