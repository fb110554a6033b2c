"""Deployed models: the desk stores them, and each replica keeps those in use ready."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from stormplan.errors import Conflict, NotFound
from stormplan.model.goals import LEVELS, DriftNotice, Policy, StoredModel, levels_model
from stormplan.model.review import Review
from stormplan_recognizer.adaptation import adapt
from stormplan_recognizer.levels import level_models, renewed
from stormplan_recognizer.model import Model, dump, load, version
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.recognition import Recognition

if TYPE_CHECKING:
    from stormplan.client import Client

FRESH_SECONDS = 1.0
"""How long a replica may take to notice a model that another has replaced."""
MAX_HELD, MAX_RECEIPTS = 2000, 200


@lru_cache(4)
def opened(data: bytes, name: str) -> Recognition:
    return Recognition(load(data, name), version(data))


class _Held(NamedTuple):
    revision: int
    recognition: Recognition | None
    asked: float


_ABSENT = _Held(0, None, 0.0)


class Deployed:
    def __init__(self, client: "Client") -> None:
        self._client = client
        self._held: dict[str, _Held] = {}
        self._lock = Lock()
        self._reviews: dict[tuple[str, str | None], Review] = {}

    def get(self, names: Collection[str]) -> dict[str, Recognition]:
        """Return those of the named models that exist."""
        found = self._fetch(names, FRESH_SECONDS).items()
        return {name: held.recognition for name, held in found if held.recognition}

    def provide(self, wanted: Mapping[str, str]) -> None:
        """Make sure of the named models, each given with the incident that asks for it.

        A tick can overtake its plan, so a level model that is not there yet is made now.
        """
        for name in wanted.keys() - self.get(wanted).keys():
            if not name.startswith(LEVELS) or name.count("/") < 3:
                raise NotFound(f'no model is deployed as "{name}"')
            self.make_levels(wanted[name], name.split("/")[2] or None)

    def make_levels(self, incident: str, hazard: str | None) -> None:
        """Bring the level models of an incident's plan up to date with its review."""
        document, review = self._client.desk.incident_review(incident)
        if not review.reading.ladders or self._reviews.get((document, hazard)) == review:
            return
        by_actor = level_models(review, hazard, self._client.compiler.compile)
        models = {levels_model(document, hazard, actor): m for actor, m in by_actor.items()}
        self.change(models, lambda name, old: renewed(old, models[name]) if old else models[name])
        if len(self._reviews) >= 20:
            self._reviews.clear()
        self._reviews[document, hazard] = review

    def feed(
        self, name: str, examples: Sequence[Example], receipt: str, policy: Policy | None = None
    ) -> tuple[Model, list[DriftNotice]]:
        """Adapt a model to feedback, unless it has had the feedback with this `receipt`."""
        notices: list[DriftNotice] = []

        def edit(name: str, model: Model | None) -> Model:
            if model is None:
                raise NotFound(f'no model is deployed as "{name}"')
            notices.clear()
            if receipt in model.memory.receipts:
                return model
            model, notices[:] = adapt(model, examples, policy)
            receipts = (*model.memory.receipts, receipt)[-MAX_RECEIPTS:]
            return replace(model, memory=replace(model.memory, receipts=receipts))

        model = self.change([name], edit)[name]
        return model, [replace(notice, model=name) for notice in notices]

    def change(
        self, names: Collection[str], edit: Callable[[str, Model | None], Model]
    ) -> Mapping[str, Model]:
        """Store what `edit` makes of each model, starting again if another replica was first."""
        while True:
            models, changed = {}, []
            for name, (revision, recognition, _) in self._fetch(names, 0).items():
                old = recognition.model if recognition else None
                models[name] = new = edit(name, old)
                if new != old:
                    changed.append(StoredModel(name=name, revision=revision + 1, data=dump(new)))
            try:
                if changed:
                    self._client.desk.save_goal_models(changed)
            except Conflict:
                continue
            with self._lock:
                for stored in changed:
                    self._held.pop(stored.name, None)
            return models

    def _fetch(self, names: Collection[str], fresh: float) -> dict[str, _Held]:
        now = time.monotonic()
        with self._lock:
            held = {name: self._held.get(name, _ABSENT) for name in names}
            doubted = {
                name: revision
                for name, (revision, recognition, asked) in held.items()
                if not recognition or now - asked >= fresh
            }
            if doubted:
                for name in doubted:
                    held[name] = held[name]._replace(asked=now)
                for stored in self._client.desk.goal_models(doubted):
                    model = Recognition(load(stored.data, stored.name), version(stored.data))
                    held[stored.name] = _Held(stored.revision, model, now)
                if len(self._held) > MAX_HELD:
                    self._held.clear()
                self._held |= held
        return held
