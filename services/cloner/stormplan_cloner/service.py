"""The cloner's calls and its flow. Each loads its algorithms when it is first used."""

from collections.abc import Iterator, Sequence
from datetime import date
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, get_args

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.cloning import (
    ClonerFile,
    CloneSettings,
    ControlAdvice,
    Explanation,
    Induction,
    Trial,
)
from stormplan.model.messages import GaugeReading
from stormplan.service import Call, Delivery, Outgoing, Service, consumes, rpc
from stormplan.v1 import advisor_pb2, message_pb2
from stormplan.v1 import cloner_pb2 as pb
from stormplan.v1 import cloning_pb2 as shared

if TYPE_CHECKING:
    from stormplan_cloner.model import Model

MAX_RUNS, MAX_EPISODES = 5000, 200
if find_spec("msgspec") is None:
    # Said now, so that an install without the extra passes over readings instead of failing them.
    raise ModuleNotFoundError(name="msgspec")


class ClonerService(Service):
    @rpc("viewer")
    def learn(self, request: pb.LearnCloneRequest, call: Call) -> shared.Clone:
        from stormplan_cloner.cloning import learn

        settings = from_proto(CloneSettings, request.settings)
        return to_proto(shared.Clone, learn(_file(request.traces), settings, call.check))

    @rpc("viewer")
    def explain(self, request: pb.ExplainRequest, call: Call) -> shared.Explanation:
        from stormplan_cloner.cloning import strategies, within
        from stormplan_cloner.model import MAX_LEAVES

        within(len(request.files), "the number of tables", 1, 2)
        if not request.target:
            if len(request.files) > 1 or request.plot or b'"rules"' not in request.files[0].data:
                raise BadInput("name the table's column to explain with --target")
            found = Explanation(strategies=strategies(_model(request.files[0])))
            return to_proto(shared.Explanation, found)
        from stormplan_cloner.explaining import explain

        within(
            leaves := request.leaves if request.HasField("leaves") else 12, "leaves", 1, MAX_LEAVES
        )
        files, method = list(map(_file, request.files)), _choice(request.method, Induction)
        found = explain(files, request.target, method, request.drop, leaves, request.plot)
        return to_proto(shared.Explanation, found)

    @rpc("viewer")
    def run(self, request: pb.RunCloneRequest, call: Call) -> pb.ReservoirRun:
        from stormplan_cloner.reservoir.advice import run
        from stormplan_cloner.reservoir.balance import lake_of, seen
        from stormplan_cloner.reservoir.records import read_inflows

        model, days = _model(request.model), read_inflows(_file(request.inflows))
        ran = run(model, days.first, seen(lake_of(model), days.first, days.inflow), request.storage)
        return pb.ReservoirRun(days=[to_proto(shared.ReservoirDay, day) for day in ran])

    @rpc("viewer")
    def evaluate(self, request: pb.EvaluateCloneRequest, call: Call) -> shared.CloneScores:
        from stormplan_cloner.cloning import within
        from stormplan_cloner.control.scoring import in_simulator, on_traces
        from stormplan_cloner.reservoir.records import read_inflows
        from stormplan_cloner.reservoir.scoring import score

        model, held_out = _model(request.model), request.HasField("traces")
        if held_out and model.reservoir:
            days = read_inflows(_file(request.traces), ("inflow", "storage", "release"))
            scores = score(model, days)
        elif held_out:
            scores = on_traces(model, _file(request.traces))
        elif model.reservoir or not model.system:
            raise BadInput("this clone has no simulator; give traces that it did not learn from")
        else:
            starts = request.starts if request.HasField("starts") else 200
            within(starts, "starts", 1, MAX_RUNS)
            within(request.samples, "samples", 0, MAX_RUNS)
            trial = _choice(request.trial, Trial)
            scores = in_simulator(model, starts, trial, request.samples, request.seed)
        return to_proto(shared.CloneScores, scores)

    @rpc("viewer")
    def advise(self, request: pb.AdviseControlRequest, call: Call) -> shared.ControlAdvice:
        from stormplan_cloner.advice import advise
        from stormplan_cloner.reservoir.records import read_inflows

        try:
            today = date.fromisoformat(request.date) if request.date else None
        except ValueError:
            raise BadInput(f'the date is "{request.date[:40]}"; write it like 2024-09-06') from None
        forecast = read_inflows(_file(request.forecast)) if request.HasField("forecast") else None
        advice = advise(_model(request.model), request.state, today, request.earlier[:], forecast)
        return to_proto(shared.ControlAdvice, advice)

    @rpc("viewer")
    def record(self, request: pb.RecordOperatorRequest, call: Call) -> shared.ClonerFile:
        import numpy as np

        from stormplan_cloner.cloning import within
        from stormplan_cloner.systems import SYSTEMS
        from stormplan_cloner.systems.operator import record

        if (kind := SYSTEMS.get(request.system)) is None:
            raise BadInput(f"there are scripted operators for {', '.join(SYSTEMS)}")
        within(request.episodes, "episodes", 1, MAX_EPISODES)
        data = record(kind(np.random.default_rng([1, request.seed])), request.episodes)
        return shared.ClonerFile(data=data, name=f"scripted-{request.system}.csv")

    @rpc("officer")
    def deploy(self, request: pb.DeployCloneRequest, call: Call) -> pb.DeployCloneResponse:
        from stormplan_cloner.advice import quantities

        needed = quantities(_model(request.model)) if request.HasField("model") else ()
        desk = self.context.client_for(call.caller).desk
        desk.save_gauge_clone(request.gauge, request.model.data, key=call.key)
        return pb.DeployCloneResponse(quantities=needed)

    @consumes("telemetry", message_pb2.GaugeReading, batch=256)
    def on_telemetry(
        self, batch: Sequence[Delivery[message_pb2.GaugeReading]]
    ) -> Iterator[Outgoing]:
        desk, names = self.context.client.desk, {delivery.message.gauge for delivery in batch}
        histories = {}
        for clone in desk.gauge_clones(names, models=True):
            from stormplan_cloner.gauges import answer, revised
            from stormplan_cloner.history import History

            model = _model(shared.ClonerFile(data=clone.model, name=f"{clone.gauge}'s clone"))
            own = [delivery for delivery in batch if delivery.message.gauge == clone.gauge]
            readings = [from_proto(GaugeReading, delivery.message) for delivery in own]
            history = History.load(clone.history)
            for delivery, advice in zip(own, answer(model, readings, history), strict=True):
                yield delivery.derive("advice", _advice(advice))
            for advice in revised(model, readings, history):
                yield own[-1].derive("advice", _advice(advice), part="revised")
            if model.reservoir:
                histories[clone.gauge] = clone.history, history.dump()
        if histories:
            desk.save_gauge_histories(histories)


def _advice(advice: ControlAdvice) -> advisor_pb2.Advice:
    return advisor_pb2.Advice(control=to_proto(shared.ControlAdvice, advice))


def _file(message: shared.ClonerFile) -> ClonerFile:
    return ClonerFile(message.data, message.name or "the file")


def _model(message: shared.ClonerFile) -> "Model":
    from stormplan_cloner.model import load

    return load(message.data, message.name or "the model")


def _choice(value: str, choices: Any) -> Any:
    """An empty value is the first choice."""
    if value and value not in get_args(choices):
        raise BadInput(f'"{value[:40]}" is not one of {", ".join(get_args(choices))}')
    return value or get_args(choices)[0]
