"""The recognizer's client. A model is its file's bytes, or the name that it is deployed under."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from uuid import uuid4

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.goals import (
    Adapted,
    CaseEvent,
    EventLog,
    GoalAnswer,
    GoalEvaluation,
    GoalFile,
    GoalModel,
    GoalSettings,
    NetFormat,
    Policy,
)
from stormplan.model.review import Review
from stormplan.v1 import event_pb2, review_pb2
from stormplan.v1 import recognizer_pb2 as pb

ModelRef = GoalModel | GoalFile | str


class Recognizer(Stub):
    def learn(
        self,
        log: EventLog | None = None,
        settings: GoalSettings | None = None,
        nets: Mapping[str, GoalFile] | None = None,
    ) -> GoalModel:
        """Learn a net for each goal of the log; `nets` are PNML files to use instead, by goal."""
        request = pb.LearnRequest(
            log=to_proto(pb.EventLog, log) if log else None,
            nets={goal: to_proto(pb.GoalFile, file) for goal, file in (nets or {}).items()},
            settings=to_proto(pb.GoalSettings, settings or GoalSettings()),
        )
        return from_proto(GoalModel, self._call("Learn", request))

    def learn_levels(self, review: Review, actor: str, hazard: str | None = None) -> GoalModel:
        """Make a model whose goals are the plan's levels and whose activities are step ids."""
        request = pb.LearnLevelsRequest(
            review=to_proto(review_pb2.Review, review), actor=actor, hazard=hazard
        )
        return from_proto(GoalModel, self._call("LearnLevels", request))

    def infer(self, model: ModelRef, log: EventLog, declared: str = "") -> Iterator[GoalAnswer]:
        """Answer for each case of the log; `declared` is the goal that they ought to have."""
        request = pb.InferRequest(
            model=_ref(model), log=to_proto(pb.EventLog, log), declared=declared
        )
        batches = self._stream("Infer", request)
        return (from_proto(GoalAnswer, answer) for batch in batches for answer in batch.answers)

    def recognize(self, model: ModelRef, trace: Sequence[str], declared: str = "") -> GoalAnswer:
        request = pb.RecognizeRequest(model=_ref(model), activities=trace, declared=declared)
        return from_proto(GoalAnswer, self._call("Recognize", request))

    def follow(self, model: ModelRef, events: Iterable[CaseEvent]) -> Iterator[GoalAnswer]:
        """Answer after each event, and once more for a case whose missing events time out."""
        requests = chain(
            [pb.FollowCaseRequest(model=_ref(model))],
            (pb.FollowCaseRequest(event=to_proto(event_pb2.CaseEvent, event)) for event in events),
        )
        return (from_proto(GoalAnswer, answer) for answer in self._stream("Follow", requests))

    def evaluate(
        self, model: ModelRef, log: EventLog, observed: Iterable[int] = (), *, prefix: bool = False
    ) -> GoalEvaluation:
        """Score the model on the `observed` percentages of each trace: samples, or prefixes."""
        request = pb.EvaluateGoalsRequest(
            model=_ref(model), log=to_proto(pb.EventLog, log), observed=observed, prefix=prefix
        )
        return from_proto(GoalEvaluation, self._call("Evaluate", request))

    def adapt(self, model: ModelRef, log: EventLog, policy: Policy | None = None) -> Adapted:
        """Give finished cases as feedback, in order. A deployed model is replaced."""
        request = pb.AdaptRequest(model=_ref(model), log=to_proto(pb.EventLog, log), policy=policy)
        return from_proto(Adapted, self._call("Adapt", request, uuid4().hex))

    def export(self, model: ModelRef, kind: NetFormat = "pnml") -> dict[str, bytes]:
        """Return each goal's net as a file."""
        files = self._call("Export", pb.ExportNetsRequest(model=_ref(model), format=kind)).files
        return {goal: files[goal] for goal in sorted(files)}

    def deploy(self, name: str, model: GoalModel | GoalFile) -> GoalModel:
        """Store the model under a name. Open cases move to it with their next event."""
        file = _ref(model)
        request = pb.DeployRequest(name=name, model=pb.GoalFile(data=file.data, name=file.name))
        return from_proto(GoalModel, self._call("Deploy", request))


def _ref(model: ModelRef) -> pb.ModelRef:
    if isinstance(model, str):
        return pb.ModelRef(name=model)
    name = model.name if isinstance(model, GoalFile) else "the model"
    if not model.data:
        raise BadInput(f"{name}: the file is empty")
    return pb.ModelRef(data=model.data, name=name)
