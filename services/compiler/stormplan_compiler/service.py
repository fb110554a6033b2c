"""The compiler's calls and subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from google.protobuf.message import DecodeError

from stormplan.bulk import in_bulk
from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.assessment import Weather
from stormplan.model.correction import Corrections
from stormplan.model.reading import Reading
from stormplan.model.review import Counterpart, Review, Term
from stormplan.model.situation import Situation
from stormplan.service import Call, Delivery, Outgoing, Service, consumes, rpc
from stormplan.text import decode
from stormplan.v1 import assessment_pb2, correction_pb2, planner_pb2, review_pb2, task_pb2
from stormplan.v1 import compiler_pb2 as pb
from stormplan_compiler import checking
from stormplan_compiler.assessing.judging import assess
from stormplan_compiler.compiling import compile_task
from stormplan_compiler.provisions import Model
from stormplan_compiler.reviewing.carrying import carry
from stormplan_compiler.reviewing.correcting import correct
from stormplan_compiler.reviewing.editions import diff
from stormplan_compiler.reviewing.files import is_review_file, read_review, write_review
from stormplan_compiler.reviewing.flags import flags
from stormplan_compiler.reviewing.rows import Source
from stormplan_compiler.terms import Terms
from stormplan_compiler.transfer import transfer


@lru_cache(maxsize=4)
def _model(review: bytes) -> Model:
    """An incident compiles the same review after every tick."""
    return Model(from_proto(Review, review_pb2.Review.FromString(review)))


@in_bulk()
def _compile(request: pb.CompileRequest | pb.CompileJob) -> task_pb2.Task:
    model = _model(request.review.SerializeToString())
    situation = from_proto(Situation, request.situation)
    return to_proto(task_pb2.Task, compile_task(model, situation, request.method or "stormplan"))


class CompilerService(Service):
    @rpc("viewer")
    def compile(self, request: pb.CompileRequest, call: Call) -> task_pb2.Task:
        return _compile(request)

    @consumes("reviews", pb.CompileJob)
    def on_reviews(self, batch: Sequence[Delivery[pb.CompileJob]]) -> Iterator[Outgoing]:
        for delivery in batch:
            job = delivery.message
            compiled = planner_pb2.CompiledTask(
                ticket=job.ticket,
                task=_compile(job),
                situation=job.situation,
                previous=job.previous if job.HasField("previous") else None,
                zone=job.zone,
            )
            yield delivery.derive("domains", compiled)

    @rpc("viewer")
    def list_terms(self, request: pb.ListTermsRequest, call: Call) -> review_pb2.Glossary:
        terms = Terms(from_proto(Review, request.review))
        glossary = terms.glossary()
        if request.propose:
            proposed = terms.proposals(self.context.client.extractor.embed)
            glossary = replace(glossary, merges=(*glossary.merges, *proposed))
        return to_proto(review_pb2.Glossary, glossary)

    @rpc("viewer")
    def check_problem(self, request: pb.CheckProblemRequest, call: Call) -> pb.CheckProblemResponse:
        name = request.name or "problem.pddl"
        model = _model(request.review.SerializeToString())
        domain = checking.learned_domain(model, request.method or "stormplan")
        faults = checking.check(domain, decode(request.problem, name), "domain.pddl", name)
        return pb.CheckProblemResponse(faults=[to_proto(pb.ProblemFault, f) for f in faults])

    @rpc("viewer")
    @in_bulk()
    def transfer(self, request: pb.TransferRequest, call: Call) -> review_pb2.Transferred:
        transferred = transfer(
            from_proto(Review, request.review),
            [from_proto(Term, name) for name in request.names],
            [from_proto(Counterpart, pair) for pair in request.mapping],
            self.context.client.extractor.embed,
        )
        return to_proto(review_pb2.Transferred, transferred)

    @rpc("viewer")
    def assess(
        self, request: assessment_pb2.AssessRequest, call: Call
    ) -> assessment_pb2.Assessment:
        reading, weather = (
            from_proto(Reading, request.reading),
            from_proto(Weather, request.weather),
        )
        assessment = assess(reading, request.situation, weather, request.hazard or None)
        return to_proto(assessment_pb2.Assessment, assessment)

    @rpc("viewer")
    def open_review(
        self, request: correction_pb2.OpenReviewRequest, call: Call
    ) -> review_pb2.Review:
        data, name = request.data, request.name or "the file"

        def unpack(packed: bytes) -> Source:
            try:
                return from_proto(Source, correction_pb2.ReviewSource.FromString(packed))
            except DecodeError:
                raise BadInput(f"{name}: its source rows hold no review") from None

        if is_review_file(data, name):
            return to_proto(review_pb2.Review, read_review(data, name, unpack))
        reading = self.context.client.extractor.read(data, name)
        return to_proto(review_pb2.Review, Review(reading=reading))

    @rpc("viewer")
    def export_review(
        self, request: correction_pb2.ExportReviewRequest, call: Call
    ) -> correction_pb2.ReviewFile:
        review = from_proto(Review, request.review)
        source = Source(review=review, glossary=Terms(review).glossary())
        packed = correction_pb2.ReviewSource(
            review=request.review, glossary=to_proto(review_pb2.Glossary, source.glossary)
        ).SerializeToString()
        data = write_review(
            source, packed, request.format or "xlsx", doubtful_first=request.doubtful_first
        )
        return correction_pb2.ReviewFile(data=data)

    @rpc("viewer")
    def correct_review(
        self, request: correction_pb2.CorrectReviewRequest, call: Call
    ) -> review_pb2.Review:
        corrections = from_proto(Corrections, request.corrections).corrections
        return to_proto(review_pb2.Review, correct(from_proto(Review, request.review), corrections))

    @rpc("viewer")
    def flag_review(self, request: review_pb2.Review, call: Call) -> correction_pb2.Flags:
        found = flags(from_proto(Review, request))
        return correction_pb2.Flags(flags=[to_proto(correction_pb2.Flag, flag) for flag in found])

    @rpc("viewer")
    def carry_review(self, request: correction_pb2.Editions, call: Call) -> correction_pb2.Carried:
        carried = carry(from_proto(Review, request.old), from_proto(Reading, request.new.reading))
        return to_proto(correction_pb2.Carried, carried)

    @rpc("viewer")
    def diff_editions(
        self, request: correction_pb2.Editions, call: Call
    ) -> correction_pb2.EditionDiff:
        found = diff(from_proto(Review, request.old), from_proto(Review, request.new))
        return to_proto(correction_pb2.EditionDiff, found)
