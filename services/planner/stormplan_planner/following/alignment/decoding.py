"""Finding the plan that a text asks for.

One beam runs over pairs of a state and the number of sentences used, so each move either searches
(it takes an action) or aligns (it gives the next sentence to an action). That needs no restarts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from stormplan_planner.following.alignment.model import PATH, Floats, Model, Options
from stormplan_planner.following.alignment.world import Sentence, World


@dataclass(frozen=True, kw_only=True)
class Search:
    beam: int = 10
    gap: int = 0
    """How many steps in a row may go unsaid."""
    shares: bool = False
    """Whether several sentences may speak of one step."""
    toll: float = 0.0
    """What each step costs besides its path score."""
    local: float = 0.0
    """At 1 a sentence only chooses among a state's actions; at 0 it also says how well the state
    fits, so that a later sentence can undo a wrong turn."""


GREEDY = Search(beam=1, local=1.0)


class Route(NamedTuple):
    score: float
    state: Any
    plan: tuple[Any, ...] = ()
    alignment: tuple[int, ...] = ()
    """The step of each sentence."""
    last: tuple[Options, int] | None = None


class Decoder:
    def __init__(self, model: Model, world: World, search: Search) -> None:
        self.model, self.world, self.search = model, world, search
        self._path = model.meanings((PATH,))
        self._options = lru_cache(4096)(self._look)

    def follow(self, start: Any, sentences: Sequence[Sentence]) -> Route:
        """Return the best route that ends at a goal or, if the beam holds none, the best."""
        routes = [Route(0.0, start)]
        for sentence in sentences:
            routes = self._hear(routes, sentence) or routes
        ends = list(routes)
        for _ in range(self.search.gap):
            routes = self._extend([r for r in routes if not self.world.is_goal(r.state)])
            ends += routes
        return max(ends, key=lambda route: (self.world.is_goal(route.state), route.score))

    def _look(self, state: Any) -> tuple[Options, Floats]:
        options = self.model.options(self.world, state)
        path = options.scores((PATH,), self._path)
        return options, path - np.logaddexp.reduce(path) - self.search.toll

    def _hear(self, routes: list[Route], sentence: Sentence) -> list[Route]:
        fit = partial(Options.scores, sentence=sentence, meanings=self.model.meanings(sentence))
        starts, silent = list(routes), routes
        for _ in range(self.search.gap):
            silent = self._extend(silent)
            starts += silent
        heard = self._extend(starts, fit)
        if self.search.shares:
            heard += [
                route._replace(
                    score=route.score + float(fit(route.last[0])[route.last[1]]),
                    alignment=(*route.alignment, len(route.plan) - 1),
                )
                for route in routes
                if route.last
            ]
        best: dict[Any, Route] = {}
        for route in sorted(heard, key=lambda route: -route.score):
            best.setdefault(route.state, route)
        return list(best.values())[: self.search.beam]

    def _extend(self, routes: Sequence[Route], fit: partial[Floats] | None = None) -> list[Route]:
        """Return the best ways to take one more step, of which a sentence may speak."""
        moves = []
        for route in routes:
            options, scores = self._options(route.state)
            if fit and options.actions:
                scores = scores + fit(options)
                scores -= self.search.local * np.logaddexp.reduce(scores)
            totals = (scores + route.score).tolist()
            moves += [(total, number, route, options) for number, total in enumerate(totals)]
        best: dict[Any, Route] = {}
        for total, number, route, options in sorted(moves, key=lambda move: -move[0]):
            if len(best) == self.search.beam:
                break
            action = options.actions[number]
            if (state := self.world.apply(route.state, action)) not in best:
                alignment = (*route.alignment, len(route.plan)) if fit else route.alignment
                plan = (*route.plan, action)
                best[state] = Route(total, state, plan, alignment, (options, number))
        return list(best.values())
