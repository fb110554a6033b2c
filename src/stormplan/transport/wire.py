"""What client and server agree on beyond the protos: metadata, status codes and addresses."""

import dataclasses
import ipaddress
import json
import re
from urllib.parse import quote

from grpc import StatusCode

from stormplan import errors
from stormplan.caller import Caller
from stormplan.contract import MAX_MESSAGE_BYTES

AUTHORIZATION = "authorization"
KEY = "idempotency-key"
TRACE = "traceparent"
CALLER = "stormplan-caller-bin"
OURS = "stormplan-error"
"""In trailing metadata: the status is a service's answer, not a failure of the connection."""

SIZES = [
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
]

_CODES: dict[type[errors.StormplanError], StatusCode] = {
    errors.BadInput: StatusCode.INVALID_ARGUMENT,
    errors.NotFound: StatusCode.NOT_FOUND,
    errors.MissingExtra: StatusCode.UNIMPLEMENTED,
    errors.NoPlan: StatusCode.FAILED_PRECONDITION,
    errors.Conflict: StatusCode.ABORTED,
    errors.Unauthenticated: StatusCode.UNAUTHENTICATED,
    errors.Forbidden: StatusCode.PERMISSION_DENIED,
    errors.Unavailable: StatusCode.UNAVAILABLE,
    errors.Busy: StatusCode.RESOURCE_EXHAUSTED,
    errors.Cancelled: StatusCode.CANCELLED,
    errors.Overdue: StatusCode.DEADLINE_EXCEEDED,
    errors.StormplanError: StatusCode.INTERNAL,
}
_ERRORS = {code: kind for kind, code in _CODES.items()}
# Clients drop a status whose percent-encoded metadata passes 8 KB.
_MAX_DETAILS = 7000


def to_status(error: errors.StormplanError) -> tuple[StatusCode, str]:
    code = next(_CODES[kind] for kind in type(error).__mro__ if kind in _CODES)
    details = str(error)[:_MAX_DETAILS].encode(errors="replace").decode()
    while len(quote(details, safe=" ,.:;()'\"")) > _MAX_DETAILS:
        details = details[: len(details) * 9 // 10] + "…"
    return code, details


def from_status(code: StatusCode, details: str) -> errors.StormplanError:
    return _ERRORS.get(code, errors.StormplanError)(details)


def encode_caller(caller: Caller) -> bytes:
    return json.dumps(dataclasses.astuple(caller)).encode()


def decode_caller(data: str | bytes) -> Caller:
    name, role, actors = json.loads(data)
    return Caller(name=name, role=role, actors=tuple(actors))


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def host_of(address: str) -> str:
    found = re.fullmatch(r"(?:\[([\da-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})", address, re.ASCII)
    if not found or not 0 < int(found[3]) < 65536:
        raise errors.BadInput(f"{address!r} is no address; write HOST:PORT, as in 127.0.0.1:50051")
    return found[1] or found[2]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
