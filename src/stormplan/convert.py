"""Conversion between the model's dataclasses and protobuf messages, by field name.

| in Python                          | in the proto                                       |
|------------------------------------|----------------------------------------------------|
| str, int, float, bool, bytes       | the scalar (use `double` for float)                |
| `X | None`                         | `optional`, or a message                           |
| Literal or Enum of strings, date   | string                                             |
| datetime, timedelta                | Timestamp (read back in UTC), Duration             |
| tuple[X, ...], list, frozenset     | repeated                                           |
| Mapping[K, V]                      | map                                                |
| a collection inside another        | a message whose only field is the repeated or map  |
| tuple[A, B]                        | a message with those fields in order, or repeated  |
| `A | B` of dataclasses             | a message with a oneof of messages named A and B   |

A message may have fields that the dataclass lacks, but not the other way round.
"""

import dataclasses
from collections import abc
from collections.abc import Callable
from dataclasses import MISSING
from datetime import UTC, date, datetime, timedelta
from enum import Enum
from functools import cache
from types import MemberDescriptorType, NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from stormplan.errors import BadInput

M = TypeVar("M", bound=Message)
T = TypeVar("T")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_proto(kind: type[M], value: object) -> M:
    """Return the dataclass `value` as a message of type `kind`."""
    try:
        return kind(**_record(type(value), kind.DESCRIPTOR).encode(value))  # type: ignore[arg-type]
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{kind.DESCRIPTOR.name}: {error}") from error


def from_proto(kind: type[T], message: Message) -> T:
    """Return `message` as a dataclass of type `kind`."""
    try:
        value: T = _record(kind, message.DESCRIPTOR).decode(message)  # type: ignore[arg-type]
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{message.DESCRIPTOR.name}: {error}") from error
    return value


class _Codec(NamedTuple):
    """`encode` gives what a message's constructor takes: dicts, which protobuf reads in C."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


_PLAIN = _Codec(_same, _same)


@cache
def _record(kind: Any, message: Any) -> _Codec:
    hints = get_type_hints(kind)
    fields = [field for field in dataclasses.fields(kind) if field.init]
    if missing := [field.name for field in fields if field.name not in message.fields_by_name]:
        raise TypeError(f"{message.full_name} lacks {kind.__name__}'s {', '.join(missing)}")
    # Each type gets its own two functions, as a dataclass gets its methods. A loop over the fields
    # is half as fast, and converting is a large part of every call.
    scope: dict[str, Any] = {"kind": kind, "new": object.__new__}
    bare = _needs_no_init(kind)
    encode = ["def encode(value):", "values = {}"]
    decode = ["def decode(source):", "value = new(kind)" if bare else "values = {}"]
    for field in fields:
        name, wire = field.name, message.fields_by_name[field.name]
        codec, nullable = _field(hints[name], wire)
        scope |= {f"to_{name}": codec.encode, f"from_{name}": codec.decode}
        written = "part" if codec.encode is _same else f"to_{name}(part)"
        is_set = " is not None" if wire.has_presence else ""
        encode.append(f"if (part := value.{name}){is_set}: values['{name}'] = {written}")
        read = f"source.{name}" if codec is _PLAIN else f"from_{name}(source.{name})"
        if nullable:
            read += f" if source.HasField('{name}') else None"
        elif field.default == () or (field.default is not MISSING and _is_choice(hints[name])):
            # Proto3 cannot tell an unset scalar from an empty one: a choice takes its default.
            scope[f"default_{name}"] = field.default
            read = f"from_{name}(part) if (part := source.{name}) else default_{name}"
        if bare:
            scope[f"set_{name}"] = getattr(kind, name).__set__
        decode.append(f"set_{name}(value, {read})" if bare else f"values['{name}'] = {read}")
    encode.append("return values")
    decode.append("return value" if bare else "return kind(**values)")
    for lines in (encode, decode):
        exec("\n    ".join(lines), scope)
    return _Codec(scope["encode"], scope["decode"])


def _needs_no_init(kind: Any) -> bool:
    """Whether filling its slots is all that the dataclass's `__init__` does."""
    return not hasattr(kind, "__post_init__") and all(
        field.init and isinstance(getattr(kind, field.name, None), MemberDescriptorType)
        for field in dataclasses.fields(kind)
    )


