"""Who is calling, and how long they will wait."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Lock
from typing import Literal, get_args

from stormplan.errors import Cancelled, Forbidden, Overdue

Role = Literal["viewer", "agency", "officer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Least trusted first; each may do all that those before it may."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    name: str
    """The token's name, which audit logs record."""
    role: Role
    actors: tuple[str, ...] = ()
    """The reviewed actors that an agency's token speaks for."""

    def has(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role, what: str) -> None:
        if not self.has(role):
            raise Forbidden(f"{what} needs the role {role}, and {self.name} is {self.role}")

    def acts_for(self, actor: str | None) -> bool:
        """An officer speaks for everyone, an agency only for the actors bound to its token."""
        return self.has("officer") or (self.role == "agency" and actor in self.actors)

    def require_actor(self, actor: str | None) -> None:
        if not self.acts_for(actor):
            raise Forbidden(f"{self.name} cannot act for {actor or 'an unnamed actor'}")


def service_caller(name: str) -> Caller:
    return Caller(name=f"service:{name}", role="admin")


class Call:
    """One call, as its handler sees it."""

    def __init__(self, caller: Caller, key: str = "", timeout: float | None = None) -> None:
        self.caller = caller
        self.key = key
        """The caller's idempotency key, or "". A write stores it with the caller's name."""
        self.ended = Event()
        """Set once the caller is gone, its token is revoked or the server stops."""
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._callbacks: list[Callable[[], object]] = []
        self._lock = Lock()

    def remaining(self) -> float | None:
        """Return the seconds until the deadline, if there is one."""
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def check(self) -> None:
        """Raise if nobody waits for the answer any more; long work calls this between steps."""
        if self.remaining() == 0:
            raise Overdue()
        if self.ended.is_set():
            raise Cancelled("the call was cancelled")

    def on_end(self, callback: Callable[[], object]) -> None:
        """Run `callback`, such as a child process's `kill`, when the call ends in any way."""
        with self._lock:
            if not self.ended.is_set():
                self._callbacks.append(callback)
                return
        callback()

    def end(self) -> None:
        with self._lock:
            self.ended.set()
            callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()
