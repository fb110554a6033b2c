"""The trace that the running work belongs to, as a W3C `traceparent`; "" outside a server."""

from contextvars import ContextVar

current: ContextVar[str] = ContextVar("traceparent", default="")
