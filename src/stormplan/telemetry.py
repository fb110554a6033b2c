"""A server's JSON logs, Prometheus metrics and OpenTelemetry spans."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from prometheus_client import Counter, Gauge, Histogram

from stormplan import trace

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120)
CALLS = Counter("stormplan_calls", "gRPC calls that ended", ["method", "code"])
CALL_SECONDS = Histogram("stormplan_call_seconds", "Their length", ["method"], buckets=_SECONDS)
OPEN_CALLS = Gauge("stormplan_open_calls", "Calls running or queued", ["kind"])
PUBLISHED = Counter("stormplan_published", "Messages stored on the bus", ["subject"])
HANDLED = Counter("stormplan_handled", "Messages handled", ["subject", "outcome"])
BATCH_SECONDS = Histogram("stormplan_batch_seconds", "Time a batch", ["subject"], buckets=_SECONDS)
LAG = Gauge("stormplan_lag", "Messages not yet finished", ["subject", "service"])
DEAD_LETTERS = Gauge("stormplan_dead_letters", "Messages that failed for good")
BUS_CONNECTED = Gauge("stormplan_bus_connected", "Whether NATS is reached")

_W3C = TraceContextTextMapPropagator()
_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^\s@]+@")
_provider = TracerProvider()
_tracer = _provider.get_tracer("stormplan")


def start(service: str, level: str) -> None:
    """Log JSON lines to standard error, and export spans if an OTLP collector is set."""
    global _provider, _tracer
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("stormplan").setLevel(level.upper())
    logging.getLogger(f"stormplan_{service}").setLevel(level.upper())
    logging.captureWarnings(True)
    if os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT"):
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        _provider = TracerProvider(resource=Resource.create({"service.name": service}))
        _provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        _tracer = _provider.get_tracer("stormplan")


def flush() -> None:
    _provider.force_flush(2000)


@contextmanager
def span(name: str, parent: str, kind: SpanKind) -> Iterator[Span]:
    """Continue the trace `parent`, or begin one, as the current trace."""
    started = _tracer.start_span(name, _W3C.extract({"traceparent": parent}), kind)
    ids = started.get_span_context()
    before = trace.current.get()
    trace.current.set(f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}")
    try:
        yield started
    except Exception:
        started.set_status(StatusCode.ERROR)
        raise
    finally:
        trace.current.set(before)
        started.end()


def trace_id() -> str:
    return trace.current.get()[3:35]


class JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
            "trace": trace_id(),
            "exception": record.exc_info and self.formatException(record.exc_info),
            **getattr(record, "fields", {}),
        }
        # A library's error may quote the URL of a database, NATS or Redis.
        shown = {
            k: _PASSWORD.sub(r"\1***@", v) if isinstance(v, str) else v for k, v in line.items()
        }
        return json.dumps(
            {name: value for name, value in shown.items() if value}, ensure_ascii=False
        )
