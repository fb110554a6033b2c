"""Conversion by field name, on a proto that uses every kind of field."""

import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import pytest
from google.protobuf import descriptor_pb2, message_factory
from hypothesis import given
from hypothesis import strategies as st

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput

PROTO = """
syntax = "proto3";
import "google/protobuf/duration.proto";
import "google/protobuf/timestamp.proto";
message Wind { double knots = 1; }
message Rain { int32 millimetres = 1; }
message Sign { oneof kind { Wind wind = 1; Rain rain = 2; } }
message Names { repeated string names = 1; }
message Pair { string name = 1; int64 count = 2; }
message Storm {
  optional string name = 1;
  string grade = 2;
  string day = 3;
  google.protobuf.Timestamp at = 4;
  google.protobuf.Duration lasts = 5;
  repeated Sign signs = 6;
  map<string, Names> places = 7;
  repeated string tags = 8;
  Pair pair = 9;
}
"""


@dataclass(frozen=True)
class Wind:
    knots: float


@dataclass(frozen=True)
class Rain:
    millimetres: int


@dataclass(frozen=True, kw_only=True)
class Storm:
    name: str | None
    grade: Literal["storm", "typhoon"] = "storm"
    day: date
    at: datetime | None
    lasts: timedelta
    signs: tuple[Wind | Rain, ...]
    places: Mapping[str, tuple[str, ...]]
    tags: frozenset[str]
    pair: tuple[str, int]


small = st.integers(-(2**31), 2**31 - 1)
signs = st.builds(Wind, st.floats(allow_nan=False)) | st.builds(Rain, small)
storms = st.builds(
    Storm,
    grade=st.sampled_from(["storm", "typhoon"]),
    at=st.none() | st.datetimes(timezones=st.just(UTC)),
    signs=st.lists(signs).map(tuple),
    places=st.dictionaries(st.text(), st.lists(st.text()).map(tuple)),
    pair=st.tuples(st.text(), small),
)
CALM = Storm(
    name=None,
    day=date(2024, 9, 6),
    at=None,
    lasts=timedelta(),
    signs=(),
    places={},
    tags=frozenset(),
    pair=("", 0),
)


@pytest.fixture(scope="module")
def message(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proto")
    (folder / "storm.proto").write_text(PROTO)
    flags = ["-I.", "--include_imports", "--descriptor_set_out=set", "storm.proto"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *flags], cwd=folder, check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString((folder / "set").read_bytes()).file
    return message_factory.GetMessages(files)["Storm"]


@given(storms)
def test_a_value_survives_the_wire(message, storm):
    sent = to_proto(message, storm).SerializeToString()
    assert from_proto(Storm, message.FromString(sent)) == storm


def test_an_empty_choice_takes_its_default_and_an_unknown_one_is_bad_input(message):
    sent = to_proto(message, replace(CALM, grade="typhoon"))
    sent.grade = ""
    assert from_proto(Storm, sent) == CALM
    sent.grade = "breeze"
    with pytest.raises(BadInput, match="grade is 'breeze'; use one of storm, typhoon"):
        from_proto(Storm, sent)


def test_a_time_without_a_zone_is_bad_input(message):
    with pytest.raises(BadInput, match="no time zone"):
        to_proto(message, replace(CALM, at=datetime(2024, 9, 6)))


def test_a_field_that_the_proto_lacks_is_never_dropped_in_silence(message):
    with pytest.raises(TypeError, match="lacks Wind's knots"):
        to_proto(message, Wind(1))
