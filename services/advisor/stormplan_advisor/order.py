"""What is told out of order. `times` holds when each segment is told, or -1."""

import numpy as np
from numpy.typing import NDArray

from stormplan.model.advice import Place
from stormplan_advisor.networks.encoders import Floats


def disorder(precedes: Floats, times: Floats, credit: Floats | float) -> Floats:
    """Return for each segment about the share of the others told that are on its wrong side."""
    crossed, told = _crossed(precedes, times), (times >= 0) * credit
    # With the 2, an event in the wrong place is still worth more than none.
    shares: Floats = (crossed | crossed.T) @ told / ((precedes + precedes.T) @ told + 2)
    return shares


def places(precedes: Floats, times: Floats) -> list[tuple[Place, int | None]]:
    """Blame as few segments as will leave the rest in order, the worst placed first."""
    crossed = _crossed(precedes, times)
    found: list[tuple[Place, int | None]] = [
        ("absent" if t < 0 else "in_order", None) for t in times
    ]
    counts = crossed.sum(axis=0) + crossed.sum(axis=1)
    while counts.any():
        at = len(counts) - 1 - int(counts[::-1].argmax())
        early = crossed[:, at].sum() >= crossed[at].sum()
        other = int((crossed[:, at] if early else crossed[at]).argmax())
        found[at] = "early" if early else "late", other
        counts -= crossed[at] | crossed[:, at]
        counts[at], crossed[at], crossed[:, at] = 0, False, False
    return found


def jumbling(chances: Floats) -> float:
    """Return about the share of pairs of passages that go back in the exemplar.

    A summary tells few segments outright, so this rests on each passage's chances of each.
    """
    back = chances @ (chances.cumsum(axis=1) - chances).T
    placed = chances.sum(axis=1)
    return float(np.triu(back, 1).sum() / (np.triu(np.outer(placed, placed), 1).sum() + 0.5))


def _crossed(precedes: Floats, times: Floats) -> NDArray[np.bool_]:
    told = times >= 0
    crossed: NDArray[np.bool_] = (precedes > 0) & (times[:, None] > times) & told & told[:, None]
    return crossed
