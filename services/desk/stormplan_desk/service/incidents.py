"""Calls on incidents and their duties."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from google.protobuf.message import Message

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput, Unavailable
from stormplan.model.desk.incidents import Amendment, Incident, Preview
from stormplan.model.task import Standing, Task
from stormplan.service import Call, rpc
from stormplan.v1 import desk_incidents_pb2 as pb
from stormplan_desk import (
    amendments,
    board,
    cases,
    documents,
    incidents,
    marks,
    packing,
    plans,
    reviews,
    signals,
)
from stormplan_desk.record.database import Write, now
from stormplan_desk.service.part import Part


class Trial(NamedTuple):
    """An amendment, compiled and not recorded."""

    incident: Incident
    task: Task


class IncidentCalls(Part):
    @rpc("officer")
    def open_incident(self, request: pb.OpenIncidentRequest, call: Call) -> pb.Incident:
        given = request.document, request.name, request.drill, request.zone
        return self.once(call, request, pb.Incident, lambda write: incidents.start(write, *given))

    @rpc("viewer")
    def get_incident(self, request: pb.IncidentRequest, call: Call) -> pb.Incident:
        with self.record.read() as db:
            return to_proto(pb.Incident, incidents.get(db, request.incident))

    @rpc("viewer")
    def list_incidents(self, _: pb.ListIncidentsRequest, call: Call) -> pb.ListIncidentsResponse:
        with self.record.read() as db:
            listed = incidents.listed(db)
        return pb.ListIncidentsResponse(incidents=[to_proto(pb.Incident, one) for one in listed])

    @rpc("officer")
    def close_incident(self, request: pb.CloseIncidentRequest, call: Call) -> pb.Incident:
        def close(write: Write) -> Incident:
            incident = incidents.close(write, request.incident, request.seen, request.note)
            cases.closed(write, incident)
            return incident

        return self.once(call, request, pb.Incident, close)

    @rpc("viewer")
    def preview_amendment(self, request: pb.AmendRequest, call: Call) -> pb.Preview:
        amendment, (incident, task) = self._tried(request, now())
        with self.record.read() as db:
            old = plans.checklist(db, incident.id).task
        escalates = bool(amendment.declaration and incident.situation.declarations)
        preview = Preview(
            seen=incident.revision,
            standings=task.standings,
            changes=amendments.changes(old, task, escalates=escalates),
            warnings=task.warnings,
        )
        return to_proto(pb.Preview, preview)

    @rpc("officer")
    def amend(self, request: pb.AmendRequest, call: Call) -> pb.Incident:
        """Compile first: that checks the level, and gives a checklist without the bus."""
        if answer := self.answered(call, request, pb.Incident):
            return answer
        id, at = request.incident, now()
        trial = None
        try:
            amendment, trial = self._tried(request, at, request.seen)
        except Unavailable:
            amendment = self._amendment(request, at)
            if amendment.declaration is not None:
                raise
        checklist = packing.pack_checklist(trial.task) if trial else b""

        def record(write: Write) -> Incident:
            before = incidents.get(write.db, id).revision
            current = trial and incidents.amended(write.db, id) <= trial.incident.revision
            standings = trial.task.standings if trial else ()
            incident = amendments.amend(write, id, request.seen, amendment, request.note, standings)
            if trial and current and incident.revision > before:
                plans.store_checklist(write, incident, trial.incident.revision, checklist)
            return incident

        return self.once(call, request, pb.Incident, record)

    def _amendment(
        self, request: pb.AmendRequest, at: datetime, meant: Standing | None = None
    ) -> Amendment:
        """Read what is asked. A declaration that names a warning is taken as a fact.

        That takes the plan's own spelling, or what the compiler found that it `meant`.
        """
        amendment = amendments.dated(from_proto(Amendment, request.amendment), at)
        if not (said := amendment.declaration) or not said.level:
            return amendment
        with self.record.read() as db:
            incident = incidents.get_open(db, request.incident, 0)
            scales = documents.get(db, incident.document).scales
        said = replace(said, level=meant.level, hazard=meant.hazard) if meant else said
        for scale in scales:
            loosely = meant and None in (scale.hazard, said.hazard)
            if said.level in scale.levels and (scale.hazard == said.hazard or loosely):
                return signals.as_facts(incident.situation, amendment, said, scale, scales)
        return amendment

    def _tried(
        self, request: pb.AmendRequest, at: datetime, seen: int | None = None
    ) -> tuple[Amendment, Trial]:
        """Compile what is asked, and again only if it is a warning in another spelling."""
        id, amendment = request.incident, self._amendment(request, at)
        if not (said := amendment.declaration) or not said.level:
            return amendment, self._try(id, amendment, at, seen)
        asked = (
            replace(amendment, declaration=replace(said, ends=False)) if said.ends else amendment
        )
        trial = self._try(id, asked, at)
        meant = self._amendment(request, at, trial.task.standings[0])
        return meant, trial if meant == asked else self._try(id, meant, at, seen)

    def _try(self, id: str, amendment: Amendment, at: datetime, seen: int | None = None) -> Trial:
        with self.record.read() as db:
            incident = incidents.get_open(db, id, seen or 0)
            amended, acts = amendments.apply(incident.situation, amendment, at)
            if seen is not None:
                amendments.check_unchanged(db, id, seen, acts)
            review = reviews.get(db, incident.document, incident.version)
            situation = amendments.for_planning(db, replace(incident, situation=amended), at)
        with self.compiler() as compiler:
            return Trial(incident, compiler.compile(review, situation))

    @rpc("viewer")
    def get_board(self, request: pb.GetBoardRequest, call: Call) -> pb.Board:
        with self.record.read() as db:
            shown = board.board(db, request.incident, set(request.actors), set(request.steps))
        return to_proto(pb.Board, shown)

    @rpc("agency")
    def mark_step(self, request: pb.MarkRequest, call: Call) -> pb.Mark:
        # A new plan takes a while to unpack, and that should not hold up other writers.
        with self.record.read() as db:
            plans.checklist(db, request.incident)
        return self.once(
            call,
            request,
            pb.Mark,
            lambda write: marks.put(
                write,
                call.caller,
                incident=request.incident,
                seen=request.seen,
                step=request.step,
                state=request.state,
                note=request.note,
                occurrence=request.occurrence if request.HasField("occurrence") else None,
                at=time_field(request, "at"),
            ),
        )

    @rpc("viewer")
    def get_handover(self, request: pb.GetHandoverRequest, call: Call) -> pb.Handover:
        with self.record.read() as db:
            handover = board.handover(db, request.incident, time_field(request, "since"))
        return to_proto(pb.Handover, handover)


def time_field(message: Message, field: str) -> datetime | None:
    try:
        return getattr(message, field).ToDatetime(UTC) if message.HasField(field) else None
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{field}: {error}") from error
