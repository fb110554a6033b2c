"""A clone as its file holds it: JSON with a version, checked when it is read."""

from functools import cached_property, lru_cache
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace as revised

from stormplan.errors import BadInput, require_known
from stormplan.model.cloning import Form, SystemName
from stormplan_cloner.familiar import Familiar
from stormplan_cloner.functions.piecewise import Floats, Piecewise, expand

MAX_BYTES, MAX_LEAVES, MAX_TERMS = 5_000_000, 32, 40
Row = tuple[float, ...]


class Dynamics(Struct, frozen=True, dict=True):
    """Local linear models of where the dependent variable goes while an action is held."""

    horizon: int
    scale: Row
    centres: tuple[Row, ...]
    """Scaled states."""
    models: tuple[Row, ...]
    """For each centre: a constant, the weights of the states, and last the action's."""

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        centres = np.array(self.centres)
        return (centres / self.scale).T, (centres**2).sum(1) / 2, np.array(self.models)

    def predict(self, states: Floats) -> tuple[Floats, Floats]:
        """Return the value reached with no action, and what each unit of action adds."""
        centres, offsets, models = self._arrays
        near = models[(states @ centres - offsets).argmax(1)]
        return near[:, 0] + (near[:, 1:-1] * states).sum(1), near[:, -1]


class Rule(Struct, frozen=True, kw_only=True):
    """How one action is chosen."""

    action: str
    target: str
    """What `function` gives: the action itself, or the variable that it steers."""
    inputs: tuple[str, ...]
    function: Piecewise
    limits: tuple[float, float]
    choices: Row = ()
    target_limits: tuple[float, float] | None = None
    fixed: tuple[Row, ...] = ()
    """Points of the function: the inputs, then the value."""
    dynamics: Dynamics | None = None
    shares: Row = ()
    centres: tuple[Row, ...] = ()
    """Each leaf's mean terms."""
    errors: tuple[tuple[float, float], ...] = ()
    """For each leaf, the 10% and 90% quantiles of the operator's action less the clone's."""
    spreads: Row = ()
    """The standard deviations of the inputs, then of the target."""


class Reservoir(Struct, frozen=True):
    capacity: float
    usual_storage: Row
    usual_release: Row
    usual_inflow: Row
    """Each by day of the year."""
    flood: float
    """The inflow above which a day is a flood day."""


class Model(Struct, frozen=True, kw_only=True):
    format: Literal["stormplan clone"]
    version: Literal[1]
    system: SystemName | None
    form: Form
    states: tuple[str, ...]
    rules: tuple[Rule, ...]
    familiar: Familiar
    reservoir: Reservoir | None = None
    operator: dict[str, float] = {}
    """The operator's own results in the traces."""


class _Heading(Struct):
    version: int


def summarised(rule: Rule, x: Floats, target: Floats, errors: Floats) -> Rule:
    """Add what each leaf covers, and how far the operator strayed from it."""
    leaf, terms = rule.function.shares(x).argmax(1), expand(x, rule.function.terms)
    parts = [np.flatnonzero(leaf == at) for at in range(len(rule.function.leaves))]
    judged = [part if len(part) >= 10 else np.arange(len(x)) for part in parts]
    bands = [np.quantile(errors[part], [0.1, 0.9], method="nearest").tolist() for part in judged]
    return revised(
        rule,
        shares=tuple(len(part) / len(x) for part in parts),
        centres=tuple(tuple(terms[part].mean(0).tolist()) for part in judged),
        errors=tuple((min(low, 0.0), max(high, 0.0)) for low, high in bands),
        spreads=(*x.std(0).tolist(), float(target.std())),
    )


def dump(model: Model) -> bytes:
    return msgspec.json.encode(model)


@lru_cache(16)
def load(data: bytes, name: str) -> Model:
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: too large to be a clone; give the file that `clone learn` wrote")
    try:
        text = data.removeprefix(b"\xef\xbb\xbf")
        require_known(msgspec.json.decode(text, type=_Heading).version, 1, name)
        model = msgspec.json.decode(text, type=Model)
        _check(model)
    except (ValueError, IndexError, RecursionError, msgspec.MsgspecError) as error:
        cause = str(error)[:100]
        raise BadInput(f"{name}: not a clone, or damaged ({cause}); learn it again") from None
    return model


def _check(model: Model) -> None:
    """Use every part once, so that a damaged file fails now and not in the middle of advice."""
    state = np.zeros((1, len(model.states)))
    model.familiar.outside(state[0, [model.states.index(n) for n in model.familiar.names]])
    sound = bool(model.rules) and (model.system == "reservoir") == (model.reservoir is not None)
    if lake := model.reservoir:
        curves = lake.usual_storage, lake.usual_release, lake.usual_inflow
        sound &= lake.capacity > 0 and {*map(len, curves)} == {366} and len(model.rules) == 1
    for rule in model.rules:
        function, leaves = rule.function, len(rule.function.leaves)
        if not (0 < leaves <= MAX_LEAVES and 0 < len(function.terms) <= MAX_TERMS):
            raise ValueError("too many or too few leaves or terms")
        x = state[:, [model.states.index(name) for name in rule.inputs]]
        sound &= bool(np.isclose(function.shares(x).sum(), 1) and np.isfinite(function(x)).all())
        sound &= np.shape(rule.centres) == (leaves, expand(x, function.terms).shape[1])
        sound &= len(rule.shares) == len(rule.errors) == leaves
        sound &= {len(rule.spreads), *map(len, rule.fixed)} == {len(rule.inputs) + 1}
        if rule.dynamics:
            sound &= len(rule.dynamics.models) == len(rule.dynamics.centres)
            sound &= bool(rule.dynamics.predict(state)[1].all()) and rule.target in model.states
    if not sound:
        raise ValueError("its parts do not fit together")
