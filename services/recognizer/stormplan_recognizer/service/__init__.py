"""The recognizer's calls. Numba and pm4py load with the first that needs them."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args
from uuid import uuid4

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput, NotFound
from stormplan.model import goals
from stormplan.model.agencies import agencies_called
from stormplan.model.goals import CaseEvent, EventLog, GoalSettings
from stormplan.model.review import Review
from stormplan.service import Call, Outgoing, rpc
from stormplan.v1 import recognizer_pb2 as pb
from stormplan_recognizer.service.flows import Flows, drift_update

if TYPE_CHECKING:
    from stormplan_recognizer.model import Model
    from stormplan_recognizer.recognition import Recognition

ANSWERS_A_MESSAGE = 100
"""Streaming a message through the gateway costs as much as a dozen answers."""


class RecognizerService(Flows):
    @rpc("viewer")
    def learn(self, request: pb.LearnRequest, call: Call) -> pb.GoalModel:
        from stormplan_recognizer.learning import learn
        from stormplan_recognizer.logs import read_examples
        from stormplan_recognizer.nets.pnml import read_pnml

        settings = _settings(request.settings)
        nets = {goal: read_pnml(file.data, file.name) for goal, file in request.nets.items()}
        if not (nets or request.HasField("log")):
            raise BadInput("there is nothing to learn from; give a log, or a net for each goal")
        history = read_examples(_log(request.log)) if request.HasField("log") else []
        return _described(*learn(history, settings, nets))

    @rpc("viewer")
    def learn_levels(self, request: pb.LearnLevelsRequest, call: Call) -> pb.GoalModel:
        from stormplan_recognizer.levels import level_models

        review, compile_task = (
            from_proto(Review, request.review),
            self.context.client.compiler.compile,
        )
        models = level_models(review, request.hazard or None, compile_task)
        fitting = agencies_called(request.actor, models)
        if len(fitting) != 1:
            cause = "fits several actors" if fitting else "has no duty"
            names = ", ".join(fitting or models)
            raise NotFound(f'"{request.actor}" {cause}; the actors are {names}')
        return _described(models[fitting[0]])

    @rpc("viewer")
    def infer(self, request: pb.InferRequest, call: Call) -> Iterator[pb.InferResponse]:
        from stormplan_recognizer.logs import read_log

        recognition = self._open(request.model, request.declared)
        cases = iter(read_log(_log(request.log)))
        while batch := list(islice(cases, ANSWERS_A_MESSAGE)):
            response = pb.InferResponse()
            for case in batch:
                call.check()
                response.answers.append(
                    _whole(recognition, case.trace, request.declared, case.name)
                )
            yield response

    @rpc("viewer")
    def recognize(self, request: pb.RecognizeRequest, call: Call) -> pb.GoalAnswer:
        recognition = self._open(request.model, request.declared)
        return _whole(recognition, request.activities[:], request.declared)

    @rpc("viewer")
    def follow(
        self, requests: Iterator[pb.FollowCaseRequest], call: Call
    ) -> Iterator[pb.GoalAnswer]:
        from stormplan_recognizer.streaming.session import Session

        session, model = Session(self._timeout), None
        for request in requests:
            if model is None or request.HasField("model"):
                model = request.model
                session.recognition = self._open(model)
            elif not model.data:
                session.recognition = self._open(model)
            if request.HasField("event"):
                for answer in session.take(from_proto(CaseEvent, request.event), time.time()):
                    yield _answer(answer)
        yield from map(_answer, session.timed_out(math.inf))

    @rpc("viewer")
    def evaluate(self, request: pb.EvaluateGoalsRequest, call: Call) -> pb.GoalEvaluation:
        from stormplan_recognizer.logs import read_examples
        from stormplan_recognizer.metrics import PERCENTAGES, evaluate, observe

        levels = sorted(set(request.observed)) or PERCENTAGES
        if not all(0 < percent <= 100 for percent in levels):
            raise BadInput("the share observed must be a percentage from 1 to 100")
        recognition, log = self._open(request.model), _log(request.log)
        examples, rng = read_examples(log), None if request.prefix else random.Random(0)
        if not any(example.goal in recognition.goals for example in examples):
            known = ", ".join(recognition.goals)[:200]
            raise BadInput(f"{log.name}: none of its goals is one of the model's: {known}")
        outcomes = (
            recognition.judge(replace(e, trace=observe(e.trace, percent, rng)), percent)
            for e in examples
            for percent in levels
        )
        return to_proto(pb.GoalEvaluation, evaluate(outcomes))

    @rpc("viewer")
    def adapt(self, request: pb.AdaptRequest, call: Call) -> pb.Adapted:
        from stormplan_recognizer.adaptation import adapt
        from stormplan_recognizer.logs import read_examples

        policy = _choice(request.policy, goals.Policy, "policy") if request.policy else None
        model, examples = self._open(request.model).model, read_examples(_log(request.log))
        if request.model.data:
            model, notices = adapt(model, examples, policy)
        else:
            call.caller.require("officer", "Adapt")
            receipt = call.key or uuid4().hex
            model, notices = self._deployed.feed(request.model.name, examples, receipt, policy)
            if notices:
                self.context.bus.publish([Outgoing("goals", drift_update(notices), uuid4().hex)])
        return pb.Adapted(model=_described(model), notices=drift_update(notices).notices)

    @rpc("viewer")
    def export(self, request: pb.ExportNetsRequest, call: Call) -> pb.ExportNetsResponse:
        from stormplan_recognizer.nets.picture import write_dot, write_svg
        from stormplan_recognizer.nets.pnml import write_pnml

        kind = _choice(request.format, goals.NetFormat, "format")
        model, draw = self._open(request.model).model, write_dot if kind == "dot" else write_svg
        return pb.ExportNetsResponse(
            files={
                goal: write_pnml(net, goal) if kind == "pnml" else draw(net, goal, model.titles)
                for goal, net in model.nets.items()
            }
        )

    @rpc("officer")
    def deploy(self, request: pb.DeployRequest, call: Call) -> pb.GoalModel:
        from stormplan_recognizer.model import load

        if not 0 < len(request.name) <= 200 or request.name.startswith(goals.LEVELS):
            raise BadInput(f"a model's name has 1 to 200 characters, and not {goals.LEVELS} first")
        model = load(request.model.data, request.model.name)
        described = _described(model)
        self._deployed.change([request.name], lambda name, old: model)
        return described

    def _open(self, model: pb.ModelRef, declared: str = "") -> "Recognition":
        from stormplan_recognizer.deployed import opened

        if data := model.data:
            recognition = opened(data, model.name)
        elif (found := self._deployed.get([model.name]).get(model.name)) is None:
            raise NotFound(f'no model is deployed as "{model.name}"')
        else:
            recognition = found
        if declared and declared not in recognition.goals:
            raise BadInput(f'"{declared}" is not a goal; use one of {", ".join(recognition.goals)}')
        return recognition


def _choice(value: str, choices: Any, name: str) -> Any:
    if value not in get_args(choices):
        raise BadInput(f'the {name} is "{value}"; use one of {", ".join(get_args(choices))}')
    return value


def _settings(message: pb.GoalSettings) -> GoalSettings:
    filled = to_proto(pb.GoalSettings, GoalSettings())
    filled.MergeFrom(message)
    return GoalSettings(
        method=_choice(filled.method, goals.Method, "method"),
        miner=_choice(filled.miner, goals.Miner, "miner"),
        **{name: getattr(filled, name) for name in ("keep", "phi", "lam", "delta", "theta")},
    )


def _log(message: pb.EventLog) -> EventLog:
    return replace(from_proto(EventLog, message), name=message.name or "the log")


def _described(model: "Model", warnings: Sequence[str] = ()) -> pb.GoalModel:
    from stormplan_recognizer.recognition import describe

    return to_proto(pb.GoalModel, describe(model, warnings))


def _answer(fields: dict[str, Any]) -> pb.GoalAnswer:
    return pb.GoalAnswer(**fields)


def _whole(model: "Recognition", trace: list[str], declared: str, case: str = "") -> pb.GoalAnswer:
    fields = model.recognize(trace, declared)
    return pb.GoalAnswer(**fields, case=case, sequence=len(trace), events=len(trace))
