"""The extractor's client."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stormplan.archives import OLE, ZIP
from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.model.reading import Reading
from stormplan.model.triage import Triage
from stormplan.model.triple import Triple
from stormplan.text import decode
from stormplan.v1 import extractor_pb2 as pb

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_DOCUMENTS = (ZIP, OLE, b"%PDF", b"{\\rtf")
_SUFFIXES = (".pdf", ".docx", ".doc", ".html", ".htm", ".mht", ".mhtml")


class Extractor(Stub):
    def read(
        self, data: bytes, name: str, duties: bool = True, *, as_written: bool = False
    ) -> Reading:
        """Find the levels and, unless told not to, the duties in a plan's file.

        Traditional characters come back simplified, as the compiler needs them, or `as_written`.
        """
        request = pb.ReadRequest(
            data=data, name=name, outline_only=not duties, as_written=as_written
        )
        return from_proto(Reading, self._call("Read", request))

    def text(self, data: bytes, name: str) -> str:
        """Return the words of a PDF, a Word file or a web page; a text file keeps its lines."""
        if not (data.startswith(_DOCUMENTS) or name.lower().endswith(_SUFFIXES)):
            return decode(data, name)
        return str(self._call("Text", pb.TextRequest(data=data, name=name)).text)

    def triples(self, texts: Iterable[str]) -> list[Triple]:
        """Find the statements in each text."""
        response = self._call("Triples", pb.TriplesRequest(texts=texts))
        return [from_proto(Triple, triple) for triple in response.triples]

    def triage(self, texts: Iterable[str], near: tuple[float, float] | None = None) -> list[Triage]:
        """Sort and place each message; `near` is the incident's latitude and longitude."""
        lat, lon = near or (None, None)
        response = self._call("TriageTexts", pb.TriageTextsRequest(texts=texts, lat=lat, lon=lon))
        return [from_proto(Triage, triage) for triage in response.triages]

    def embed(self, texts: Iterable[str]) -> "NDArray[np.float32]":
        """Return a row for each text."""
        import numpy as np

        response = self._call("Embed", pb.EmbedRequest(texts=texts))
        return np.frombuffer(response.vectors, "<f4").reshape(-1, response.dimensions)
