"""The record's part in goal recognition: cases' events, answers and deployed models."""

from collections.abc import Sequence

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.goals import DriftNotice, StoredModel
from stormplan.service import Call, Delivery, consumes, rpc
from stormplan.v1 import desk_goals_pb2, recognizer_pb2
from stormplan.v1 import event_pb2 as pb
from stormplan_desk import cases, goals, incidents
from stormplan_desk.record.database import Write
from stormplan_desk.service.documents import review_message
from stormplan_desk.service.part import Part

MAX_NAMES = 20_000


class GoalCalls(Part):
    @consumes("events", pb.CaseEvent, batch=1000)
    def on_events(self, batch: Sequence[Delivery[pb.CaseEvent]]) -> None:
        rows = [
            (event.case, event.sequence, event.incident, event.SerializeToString())
            for event in (delivery.message for delivery in batch)
            if event.model
        ]
        if rows:
            with self.writing() as write:
                cases.store(write, rows)

    @consumes("goals", recognizer_pb2.GoalUpdate, batch=32)
    def on_goals(self, batch: Sequence[Delivery[recognizer_pb2.GoalUpdate]]) -> None:
        updates = [delivery.message for delivery in batch]
        answers = [
            goals.Answer(one.case, one.incident, one.sequence, one.events, one.SerializeToString())
            for update in updates
            for one in update.answers
        ]
        notices = [from_proto(DriftNotice, one) for update in updates for one in update.notices]
        with self.writing() as write:
            goals.store(write, answers, notices)

    @rpc("viewer")
    def list_goals(
        self, request: desk_goals_pb2.ListGoalsRequest, call: Call
    ) -> recognizer_pb2.GoalUpdate:
        with self.record.read() as db:
            answers = goals.packed(db, request.incident, _few(request.cases))
            notices = goals.notices(db)
        return recognizer_pb2.GoalUpdate(
            answers=map(recognizer_pb2.GoalAnswer.FromString, answers),
            notices=[to_proto(recognizer_pb2.DriftNotice, notice) for notice in notices],
        )

    @rpc("viewer")
    def case_events(self, request: pb.CaseEventsRequest, call: Call) -> pb.CaseEventsResponse:
        with self.record.read() as db:
            events = cases.packed(db, cases.events.c.case.in_(_few(request.cases)))
        return pb.CaseEventsResponse(events=map(pb.CaseEvent.FromString, events))

    @rpc("viewer")
    def get_goal_models(self, request: pb.StoredModelsRequest, call: Call) -> pb.StoredModels:
        known = {name: request.known[name] for name in _few(list(request.known))}
        with self.record.read() as db:
            models = goals.newer_models(db, known)
        return pb.StoredModels(models=[to_proto(pb.StoredModel, model) for model in models])

    @rpc("officer")
    def save_goal_models(self, request: pb.StoredModels, call: Call) -> pb.StoredModels:
        def save(write: Write) -> pb.StoredModels:
            goals.save_models(write, [from_proto(StoredModel, one) for one in request.models])
            saved = [pb.StoredModel(name=m.name, revision=m.revision) for m in request.models]
            return pb.StoredModels(models=saved)

        return self.once(call, request, pb.StoredModels, save)

    @rpc("viewer")
    def get_incident_review(
        self, request: pb.IncidentReviewRequest, call: Call
    ) -> pb.IncidentReview:
        with self.record.read() as db:
            incident = incidents.get(db, request.incident)
            review = review_message(db, incident.document, incident.version)
        return pb.IncidentReview(document=incident.document, review=review)


def _few(names: Sequence[str]) -> list[str]:
    if len(names) > MAX_NAMES:
        raise BadInput(f"ask for at most {MAX_NAMES:,} cases or models at once")
    return list(names)
