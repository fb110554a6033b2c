"""Finding what must come first: in the text's own words, and by inference."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from stormplan.model.task import LinkKind, Reason
from stormplan_compiler import verbs
from stormplan_compiler.provisions import Model, Provision
from stormplan_compiler.terms import name_key
from stormplan_compiler.words import MAX_CANDIDATES, Index, Tokens, covered, cues, plain, tokens

NAMED = 0.65
"""How much of the phrase after "after" or "before" a step's wording must hold."""
SHARED = 0.7
"""How much of one object another must hold to be the same information."""
INFORMS = verbs.LEARNS | verbs.TELLS
HOW_TO = 0.6
"""The share of duties that address the reader, from which a text is taken for instructions."""
RIVALS = 5
"""How many providers of equal standing are kept, for when the first is unavailable."""


@dataclass(frozen=True, slots=True)
class Found:
    providers: Sequence[Provision]
    """Any one of them will do; the best first."""
    dependant: Provision
    reason: Reason
    kind: LinkKind
    words: str


class Ordering:
    def __init__(self, model: Model, provisions: Sequence[Provision]) -> None:
        self.model, self.language, self.provisions = model, model.language, provisions
        self._severity = {level: rank for rank, level in enumerate(model.levels, 1)}
        self._said: dict[Provision, Tokens] = {}
        self._sentences: dict[object, list[Provision]] = defaultdict(list)
        for provision in provisions:
            duty = provision.duty
            self._sentences[duty.clause, duty.quote or duty.id, provision.actor].append(provision)

    def found(self) -> Iterator[Found]:
        """Yield the links, the surest first."""
        for provision in self.provisions:
            yield from self._stated(provision)
        for sentence in self._sentences.values():
            if len(sentence) > 1:
                yield from self._in_sentence(sentence)
        yield from self._sheltered()
        yield from self._ordered()
        yield from self._informed()
        yield from self._approved()
        if not self.model.levels:
            yield from self._numbered()

    def said(self, provision: Provision) -> Tokens:
        if provision not in self._said:
            self._said[provision] = provision.words | tokens(provision.duty.action, self.language)
        return self._said[provision]

    @cached_property
    def _index(self) -> Index[Provision]:
        return Index((self.said(provision), provision) for provision in self.provisions)

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        """Each spelling of a body, longest first, with its merged name."""
        terms = self.model.terms
        known = {provision.actor for provision in self.model.provisions}
        spellings = {*terms.agencies, *(name for m in terms.merges for name in (m.term, m.into))}
        names = [(plain(n), terms.merged(n)) for n in spellings if terms.merged(n) in known]
        return sorted(names, key=lambda name: (-len(name[0]), name))

    def _stated(self, provision: Provision) -> Iterator[Found]:
        duty, language = provision.duty, self.language
        # A Chinese adverbial stands before its verb; an English one stands on either side.
        places = [*map(plain, duty.timing), provision.lead]
        places += [provision.tail] if language == "en" else []
        text = "; ".join(places)
        conjunctions = cues(language, "order", "conjunctions")
        for cue in ("approval", "basis", "after", "before"):
            phrases = {m["what"]: m for m in cues(language, "order", cue).matches(text)}
            for phrase, match in phrases.items():
                words = match[0].strip()
                if cue == "approval":
                    if others := self._approvers(phrase, provision):
                        yield Found(others, provision, "stated", "approval", words)
                    continue
                informs = cue == "basis"
                parts = (p for p in conjunctions.any.split(phrase) if len(tokens(p, language)) > 1)
                wordings = dict.fromkeys((phrase, *parts))
                named = (self._named(part, provision, informs=informs) for part in wordings)
                if others := next((found for found in named if found), []):
                    if cue == "before":
                        yield Found([provision], others[0], "stated", "order", words)
                    else:
                        kind: LinkKind = "information" if informs else "order"
                        yield Found(others, provision, "stated", kind, words)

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

    def _named(self, phrase: str, dependant: Provision, *, informs: bool) -> list[Provision]:
        """Return the steps whose work, or with `informs` whose product, a phrase names."""
        body, rest = self._body_in(phrase)
        rest = cues(self.language, "order", "basis_fillers").any.sub(" ", rest)
        wanted = tokens(rest, self.language)
        fitting = [
            other
            for other in (self._index.near(wanted, NAMED) if wanted else ())
            if other.duty.modality == "must"
            and covered(wanted, self.said(other)) >= NAMED
            and (body is None or self._is_of(other, body))
            and (not informs or self._tells(other, dependant))
            and phrase not in other.lead
            and not (phrase in other.tail and other.duty.quote == dependant.duty.quote)
            and other is not dependant
            and (informs or self._is_work(wanted, other, dependant))
        ]
        if informs and body and not fitting:
            # What an outside body says comes in through the step that fetches it.
            source = tokens(body, self.language)
            fitting = [
                other
                for other in self._of_class["monitor"][:MAX_CANDIDATES]
                if source <= other.words | tokens(other.tail, self.language)
                and other.kind == "information"
                and other.duty.modality == "must"
                and other.duty.quote != dependant.duty.quote
            ]
        itself = [other for other in fitting if other.actor == body]
        return self._best(itself or fitting, dependant, lambda p: covered(wanted, self.said(p)))

    def _is_work(self, wanted: Tokens, other: Provision, dependant: Provision) -> bool:
        """Whether a phrase names what a step does, and not just an event that it deals with."""
        near = other.duty.section == dependant.duty.section
        return bool(wanted & tokens(other.duty.action, self.language)) and (near or len(wanted) > 1)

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

    def _approvers(self, phrase: str, dependant: Provision) -> list[Provision]:
        body, _ = self._body_in(phrase)
        fitting = [
            other
            for other in self._of_class["approve"]
            if other is not dependant
            and (body is None or self._is_of(other, body))
            and (other.duty.clause == dependant.duty.clause or other.words & self.said(dependant))
        ]
        return self._best(fitting, dependant, lambda other: covered(other.words, dependant.words))

    @cached_property
    def _of_class(self) -> dict[str, list[Provision]]:
        classes = defaultdict(list)
        for provision in self.provisions:
            classes[provision.schema].append(provision)
        return classes

    def _best(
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

        best = max(map(standing, fitting), default=())
        rivals = [other for other in fitting if standing(other) == best]
        return sorted(rivals, key=lambda other: abs(other.number - dependant.number))[:RIVALS]

    def _in_sentence(self, sentence: Sequence[Provision]) -> Iterator[Found]:
        """Link one actor's verbs: "then", and finding out before telling or deciding."""
        then = cues(self.language, "order", "then")
        for first, second in pairwise(sentence):
            if first.duty.modality != "must" or first.lead == second.lead:
                continue
            between = second.lead[-12:]
            if said := then.any.search(between):
                yield Found([first], second, "stated", "order", said[0])
            elif (first.schema == "convene" and second.schema in ("direct", "assess")) or (
                first.schema in verbs.LEARNS
                and second.schema in ("report", "inform")
                and (covered(second.words, self.said(first)) >= 0.3 or len(second.words) < 2)
            ):
                yield Found([first], second, "inferred", "information", first.what)

    def _sheltered(self) -> Iterator[Found]:
        """A shelter is open before people go there."""
        shelter, opening, sheltering = (
            cues(self.language, "order", name) for name in ("shelter", "opening", "sheltering")
        )
        wordings = {p: plain(f"{p.duty.action} {p.duty.object}") for p in self.provisions}
        openers = [
            provision
            for provision, text in wordings.items()
            if (there := shelter.any.search(text)) and opening(text[: there.start()])
        ]
        musts = [p for p in openers if p.duty.modality == "must"]
        for provision, text in wordings.items() if musts else ():
            if provision.schema in INFORMS or provision.kind == "information":
                continue
            goes = provision.schema == "evacuate" and shelter(f"{text} {provision.tail}")
            if (goes or sheltering(text[:80])) and provision not in openers:
                best = self._best(musts, provision, lambda other: other.schema == "open")
                words = next(shelter.matches(wordings[best[0]]))[0]
                yield Found(best, provision, "inferred", "shelter", words)

    def _ordered(self) -> Iterator[Found]:
        """Where the plan has someone order an evacuation, the order comes first."""
        order = cues(self.language, "order", "evacuation_order")
        orders = [
            provision
            for provision in (*self._of_class["direct"], *self._of_class["inform"])
            if provision.duty.modality == "must"
            and order(plain(f"{provision.duty.action} {provision.duty.object}"))
        ]
        for provision in self._of_class["evacuate"] if orders else ():
            if provision.kind == "people":
                best = self._best(orders, provision, lambda _: 1)
                yield Found(best, provision, "inferred", "approval", best[0].what)

    def _informed(self) -> Iterator[Found]:
        """Information is held before it is reported or passed on."""
        relay = cues(self.language, "verbs", "relay")
        held: dict[str | None, Index[Provision]] = defaultdict(Index)
        for provision in self.provisions:
            if provision.duty.modality == "must" and provision.words:
                if provision.schema in verbs.LEARNS - {"convene"}:
                    held[provision.actor].add(provision.words, provision)
                elif provision.schema in verbs.TELLS and provision.recipient:
                    held[provision.recipient].add(provision.words, provision)
        for provision in (*self._of_class["report"], *self._of_class["inform"]):
            words = provision.words
            if len(words) < 2 or not provision.actor:
                continue
            fitting = [
                other
                for other in held[provision.actor].near(words, SHARED)
                if other is not provision and covered(words, other.words) >= SHARED
            ]
            best = self._best(fitting, provision, lambda other: other.actor != provision.actor)  # noqa: B023
            if not best and relay(provision.duty.action):
                best = self._named(plain(provision.what), provision, informs=True)
            if best:
                yield Found(best, provision, "inferred", "information", provision.what)

    def _approved(self) -> Iterator[Found]:
        """A request comes before its approval, and that before the work that it allows."""
        for approval in self._of_class["approve"]:
            if len(approval.words) < 2:
                continue
            for other in self._index.near(approval.words, SHARED):
                if other.schema == "approve" or covered(approval.words, self.said(other)) < SHARED:
                    continue
                if other.schema in ("request", "report"):
                    yield Found([other], approval, "inferred", "information", approval.what)
                elif other.duty.section == approval.duty.section:
                    yield Found([approval], other, "inferred", "approval", approval.what)

    def _numbered(self) -> Iterator[Found]:
        """In a how-to text, the numbered steps that address the reader are taken in turn."""
        orders = [p for p in self.provisions if (p.actor or "you").lower() == "you"]
        if len(orders) < HOW_TO * len(self.provisions):
            return
        last: Provision | None = None
        item, headings = "", None
        for provision in orders:
            if not (clause := self.model.clause(provision.duty.clause)):
                continue
            number = re.search(r"\d+", clause.item)
            if clause.headings != headings or (number and number[0] == "1" and clause.item != item):
                last, item = None, ""
            # A paragraph without a number goes on with the step above it.
            item, headings = clause.item if number else item, clause.headings
            if last and item:
                yield Found([last], provision, "inferred", "order", item)
            if item and provision.duty.modality == "must":
                last = provision
