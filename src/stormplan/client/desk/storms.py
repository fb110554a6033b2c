"""Storms, official alerts, and the level that they recommend."""

from datetime import datetime

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.alerts import StandingAlert
from stormplan.model.desk.storms import Following, ListedStorm, StormWatch
from stormplan.model.storms import Storm
from stormplan.v1 import desk_storms_pb2 as pb


class Storms(Stub):
    def storms(self, *, past: bool = False) -> list[ListedStorm]:
        """Return the active storms, the latest first; each agency's track is one of its own."""
        response = self._call("ListStorms", pb.ListStormsRequest(past=past))
        return [from_proto(ListedStorm, storm) for storm in response.storms]

    def storm(self, key: str) -> Storm:
        return from_proto(Storm, self._call("GetStorm", pb.GetStormRequest(key=key)))

    def follow_storm(
        self, incident: str, following: Following, *, seen: int, key: str = ""
    ) -> Following:
        """Choose an incident's storm and place; from then on forecasts move its landfall."""
        chosen = to_proto(pb.Following, following)
        request = pb.FollowStormRequest(incident=incident, following=chosen, seen=seen)
        return from_proto(Following, self._call("FollowStorm", request, key))

    def storm_watch(self, incident: str, at: datetime | None = None) -> StormWatch:
        """Return an incident's storm, its approach, the alerts and the recommended level."""
        request = pb.StormWatchRequest(incident=incident, at=at)
        return from_proto(StormWatch, self._call("GetStormWatch", request))

    def alerts(
        self, *, past: bool = False, tests: bool = False, at: datetime | None = None
    ) -> list[StandingAlert]:
        """Return the real alerts that are in force or about to be, the newest first."""
        response = self._call("ListAlerts", pb.ListAlertsRequest(past=past, tests=tests, at=at))
        return [from_proto(StandingAlert, alert) for alert in response.alerts]

    def export_alert(
        self, incident: str, sender: str, area: str = "", *, hazard: str = "", public: bool = False
    ) -> bytes:
        """Return the last declaration as CAP 1.2; a drill's is an Exercise."""
        request = pb.ExportAlertRequest(
            incident=incident, sender=sender, area=area, hazard=hazard, public=public
        )
        data: bytes = self._call("ExportAlert", request).data
        return data
