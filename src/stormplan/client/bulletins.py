"""Track files and CAP alerts: the part of `sp.ingest` that reads and sends them."""

from datetime import datetime
from typing import Literal

from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.model.alerts import Alert
from stormplan.model.storms import Storm
from stormplan.v1 import alert_pb2, message_pb2, storm_pb2


class Bulletins(Stub):
    def read_tracks(
        self, data: bytes, name: str, *, series: str = "", issued: datetime | None = None
    ) -> list[Storm]:
        """Return a track file's storms, in its order. Nothing is stored."""
        request = storm_pb2.ReadTracksRequest(name=name, data=data, series=series, issued=issued)
        return [from_proto(Storm, storm) for storm in self._call("ReadTracks", request).storms]

    def read_alert(self, data: bytes, name: str) -> Alert:
        """Return a CAP 1.1 or 1.2 message. Nothing is stored."""
        request = alert_pb2.ReadAlertRequest(name=name, data=data)
        return from_proto(Alert, self._call("ReadAlert", request))

    def post_bulletin(self, kind: Literal["alert", "track"], data: bytes, name: str) -> list[str]:
        """Send a file to the record, and return its storms' keys or its alert's identifier."""
        request = message_pb2.Bulletin(kind=kind, name=name, data=data)
        return list(self._call("PostBulletin", request).keys)
