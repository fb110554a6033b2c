"""What speaks for and against each duty being the one that a clause means."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stormplan.model.pddl import Atom
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.deeds import compare_verbs, parts
from stormplan_planner.following.pddl.matching import Embed
from stormplan_planner.following.pddl.wording import (
    SAME_PAIR,
    SYNONYM,
    Term,
    Texts,
    addressee,
    terms,
)
from stormplan_planner.following.pddl.words import language_in

SHORTLIST = 16
"""How many wordings are looked at closely."""
NEIGHBOURS, USUAL = 10, 0.55
"""How many duties show how common one is, and the cosine that stands in where they are few."""
STRANGE = 0.3
"""The cosine of two words that have nothing to do with each other."""
RELATED = 0.6
"""The least cosine of two duties that say nearly the same."""
UNRELATED, SYNONYMOUS = 0.6, 0.9
"""Between these cosines, one word goes from nothing to all that a synonym is worth for another."""


class Entry(NamedTuple):
    action: Atom
    """Empty for a prohibition."""
    actor: str
    work: str

    @property
    def title(self) -> str:
        return f"{self.actor} {self.work}".strip()


class Evidence(NamedTuple):
    """Each is from 0 to 1."""

    meaning: float
    """The cosine of the two embeddings."""
    said: float
    """The share of the clause's words that the duty has, rare ones counting most."""
    covered: float
    """The reverse."""
    loose: float
    """As `said`, with credit for words whose embeddings are merely near."""
    thing: float
    """The best match of anything that the clause acts on."""
    both: float
    """The lesser of that and the best match of the clause's own verb."""
    lead: float
    """How well the duty's own verb is said."""
    clash: float
    """Both have a known verb, and they ask for different things."""
    opposite: float
    stranger: float
    """The clause is addressed to another body."""
    addressed: float
    barred: float
    """It cannot be done now."""
    unready: float
    """One of the two only gets ready for what the other does."""
    common: float
    """The duty's cosine to those most like it. A vague duty is near to every clause."""
    short: float
    """The reciprocal of the clause's length. Few words agree by chance more often than many."""
    chinese: float
    """Characters agree by chance more often than words."""


