"""The service's part in a backup."""

from collections.abc import Iterator

from stormplan.convert import from_proto, to_proto
from stormplan.model.deployment import Parcel
from stormplan.service import Call, rpc
from stormplan.v1 import backup_pb2 as pb
from stormplan_ingest import luggage
from stormplan_ingest.service.sources import Sources


class BackupCalls(Sources):
    @rpc("admin")
    def pack(self, _: pb.PackRequest, call: Call) -> Iterator[pb.Parcel]:
        for parcel in luggage.pack(self.context.root, self.feeds_file, self.ledger):
            yield to_proto(pb.Parcel, parcel)

    @rpc("admin")
    def unpack(self, request: Iterator[pb.Parcel], call: Call) -> pb.UnpackResponse:
        parcels = (from_proto(Parcel, parcel) for parcel in request)
        with self.paused():
            deleted = luggage.unpack(parcels, self.context.root, self.ledger)
            self.intake.use_key(self.pseudonym_key())
            self.intake.erase(deleted)
        return pb.UnpackResponse()
