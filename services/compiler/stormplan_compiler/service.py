"""The compiler's calls and subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from stormplan.convert import from_proto, to_proto
from stormplan.model.review import Counterpart, Review, Term
from stormplan.model.situation import Situation
from stormplan.service import Call, Delivery, Outgoing, Service, consumes, rpc
from stormplan.text import decode
from stormplan.v1 import compiler_pb2 as pb
from stormplan.v1 import planner_pb2, review_pb2, task_pb2
from stormplan_compiler import checking
from stormplan_compiler.compiling import compile_task
from stormplan_compiler.provisions import Model
from stormplan_compiler.terms import Terms
from stormplan_compiler.transfer import transfer


@lru_cache(maxsize=4)
def _model(review: bytes) -> Model:
    """An incident compiles the same review after every tick."""
    return Model(from_proto(Review, review_pb2.Review.FromString(review)))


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
    def transfer(self, request: pb.TransferRequest, call: Call) -> review_pb2.Transferred:
        transferred = transfer(
            from_proto(Review, request.review),
            [from_proto(Term, name) for name in request.names],
            [from_proto(Counterpart, pair) for pair in request.mapping],
            self.context.client.extractor.embed,
        )
        return to_proto(review_pb2.Transferred, transferred)
