"""Who a call comes from, and whether their token's limits admit it."""

import hmac
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

from stormplan.caller import Caller, service_caller
from stormplan.errors import BadInput, Busy, Unauthenticated
from stormplan.gateway.tokens import Tokens, digest
from stormplan.model.deployment import Token
from stormplan.transport import wire

BURST_SECONDS = 5
MAX_OPEN_CALLS = 64
"""For one token, and fewer than a queue holds, so that no token can shut out the others."""
REFUSED = "the token is unknown or revoked"


@dataclass(frozen=True, slots=True)
class Pass:
    caller: Caller
    hash: str = ""
    token: Token | None = None
    """None for a service, which has no limits."""

    def check_size(self, size: int) -> None:
        if self.token and size > self.token.megabytes * 2**20:
            raise BadInput(
                f"the request is {size / 2**20:.3g} MB, "
                f"and the token {self.token.name} may send {self.token.megabytes:g} MB"
            )


@dataclass
class _Use:
    allowance: float
    at: float
    open: int = 0


class Access:
    def __init__(self, tokens: Tokens, service_token: str) -> None:
        self._tokens = tokens
        self._service_hash = digest(service_token)
        self._uses: dict[str, _Use] = {}
        self._lock = Lock()

    def identify(self, metadata: Mapping[str, str | bytes]) -> Pass:
        scheme, _, secret = str(metadata.get(wire.AUTHORIZATION, "")).partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthenticated(
                "the call has no token; set STORMPLAN_TOKEN, or send `authorization: Bearer TOKEN`"
            )
        hashed = digest(secret.strip())
        if hmac.compare_digest(hashed, self._service_hash):
            if wire.CALLER in metadata:
                return Pass(wire.decode_caller(metadata[wire.CALLER]))
            return Pass(service_caller("unnamed"))
        token = self._tokens.valid().get(hashed)
        if token is None:
            raise Unauthenticated(REFUSED)
        if wire.CALLER in metadata:
            raise Unauthenticated("only a service may call in another's name")
        return Pass(Caller(name=token.name, role=token.role, actors=token.actors), hashed, token)

    def revoked(self, held: Pass) -> bool:
        return held.token is not None and held.hash not in self._tokens.valid()

    @contextmanager
    def admitting(self, held: Pass) -> Iterator[None]:
        """Count a call against its token's rate, by a token bucket, and its open calls."""
        token, now = held.token, time.monotonic()
        if token is None:
            yield
            return
        full = max(1.0, token.rate * BURST_SECONDS)
        with self._lock:
            use = self._uses.setdefault(held.hash, _Use(full, now))
            use.allowance, use.at = min(full, use.allowance + (now - use.at) * token.rate), now
            if use.allowance < 1:
                raise Busy(f"the token {token.name} may make {token.rate:g} calls a second")
            if use.open >= MAX_OPEN_CALLS:
                raise Busy(f"the token {token.name} may have {MAX_OPEN_CALLS} calls open")
            use.allowance -= 1
            use.open += 1
        try:
            yield
        finally:
            with self._lock:
                use.open -= 1