def _is_choice(hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return "" not in get_args(hint) and isinstance(get_args(hint)[0], str)
    return isinstance(hint, type) and issubclass(hint, Enum)


def _field(hint: Any, field: Any) -> tuple[_Codec, bool]:
    """Return the field's codec, and whether it may be None."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else ()
    nullable = NoneType in options
    if nullable:
        if not field.has_presence:
            raise TypeError(f"{field.full_name} must be optional, since it may be None")
        hint = Union[tuple(option for option in options if option is not NoneType)]  # noqa: UP007
    return (_collection if field.is_repeated else _single)(hint, field), nullable


def _collection(hint: Any, field: Any) -> _Codec:
    origin, arguments = get_origin(hint), get_args(hint)
    if not (isinstance(origin, type) and issubclass(origin, abc.Collection)):
        raise TypeError(f"{field.full_name} is repeated, and {hint} is no collection")
    if issubclass(origin, abc.Mapping):
        entry = field.message_type.fields_by_name
        key, item = _single(arguments[0], entry["key"]), _single(arguments[1], entry["value"])
        inner = entry["value"].message_type
        build = (lambda values: GetMessageClass(inner)(**values)) if inner else _same
        return _Codec(
            lambda pairs: {key.encode(k): build(item.encode(v)) for k, v in pairs.items()},
            # A map has no order; sorting makes each reading of it the same.
            lambda pairs: {key.decode(k): item.decode(pairs[k]) for k in sorted(pairs)},
        )
    collect = {abc.Sequence: tuple, abc.Set: frozenset}.get(origin, origin)
    encode, decode = codec = _single(arguments[0], field)
    if codec is _PLAIN:
        return _Codec(sorted if issubclass(origin, abc.Set) else _same, lambda xs: collect(xs[:]))
    return _Codec(lambda xs: [encode(x) for x in xs], lambda xs: collect(map(decode, xs[:])))


def _single(hint: Any, field: Any) -> _Codec:
    hint = getattr(hint, "__supertype__", hint)
    if field.message_type is not None:
        return _nested(hint, field.message_type)
    if get_origin(hint) is Literal:
        return _choice({choice: choice for choice in get_args(hint)}, field.name, _same)
    if hint is date:
        return _Codec(date.isoformat, date.fromisoformat)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return _choice({member.value: member for member in hint}, field.name, lambda m: m.value)
    if hint in (str, int, float, bool, bytes):
        return _PLAIN
    raise TypeError(f"{field.full_name} is a scalar, and cannot hold {hint}")


def _choice(choices: dict[Any, Any], name: str, encode: Callable[[Any], Any]) -> _Codec:
    def decode(value: Any) -> Any:
        if value not in choices:
            raise ValueError(f"{name} is {value!r}; use one of {', '.join(map(str, choices))}")
        return choices[value]

    return _Codec(encode, decode)


def _nested(hint: Any, message: Any) -> _Codec:
    if hint is datetime:
        return _Codec(_timestamp, lambda stamp: _EPOCH + _timedelta(stamp))
    if hint is timedelta:
        return _Codec(_duration, _timedelta)
    if hasattr(hint, "__dataclass_fields__"):
        # Looked up at each use, so that a type may contain itself.
        return _Codec(
            lambda value: _record(hint, message).encode(value),
            lambda source: _record(hint, message).decode(source),
        )
    if get_origin(hint) in (Union, UnionType):
        return _one_of(get_args(hint), message)
    names = [field.name for field in message.fields]
    if get_origin(hint) is tuple and Ellipsis not in get_args(hint):
        pairs = zip(get_args(hint), message.fields, strict=True)
        parts = [(field.name, _field(part, field)[0]) for part, field in pairs]
        return _Codec(
            lambda row: {n: c.encode(x) for (n, c), x in zip(parts, row, strict=True)},
            lambda source: tuple(codec.decode(getattr(source, name)) for name, codec in parts),
        )
    if len(names) != 1:
        raise TypeError(f"{message.full_name} cannot hold {hint}")
    encode, decode = _collection(hint, message.fields[0])
    return _Codec(lambda xs: {names[0]: encode(xs)}, lambda m: decode(getattr(m, names[0])))


def _one_of(kinds: tuple[type, ...], message: Any) -> _Codec:
    (group,) = message.oneofs
    fields = {field.message_type.name: field for field in group.fields}
    names = {kind: fields[kind.__name__].name for kind in kinds}
    codecs = {names[kind]: _nested(kind, fields[kind.__name__].message_type) for kind in kinds}

    def decode(source: Any) -> Any:
        if (name := source.WhichOneof(group.name)) not in codecs:
            raise ValueError(f"{message.name} needs one of {', '.join(codecs)}")
        return codecs[name].decode(getattr(source, name))

    return _Codec(lambda x: {names[type(x)]: codecs[names[type(x)]].encode(x)}, decode)


def _timestamp(time: datetime) -> dict[str, int]:
    if time.tzinfo is None:
        raise ValueError(f"the time {time.isoformat()} has no time zone")
    seconds, rest = divmod(time - _EPOCH, timedelta(seconds=1))
    return {"seconds": seconds, "nanos": rest.microseconds * 1000}


def _duration(span: timedelta) -> dict[str, int]:
    sign = -1 if span < timedelta() else 1
    seconds, rest = divmod(abs(span), timedelta(seconds=1))
    return {"seconds": sign * seconds, "nanos": sign * rest.microseconds * 1000}


def _timedelta(source: Any) -> timedelta:
    return timedelta(seconds=source.seconds, microseconds=int(source.nanos / 1000))
