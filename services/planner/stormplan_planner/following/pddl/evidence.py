"""What speaks for and against each duty being the one that a clause means."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stormplan.model.language import lexicon, pattern
from stormplan.model.pddl import Atom
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.matching import Embed
from stormplan_planner.following.pddl.wording import (
    KINDRED,
    SAME_PAIR,
    SYNONYM,
    Term,
    Texts,
    addressee,
    terms,
)
from stormplan_planner.following.pddl.words import contrasts, language_in, listed

SHORTLIST = 12
"""How many wordings are looked at closely."""
HEAD = 4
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
    head: float
    """As `covered`, for the duty's first words."""
    thing: float
    """The best match of anything that the clause acts on."""
    deed: float
    """The best match of the clause's own verb."""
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
        said = terms(clause)
        if not said:
            return {}
        skip, named, rest = addressee(clause, self._bodies, self._actors)
        # "The police close the road and post a guard" goes on speaking to the police.
        addressed = named if skip else 0.6 * addressee(before, self._bodies, self._actors)[1]
        credits = self._works.credits(said)
        in_work = self._works.best(credits)
        in_actor = self._actors.best(self._actors.credits(said))
        weights = self._rarity(said, in_work)
        # The name of whoever is addressed says little about which of their duties is meant.
        beside = weights * np.where(np.arange(len(said)) < skip, 0.25, 1)
        in_actor[skip:] *= 0.7
        in_actor[:skip] = np.maximum(in_actor[:skip], named)
        meaning = (self._vectors @ self._embed([clause, rest]).T).max(axis=1)
        if before and not any(term.is_thing for term in said):
            # A bare "and report" is about the clause before it.
            meaning = meaning + self._vectors @ self._embed([before])[0] - 0.5
        found = np.maximum(in_work[:, self._wording], in_actor[:, self._body])
        rough = beside @ found / beside.sum() + meaning[self._wording]
        ranked = self._wording[np.argsort(-rough - 0.3 * addressed[self._body], kind="stable")]
        asked, things = _parts(clause, said, skip)
        evidence = {}
        shortlist = list(dict.fromkeys(ranked.tolist()))[:SHORTLIST]
        near = [term for work in shortlist for term in self._works.terms[self._works.span(work)]]
        forms = list(dict.fromkeys(term.form for term in (*said, *near)))
        vectors = dict(zip(forms, self._embed(forms), strict=True))
        for work in shortlist:
            span = self._works.span(work)
            if not (own := self._works.terms[span]):
                continue
            alike = np.maximum(credits[:, span], _soft(said, own, vectors))
            own_weights = self._rarity(own, self._works.best(self._works.credits(own)))
            once = _one_for_one(alike, said, own)
            deeds = _deeds(said, asked, own, alike)
            for row in np.flatnonzero(self._wording == work).tolist():
                body = self._body[row]
                had = np.maximum(once, in_actor[:, body])
                unclaimed = range(0 if named[body] else skip)
                concerned = named[body] or in_work[1 if skip > 1 else 0, work] >= SAME_PAIR
                evidence[row] = Evidence(
                    meaning=float(meaning[work]),
                    said=float(np.average(had, weights=beside if named[body] else weights)),
                    covered=_share(alike.max(axis=0), own_weights),
                    head=_share(alike.max(axis=0)[:HEAD], own_weights[:HEAD]),
                    thing=float(had[[*things, *unclaimed]].max()) if things else 0.8,
                    **deeds,
                    stranger=float(bool(skip) and not concerned),
                    addressed=float(addressed[body]),
                    barred=float(self._barred[row]),
                )
        return evidence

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


def _soft(said: Sequence[Term], own: Sequence[Term], vectors: Mapping[str, Floats]) -> Floats:
    first, second = (np.array([vectors[term.form] for term in some]) for some in (said, own))
    soft: Floats = np.interp(first @ second.T, (UNRELATED, SYNONYMOUS), (0, SYNONYM))
    return soft


def _within(some: Sequence[Term], shared: NDArray[np.bool_]) -> bool:
    return all(row.any() or term.word.is_verb for term, row in zip(some, shared, strict=True))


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


def _parts(clause: str, said: Sequence[Term], skip: int) -> tuple[list[int], list[int]]:
    """Return where the verbs are, and what they act on, after `skip` terms of address."""
    verbs = [skip + at for at in _verbs(clause, said[skip:])]
    things = [at for at in range(skip, len(said)) if said[at].is_thing and [at] != verbs]
    # The east road is not the east gate.
    things = [at for at in things if not any(contrasts(said[at].word.text))] or things
    last = said[things[-1]].word if things else None
    if last and last.is_noun and not last.is_verb and f"的{last.text}" in clause:
        # A Chinese phrase ends in its head, and 受损的学校 is no 受损的电网.
        things = things[-1:]
    return verbs + [0] * bool(skip and "verbs.tell" in said[0].word.senses), things


def _verbs(clause: str, said: Sequence[Term]) -> list[int]:
    """Return where the verb may be. An order opens with it, unless its object was moved forward."""
    known = [at for at, term in enumerate(said) if term.word.is_verb]
    plain = [at for at in known if not said[at].is_thing] or known
    language = language_in(clause)
    if modal := pattern(language, "orders", "modals").search(clause):
        rest = clause[modal.end() :]
        if 0 < (count := len(terms(rest))) <= len(said):
            return [len(said) - count + at for at in _verbs(rest, said[-count:])]
    if not said or pattern(language, "orders", "verb_elsewhere").search(clause):
        first = known[:1] if language == "en" else []
        return [at for at in sorted({*plain, *first}) if said[at].word.stem not in listed("light")]
    if language == "en" and (known[:1] == [0] or not said[0].word.senses):
        joined = known[:2] == [0, 1] and f"{said[0].word.text} and " in clause.lower()
        return [0, 1] if joined else [0]
    return [at for rank, at in enumerate(plain) if at == plain[0] + rank]


def _deeds(
    said: Sequence[Term], asked: Sequence[int], own: Sequence[Term], alike: Floats
) -> dict[str, float]:
    done = [at for at, term in enumerate(own) if term.word.is_verb]
    deed = float(alike[asked].max()) if asked else 0.5
    wanted = {sense for at in asked for sense in said[at].word.senses}
    had = {sense for term in own for sense in term.word.senses}
    others = {sense for term in said for sense in term.word.senses}
    thesaurus = lexicon("en", "thesaurus")
    pairs = [_senses(pair)[::way] for pair in thesaurus["opposites"] for way in (1, -1)]
    opposite = any(one in wanted - had and other in had - others for one, other in pairs)
    undoing = set(_senses(thesaurus["undoing"]))
    undoes = bool(wanted) and wanted <= undoing and undoing.isdisjoint(had)
    specific = [at for at in done[:1] if own[at].word.stem not in listed("light")]
    lead = done[0] if done else 0
    # To tell the boats to come in is to get them in.
    tells = deed * ("verbs.tell" in own[lead].word.senses)
    return {
        "deed": deed,
        "lead": max(float(alike[:, lead].max()), tells),
        "clash": float(bool(asked and specific) and deed < KINDRED),
        "opposite": float(wanted.isdisjoint(had) and (opposite or undoes)),
    }


def _senses(verbs: str) -> list[str]:
    return [f"verbs.{verb}" for verb in verbs.split()]
