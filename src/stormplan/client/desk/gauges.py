"""Gauges that have a clone, and their newest advice."""

from collections.abc import Iterable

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
