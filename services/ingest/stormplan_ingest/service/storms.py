"""Calls and the subject that turn track files and CAP messages into storms and alerts."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from uuid import uuid4

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.messages import Bulletin
from stormplan.model.storms import Site
from stormplan.service import Call, Delivery, Outgoing, consumes, rpc
from stormplan.v1 import alert_pb2, message_pb2, storm_pb2
from stormplan_ingest.alerts.cap import read_alert
from stormplan_ingest.service.messages import MessageCalls
from stormplan_ingest.tracks import read_tracks

MAX_STORMS = 500
"""In one bulletin to the record, which is for live storms and not for archives."""
Update = storm_pb2.TrackUpdate | alert_pb2.AlertUpdate


class StormCalls(MessageCalls):
    @rpc("viewer")
    def read_tracks(
        self, request: storm_pb2.ReadTracksRequest, call: Call
    ) -> storm_pb2.ReadTracksResponse:
        issued = request.issued.ToDatetime(UTC) if request.HasField("issued") else None
        storms = read_tracks(request.data, request.name, request.series, issued)
        return storm_pb2.ReadTracksResponse(storms=(to_proto(storm_pb2.Storm, s) for s in storms))

    @rpc("viewer")
    def read_alert(self, request: alert_pb2.ReadAlertRequest, call: Call) -> alert_pb2.Alert:
        return to_proto(alert_pb2.Alert, read_alert(request.data, request.name))

    @rpc("officer")
    def post_bulletin(
        self, request: message_pb2.Bulletin, call: Call
    ) -> alert_pb2.PostBulletinResponse:
        request.source = call.caller.name
        request.received.FromDatetime(datetime.now(UTC))
        updates = list(self._updates(from_proto(Bulletin, request), live=False))
        self.context.bus.publish(
            [Outgoing(f"{request.kind}s", update, uuid4().hex) for _, update in updates]
        )
        return alert_pb2.PostBulletinResponse(keys=[key for key, _ in updates])

    @consumes("bulletins", message_pb2.Bulletin, batch=8)
    def on_bulletins(self, batch: Sequence[Delivery[message_pb2.Bulletin]]) -> Iterator[Outgoing]:
        for delivery in batch:
            bulletin = from_proto(Bulletin, delivery.message)
            for index, (_, update) in enumerate(self._updates(bulletin, live=True)):
                yield delivery.derive(f"{bulletin.kind}s", update, part=str(index))

    def _updates(self, bulletin: Bulletin, *, live: bool) -> Iterator[tuple[str, Update]]:
        """A live source's warning is dated by its receipt; an uploaded one may be of any age."""
        location = self.feeds.location
        office = location and to_proto(storm_pb2.Site, Site(lat=location[0], lon=location[1]))
        source, received = bulletin.source, bulletin.received
        if bulletin.kind == "alert":
            alert = read_alert(bulletin.data, bulletin.name)
            packed = to_proto(alert_pb2.Alert, alert)
            yield (
                alert.identifier,
                alert_pb2.AlertUpdate(
                    alert=packed, source=source, received=received, office=office
                ),
            )
            return
        storms = read_tracks(bulletin.data, bulletin.name, issued=received if live else None)
        if len(storms) > MAX_STORMS:
            raise BadInput(f"{bulletin.name}: over {MAX_STORMS} storms; send the season's file")
        for storm in storms:
            track = to_proto(storm_pb2.Storm, storm)
            yield (
                storm.key,
                storm_pb2.TrackUpdate(storm=track, source=source, received=received, office=office),
            )
