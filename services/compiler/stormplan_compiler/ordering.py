"""Finding what must come first: in the text's own words, and by inference."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, product

from stormplan.model.task import LinkKind, Reason
from stormplan_compiler import verbs
from stormplan_compiler.providers import Providers
from stormplan_compiler.provisions import Model, Provision
from stormplan_compiler.words import Index, covered, cues, plain, tokens

SHARED = 0.7
"""How much of one object another must hold to be the same information."""
INFORMS = verbs.LEARNS | verbs.TELLS
SIGNING = ("request", "report", "approve")
HOW_TO = 0.6
"""The share of duties that address the reader, from which a text is taken for instructions."""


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
        self.providers = Providers(model, provisions)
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
        yield from self._signed()
        yield from self._sheltered()
        yield from self._ordered()
        yield from self._informed()
        yield from self._approved()
        if not self.model.levels:
            yield from self._numbered()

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
                    if others := self.providers.approvers(phrase, provision):
                        yield Found(others, provision, "stated", "approval", words)
                    continue
                informs = cue == "basis"
                parts = (p for p in conjunctions.any.split(phrase) if len(tokens(p, language)) > 1)
                wordings = dict.fromkeys((phrase, *parts))
                named = (
                    self.providers.named(part, provision, informs=informs) for part in wordings
                )
                if others := next((found for found in named if found), []):
                    if cue == "before":
                        yield Found([provision], others[0], "stated", "order", words)
                    else:
                        kind: LinkKind = "information" if informs else "order"
                        yield Found(others, provision, "stated", kind, words)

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
                and (
                    covered(second.words, self.providers.said(first)) >= 0.3
                    or len(second.words) < 2
                )
            ):
                yield Found([first], second, "inferred", "information", first.what)

    def _signed(self) -> Iterator[Found]:
        """In "A proposes, B checks, and C approves", each waits for the one before."""
        sentences: dict[object, list[Provision]] = defaultdict(list)
        for provision in self.provisions:
            duty = provision.duty
            if duty.modality == "must" and provision.schema in SIGNING:
                sentences[duty.clause, duty.quote or duty.id].append(provision)
        for sentence in sentences.values():
            turns = [list(same) for _, same in groupby(sentence, lambda p: (p.lead, p.schema))]
            for firsts, seconds in pairwise(turns):
                # What is approved is named once, so the verbs after the first stand alone.
                is_bare = seconds[0].what in ("", seconds[0].duty.recipient)
                if is_bare and "approve" in (firsts[0].schema, seconds[0].schema):
                    for first, second in product(firsts, seconds):
                        yield Found([first], second, "inferred", "approval", first.duty.action)

    def _sheltered(self) -> Iterator[Found]:
        """A shelter is open before people go there."""
        shelter, opening, sheltering = (
            cues(self.language, "order", name) for name in ("shelter", "opening", "sheltering")
        )
        wordings = {p: plain(f"{p.duty.action} {p.duty.object}") for p in self.provisions}
        openers = [
            provision
            for provision, text in wordings.items()
            if (there := shelter.any.search(text)) and opening(text[: there.start()][-40:])
        ]
        musts = [p for p in openers if p.duty.modality == "must"]
        for provision, text in wordings.items() if musts else ():
            if provision.schema in INFORMS or provision.kind in ("information", "resource"):
                continue
            goes = provision.schema == "evacuate" and shelter(f"{text} {provision.tail}")
            if (goes or sheltering(text[:80])) and provision not in openers:
                best = self.providers.best(musts, provision, lambda other: other.schema == "open")
                words = next(shelter.matches(wordings[best[0]]))[0]
                yield Found(best, provision, "inferred", "shelter", words)

    def _ordered(self) -> Iterator[Found]:
        """Where the plan has someone order an evacuation, the order comes first."""
        order = cues(self.language, "order", "evacuation_order")
        orders = [
            provision
            for provision in (
                *self.providers.of_class["direct"],
                *self.providers.of_class["inform"],
            )
            if provision.duty.modality == "must"
            and order(plain(f"{provision.duty.action} {provision.duty.object}"))
        ]
        for provision in self.providers.of_class["evacuate"] if orders else ():
            if provision.kind == "people":
                best = self.providers.best(orders, provision, lambda _: 1)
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
        for provision in (*self.providers.of_class["report"], *self.providers.of_class["inform"]):
            words = provision.words
            if len(words) < 2 or not provision.actor:
                continue
            fitting = [
                other
                for other in held[provision.actor].near(words, SHARED)
                if other is not provision and covered(words, other.words) >= SHARED
            ]
            received = [other for other in fitting if other.actor != provision.actor]
            best = self.providers.best(received or fitting, provision, lambda _: 1)
            if not best and relay(provision.duty.action):
                best = self.providers.named(plain(provision.what), provision, informs=True)
            if best:
                yield Found(best, provision, "inferred", "information", provision.what)

    def _approved(self) -> Iterator[Found]:
        """A request comes before its approval, and that before the work that it allows."""
        for approval in self.providers.of_class["approve"]:
            if len(approval.words) < 2:
                continue
            for other in self.providers.index.near(approval.words, SHARED):
                if (
                    other.schema == "approve"
                    or covered(approval.words, self.providers.said(other)) < SHARED
                ):
                    continue
                if other.schema in ("request", "report"):
                    yield Found([other], approval, "inferred", "information", approval.what)
                elif other.duty.section == approval.duty.section:
                    yield Found([approval], other, "inferred", "approval", approval.what)

    def _numbered(self) -> Iterator[Found]:
        """In a how-to text, the numbered steps that address the reader are taken in turn."""
        orders = list(filter(_addresses_reader, self.provisions))
        # A Chinese policy leaves its subjects out too, but it has sections.
        sections = {p.duty.section for p in self.model.provisions if _addresses_reader(p)}
        sectioned = self.language == "zh" and len(sections) > 1
        if sectioned or len(orders) < HOW_TO * len(self.provisions):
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


def _addresses_reader(provision: Provision) -> bool:
    return (provision.actor or "you").lower() == "you"
