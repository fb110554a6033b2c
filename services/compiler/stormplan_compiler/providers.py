"""Finding the step that a phrase such as "on the orders of X" or "after lashing" names."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from stormplan_compiler import verbs
from stormplan_compiler.provisions import Model, Provision
from stormplan_compiler.terms import name_key
from stormplan_compiler.words import MAX_CANDIDATES, Index, Tokens, covered, cues, plain, tokens

NAMED = 0.65
"""How much of the phrase after "after" or "before" a step's wording must hold."""
ASIDE = 0.15
"""The share of an object's words under which something is only mentioned in it."""
RIVALS = 5
"""How many providers of equal standing are kept, for when the first is unavailable."""


class Providers:
    def __init__(self, model: Model, provisions: Sequence[Provision]) -> None:
        self.model, self.language, self.provisions = model, model.language, provisions
        self._severity = {level: rank for rank, level in enumerate(model.levels, 1)}
        self._said: dict[Provision, Tokens] = {}

    def said(self, provision: Provision) -> Tokens:
        if provision not in self._said:
            self._said[provision] = provision.words | tokens(provision.duty.action, self.language)
        return self._said[provision]

    @cached_property
    def index(self) -> Index[Provision]:
        return Index((self.said(provision), provision) for provision in self.provisions)

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        """Each spelling of a body, longest first, with its merged name."""
        terms = self.model.terms
        known = {provision.actor for provision in self.model.provisions}
        spellings = {*terms.agencies, *(name for m in terms.merges for name in (m.term, m.into))}
        names = [(plain(n), terms.merged(n)) for n in spellings if terms.merged(n) in known]
        return sorted(names, key=lambda name: (-len(name[0]), name))

    def _body_in(self, phrase: str) -> tuple[str | None, str]:
        """Return the body that a phrase names, and the rest of the phrase."""
        for spelling, name in self._names:
            if len(spelling) > 2 and spelling in phrase:
                return name, phrase.replace(spelling, " ")
        acronym = re.search(r"\b[A-Z]{3,}\b", phrase)
        return (acronym[0], phrase.replace(acronym[0], " ")) if acronym else (None, phrase)

    def _is_of(self, provision: Provision, body: str) -> bool:
        """Whether the actor is that body, or its head: 省防总总指挥 speaks for 省防总."""
        if provision.actor == body:
            return True
        heads = provision.chair is not None and provision.actor is not None
        key = name_key(body, self.language)
        return heads and name_key(provision.actor or "", self.language).startswith(key)

    def named(self, phrase: str, dependant: Provision, *, informs: bool) -> list[Provision]:
        """Return the steps whose work, or with `informs` whose product, a phrase names."""
        body, rest = self._body_in(phrase)
        rest = cues(self.language, "order", "basis_fillers").any.sub(" ", rest)
        wanted = tokens(rest, self.language)
        fitting = [
            other
            for other in (self.index.near(wanted, NAMED) if wanted else ())
            if other.duty.modality == "must"
            and covered(wanted, self.said(other)) >= NAMED
            and (body is None or self._is_of(other, body))
            and (not informs or self._gives(wanted, other, dependant))
            and phrase not in other.lead
            and not (phrase in other.tail and other.duty.quote == dependant.duty.quote)
            and other is not dependant
            and (informs or self._is_work(wanted, other, dependant))
        ]
        if informs and body and not wanted:
            # "Information from X" is whatever X gives out.
            told = (*self.of_class["inform"], *self.of_class["report"])
            fitting = [
                other
                for other in told
                if other.actor == body
                and other.duty.modality == "must"
                and self._tells(other, dependant)
            ]
        if informs and body and not fitting:
            # What an outside body says comes in through the step that fetches it.
            source = tokens(body, self.language)
            fitting = [
                other
                for other in self.of_class["monitor"][:MAX_CANDIDATES]
                if source <= other.words | tokens(other.tail, self.language)
                and (source <= other.words or other.actor == dependant.actor)
                and other.kind == "information"
                and other.duty.modality == "must"
                and other.duty.quote != dependant.duty.quote
            ]
        if informs and not body:
            fitting = _unambiguous(fitting, dependant)
        itself = [other for other in fitting if other.actor == body]
        return self.best(itself or fitting, dependant, lambda p: covered(wanted, self.said(p)))

    def _is_work(self, wanted: Tokens, other: Provision, dependant: Provision) -> bool:
        """Whether a phrase names what a step does, and not just an event that it deals with."""
        near = other.duty.section == dependant.duty.section
        return bool(wanted & tokens(other.duty.action, self.language)) and (near or len(wanted) > 1)

    def _gives(self, wanted: Tokens, provider: Provision, dependant: Provision) -> bool:
        """Whether a step yields the information, and does not merely mention it among much else."""
        is_aside = provider.schema == verbs.GENERAL and len(wanted) < ASIDE * len(provider.words)
        return not is_aside and self._tells(provider, dependant)

    def _tells(self, provider: Provision, dependant: Provision) -> bool:
        """Whether what the provider finds out or sends can reach the dependant's actor."""
        if cues(self.language, "verbs", "relay")(provider.duty.action):
            return provider.recipient is not None and provider.recipient == dependant.actor
        if provider.schema in ("direct", "convene"):
            return True
        if provider.schema in ("inform", verbs.GENERAL):
            return provider.kind == "information"
        if provider.schema == "report":
            return provider.recipient in (None, dependant.actor)
        return provider.schema in verbs.LEARNS and provider.actor == dependant.actor

    def approvers(self, phrase: str, dependant: Provision) -> list[Provision]:
        body, _ = self._body_in(phrase)
        fitting = [
            other
            for other in self.of_class["approve"]
            if other is not dependant
            and (body is None or self._is_of(other, body))
            and (
                other.duty.clause == dependant.duty.clause
                or covered(self.said(dependant), other.words) >= (0.01 if body else NAMED)
            )
        ]
        return self.best(fitting, dependant, lambda other: covered(other.words, dependant.words))

    @cached_property
    def of_class(self) -> dict[str, list[Provision]]:
        classes = defaultdict(list)
        for provision in self.provisions:
            classes[provision.schema].append(provision)
        return classes

    def best(
        self, fitting: Sequence[Provision], dependant: Provision, fit: Callable[[Provision], float]
    ) -> list[Provision]:
        """Return the closest fits: in the same clause or section, then the nearest above."""

        def standing(other: Provision) -> tuple[float, ...]:
            ours, theirs = dependant.duty, other.duty
            near = (
                ours.clause == theirs.clause,
                ours.section == theirs.section,
                self._severity.get(other.levels[-1], 0) if other.levels else 0,
            )
            return (round(fit(other), 1), *near, other.number < dependant.number)

        standings = {other: standing(other) for other in fitting}
        best = max(standings.values(), default=())
        rivals = [other for other, own in standings.items() if own == best]
        return sorted(rivals, key=lambda other: abs(other.number - dependant.number))[:RIVALS]


def _unambiguous(fitting: list[Provision], dependant: Provision) -> list[Provision]:
    """Keep the source of "the forecast" only if it is at hand, or no other body could be meant.

    A wrong link holds work up, and shows a guess as the text's word.
    """
    at_hand = [
        other
        for other in fitting
        if other.duty.clause == dependant.duty.clause
        or other.schema == "convene"
        or (dependant.actor and dependant.actor in (other.actor, other.recipient))
        or (other.chair is not None and other.schema == "direct")
    ]
    return at_hand or (fitting if len({other.actor for other in fitting}) == 1 else [])
