"""Where open cases are kept: in memory, or in Redis for any replica to take over."""

import zlib
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct, msgpack

if TYPE_CHECKING:
    from redis import Redis

CASE_SECONDS, SHARED_SECONDS = 7 * 86_400, 600
"""How long Redis keeps an idle case, and an alignment for others with the same first steps."""
MAX_IN_MEMORY = 100_000
_PREFIX = "stormplan:goals:1:"
"""Its number is the format's version."""
_SET_ALL = "for i, key in ipairs(KEYS) do redis.call('SET', key, ARGV[i + 1], 'EX', ARGV[1]) end"

Gap = tuple[int, int, float]
"""A run of numbers that has not arrived: its first, its last, and since when."""


class Case(Struct, array_like=True, gc=False):
    name: str
    model: str
    version: str = ""
    incident: str = ""
    actor: str = ""
    declared: str = ""
    sequence: int = 0
    """The highest number seen."""
    gaps: tuple[Gap, ...] = ()
    recent: tuple[str, ...] = ()
    check: float = 0.0
    """When to look for the gaps in the record again; 0 for never."""
    state: bytes = b""


class Aligned(Struct, array_like=True, gc=False):
    """What follows from a trace, whichever case took it."""

    answer: dict[str, Any]
    state: bytes


class Store(Protocol):
    def load(self, names: Sequence[str]) -> list[Case | None]: ...

    def shared(self, prefixes: Sequence[str]) -> dict[str, Aligned]: ...

    def save(self, cases: Sequence[Case], shared: Mapping[str, Aligned]) -> None: ...

    def due(self, now: float, most: int) -> list[str]:
        """Return cases whose check has come. They stay due until `checked`."""

    def checked(self, names: Sequence[str], now: float) -> None: ...


class MemoryStore:
    """Shares no alignments, and forgets the longest idle case when full."""

    def __init__(self) -> None:
        self._cases: OrderedDict[str, Case] = OrderedDict()
        self._checks: dict[str, float] = {}

    def load(self, names: Sequence[str]) -> list[Case | None]:
        return [self._cases.get(name) for name in names]

    def shared(self, prefixes: Sequence[str]) -> dict[str, Aligned]:
        return {}

    def save(self, cases: Sequence[Case], shared: Mapping[str, Aligned]) -> None:
        for case in cases:
            self._cases[case.name] = case
            self._cases.move_to_end(case.name)
            if case.check:
                self._checks[case.name] = case.check
        while len(self._cases) > MAX_IN_MEMORY:
            self._cases.popitem(last=False)

    def due(self, now: float, most: int) -> list[str]:
        return [name for name, check in self._checks.items() if check <= now][:most]

    def checked(self, names: Sequence[str], now: float) -> None:
        for name in names:
            if self._checks.get(name, now) <= now:
                self._checks.pop(name, None)


class RedisStore:
    """Takes no locks: every stored state is right for the events that it counts, so one that is
    lost or overwritten by an older one only shows as a gap, which the record fills."""

    def __init__(self, redis: "Redis") -> None:
        self._redis: Any = redis
        self._checks = f"{_PREFIX}checks"

    def load(self, names: Sequence[str]) -> list[Case | None]:
        values = self._redis.mget([f"{_PREFIX}case:{name}" for name in names])
        return [_case(_inflated(value)) if value else None for value in values]

    def shared(self, prefixes: Sequence[str]) -> dict[str, Aligned]:
        values = self._redis.mget([f"{_PREFIX}prefix:{p}" for p in prefixes]) if prefixes else ()
        found = zip(prefixes, values, strict=True)
        return {prefix: _aligned(_inflated(value)) for prefix, value in found if value}

    def save(self, cases: Sequence[Case], shared: Mapping[str, Aligned]) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        if checks := {case.name: case.check for case in cases if case.check}:
            pipeline.zadd(self._checks, checks).expire(self._checks, CASE_SECONDS)
        states = {f"{_PREFIX}case:{c.name}": _encode(c) for c in cases}
        prefixes = {f"{_PREFIX}prefix:{p}": _encode(aligned) for p, aligned in shared.items()}
        for values, seconds in ((states, CASE_SECONDS), (prefixes, SHARED_SECONDS)):
            if values:
                pipeline.eval(_SET_ALL, len(values), *values, seconds, *values.values())
        pipeline.execute()

    def due(self, now: float, most: int) -> list[str]:
        return [name.decode() for name in self._redis.zrangebyscore(self._checks, 0, now, 0, most)]

    def checked(self, names: Sequence[str], now: float) -> None:
        scores = self._redis.zmscore(self._checks, names)
        if over := [name for name, at in zip(names, scores, strict=True) if at and at <= now]:
            self._redis.zrem(self._checks, *over)


_pack = msgpack.Encoder().encode
_case, _aligned = msgpack.Decoder(Case).decode, msgpack.Decoder(Aligned).decode


def _encode(record: Case | Aligned) -> bytes:
    value = _pack(record)
    return value if len(value) < 3000 else zlib.compress(value, 1)


def _inflated(value: bytes) -> bytes:
    """A zlib stream starts with "x", which no MessagePack array does."""
    return zlib.decompress(value) if value.startswith(b"x") else value
