"""The compiler's client."""

from collections.abc import Iterable

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.pddl.task import Fault
from stormplan.model.review import Counterpart, Glossary, Review, Term, Transferred
from stormplan.model.situation import Situation
from stormplan.model.task import Method, Task
from stormplan.v1 import compiler_pb2 as pb
from stormplan.v1 import review_pb2, situation_pb2


class Compiler(Stub):
    def compile(
        self, review: Review, situation: Situation | None = None, method: Method = "stormplan"
    ) -> Task:
        """Find the duties in force and their order, and write them as PDDL.

        A missing or unknown level or hazard raises `BadInput`, which lists the choices.
        """
        request = pb.CompileRequest(
            review=to_proto(review_pb2.Review, review),
            situation=to_proto(situation_pb2.Situation, situation or Situation()),
            method=method,
        )
        return from_proto(Task, self._call("Compile", request))

    def list_terms(self, review: Review, *, propose: bool = False) -> Glossary:
        """List the terms and merges; `propose` adds merges by meaning, undone until accepted."""
        request = pb.ListTermsRequest(review=to_proto(review_pb2.Review, review), propose=propose)
        return from_proto(Glossary, self._call("ListTerms", request))

    def check_problem(
        self, review: Review, problem: bytes, name: str, method: Method = "stormplan"
    ) -> list[Fault]:
        """Return all that is wrong or suspect in a problem for the review's domain."""
        request = pb.CheckProblemRequest(
            review=to_proto(review_pb2.Review, review), problem=problem, name=name, method=method
        )
        return [from_proto(Fault, fault) for fault in self._call("CheckProblem", request).faults]

    def transfer(
        self, review: Review, names: Iterable[Term] = (), mapping: Iterable[Counterpart] = ()
    ) -> Transferred:
        """Apply `mapping`, and suggest counterparts among another city's `names` for the rest."""
        request = pb.TransferRequest(
            review=to_proto(review_pb2.Review, review),
            names=[to_proto(review_pb2.Term, name) for name in names],
            mapping=[to_proto(review_pb2.Counterpart, pair) for pair in mapping],
        )
        return from_proto(Transferred, self._call("Transfer", request))
