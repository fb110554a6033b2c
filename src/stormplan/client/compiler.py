"""The compiler's client."""

from collections.abc import Iterable
from dataclasses import replace

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.assessment import Assessment, Weather
from stormplan.model.correction import (
    Carried,
    Correction,
    Corrections,
    EditionDiff,
    Flag,
    ReviewFormat,
)
from stormplan.model.pddl.task import Fault
from stormplan.model.reading import Reading
from stormplan.model.review import Counterpart, Glossary, Review, Term, Transferred
from stormplan.model.situation import Situation
from stormplan.model.task import Method, Task
from stormplan.v1 import assessment_pb2, correction_pb2, reading_pb2, review_pb2, situation_pb2
from stormplan.v1 import compiler_pb2 as pb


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

    def assess(
        self,
        reading: Reading,
        situation: str = "",
        weather: Weather | None = None,
        hazard: str | None = None,
    ) -> Assessment:
        """Recommend the most severe level that a situation, in words or fields, meets."""
        request = assessment_pb2.AssessRequest(
            reading=to_proto(reading_pb2.Reading, replace(reading, duties=(), unread=())),
            situation=situation,
            weather=to_proto(assessment_pb2.Weather, weather or Weather()),
            hazard=hazard,
        )
        return from_proto(Assessment, self._call("Assess", request))

    def open_review(self, data: bytes, name: str) -> Review:
        """Read a review file with its edits, or start a review of a plan's own file."""
        request = correction_pb2.OpenReviewRequest(data=data, name=name)
        return from_proto(Review, self._call("OpenReview", request))

    def export_review(
        self, review: Review, format: ReviewFormat = "xlsx", *, doubtful_first: bool = False
    ) -> bytes:
        """Write a review as a file to edit."""
        request = correction_pb2.ExportReviewRequest(
            review=to_proto(review_pb2.Review, review), format=format, doubtful_first=doubtful_first
        )
        return bytes(self._call("ExportReview", request).data)

    def correct_review(self, review: Review, corrections: Iterable[Correction]) -> Review:
        """Apply corrections in order; one that cannot be applied raises `BadInput`."""
        request = correction_pb2.CorrectReviewRequest(
            review=to_proto(review_pb2.Review, review),
            corrections=to_proto(
                correction_pb2.Corrections, Corrections(corrections=tuple(corrections))
            ),
        )
        return from_proto(Review, self._call("CorrectReview", request))

    def flag_review(self, review: Review) -> list[Flag]:
        """List what should be settled before approval, gravest first."""
        response = self._call("FlagReview", to_proto(review_pb2.Review, review))
        return [from_proto(Flag, flag) for flag in response.flags]

    def carry_review(self, review: Review, edition: Reading) -> Carried:
        """Carry a review's corrections to a new edition of its plan."""
        return from_proto(
            Carried, self._call("CarryReview", _editions(review, Review(reading=edition)))
        )

    def diff_editions(self, old: Review, new: Review) -> EditionDiff:
        """Compare two editions as they were read, or two reviews of one edition as corrected."""
        return from_proto(EditionDiff, self._call("DiffEditions", _editions(old, new)))


def _editions(old: Review, new: Review) -> correction_pb2.Editions:
    return correction_pb2.Editions(
        old=to_proto(review_pb2.Review, old), new=to_proto(review_pb2.Review, new)
    )
