"""From the extractor's statements to events: lemmas, heads, one voice, and pronouns resolved."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stormplan.model.advice import PlotEvent
from stormplan.model.language import Language, language_of, lexicon
from stormplan.model.triple import Triple
from stormplan_advisor import words
from stormplan_advisor.words import listed

SPEAKER = "you"
"""A story told to "you" is retold by "I", so they are one entity."""
PARTICLES = ("up", "down", "off", "out", "away", "back")
MEMORY = 2
"""How many passages back a pronoun's referent may be."""
_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been|being|got|gets?)\b.* (?!\w+ing\b)\w+", re.I)


class Mention(NamedTuple):
    phrase: str
    time: int
    subject: bool


def events(triples: Sequence[Triple], segments: Sequence[int]) -> list[PlotEvent]:
    """Return the events in order; `segments` gives the segment of each passage that was read."""
    found: list[PlotEvent] = []
    mentions: list[Mention] = []
    for triple in sorted(triples, key=lambda one: (one.line, one.start)):
        language, time = language_of(triple.predicate), triple.line - 1
        if not (verb := verb_of(triple.predicate)):
            continue
        doer, target = _active(triple, verb)
        if not triple.subject and found and time - found[-1].time <= 1:
            doer = found[-1].subject
        mentions = [mention for mention in mentions if time - mention.time <= MEMORY]
        doer = _resolved(doer, mentions, language, None)
        target = _resolved(target, mentions, language, doer)
        others = [_resolved(one, mentions, language, doer) for one in triple.modifiers]
        phrases = [doer, target, *(one for one in others if one != triple.time)]
        mentions += [
            Mention(phrase, time, at == 0)
            for at, phrase in enumerate(phrases[:2])
            if head(phrase) not in ("", SPEAKER)
        ]
        found.append(
            PlotEvent(
                verb=verb,
                entities=tuple(dict.fromkeys(filter(None, map(head, phrases)))),
                segment=segments[time],
                time=time,
                negated=triple.negated,
                subject=doer,
                object=target,
            )
        )
    return found


def verb_of(predicate: str) -> str:
    """Return the lemma of a verb group's main verb, with its particle: "pick up"."""
    if language_of(predicate) == "zh":
        helpers = lexicon("zh", "triples")
        leading = "|".join(sorted([*helpers["auxiliaries"], *helpers["negations"]], reverse=True))
        return re.sub(f"^(?:{leading})+(?=.)|(?<=.)[了着过]$", "", predicate)
    group = re.findall("[a-z]+", predicate.lower())
    verbs = [
        lemma
        for word in group
        if word not in listed("en", "prepositions")
        and (lemma := words.lemma(word)) in words.thesaurus().verbs
    ]
    return " ".join([verbs[-1], *(word for word in group if word in PARTICLES)]) if verbs else ""


def noun_phrase(phrase: str) -> str:
    """Return a phrase up to its head: "the old stork" of "with the old stork on the roof"."""
    if language_of(phrase) == "zh":
        return re.sub(f"^(?:{'|'.join(listed('zh', 'prepositions'))})(?=.)", "", phrase)
    kept: list[str] = []
    for word in re.split('[,;:("“]', phrase)[0].split():
        if word.lower() not in listed("en", "prepositions"):
            kept.append(word)
        elif kept:
            break
    return " ".join(kept)


def head(phrase: str) -> str:
    language, core = language_of(phrase), noun_phrase(phrase)
    if core.lower() in listed(language, "speakers"):
        return SPEAKER
    if language == "zh":
        return "" if _pronoun(core, language) else re.split("的|[一两几那这][个只位条座]", core)[-1]
    return next((term.lemma for term in reversed(words.terms(core))), "")


def _active(triple: Triple, verb: str) -> tuple[str, str]:
    """Return the doer and the thing done to."""
    if verb != "be" and _PASSIVE.search(re.sub(r" (?:by|to|in|at|on|with)$", "", triple.predicate)):
        agents = [one[3:] for one in triple.modifiers if one.startswith("by ")]
        agents += [triple.object] * triple.predicate.endswith(" by")
        return next(iter(agents), ""), triple.subject
    if triple.object.startswith("被"):
        return triple.object[1:], triple.subject
    return triple.subject, triple.object


def _pronoun(phrase: str, language: Language) -> str | None:
    kinds = ("singular", "neuter", "plural")
    return next((kind for kind in kinds if phrase.lower() in listed(language, kind)), None)


def _resolved(phrase: str, mentions: list[Mention], language: Language, doer: str | None) -> str:
    """Apply CogNIAC's rules, which leave a pronoun alone rather than guess (Baldwin 1997)."""
    if not (kind := _pronoun(noun_phrase(phrase), language)):
        return phrase
    fitting = [
        mention
        for mention in mentions
        if _agrees(mention.phrase, kind) and head(mention.phrase) != head(doer or "")
    ]
    if len({head(mention.phrase) for mention in fitting}) == 1:
        return fitting[-1].phrase
    subjects = [mention.phrase for mention in fitting if mention.subject]
    return subjects[-1] if subjects and doer is None and kind != "neuter" else phrase


def _agrees(phrase: str, kind: str) -> bool:
    core = noun_phrase(phrase)
    if language_of(core) == "zh":
        return kind != "plural" or bool(re.search("[们和与群些]", core))
    last = core.split()[-1]
    named = last[0].isupper()
    plural = " and " in core or last == "people" or not (named or head(core) == last.lower())
    return plural if kind == "plural" else not plural and not (named and kind == "neuter")
