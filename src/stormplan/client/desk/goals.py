"""Cases' events, the recognizer's answers, and its deployed models."""

from collections.abc import Iterable, Mapping, Sequence

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.goals import CaseEvent, DriftNotice, GoalAnswer, StoredModel
from stormplan.model.review import Review
from stormplan.v1 import event_pb2 as pb
from stormplan.v1.desk_goals_pb2 import ListGoalsRequest


class Goals(Stub):
    def goals(self, incident: str = "", cases: Iterable[str] = ()) -> list[GoalAnswer]:
        """Return the newest answer for each case."""
        response = self._call("ListGoals", ListGoalsRequest(incident=incident, cases=cases))
        return [from_proto(GoalAnswer, answer) for answer in response.answers]

    def drift_notices(self) -> list[DriftNotice]:
        """Return the last hundred things that feedback did to a model, the newest first."""
        response = self._call("ListGoals", ListGoalsRequest(cases=[""]))
        return [from_proto(DriftNotice, notice) for notice in response.notices]

    def case_events(self, cases: Iterable[str]) -> Sequence[CaseEvent]:
        """Return the cases' events, each case's in order."""
        response = self._call("CaseEvents", pb.CaseEventsRequest(cases=cases))
        return [from_proto(CaseEvent, event) for event in response.events]

    def goal_models(self, known: Mapping[str, int]) -> Sequence[StoredModel]:
        """Return those of the named models whose revision is not the one given."""
        response = self._call("GetGoalModels", pb.StoredModelsRequest(known=known))
        return [from_proto(StoredModel, model) for model in response.models]

    def save_goal_models(self, models: Iterable[StoredModel], *, key: str = "") -> None:
        """Save all or none; each must bear the stored revision plus one."""
        request = pb.StoredModels(models=[to_proto(pb.StoredModel, model) for model in models])
        self._call("SaveGoalModels", request, key)

    def incident_review(self, incident: str) -> tuple[str, Review]:
        """Return the id of an incident's document, and the review that it is planned from."""
        response = self._call("GetIncidentReview", pb.IncidentReviewRequest(incident=incident))
        return response.document, from_proto(Review, response.review)
