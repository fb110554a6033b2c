"""The calls by which a backup takes and returns what a service keeps outside the record."""

from collections.abc import Iterable, Iterator

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.deployment import Parcel
from stormplan.v1 import backup_pb2 as pb


class Luggage(Stub):
    def pack(self) -> Iterator[Parcel]:
        for parcel in self._stream("Pack", pb.PackRequest()):
            yield from_proto(Parcel, parcel)

    def unpack(self, parcels: Iterable[Parcel]) -> None:
        self._call("Unpack", (to_proto(pb.Parcel, parcel) for parcel in parcels))
