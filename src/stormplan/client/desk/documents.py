"""Documents, reviews and their plans."""

from collections.abc import Iterable

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.correction import Correction, Corrections
from stormplan.model.desk.documents import Document, ReviewVersion, StoredPlan
from stormplan.model.review import Review
from stormplan.v1 import correction_pb2, review_pb2
from stormplan.v1 import desk_documents_pb2 as pb


class Documents(Stub):
    def upload(self, content: bytes | Review, name: str, *, key: str = "") -> Document:
        """Store a plan's file and have it read, or store a plan that is read already."""
        if isinstance(content, Review):
            request = pb.UploadRequest(name=name, review=to_proto(review_pb2.Review, content))
        else:
            request = pb.UploadRequest(name=name, data=content)
        return from_proto(Document, self._call("Upload", request, key))

    def document(self, document: str) -> Document:
        request = pb.DocumentRequest(document=document)
        return from_proto(Document, self._call("GetDocument", request))

    def documents(self) -> list[Document]:
        """Return every document, the newest first."""
        response = self._call("ListDocuments", pb.ListDocumentsRequest())
        return [from_proto(Document, document) for document in response.documents]

    def file(self, document: str) -> bytes:
        """Return the file as it was uploaded."""
        data: bytes = self._call("GetFile", pb.DocumentRequest(document=document)).data
        return data

    def remove(self, document: str, *, key: str = "") -> Document:
        """Remove a document that no incident has used."""
        request = pb.DocumentRequest(document=document)
        return from_proto(Document, self._call("RemoveDocument", request, key))

    def review(self, document: str, version: int = 0) -> tuple[Review, int]:
        """Return a review, by default the latest, and its version."""
        saved = self._call("GetReview", pb.GetReviewRequest(document=document, version=version))
        return from_proto(Review, saved.review), saved.version

    def reviews(self, document: str) -> list[ReviewVersion]:
        """Return who saved each version, the oldest first."""
        response = self._call("ListReviews", pb.DocumentRequest(document=document))
        return [from_proto(ReviewVersion, version) for version in response.versions]

    def save_review(
        self, document: str, review: Review, *, version: int, note: str = "", key: str = ""
    ) -> ReviewVersion:
        """Save what was changed since `version`; `Conflict` if someone changed the same thing."""
        request = pb.SaveReviewRequest(document=document, version=version, note=note)
        request.review.CopyFrom(to_proto(review_pb2.Review, review))
        return from_proto(ReviewVersion, self._call("SaveReview", request, key))

    def correct(
        self,
        document: str,
        corrections: Iterable[Correction],
        *,
        version: int,
        note: str = "",
        key: str = "",
    ) -> ReviewVersion:
        """Apply corrections to `version`, and save them as `save_review` does."""
        listed = to_proto(correction_pb2.Corrections, Corrections(corrections=tuple(corrections)))
        request = pb.SaveReviewRequest(
            document=document, version=version, corrections=listed, note=note
        )
        return from_proto(ReviewVersion, self._call("SaveReview", request, key))

    def approve(self, document: str, *, version: int, note: str = "", key: str = "") -> Document:
        """Put the latest version in force, for open incidents too."""
        request = pb.ApproveRequest(document=document, version=version, note=note)
        return from_proto(Document, self._call("Approve", request, key))

    def level_plan(
        self, document: str, level: str | None = None, hazard: str | None = None
    ) -> StoredPlan:
        """Return what the approval planned for one level."""
        request = pb.GetPlanRequest(document=document, level=level, hazard=hazard)
        return from_proto(StoredPlan, self._call("GetPlan", request))

    def plan(self, incident: str) -> StoredPlan:
        """Return an incident's latest validated plan, with its PDDL."""
        return from_proto(StoredPlan, self._call("GetPlan", pb.GetPlanRequest(incident=incident)))

    def actors(self) -> list[str]:
        """Return the agencies of the approved documents."""
        return list(self._call("ListActors", pb.ListActorsRequest()).actors)
