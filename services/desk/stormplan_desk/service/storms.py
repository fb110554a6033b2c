"""Storms and alerts: what comes in on the bus, and what a map asks for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput, Unavailable
from stormplan.model.alerts import Alert
from stormplan.model.assessment import Weather
from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.storms import Following, StormWatch
from stormplan.model.geography.shapes import covers
from stormplan.model.signals import grade_in_force
from stormplan.model.storms import Site, Storm
from stormplan.service import Call, Delivery, background, consumes, rpc
from stormplan.v1 import alert_pb2, storm_pb2
from stormplan.v1 import desk_storms_pb2 as pb
from stormplan_desk import documents, incidents, reviews
from stormplan_desk.record import feed
from stormplan_desk.record.database import Write, now
from stormplan_desk.service.incidents import time_field
from stormplan_desk.service.part import Part
from stormplan_desk.storms import alerts, cap, following, pruning, tracks

ASSESS_SECONDS = 5
MAX_WORDS = 2000
"""Characters of alerts' headlines that are judged with the track."""


class StormCalls(Part):
    @consumes("tracks", storm_pb2.TrackUpdate, batch=16)
    def on_tracks(self, batch: Sequence[Delivery[storm_pb2.TrackUpdate]]) -> None:
        updates = [(one.message, from_proto(Storm, one.message.storm)) for one in batch]
        with self.writing("tracks") as write:
            for update, storm in updates:
                _note_office(write, update)
                if tracks.store(write, storm, update.source, update.received.ToDatetime(UTC)):
                    feed.announce(write, "storms", storm.key)
                    following.track_changed(write, storm.key)

    @consumes("alerts", alert_pb2.AlertUpdate, batch=64)
    def on_alerts(self, batch: Sequence[Delivery[alert_pb2.AlertUpdate]]) -> None:
        updates = [(one.message, from_proto(Alert, one.message.alert)) for one in batch]
        with self.writing("alerts") as write:
            for update, alert in updates:
                alerts.store(write, alert, update.source)
            _note_office(write, batch[-1].message)
            feed.announce(write, "alerts")

    @background(every=3600, woken=False)
    def prune_storms(self) -> None:
        if self.serving:
            with self.writing() as write:
                pruning.prune(write)

    @rpc("viewer")
    def list_storms(self, request: pb.ListStormsRequest, call: Call) -> pb.ListStormsResponse:
        with self.record.read() as db:
            listed = tracks.listed(db, None if request.past else now())
        return pb.ListStormsResponse(storms=[to_proto(pb.ListedStorm, one) for one in listed])

    @rpc("viewer")
    def get_storm(self, request: pb.GetStormRequest, call: Call) -> storm_pb2.Storm:
        with self.record.read() as db:
            return to_proto(storm_pb2.Storm, tracks.get(db, request.key))

    @rpc("officer")
    def follow_storm(self, request: pb.FollowStormRequest, call: Call) -> pb.Following:
        given = request.incident, request.seen, from_proto(Following, request.following)
        return self.once(call, request, pb.Following, lambda write: following.follow(write, *given))

    @rpc("viewer")
    def get_storm_watch(self, request: pb.StormWatchRequest, call: Call) -> pb.StormWatch:
        with self.record.read() as db:
            incident = incidents.get(db, request.incident)
            at = time_field(request, "at") or incident.closed or now()
            watch = following.watch(db, incident, at)
        return to_proto(pb.StormWatch, self._assessed(incident, watch))

    def _assessed(self, incident: Incident, watch: StormWatch) -> StormWatch:
        """Judge the track, real alerts and confirmed warnings. The map outlives the compiler."""
        weather = watch.approach.for_assess if watch.approach else Weather()
        warnings = [
            info.headline if info.event in info.headline else f"{info.event}: {info.headline}"
            for one in watch.alerts
            if one.real and one.covers
            for info in one.alert.warnings(watch.at)
            if watch.site and covers(info, watch.site)
        ]
        with self.record.read() as db:
            scales = documents.get(db, incident.document).scales
        warnings += [
            f"{scale.hazard or ''} {grade}"
            for scale in scales
            if scale.hazard in ("typhoon", None)
            and (grade := grade_in_force(incident.situation, scale, scales))
        ]
        words = "\n".join(dict.fromkeys(warnings))[:MAX_WORDS]
        if weather == Weather() and not words.strip():
            return watch
        with self.record.read() as db:
            reading = reviews.get(db, incident.document, incident.version).reading
        try:
            with self.compiler(ASSESS_SECONDS) as compiler:
                return replace(watch, assessment=compiler.assess(reading, words, weather))
        except (Unavailable, BadInput) as error:
            return replace(watch, notes=(*watch.notes, f"No level can be recommended: {error}"))

    @rpc("viewer")
    def list_alerts(self, request: pb.ListAlertsRequest, call: Call) -> pb.ListAlertsResponse:
        at = time_field(request, "at") or now()
        with self.record.read() as db:
            found = alerts.listed(db, at, tracks.office(db), past=request.past, tests=request.tests)
        return pb.ListAlertsResponse(alerts=[to_proto(alert_pb2.StandingAlert, a) for a in found])

    @rpc("officer")
    def export_alert(self, request: pb.ExportAlertRequest, call: Call) -> pb.ExportAlertResponse:
        with self.record.read() as db:
            incident = incidents.get(db, request.incident)
            plan, site = documents.get(db, incident.document), following.site_of(db, incident)
        given = {name: getattr(request, name) for name in ("sender", "area", "hazard", "public")}
        return pb.ExportAlertResponse(data=cap.export(incident, plan, site, **given))


def _note_office(write: Write, update: storm_pb2.TrackUpdate | alert_pb2.AlertUpdate) -> None:
    if update.HasField("office"):
        tracks.move_office(write, from_proto(Site, update.office))