class Examiner:
    def __init__(self, entries: Sequence[Entry], barred: Sequence[bool], embed: Embed) -> None:
        self._entries, self._barred, self._embed = entries, barred, embed
        # Many bodies share a duty, and a body has many, so each text is indexed once.
        self._bodies, self._body = _distinct([entry.actor for entry in entries])
        self._wordings, self._wording = _distinct([entry.work for entry in entries])
        self._actors, self._works = Texts(self._bodies), Texts(self._wordings)

    @cached_property
    def _vectors(self) -> Floats:
        return self._embed(self._wordings)

    def examine(self, clause: str, before: str = "") -> dict[int, Evidence]:
        """Return the evidence on the likeliest entries, by their number."""
        if not (said := terms(clause)):
            return {}
        skip, named, rest = addressee(clause, self._bodies, self._actors)
        # "The police close the road and post a guard" goes on speaking to the police.
        addressed = named if skip else 0.8 * addressee(before, self._bodies, self._actors)[1]
        asked, things = parts(clause, said, skip)
        short = 1 / max(1, sum(term.size for term in said[skip:]))
        chinese = float(language_in(clause) == "zh")
        credits = self._works.credits(said)
        in_work = self._works.best(credits)
        in_actor = self._actors.best(self._actors.credits(said))
        weights = self._rarity(said, in_work)
        # The name of whoever is addressed says little about which of their duties is meant.
        beside = weights * np.where(np.arange(len(said)) < skip, 0.25, 1)
        in_actor[skip:] *= 0.7
        in_actor[:skip] = np.maximum(in_actor[:skip], named)
        meaning = (self._vectors @ self._embed([clause, rest]).T).max(axis=1)
        if before and not things:
            # A bare "and report" is about the clause before it.
            meaning = meaning + self._vectors @ self._embed([before])[0] - 0.5
        found = np.maximum(in_work[:, self._wording], in_actor[:, self._body])
        rough = beside @ found / beside.sum() + meaning[self._wording]
        ranked = self._wording[np.argsort(-rough - 0.3 * addressed[self._body], kind="stable")]
        evidence = {}
        shortlist = list(dict.fromkeys(ranked.tolist()))[:SHORTLIST]
        near = [term for work in shortlist for term in self._works.terms[self._works.span(work)]]
        forms = list(dict.fromkeys(term.form for term in (*said, *near)))
        vectors = dict(zip(forms, self._embed(forms), strict=True))
        for work in shortlist:
            span = self._works.span(work)
            if not (own := self._works.terms[span]):
                continue
            cosines = _cosines(said, own, vectors)
            soft = np.interp(cosines, (UNRELATED, SYNONYMOUS), (0, SYNONYM))
            alike = np.maximum(credits[:, span], soft)
            loose = np.maximum(alike, np.interp(cosines, (STRANGE, 1), (0, 1))).max(axis=1)
            own_weights = self._rarity(own, self._works.best(self._works.credits(own)))
            once = _one_for_one(alike, said, own)
            deed, deeds = compare_verbs(said, asked, own, alike)
            common = self._commonness(work)
            for row in np.flatnonzero(self._wording == work).tolist():
                body = self._body[row]
                had = np.maximum(once, in_actor[:, body])
                unclaimed = range(0 if named[body] else skip)
                concerned = named[body] or in_work[1 if skip > 1 else 0, work] >= SAME_PAIR
                thing = float(had[[*things, *unclaimed]].max()) if things else 0.8
                evidence[row] = Evidence(
                    meaning=float(meaning[work]),
                    said=float(np.average(had, weights=beside if named[body] else weights)),
                    covered=_share(alike.max(axis=0), own_weights),
                    loose=float(np.average(np.maximum(loose, in_actor[:, body]), weights=beside)),
                    thing=thing,
                    both=min(deed, thing),
                    **deeds,
                    stranger=float(bool(skip) and not concerned),
                    addressed=float(addressed[body]),
                    barred=float(self._barred[row]),
                    common=common,
                    short=short,
                    chinese=chinese,
                )
        return evidence

    def _commonness(self, work: int) -> float:
        """Correct for hubs, as in cross-domain similarity local scaling (Conneau et al. 2018)."""
        cosines = np.append(self._vectors @ self._vectors[work], [USUAL] * NEIGHBOURS)
        return float(np.sort(cosines)[-NEIGHBOURS - 1 : -1].mean())

    def same(self, rows: Sequence[int], row: int) -> NDArray[np.bool_]:
        """Say which entries restate one: near in sense, with nothing to set the two apart."""
        this = self._wording[row]
        own = self._works.terms[self._works.span(this)]
        credits = self._works.credits(own)
        cosines = self._vectors[self._wording[rows]] @ self._vectors[this]
        same = np.zeros(len(rows), np.bool_)
        for at in np.flatnonzero(cosines >= RELATED).tolist():
            span = self._works.span(self._wording[rows[at]])
            shared = credits[:, span] >= SAME_PAIR
            # "Tide warnings" and "landslide warnings" each have a thing that the other lacks.
            same[at] = _within(own, shared) or _within(self._works.terms[span], shared.T)
        return same

    def _rarity(self, some: Sequence[Term], in_work: Floats) -> Floats:
        count = len(self._wordings) + 20
        spread = (in_work * (in_work >= SAME_PAIR)).sum(axis=1)
        rarity: Floats = np.log(count / (1 + spread.clip(1))) / np.log(count / 2)
        return rarity * [term.size for term in some]


def _cosines(said: Sequence[Term], own: Sequence[Term], vectors: Mapping[str, Floats]) -> Floats:
    first, second = (np.array([vectors[term.form] for term in some]) for some in (said, own))
    cosines: Floats = first @ second.T
    return cosines


def _within(some: Sequence[Term], shared: NDArray[np.bool_]) -> bool:
    return all(row.any() or not term.is_thing for term, row in zip(some, shared, strict=True))


def _share(credits: Floats, weights: Floats) -> float:
    return float(credits @ weights / (weights.sum() + 0.5))


def _distinct(texts: Sequence[str]) -> tuple[list[str], NDArray[np.intp]]:
    numbers: dict[str, int] = {}
    places = np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.intp)
    return list(numbers), places


def _one_for_one(alike: Floats, said: Sequence[Term], own: Sequence[Term]) -> Floats:
    """Return each said term's best match; a term that stands in for several counts less again."""
    left, best = alike.copy(), np.zeros(len(said))
    for at in np.argsort(-alike.max(axis=1), kind="stable").tolist():
        best[at] = left[at].max()
        if said[at].size == 1 and len(own[left[at].argmax()].word.text) != 4:
            left[:, left[at].argmax()] *= 0.6
    return best
