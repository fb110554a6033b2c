"""What a matcher makes of one clause."""

from collections.abc import Callable, Mapping, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from stormplan.model.orders import Why
from stormplan.model.pddl import Atom
from stormplan_planner.following.alignment.model import Floats

Embed = Callable[[Sequence[str]], Floats]
"""Gives a row of length 1 for each text."""
Wish = Mapping[Atom, float]
"""Actions of which any one will do, with how well each fits."""
CANDIDATES = 3
"""How many readings of a doubtful clause are shown."""


class Refused(Exception):
    def __init__(self, why: Why, reason: str, candidates: Sequence[Atom] = ()) -> None:
        super().__init__(reason)
        self.why, self.candidates = why, candidates


class Hints(NamedTuple):
    """What is known besides a clause's own words."""

    learned: Mapping[str, float]
    """For each kind of action, how much accepted orders speak for it."""
    earlier: Sequence[str] = ()
    """The clauses that were followed before it."""
    last: Atom = ()
    """The action that was last asked for."""
    following: str = ""
    """The next clause of its sentence, which "once it is ready" may come after in the text."""


def remembering(embed: Embed, size: int = 20_000) -> Embed:
    """An incident's task changes with every tick, but the words of its duties do not."""
    rows: LRUCache[str, Floats] = LRUCache(size)
    lock = Lock()

    def remembered(texts: Sequence[str]) -> Floats:
        with lock:
            known = {text: rows[text] for text in texts if text in rows}
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, embed(new), strict=True))
            with lock:
                rows.update(known)
        return np.array([known[text] for text in texts])

    return remembered
