"""The extractor's client."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.model.reading import Reading
from stormplan.model.triple import Triple
from stormplan.v1 import extractor_pb2 as pb

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Extractor(Stub):
    def read(self, data: bytes, name: str, duties: bool = True) -> Reading:
        """Find the levels and, unless told not to, the duties in a plan's file."""
        request = pb.ReadRequest(data=data, name=name, outline_only=not duties)
        return from_proto(Reading, self._call("Read", request))

    def triples(self, texts: Iterable[str]) -> list[Triple]:
        """Find the statements in each text."""
        response = self._call("Triples", pb.TriplesRequest(texts=texts))
        return [from_proto(Triple, triple) for triple in response.triples]

    def embed(self, texts: Iterable[str]) -> "NDArray[np.float32]":
        """Return a row for each text."""
        import numpy as np

        response = self._call("Embed", pb.EmbedRequest(texts=texts))
        return np.frombuffer(response.vectors, "<f4").reshape(-1, response.dimensions)
