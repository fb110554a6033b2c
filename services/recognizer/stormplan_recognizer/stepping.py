"""A case's alignment and its scoring in one compiled call, since a call costs more than an event.

Numba checks and unpacks each array at each call, in about 70 ns. A `Bundle` holds arrays already
unpacked, and `Calls` skips the check, which the first bundles have passed.

Each kernel has one signature, with empty arrays for a scorer that is not used: Numba's cache does
not lock, so processes that store different signatures at once could swap them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import njit, typeof, types
from numba.experimental import structref

from stormplan_recognizer.nets import kernels as aligning
from stormplan_recognizer.nets.kernels import Floats, Ints
from stormplan_recognizer.scoring import kernels as scoring
from stormplan_recognizer.scoring.belief import Belief, track
from stormplan_recognizer.scoring.evidence import Evidence

NO_TERMS, NO_CHANCES, NO_ROWS = np.empty(0), np.empty((0, 0)), np.empty((0, 0, 0))
NO_BELIEF = Belief(NO_TERMS, NO_TERMS, np.empty(0, np.bool_))
NO_EVIDENCE = Evidence(NO_CHANCES, np.empty(0, np.bool_), np.empty(0, np.int32))
_NO_TABLES = NO_ROWS, np.empty(0, np.int64), np.empty((0, 0), np.int32), np.empty((0, 0), "f4")
NO_WEIGHER = _NO_TABLES, NO_CHANCES, False


@structref.register
class _BundleType(types.StructRef):  # type: ignore[misc]
    pass


class Bundle(structref.StructRefProxy):  # type: ignore[misc]
    pass


structref.define_proxy(Bundle, _BundleType, ["parts"])


class Steps(NamedTuple):
    """Some events, as the kernels take them."""

    aligned: Ints
    """Their ids in the nets, or -1."""
    terms: Floats
    """What each adds to the paper's weight as a log move; empty in other modes."""
    counted: Ints
    """Their ids in the history, or -1 for each of the `strangers`."""
    strangers: Floats


class Calls:
    """The kernels for one model, and for cases and steps whose arrays are like these.

    `advance(case, steps, events before)` moves a case on, and fills in its shares and costs. It
    takes what `case` and `steps` have bundled.
    """

    def __init__(self, model: tuple[Any, ...], case: tuple[Any, ...], steps: Steps) -> None:
        self.model = _model(model)
        self.case = _unchecked(_case, self.model, case)
        self.steps = _unchecked(_steps, *steps)
        self.advance = _unchecked(_advance, self.case(self.model, case), self.steps(*steps), 0)


def _unchecked(kernel: Any, *like: object) -> Callable[..., Any]:
    entry: Callable[..., Any] = kernel.compile(tuple(map(typeof, like)))
    return entry


@njit(cache=True)
def _model(parts: Any) -> Any:
    return Bundle(parts)


@njit(cache=True)
def _case(model: Any, parts: Any) -> Any:
    return Bundle((model, parts))


@njit(cache=True)
def _steps(aligned: Ints, terms: Floats, counted: Ints, strangers: Floats) -> Any:
    return Bundle((aligned, terms, counted, strangers))


@njit(cache=True)
def _advance(case: Any, steps: Any, before: int) -> None:
    model, ((cost, heads, mass, seen), (sums, met, place), belief, shares, costs) = case.parts
    graph, lam, (tables, coefficients, direct), chances = model.parts
    aligned, terms, counted, strangers = steps.parts
    continued = aligning.advance(graph, cost, heads, mass, seen, aligned, terms, before, lam)
    events = before + len(aligned)
    aligning.costs(graph[-1], heads, events, costs)
    if len(sums):
        scoring.gather(tables, strangers, sums, met, place, counted)
        scoring.posterior(sums, events, coefficients, direct, shares)
    if len(chances):
        track(shares, belief.remaining, belief.taken, chances, aligned, continued)
