"""Applying one city's reviewed plan to another, through a mapping of agencies and places."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.language import Language
from stormplan.model.pddl.syntax import did_you_mean
from stormplan.model.review import Counterpart, Merge, Review, Term, Transferred
from stormplan_compiler.terms import MAX_EMBEDDED, Embed, Terms, name_key, tier, unit_vectors
from stormplan_compiler.words import Cues, Tokens, likeness, opposed, plain, tokens

LOCAL = ("agency", "place")
SUGGESTIONS = 3
PLAUSIBLE = 0.45
"""The mean of likeness in wording and in meaning from which a name is suggested."""


def transfer(
    review: Review, names: Sequence[Term], mapping: Sequence[Counterpart], embed: Embed
) -> Transferred:
    """Rename what `mapping` decides, and suggest counterparts among `names` for the rest."""
    terms = Terms(review)
    own = _local_terms(review, terms)
    decided: dict[str, str] = {}
    for pair in (pair for pair in mapping if pair.counterpart):
        name, spelt = terms.name(pair.name), plain(pair.name)
        if not spelt:
            raise BadInput(f'the mapping has no name beside "{plain(pair.counterpart)}"')
        if name not in own and not any(pair.name in duty.object for duty in review.duties):
            raise BadInput(f'the mapped "{spelt}" is not in the plan{did_you_mean(spelt, own)}')
        if decided.setdefault(name, pair.counterpart) != pair.counterpart:
            raise BadInput(f'"{spelt}" is mapped twice: {decided[name]}, {pair.counterpart}')
        own.setdefault(name, Term(text=name, type="place"))
    left = [term for term in own.values() if term.text not in decided]
    suggested = _suggest(
        left, [name for name in names if name.type in LOCAL], embed, terms.language
    )
    pairs = (
        Counterpart(
            name=name,
            counterpart=decided.get(name, ""),
            type=term.type,
            suggestions=suggested.get(name, ()),
            count=term.count,
        )
        for name, term in own.items()
    )
    return Transferred(review=_renamed(review, terms, decided), mapping=tuple(pairs))


def _local_terms(review: Review, terms: Terms) -> dict[str, Term]:
    """Return the agencies and places, with those that only a group or a detail names."""
    own = {term.text: term for term in terms.glossary().terms if term.type in LOCAL}
    members = Counter(terms.name(name) for group in review.all_groups for name in group.members)
    used = Counter(terms.name(name) for detail in review.details for name in detail.uses)
    others = {name: Term(text=name, type="agency") for name in members}
    others |= {name: Term(text=name, type="place", count=n) for name, n in used.items()}
    return own | {name: term for name, term in others.items() if name not in own}


def _suggest(
    ours: Sequence[Term], theirs: Sequence[Term], embed: Embed, language: Language
) -> dict[str, tuple[str, ...]]:
    ours, theirs = ours[:MAX_EMBEDDED], theirs[:MAX_EMBEDDED]
    if not ours or not theirs:
        return {}
    vectors = unit_vectors(embed, [term.text for term in (*ours, *theirs)])
    cosines = vectors[: len(ours)] @ vectors[len(ours) :].T
    features = [_features(term.text, language) for term in theirs]
    suggested = {}
    for term, row in zip(ours, cosines.tolist(), strict=True):
        words = _features(term.text, language)
        scores = [
            ((likeness(words, other_words) + cosine) / 2, other.text)
            for other, other_words, cosine in zip(theirs, features, row, strict=True)
            if other.type == term.type
        ]
        best = [
            text
            for score, text in sorted(scores, reverse=True)[: 4 * SUGGESTIONS]
            if score >= PLAUSIBLE and not opposed(term.text, text, language)
        ]
        best.sort(key=lambda text: tier(text, language) != tier(term.text, language))
        suggested[term.text] = tuple(best[:SUGGESTIONS])
    return suggested


def _features(name: str, language: Language) -> Tokens:
    """Return a name's words without its tier; in Chinese its characters too, for short forms."""
    bare = name_key(name, language).removeprefix(tier(name, language))
    return tokens(bare, language) | (frozenset(bare) if language == "zh" else frozenset())


def _renamed(review: Review, terms: Terms, decided: dict[str, str]) -> Review:
    """Return the review in the other city's names. Quotes stay as the document has them."""
    if not decided:
        return review
    known = {*decided, *terms.agencies, *(merge.term for merge in terms.merges)}
    new_names = {text: decided[terms.name(text)] for text in known if terms.name(text) in decided}
    # An unmapped name is matched too, so that a mapped one inside it is left alone.
    spellings = sorted({*new_names, *terms.agencies}, key=len, reverse=True)
    pattern = re.compile(Cues(terms.language, ["|".join(map(re.escape, spellings))]).any.pattern)

    def name(text: str) -> str:
        return decided.get(terms.name(text), text)

    def phrase(text: str) -> str:
        return pattern.sub(lambda match: new_names.get(match[0], match[0]), text)

    def rename(duty: Duty) -> Duty:
        return replace(
            duty,
            actor=duty.actor and name(duty.actor),
            recipient=duty.recipient and phrase(duty.recipient),
            object=phrase(duty.object),
            condition=duty.condition and phrase(duty.condition),
            exception=duty.exception and phrase(duty.exception),
        )

    edited = {duty.id: duty for duty in review.edited}
    edited |= {duty.id: new for duty in review.duties if (new := rename(duty)) != duty}
    groups = tuple(
        replace(group, name=name(group.name), members=tuple(map(name, group.members)))
        for group in review.all_groups
        if terms.is_group(group.name)
    )
    # These let the clauses' own words, such as "on the orders of X", find X's counterpart.
    taken = set(decided.values())
    aliases = (Merge(term=old, into=new) for old, new in decided.items() if old not in taken)
    return replace(
        review,
        edited=tuple(edited.values()),
        groups=groups,
        details=tuple(replace(d, uses=tuple(map(name, d.uses))) for d in review.details),
        types=tuple(replace(term, text=phrase(term.text)) for term in review.types),
        merges=(*review.merges, *aliases),
    )
