"""The advisor's client."""

from collections.abc import Iterable

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.advice import (
    AfterAction,
    Approach,
    Assignment,
    Exemplar,
    Marking,
    Retelling,
    TrainedGrader,
)
from stormplan.v1 import advisor_pb2 as pb


class Advisor(Stub):
    def advise(
        self,
        exemplar: Exemplar | str,
        retellings: Iterable[Retelling | str],
        *,
        lines: bool = False,
        assignment: Assignment | None = None,
        approach: Approach = "stormplan",
        grader: bytes | None = None,
    ) -> Marking:
        """Grade each retelling. For a plan, make the exemplar with `model.advice.duties_of`."""
        request = _request(exemplar, retellings, lines, assignment, approach, grader)
        return from_proto(Marking, self._call("Advise", request))

    def train(
        self,
        exemplar: Exemplar | str,
        graded: Iterable[Retelling],
        *,
        lines: bool = False,
        assignment: Assignment | None = None,
        approach: Approach = "stormplan",
    ) -> TrainedGrader:
        """Learn a teacher's grades for one exemplar."""
        request = _request(exemplar, graded, lines, assignment, approach, None)
        return from_proto(TrainedGrader, self._call("TrainGrader", request))

    def after_action(self, incident: str) -> AfterAction:
        request = pb.AfterActionRequest(incident=incident)
        return from_proto(AfterAction, self._call("ReviewIncident", request))


def _request(
    exemplar: Exemplar | str,
    retellings: Iterable[Retelling | str],
    lines: bool,
    assignment: Assignment | None,
    approach: Approach,
    grader: bytes | None,
) -> pb.AdviseRequest:
    texts = (Retelling(text=one) if isinstance(one, str) else one for one in retellings)
    exemplar = Exemplar(text=exemplar) if isinstance(exemplar, str) else exemplar
    return pb.AdviseRequest(
        exemplar=to_proto(pb.Exemplar, exemplar),
        retellings=[to_proto(pb.Retelling, one) for one in texts],
        lines=lines,
        assignment=assignment,
        approach=approach,
        grader=grader,
    )
