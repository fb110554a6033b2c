"""A message as JetStream holds it: its headers, and a large payload kept apart."""

import base64
import time
from collections.abc import Mapping
from datetime import datetime
from email.parser import BytesHeaderParser
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import quote, unquote
from uuid import uuid4

from nats.js.errors import APIError

from stormplan.bus import Outgoing
from stormplan.bus.handling import DEAD, Received
from stormplan.bus.topology import PAYLOADS, PREFIX, Topology, address, internal, stream_name
from stormplan.errors import BadInput
from stormplan.v1.bus_pb2 import DeadLetter

MESSAGE_ID = "Nats-Msg-Id"
ORIGINAL_ID = "Stormplan-Id"
ONLY_FOR = "Stormplan-For"
KEY = "Stormplan-Key"
CHUNKS = "Stormplan-Chunks"
TRACE = "traceparent"

INLINE_BYTES = 512 << 10
"""NATS takes 1 MB a message; a larger payload is stored in chunks of this size."""
SWEEP_MARGIN = 600.0
"""Seconds by which a chunk may be older than the message that refers to it."""
_MAX_LABEL = 1000


class Envelope(NamedTuple):
    subject: str
    address: str
    payload: bytes
    headers: dict[str, str]


def seal(message: Outgoing, trace: str = "") -> Envelope:
    subject, payload = message.subject, message.payload
    headers = {MESSAGE_ID: _label(message.id or uuid4().hex)}
    if message.key:
        headers[KEY] = _label(message.key)
    if trace := message.trace or trace:
        headers[TRACE] = trace
    if subject != DEAD:
        return Envelope(subject, address(subject, message.key or message.id), payload, headers)
    letter = DeadLetter.FromString(payload)
    where = f"{PREFIX}.{DEAD}.{letter.subject}.{letter.service}.{fingerprint(letter.id)}"
    return Envelope(subject, where, payload, headers)


def reseal(letter: DeadLetter, trace: str) -> Envelope:
    """Return a dead message as it first was, with a new id for NATS alone."""
    envelope = seal(Outgoing(letter.subject, letter.payload, letter.id, letter.key, trace))
    headers = envelope.headers
    headers |= {ORIGINAL_ID: headers[MESSAGE_ID], MESSAGE_ID: uuid4().hex, ONLY_FOR: letter.service}
    return envelope


def repeatable(envelope: Envelope) -> Envelope:
    """Return it with an id that NATS does not see, and so stores however often it comes."""
    headers = dict(envelope.headers)
    headers.setdefault(ORIGINAL_ID, headers.pop(MESSAGE_ID))
    return envelope._replace(headers=headers)


def unseal(payload: bytes, headers: Mapping[str, str], otherwise: str) -> Received:
    """`otherwise` is the id of a message whose sender gave none."""
    id = headers.get(ORIGINAL_ID) or headers.get(MESSAGE_ID) or otherwise
    return Received(payload, unquote(id), unquote(headers.get(KEY, "")), headers.get(TRACE, ""))


def stored_headers(stored: Mapping[str, Any]) -> dict[str, str]:
    """Return the headers of a message as `Payloads.stored` gives it."""
    lines = base64.b64decode(stored.get("hdrs", "")).partition(b"\r\n")[2]
    return dict(BytesHeaderParser().parsebytes(lines))


def fingerprint(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


def _label(text: str) -> str:
    if text.isascii() and text.isalnum() and len(text) <= _MAX_LABEL:
        return text
    return quote(text, safe="/:") if len(text) <= _MAX_LABEL else fingerprint(text)


class Payloads:
    """Chunks in a stream of their own.

    nats-py's object store reads in quadratic time and keeps a marker for each deleted object.
    """

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._connection = topology.connection

    async def set_aside(self, envelope: Envelope) -> Envelope:
        where, payload = f"{internal(PAYLOADS)}.{envelope.subject}", envelope.payload
        await self._topology.ensure(PAYLOADS)
        sequences = []
        for start in range(0, len(payload), INLINE_BYTES):
            chunk = payload[start : start + INLINE_BYTES]
            stored = await self._connection.request(where, chunk)
            sequences.append(str(stored["seq"]))
        return envelope._replace(
            payload=b"", headers=envelope.headers | {CHUNKS: ",".join(sequences)}
        )

    async def fetch(self, chunks: str) -> bytes:
        parts = []
        for sequence in chunks.split(","):
            stored = sequence.isdecimal() and await self.stored(PAYLOADS, seq=int(sequence))
            if not stored:
                raise BadInput("the message's payload is no longer stored")
            parts.append(base64.b64decode(stored["data"]))
        return b"".join(parts)

    async def stored(self, name: str, **query: object) -> dict[str, Any] | None:
        """Return a message of a stream, without consuming it."""
        try:
            answer = await self._connection.api(f"STREAM.MSG.GET.{stream_name(name)}", **query)
        except APIError as error:
            if error.code == 404:
                return None
            raise
        return dict(answer["message"])

    async def sweep(self, subject: str, margin: float = SWEEP_MARGIN) -> None:
        """Delete the chunks that are older than every message left on the subject."""
        await self._topology.ensure(subject)
        state = await self._topology.state(subject)
        needed = _seconds(state["first_ts"]) if state["messages"] else time.time()
        own = f"{internal(PAYLOADS)}.{subject}"
        while oldest := await self.stored(PAYLOADS, seq=1, next_by_subj=own):
            if _seconds(oldest["time"]) >= needed - margin:
                return
            await self._connection.api(
                f"STREAM.MSG.DELETE.{stream_name(PAYLOADS)}", seq=oldest["seq"]
            )


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()
