"""The record's part in cloning: which clone advises on which gauge, and what it last said."""

from collections.abc import Sequence
from datetime import UTC

from stormplan.errors import BadInput
from stormplan.service import Call, rpc
from stormplan.v1 import cloning_pb2 as pb
from stormplan_desk import gauges, limits
from stormplan_desk.record.database import Write
from stormplan_desk.service.part import Part

MAX_GAUGES, MAX_MODEL_BYTES = 10_000, 5_000_000


class GaugeCalls(Part):
    @rpc("officer")
    def save_gauge_clone(self, request: pb.GaugeClone, call: Call) -> pb.GaugeClone:
        gauge = limits.text(request.gauge, "the gauge's name")
        if len(request.model) > MAX_MODEL_BYTES:
            raise BadInput(f"a clone is at most {MAX_MODEL_BYTES // 10**6} MB")

        def save(write: Write) -> pb.GaugeClone:
            gauges.save(write, gauge, request.model)
            return pb.GaugeClone(gauge=gauge)

        return self.once(call, request, pb.GaugeClone, save)

    @rpc("viewer")
    def list_gauge_clones(self, request: pb.ListGaugeClonesRequest, call: Call) -> pb.GaugeClones:
        if len(request.gauges) > MAX_GAUGES:
            raise BadInput(f"ask for at most {MAX_GAUGES:,} gauges at once")
        with self.record.read() as db:
            rows = gauges.listed(db, list(request.gauges), request.models)
        listed = pb.GaugeClones()
        for row in rows:
            gauge = listed.gauges.add(**{**row, "advice": None})
            if row["advice"]:
                gauge.advice.ParseFromString(row["advice"])
        return listed

    @rpc("admin")
    def save_gauge_histories(
        self, request: pb.SaveGaugeHistoriesRequest, call: Call
    ) -> pb.SaveGaugeHistoriesResponse:
        with self.writing() as write:
            for change in request.changes:
                gauges.remember(write, change.gauge, change.was, change.history)
        return pb.SaveGaugeHistoriesResponse()


def keep_advice(part: Part, news: Sequence[pb.ControlAdvice]) -> None:
    if news:
        rows = [(one.gauge, one.time.ToDatetime(UTC), one.SerializeToString()) for one in news]
        with part.writing() as write:
            gauges.store(write, rows)
