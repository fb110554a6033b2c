"""The advisor's calls and subjects."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from stormplan.convert import from_proto, to_proto
from stormplan.service import Call, Delivery, Outgoing, Service, consumes, rpc
from stormplan.v1 import advisor_pb2 as pb
from stormplan_advisor import after_action

if TYPE_CHECKING:
    from stormplan_advisor.reader import Reader


class AdvisorService(Service):
    @cached_property
    def reader(self) -> "Reader":
        """Its models load on first use, so a site that writes only Chinese never fetches them."""
        from stormplan_advisor.networks import store
        from stormplan_advisor.networks.encoders import Embedder, Entailer
        from stormplan_advisor.reader import Reader

        extractor = self.context.client.extractor
        return Reader(
            Embedder(self.context.setting("advisor_embedder") or store.EMBEDDER),
            Entailer(self.context.setting("advisor_entailer") or store.ENTAILER),
            extractor.triples,
            extractor.embed,
        )

    @rpc("viewer")
    def advise(self, request: pb.AdviseRequest, call: Call) -> pb.Marking:
        from stormplan_advisor.marking import Job, mark

        return to_proto(pb.Marking, mark(from_proto(Job, request), self.reader, call.check))

    @rpc("viewer")
    def train_grader(self, request: pb.AdviseRequest, call: Call) -> pb.TrainedGrader:
        from stormplan_advisor.marking import Job, train

        return to_proto(pb.TrainedGrader, train(from_proto(Job, request), self.reader, call.check))

    @rpc("viewer")
    def review_incident(self, request: pb.AfterActionRequest, call: Call) -> pb.AfterAction:
        sp = self.context.client
        incident = sp.desk.incident(request.incident)
        tasks = []
        if incident.situation.declarations:
            review = sp.desk.incident_review(incident.id)[1]
            tasks = [sp.compiler.compile(review, one) for one in after_action.periods(incident)]
        audit = sp.desk.whole_audit(incident=incident.id)
        reviewed = after_action.review(incident, tasks, audit, datetime.now(UTC))
        return to_proto(pb.AfterAction, reviewed)

    @consumes("reports", pb.ReportJob)
    def on_reports(self, batch: Sequence[Delivery[pb.ReportJob]]) -> Iterator[Outgoing]:
        from stormplan_advisor.marking import Job, mark

        for delivery in batch:
            marking = mark(from_proto(Job, delivery.message.request), self.reader, lambda: None)
            answer = pb.Advice(
                report=delivery.message.report, marking=to_proto(pb.Marking, marking)
            )
            yield delivery.derive("advice", answer)
