"""Wrong is not absent: finds where a passage is about a segment, yet does not say it was so."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from stormplan.model.advice import Fault, PlotEvent
from stormplan.model.language import HAN, Language, language_of, lexicon, pattern
from stormplan.model.language.figures import NUMBER, both, plain, seconds_in
from stormplan_advisor import words
from stormplan_advisor.events import head
from stormplan_advisor.words import Term, listed

ROUNDING = 0.1
"""The share by which "about 2,000" may be off."""
CONTRADICTED = 0.6
_SAME_IN_THE_PAST = ("shut", "set", "put", "cut", "let", "broadcast", "forecast", "spread", "read")


@dataclass(frozen=True, slots=True)
class Claim:
    """What a segment says."""

    text: str
    verbs: Collection[str]
    duty: bool
    clause: str = ""
    """A duty's whole sentence, which has its figures and its modal."""
    quotable: bool = True
    """Whether the plan's own "shall" may be a quotation, as in a report that copies the plan."""


class Figure(NamedTuple):
    value: float
    unit: str
    around: str


Contradiction = Callable[[str, str], float] | None
"""Gives the chance that a premise rules a hypothesis out; None without a model for it."""


def fault(claim: Claim, told: str, contradiction: Contradiction) -> Fault | None:
    """Return why `told`, which is about the claim, does not bear it out."""
    language = language_of(told)
    own, said = words.terms(claim.text), words.terms(told)
    verbs = {term.lemma for verb in claim.verbs for term in words.terms(verb)[-2:][:1]}
    if language == "zh":
        verbs = {max((t.lemma for t in terms), key=len) for terms in _each_terms(claim.verbs)}
    at, by_verb = _anchor(told, said, own, verbs)
    there, _ = _anchor(claim.text, own, said, verbs)
    near = claim.duty or _near(_clause_at(told, at), _clause_at(claim.text, there))
    if _wrong_figure(claim, told, near):
        return "figure"
    if not near:
        return None
    denial = _cue(told, at, "negation")
    forbids = _cue(claim.text, there, "negation")

    def ruled_out(unsure: bool) -> bool:
        if contradiction is None:
            return unsure
        return contradiction(_passage_at(told, at), _passage_at(claim.text, there)) > CONTRADICTED

    if denial and not forbids:
        # "No ship was let in" is one way to report that the port was closed.
        plainly = claim.duty and (by_verb or not _says(claim.text, "forbidding"))
        if plainly or ((by_verb or not claim.duty) and ruled_out(by_verb)):
            return "denied"
    if forbids and by_verb and not (denial or _says(told, "forbidding")) and ruled_out(True):
        return "denied"
    if _says(_clause_at(told, at), "put_off") and not _says(claim.text, "put_off"):
        return "intended" if claim.duty and not denial else "denied"
    if (claim.duty or by_verb) and _only_intended(claim, told, at, by_verb):
        return "intended"
    if not (by_verb or denial or forbids) and _opposed(verbs, own, said) and ruled_out(True):
        return "opposite"
    return None


def denials(own: str, told: str) -> int:
    """Count the clauses of `told` that deny something of which `own` denies nothing."""

    def denied(text: str) -> list[set[str]]:
        clauses = (text[start:end] for start, end in _clauses(text))
        return [{t.lemma for t in words.terms(one)} for one in clauses if _says(one, "negation")]

    told = pattern(language_of(told), "commonplaces", "hedges").sub(" ", told)
    if not _says(told, "negation"):
        return 0
    allowed = _kin(set[str]().union(*denied(own)))
    return sum(allowed.isdisjoint(terms) for terms in denied(told) if terms)


def swapped(event: PlotEvent, told: PlotEvent) -> bool:
    """Whether the doer and the one done to have changed places."""
    roles = head(event.subject), head(event.object)
    reversed_ = head(told.object), head(told.subject)
    acts = event.verb == told.verb and not any(event.verb in v for v in both("retelling", "mutual"))
    return acts and all(roles) and roles[0] != roles[1] and roles == reversed_


def _each_terms(texts: Collection[str]) -> Iterator[list[Term]]:
    return filter(None, map(words.terms, texts))


def _says(text: str, key: str) -> bool:
    return bool(pattern(language_of(text), "retelling", key).search(text))


def _kin(terms: Collection[str]) -> set[str]:
    return {other for term in terms for other in (term, *words.thesaurus().synonyms(term))}


def _near(told: str, own: str) -> bool:
    """Whether two clauses of prose speak of one thing; a long scene has many a "not" in it."""
    said, meant = ({term.lemma for term in words.terms(text)} for text in (told, own))
    shared = len(said & _kin(meant))
    return shared >= max(len(said) / 2, len(meant) / 4, 1)


def _clauses(text: str) -> list[tuple[int, int]]:
    breaks = pattern(language_of(text), "retelling", "breaks").finditer(text)
    return list(pairwise([0, *(one.start() for one in breaks if one.start()), len(text)]))


def _clause_at(text: str, at: int) -> str:
    return next((text[start:end] for start, end in _clauses(text) if at < end), text)


def _passage_at(text: str, at: int) -> str:
    """Return a short text whole, since a model reads it better than a fragment."""
    return text if words.length(text) <= 20 else _clause_at(text, at)


