"""Gauges that have a clone, and their newest advice."""

from collections.abc import Iterable, Mapping

from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.model.cloning import GaugeClone
from stormplan.v1 import cloning_pb2 as pb


class Gauges(Stub):
    def gauge_clones(self, gauges: Iterable[str] = (), *, models: bool = False) -> list[GaugeClone]:
        """Return the named gauges that have a clone, or all."""
        request = pb.ListGaugeClonesRequest(gauges=gauges, models=models)
        return [from_proto(GaugeClone, g) for g in self._call("ListGaugeClones", request).gauges]

    def save_gauge_clone(self, gauge: str, model: bytes, *, key: str = "") -> None:
        """Store a clone as it is, or with no bytes remove it; `cloner.deploy` checks it first."""
        self._call("SaveGaugeClone", pb.GaugeClone(gauge=gauge, model=model), key)

    def save_gauge_histories(self, changes: Mapping[str, tuple[bytes, bytes]]) -> None:
        """Replace each gauge's history, given as it was read and as it is to be; all or none."""
        request = pb.SaveGaugeHistoriesRequest()
        for gauge, (was, history) in changes.items():
            request.changes.add(gauge=gauge, was=was, history=history)
        self._call("SaveGaugeHistories", request)
