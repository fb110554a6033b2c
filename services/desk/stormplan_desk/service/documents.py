"""Calls on documents, their reviews and their plans."""

import sqlalchemy as sa

from stormplan.convert import from_proto, to_proto
from stormplan.model.correction import Corrections
from stormplan.model.desk.documents import Document
from stormplan.model.review import Review
from stormplan.service import Call, rpc
from stormplan.v1 import desk_documents_pb2 as pb
from stormplan.v1 import review_pb2
from stormplan_desk import documents, incidents, plans, reviews
from stormplan_desk.record.database import Write
from stormplan_desk.service.part import Part


def review_message(db: sa.Connection, document: str, version: int) -> review_pb2.Review:
    reading, corrections = reviews.packed(db, document, version)
    review = review_pb2.Review.FromString(corrections)
    review.reading.ParseFromString(reading)
    return review


class DocumentCalls(Part):
    @rpc("officer")
    def upload(self, request: pb.UploadRequest, call: Call) -> pb.Document:
        review = from_proto(Review, request.review) if request.HasField("review") else None

        def store(write: Write) -> Document:
            id = documents.add(write, request.name, None if review else request.data)
            if review:
                reviews.start(write, id, review)
            return documents.get(write.db, id)

        return self.once(call, request, pb.Document, store)

    @rpc("viewer")
    def get_document(self, request: pb.DocumentRequest, call: Call) -> pb.Document:
        with self.record.read() as db:
            return to_proto(pb.Document, documents.get(db, request.document))

    @rpc("viewer")
    def list_documents(self, _: pb.ListDocumentsRequest, call: Call) -> pb.ListDocumentsResponse:
        with self.record.read() as db:
            listed = documents.listed(db)
        return pb.ListDocumentsResponse(documents=[to_proto(pb.Document, one) for one in listed])

    @rpc("viewer")
    def get_file(self, request: pb.DocumentRequest, call: Call) -> pb.DocumentFile:
        with self.record.read() as db:
            name, data = documents.file(db, request.document)
        return pb.DocumentFile(name=name, data=data)

    @rpc("officer")
    def remove_document(self, request: pb.DocumentRequest, call: Call) -> pb.Document:
        return self.once(
            call, request, pb.Document, lambda write: documents.remove(write, request.document)
        )

    @rpc("viewer")
    def get_review(self, request: pb.GetReviewRequest, call: Call) -> pb.ReviewVersion:
        with self.record.read() as db:
            version = request.version or documents.get_read(db, request.document).version
            review = review_message(db, request.document, version)
            saved = to_proto(pb.ReviewVersion, reviews.versions(db, request.document, version)[0])
        saved.review.CopyFrom(review)
        return saved

    @rpc("viewer")
    def list_reviews(self, request: pb.DocumentRequest, call: Call) -> pb.ListReviewsResponse:
        with self.record.read() as db:
            versions = reviews.versions(db, documents.get(db, request.document).id)
        return pb.ListReviewsResponse(versions=[to_proto(pb.ReviewVersion, v) for v in versions])

    @rpc("officer")
    def save_review(self, request: pb.SaveReviewRequest, call: Call) -> pb.ReviewVersion:
        id, version = request.document, request.version
        with self.record.read() as db:
            mine = reviews.get(db, id, version)
        if request.HasField("review"):
            mine = from_proto(Review, request.review)
        if request.HasField("corrections"):
            corrections = from_proto(Corrections, request.corrections).corrections
            with self.compiler() as compiler:
                mine = compiler.correct_review(mine, corrections)
        return self.once(
            call,
            request,
            pb.ReviewVersion,
            lambda write: reviews.save(write, id, version, mine, request.note),
        )

    @rpc("officer")
    def approve(self, request: pb.ApproveRequest, call: Call) -> pb.Document:
        def put_in_force(write: Write) -> Document:
            if document := reviews.approve(write, request.document, request.version, request.note):
                incidents.adopt(write, document)
                plans.plan_levels(write, document)
            return documents.get(write.db, request.document)

        return self.once(call, request, pb.Document, put_in_force)

    @rpc("viewer")
    def get_plan(self, request: pb.GetPlanRequest, call: Call) -> pb.StoredPlan:
        with self.record.read() as db:
            if request.incident:
                target = incidents.get(db, request.incident).id
            else:
                document = documents.get(db, request.document)
                target = plans.find_level(document, request.hazard, request.level)
            revision, task, plan = plans.packed(db, target)
        stored = pb.StoredPlan(revision=revision)
        stored.task.ParseFromString(task)
        stored.plan.ParseFromString(plan)
        return stored

    @rpc("viewer")
    def list_actors(self, _: pb.ListActorsRequest, call: Call) -> pb.ListActorsResponse:
        with self.record.read() as db:
            actors = set(plans.actors(db))
            approved = [
                reviews.get(db, d.id, d.approved) for d in documents.listed(db) if d.approved
            ]
        for review in approved:
            # No level's plan holds the duties of the time before and after a response.
            phases = ("preparedness", "recovery")
            others = {d.actor for d in review.duties if d.actor and d.phase in phases} - actors
            if others:
                with self.compiler() as compiler:
                    merges = compiler.list_terms(review).merges
                merged = {merge.term: merge.into for merge in merges if not merge.undone}
                actors |= {merged.get(actor, actor) for actor in others}
        return pb.ListActorsResponse(actors=sorted(actors))