def _anchor(text: str, terms: list[Term], others: list[Term], verbs: set[str]) -> tuple[int, bool]:
    """Return where `text` speaks of the other text's matter, and whether that is at its verb."""
    kin, actions = _kin({term.lemma for term in others}), _kin(verbs)

    def shared(clause: tuple[int, int]) -> int:
        inside = {term.lemma for term in terms if clause[0] <= term.start < clause[1]}
        return len(inside & kin) + bool(inside & actions)

    start, end = max(_clauses(text), key=shared)
    hits = [term.start for term in terms if start <= term.start < end and term.lemma in actions]
    # A verb's word may come first as a noun: "The report was not reported".
    return (hits[-1 if text.isascii() else 0], True) if hits else (end - 1, False)


def _cue(text: str, at: int, key: str) -> str:
    """Return the negation or the word of intent that governs a place in the text, if any."""
    language, reach = language_of(text), 0
    for start, end in _clauses(text):
        if start <= at and not _continues(text[start:end], language):
            reach = start
    cue = pattern(language, "retelling", key).search(text, reach)
    return cue[0].lower() if cue and cue.start() <= at else ""


def _continues(clause: str, language: Language) -> bool:
    """Whether it goes on under the same auxiliary: "will close the port and open the shelters"."""
    joined = re.match(r"(?:,\s*|and\s+)+(\w*)", clause) if language == "en" else None
    if not joined or not (word := joined[1]):
        return bool(joined)
    bare = word in words.thesaurus().verbs and words.lemma(word) == word
    return bare and word not in _SAME_IN_THE_PAST and word not in listed("en", "empty")


def _only_intended(claim: Claim, told: str, at: int, by_verb: bool) -> bool:
    cue = _cue(told, at, "intention")
    if by_verb and pattern("zh", "retelling", "before_verb").search(told[:at]):
        cue = "将"
    source = claim.clause or claim.text
    if not claim.duty:
        return bool(cue) and not _says(source, "intention") and cue not in source
    # The plan's own "shall" is a quotation, but "we shall" is a promise.
    return bool(cue) and (
        not claim.quotable or cue not in source.lower() or _says(told, "first_person")
    )


def _opposed(verbs: set[str], own: list[Term], said: list[Term]) -> bool:
    new = {term.lemma for term in said} - {term.lemma for term in own}
    chinese = [{*map(words.usual, pair)} for pair in lexicon("zh", "retelling")["opposites"]]
    return any(
        f"{verb} {other}" in words.thesaurus().opposites or {verb, other} in chinese
        for verb in verbs
        for other in new
    )


def _wrong_figure(claim: Claim, told: str, near: bool) -> bool:
    written = plain(told)
    kept = pattern(language_of(told), "retelling", "denied_figure").sub(" ", written)
    if not (given := _figures(kept)):
        return False
    own = _figures(plain(claim.text))
    due = own + [one for one in _figures(plain(claim.clause)) if one.unit == "time"]
    denied = {one.value for one in _figures(written)} - {one.value for one in given}
    # A figure that counts nothing is a year, or a chapter's number.
    for unit in {one.unit for one in due} - {""}:
        wanted = [one for one in due if one.unit == unit]
        rivals = [one for one in given if one.unit == unit]
        alone = near and len(own) == len(given) == 1 and given[0].value > 1
        if not rivals and (alone or denied & {one.value for one in wanted}):
            rivals = [one for one in given if not one.unit and unit != "time"]
        # In a story, two men for three is a slip of detail.
        matters = claim.duty or max(one.value for one in wanted) > 10
        met = any(_meets(one.value, goal, claim.duty) for one in rivals for goal in wanted)
        if rivals and matters and not met:
            return True
    return False


def _meets(value: float, goal: Figure, duty: bool) -> bool:
    if abs(value - goal.value) <= ROUNDING * goal.value:
        return True
    languages: tuple[Language, ...] = ("en", "zh")
    if any(pattern(one, "retelling", "at_most").search(goal.around) for one in languages):
        return value < goal.value
    least = any(pattern(one, "retelling", "at_least").search(goal.around) for one in languages)
    return (duty or least) and value > goal.value


def _figures(text: str) -> list[Figure]:
    """Return the amounts in a `plain` text; clock times, dates and ranges are none."""
    scales = {word: size for some in both("retelling", "scales") for word, size in some.items()}
    found = []
    amount = rf"(?<![:\w/-])(?:{NUMBER})|(?<=[{HAN}]){NUMBER}"
    for match in re.finditer(
        rf"({amount})(?![\d:/时点日月号]|-\d) ?({'|'.join(scales)})?[多余]?", text
    ):
        after = text[match.end() : match.end() + 30]
        value = float(match[1]) * scales.get(match[2], 1)
        word = re.match(rf"[ -]?([a-z]+|个?小时|分钟|[{HAN}]|)", after)
        unit = word[1] if word else ""
        if seconds := seconds_in(unit):
            value, unit = value * seconds, "time"
        elif any(words.lemma(unit) in some for some in both("retelling", "people")):
            unit = "people"
        elif unit in listed("en", "empty") | listed("en", "prepositions"):
            unit = ""
        around = f"{text[max(match.start() - 20, 0) : match.start()]}#{after[:6]}"
        found.append(Figure(value, words.lemma(unit), around))
    return found
