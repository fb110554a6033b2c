"""The cloner's client. A model is what `learn` returned, or its file."""

from collections.abc import Mapping, Sequence
from datetime import date

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput
from stormplan.model.cloning import (
    Clone,
    ClonerFile,
    CloneScores,
    CloneSettings,
    ControlAdvice,
    Explanation,
    Induction,
    ReservoirDay,
    Trial,
)
from stormplan.v1 import cloner_pb2 as pb
from stormplan.v1 import cloning_pb2 as shared

Model = Clone | ClonerFile


class Cloner(Stub):
    def learn(self, traces: ClonerFile, settings: CloneSettings) -> Clone:
        request = pb.LearnCloneRequest(
            traces=_file(traces), settings=to_proto(shared.CloneSettings, settings)
        )
        return from_proto(Clone, self._call("Learn", request))

    def explain(
        self,
        *files: Model,
        target: str = "",
        method: Induction = "quin",
        drop: Sequence[str] = (),
        leaves: int | None = None,
        plot: bool = False,
    ) -> Explanation:
        """Give the qualitative tree of a table, or compare two; with no target, read a clone."""
        request = pb.ExplainRequest(
            files=[to_proto(shared.ClonerFile, _named(file)) for file in files],
            target=target,
            method=method,
            drop=drop,
            leaves=_count(leaves),
            plot=plot,
        )
        return from_proto(Explanation, self._call("Explain", request))

    def run(self, model: Model, inflows: ClonerFile, storage: float) -> list[ReservoirDay]:
        """Operate a reservoir in closed loop, from the first day's `storage`."""
        request = pb.RunCloneRequest(model=_file(model), inflows=_file(inflows), storage=storage)
        return [from_proto(ReservoirDay, day) for day in self._call("Run", request).days]

    def evaluate(
        self,
        model: Model,
        traces: ClonerFile | None = None,
        *,
        starts: int = 200,
        trial: Trial = "varied",
        samples: int = 0,
        seed: int = 0,
    ) -> CloneScores:
        """Score a clone on held-out traces, or else in its simulator."""
        request = pb.EvaluateCloneRequest(
            model=_file(model),
            traces=_file(traces),
            starts=_count(starts),
            trial=trial,
            samples=_count(samples),
            seed=_count(seed),
        )
        return from_proto(CloneScores, self._call("Evaluate", request))

    def advise(
        self,
        model: Model,
        state: Mapping[str, float],
        *,
        today: date | None = None,
        earlier: Sequence[float] = (),
        forecast: ClonerFile | None = None,
    ) -> ControlAdvice:
        """`earlier` is a reservoir's inflows on the days before `today`, the latest last."""
        request = pb.AdviseControlRequest(
            model=_file(model),
            state=state,
            date=today.isoformat() if today else "",
            earlier=earlier,
            forecast=_file(forecast),
        )
        return from_proto(ControlAdvice, self._call("Advise", request))

    def record(self, system: str, episodes: int = 20, seed: int = 0) -> ClonerFile:
        """Return traces of a noisy, delayed scripted operator."""
        request = pb.RecordOperatorRequest(
            system=system, episodes=_count(episodes), seed=_count(seed)
        )
        return from_proto(ClonerFile, self._call("Record", request))

    def deploy(self, gauge: str, model: Model | None, *, key: str = "") -> list[str]:
        """Answer the gauge's readings with this clone, or with None no longer.

        Returns the quantities that each reading must hold.
        """
        request = pb.DeployCloneRequest(gauge=gauge, model=_file(model))
        return list(self._call("Deploy", request, key).quantities)


def _named(file: Model) -> ClonerFile:
    return ClonerFile(file.data, "the clone") if isinstance(file, Clone) else file


def _file(file: Model | None) -> shared.ClonerFile | None:
    return to_proto(shared.ClonerFile, _named(file)) if file else None


def _count(value: int | None) -> int | None:
    if value is not None and not 0 <= value < 2**31:
        raise BadInput(f"{value} is out of range")
    return value
