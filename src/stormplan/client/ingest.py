"""The way in for messages, gauge readings, tracks and alerts."""

from collections.abc import Iterable, Iterator

from stormplan.client.bulletins import Bulletins
from stormplan.client.luggage import Luggage
from stormplan.convert import from_proto, to_proto
from stormplan.model.messages import GaugeReading, Point, Post, Receipt
from stormplan.v1 import ingest_pb2 as pb
from stormplan.v1 import message_pb2

Batch = Iterable[Post | GaugeReading]


class Ingest(Bulletins, Luggage):
    def submit(
        self, batch: Batch, source: str = "", *, near: Point | None = None, again: bool = False
    ) -> Receipt:
        """Return once all of `batch` is stored durably. Sending it again changes nothing."""
        return from_proto(Receipt, self._call("Submit", _request(batch, source, near, again)))

    def submit_stream(
        self, batches: Iterable[Batch], source: str = "", *, near: Point | None = None
    ) -> Iterator[Receipt]:
        """Yield a receipt for each batch in turn, over one call."""
        requests = (_request(batch, source, near, False) for batch in batches)
        for receipt in self._stream("SubmitStream", requests):
            yield from_proto(Receipt, receipt)


def _request(batch: Batch, source: str, near: Point | None, again: bool) -> pb.SubmitRequest:
    items = list(batch)
    return pb.SubmitRequest(
        source=source,
        posts=[to_proto(pb.Post, item) for item in items if isinstance(item, Post)],
        readings=[
            to_proto(message_pb2.GaugeReading, item)
            for item in items
            if isinstance(item, GaugeReading)
        ],
        near=message_pb2.LatLon(lat=near[0], lon=near[1]) if near else None,
        again=again,
    )
