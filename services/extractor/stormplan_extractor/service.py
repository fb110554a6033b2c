"""The extractor's calls and subjects."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from stormplan.convert import to_proto
from stormplan.errors import BadInput
from stormplan.service import Call, Context, Delivery, Outgoing, consumes, rpc
from stormplan.v1 import extractor_pb2 as pb
from stormplan.v1 import flow_pb2, reading_pb2, triage_pb2, triple_pb2
from stormplan_extractor.documents import plain_text
from stormplan_extractor.messages import MessageFlows
from stormplan_extractor.structure import outline, outline_and_script

if TYPE_CHECKING:
    from stormplan_extractor.engine import Engine
    from stormplan_extractor.triage.triager import Triager


class ExtractorService(MessageFlows):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._engine: Engine | None = None
        self._triager: Triager | None = None
        self._loading = RLock()

    @property
    def engine(self) -> "Engine":
        """The model, loaded on first use."""
        with self._loading:
            if self._engine is None:
                from stormplan_extractor.engine import CACHE, Engine
                from stormplan_extractor.tagging.runtime import SHIPPED

                self._engine = Engine(
                    Path(self.context.setting("model") or SHIPPED),
                    self.context.setting("device") or "cpu",
                    self._count("extractor_threads", 0),
                    self._count("extractor_cache", CACHE),
                )
            return self._engine

    @property
    def triager(self) -> "Triager":
        with self._loading:
            if self._triager is None:
                from stormplan_extractor.triage.triager import SHIPPED, Triager

                folder = Path(self.context.setting("triage_model") or SHIPPED)
                self._triager = Triager(self.engine, folder)
            return self._triager

    def warm(self) -> None:
        self.engine.triples(["The port is closed."])
        self.triager.triage(["Manila is flooded."])

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    @rpc("viewer")
    def read(self, request: pb.ReadRequest, call: Call) -> reading_pb2.Reading:
        reading, script = outline_and_script(request.data, request.name)
        if not request.outline_only:
            reading = self.engine.duties(reading, call.check)
        if request.as_written:
            reading = script.as_written(reading)
        return to_proto(reading_pb2.Reading, reading)

    @rpc("viewer")
    def text(self, request: pb.TextRequest, call: Call) -> pb.TextResponse:
        return pb.TextResponse(text=plain_text(request.data, request.name))

    @rpc("viewer")
    def triples(self, request: pb.TriplesRequest, call: Call) -> pb.TriplesResponse:
        found = self.engine.triples(list(request.texts), check=call.check)
        return pb.TriplesResponse(triples=[to_proto(triple_pb2.Triple, one) for one in found])

    @rpc("viewer")
    def embed(self, request: pb.EmbedRequest, call: Call) -> pb.EmbedResponse:
        rows = self.engine.embed(list(request.texts), check=call.check)
        return pb.EmbedResponse(dimensions=rows.shape[1], vectors=rows.astype("<f4").tobytes())

    @rpc("viewer")
    def triage_texts(self, request: pb.TriageTextsRequest, call: Call) -> pb.TriageTextsResponse:
        near = (request.lat, request.lon) if request.HasField("lat") else None
        found = self.triager.triage(list(request.texts), near, check=call.check)
        return pb.TriageTextsResponse(triages=[to_proto(triage_pb2.Triage, one) for one in found])

    @consumes("documents", flow_pb2.ReadJob)
    def on_documents(self, batch: Sequence[Delivery[flow_pb2.ReadJob]]) -> Iterator[Outgoing]:
        for delivery in batch:
            job = delivery.message
            reading = to_proto(reading_pb2.Reading, self.engine.duties(outline(job.data, job.name)))
            yield delivery.derive(
                "triples", flow_pb2.ReadResult(ticket=job.ticket, reading=reading)
            )

    def _count(self, name: str, default: int) -> int:
        value = self.context.setting(name) or str(default)
        if not value.isdecimal():
            raise BadInput(f"STORMPLAN_{name.upper()} is a whole number, not {value!r}")
        return int(value)
