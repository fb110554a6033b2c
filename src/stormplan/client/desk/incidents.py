"""Incidents and their duties.

`seen` is the incident's revision that the caller last read. A write is refused with `Conflict`
if someone has changed the same thing since.
"""

from collections.abc import Iterable
from datetime import datetime

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.desk.incidents import (
    Amendment,
    Board,
    Handover,
    Incident,
    Mark,
    MarkState,
    Preview,
)
from stormplan.model.situation import Declaration
from stormplan.v1 import desk_incidents_pb2 as pb


class Incidents(Stub):
    def open_incident(
        self, document: str, name: str, *, drill: bool = False, zone: str = "UTC", key: str = ""
    ) -> Incident:
        request = pb.OpenIncidentRequest(document=document, name=name, drill=drill, zone=zone)
        return from_proto(Incident, self._call("OpenIncident", request, key))

    def incident(self, incident: str) -> Incident:
        request = pb.IncidentRequest(incident=incident)
        return from_proto(Incident, self._call("GetIncident", request))

    def incidents(self) -> list[Incident]:
        """Return every incident, the newest first."""
        response = self._call("ListIncidents", pb.ListIncidentsRequest())
        return [from_proto(Incident, incident) for incident in response.incidents]

    def close_incident(
        self, incident: str, *, seen: int, note: str = "", key: str = ""
    ) -> Incident:
        request = pb.CloseIncidentRequest(incident=incident, seen=seen, note=note)
        return from_proto(Incident, self._call("CloseIncident", request, key))

    def preview(self, incident: str, amendment: Amendment | Declaration) -> Preview:
        """Return what `amend` would make new, change and end."""
        request = pb.AmendRequest(incident=incident, amendment=_amendment(amendment))
        return from_proto(Preview, self._call("PreviewAmendment", request))

    def amend(
        self,
        incident: str,
        amendment: Amendment | Declaration,
        *,
        seen: int,
        note: str = "",
        key: str = "",
    ) -> Incident:
        """Declare a level, confirm facts or record circumstances."""
        request = pb.AmendRequest(
            incident=incident, seen=seen, amendment=_amendment(amendment), note=note
        )
        return from_proto(Incident, self._call("Amend", request, key))

    def board(
        self, incident: str, *, actors: Iterable[str] = (), steps: Iterable[str] = ()
    ) -> Board:
        """Return the state of every duty in force, or of some agencies' or steps."""
        request = pb.GetBoardRequest(incident=incident, actors=actors, steps=steps)
        return from_proto(Board, self._call("GetBoard", request))

    def mark(
        self,
        incident: str,
        step: str,
        state: MarkState = "done",
        *,
        seen: int,
        note: str = "",
        occurrence: int | None = None,
        at: datetime | None = None,
        key: str = "",
    ) -> Mark:
        """Tick, block, skip or reopen a step; all but a tick need a note."""
        request = pb.MarkRequest(
            incident=incident,
            seen=seen,
            step=step,
            state=state,
            note=note,
            occurrence=occurrence,
            at=_zoned(at),
        )
        return from_proto(Mark, self._call("MarkStep", request, key))

    def handover(self, incident: str, since: datetime | None = None) -> Handover:
        request = pb.GetHandoverRequest(incident=incident, since=_zoned(since))
        return from_proto(Handover, self._call("GetHandover", request))


def _amendment(amendment: Amendment | Declaration) -> pb.Amendment:
    if isinstance(amendment, Declaration):
        amendment = Amendment(declaration=amendment)
    return to_proto(pb.Amendment, amendment)


def _zoned(time: datetime | None) -> datetime | None:
    """Refuse a time without a zone, which protobuf would take to be in UTC."""
    if time is not None and time.tzinfo is None:
        raise BadInput(f"the time {time.isoformat()} has no time zone")
    return time
