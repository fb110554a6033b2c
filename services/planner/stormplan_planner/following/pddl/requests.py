"""What a clause asks of a task's objects: who and what it names, and what its pronouns mean."""

from collections.abc import Sequence
from itertools import dropwhile, islice, pairwise, product, takewhile
from typing import NamedTuple

from stormplan.model.language import lexicon
from stormplan_planner.following.pddl.matching import Hints, Refused
from stormplan_planner.following.pddl.mentions import Mention, Objects
from stormplan_planner.following.pddl.words import Word, content, listed, words

MAX_WISHES = 200
CARRYING = frozenset({"verbs.move", "verbs.release", "verbs.stack"})
UNLOADING = frozenset({"verbs.unload", "verbs.release"})
VEHICLES = frozenset(f"nouns.{noun}" for noun in ("truck", "plane", "boat", "lift", "robot"))
PEOPLE = frozenset({"nouns.people", "nouns.passenger"})
ARTICLES = "the", "a", "an", "some"


class Request(NamedTuple):
    mentions: Sequence[Mention]
    words: Sequence[Word]
    verbs: Sequence[Word] = ()
    """Those of its words that can say what to do, the likeliest first."""
    themes: frozenset[str] = frozenset()
    """What "it" or "there" stands for."""
    pronoun_last: bool = False
    doers: frozenset[str] = frozenset()
    """What the clause before began with."""
    carries: bool = False
    """It may give only an outcome, as "ball 1 to room B" does, and no clause after it unloads."""

    @property
    def direct_object(self) -> list[Word]:
        """The words for what it acts on, unless that is one of the task's objects."""
        if self.themes or any(not (m.role or m.leads) for m in self.mentions):
            return []
        rest = [word for word in self.words if word.stem not in {v.stem for v in self.verbs[:1]}]
        if not self.mentions:
            return [word for word in rest if not word.is_empty]
        rest = list(dropwhile(lambda word: word.is_empty and word.text not in ARTICLES, rest))
        if len(rest) > 1 and rest[0].text in ARTICLES:
            return list(takewhile(lambda word: not word.is_empty, rest[1:]))
        return []

    def each(self) -> list["Request"]:
        """Spell out lists: "balls 1 and 2 to room B" is two requests."""
        groups: list[list[Mention]] = []
        for mention in self.mentions:
            if mention.also and groups:
                groups[-1].append(mention)
            else:
                groups.append([mention])
        each = list(islice(product(*groups), MAX_WISHES + 1))
        if len(each) > MAX_WISHES:
            raise Refused("impossible", f"it asks for more than {MAX_WISHES} actions")
        return [self._replace(mentions=some) for some in each]

    def readings(self) -> list["Request"]:
        """Return it; then with plain verbs; then without where from, which may be a step back."""
        onward = [mention for mention in self.mentions if mention.role != "from"]
        moved = self.carries and 0 < len(onward) < len(self.mentions)
        return [self, self.plainly(), *[self._replace(mentions=onward)] * moved]

    def plainly(self) -> "Request":
        """Return it with each phrasal verb as its plain verb."""
        said, verbs = (
            [head for word in some for head in words(word.text.partition(" ")[0])]
            for some in (self.words, self.verbs)
        )
        return self._replace(words=said, verbs=[*verbs, *self.verbs])


def read_request(objects: Objects, clause: str, hints: Hints) -> Request:
    """Read a clause with what its pronouns stand for, and who goes on acting."""
    mentions, rest = _named(objects, clause, hints.earlier)
    before = [objects.mentions(text)[0] for text in hints.earlier[::-1]]
    found, said = words(clause), {word.text.split()[-1] for word in rest}
    verbs = _verbs(objects, rest, found[0] if found else None, len(mentions))
    themes = frozenset[str]()
    if said & listed("plural_pronouns") and (several := _several(objects, hints.earlier)):
        mentions = several + mentions
    elif said & listed("pronouns"):
        named = [*before, objects.mentions(hints.following)[0]]
        if said & listed("pronouns") <= listed("place_pronouns"):
            if not (themes := _place(objects, mentions, named)) and mentions:
                raise Refused("unmatched", "no place was named before it; name the place")
        elif not any(word.senses & VEHICLES and word not in verbs for word in found):
            themes = _vehicle(objects, verbs, before)
        themes = themes or _thing(objects, found, said - listed("place_pronouns"), named)
    doers = before[0][0].objects if before and before[0] else frozenset()
    unloads = any(word.senses & UNLOADING for word in content(hints.following)[:1])
    unloads &= not objects.mentions(hints.following)[0]
    return Request(
        mentions,
        rest,
        verbs,
        themes,
        pronoun_last=any(word.text in listed("pronouns") for word in found[-1:]),
        doers=doers if doers.isdisjoint(themes) else frozenset(),
        carries=all(verb.senses & CARRYING or verb.is_empty for verb in verbs[:1]) and not unloads,
    )


def _vehicle(
    objects: Objects, verbs: Sequence[Word], before: list[list[Mention]]
) -> frozenset[str]:
    """In "load the box on truck 1 and send it to the depot", "it" is the truck."""
    if not (verbs and before and "verbs.move" in verbs[0].senses):
        return frozenset()
    if verbs[0].senses & UNLOADING or verbs[0].text.partition(" ")[0].endswith("s"):
        return frozenset()
    named = (m.objects for m in before[0] if m.role != "from" and objects.is_one(m, VEHICLES))
    return next(named, frozenset())


def _place(
    objects: Objects, own: Sequence[Mention], clauses: list[list[Mention]]
) -> frozenset[str]:
    """Return what "there" is: the last thing named, unless it was acted on as this one is."""
    for mention in (mention for some in clauses for mention in some[::-1]):
        if mention.role or not any(
            objects.alike(min(mention.objects), min(m.objects)) for m in own
        ):
            return mention.objects
    return frozenset()


def _thing(
    objects: Objects, found: Sequence[Word], said: set[str], clauses: list[list[Mention]]
) -> frozenset[str]:
    """Return what "it" is: no person, and in the part that it played before."""
    if not (said := said & listed("pronouns")):
        return frozenset()
    acts, person = found[0].text in said, bool(said & listed("person_pronouns"))
    ranked = (sorted(some, key=lambda m: (bool(m.role), m.leads != acts)) for some in clauses)
    named = [mention for some in ranked for mention in some]
    named.sort(key=lambda mention: objects.is_one(mention, PEOPLE) != person)
    return named[0].objects if named else frozenset()


def _verbs(objects: Objects, said: Sequence[Word], opening: Word | None, named: int) -> list[Word]:
    texts = [word.text for word in said]
    nominal = [w for before, w in pairwise(said) if before.text in ARTICLES and w.is_verb]
    found = [word for word in said if word.is_verb and word not in nominal]
    found.sort(key=lambda word: word.is_empty)
    first = next((word for word in said if not (word.is_empty or objects.called(word))), None)
    if first and not (first.is_verb or first.is_chinese) and first == opening:
        found.insert(0, first := first._replace(senses=frozenset()))
        # Whatever "cycle" means, to cycle to a place is to go there.
        if named == 1 and [t for t in texts[1:] if t not in listed("particles")][:1] == ["to"]:
            found[0] = first._replace(senses=frozenset({"verbs.move"}))
    elif first and not (found or first.senses or first.is_chinese):
        before = texts[: said.index(first)][-1:]
        found = [] if listed("to").union(ARTICLES).intersection(before) else [first]
    elif found[1:] and found[0].is_chinese and "verbs.move" in found[0].senses:
        # 到4层停靠 goes there only so as to stop.
        found = found[1:]
    if not (found or first) and named == 1 and listed("located").union(["in"]) & set(texts):
        found = [Word("", "", frozenset({"verbs.move"}))]
    if all(word.is_light or word.is_empty for word in found[:1]):
        found += [word for word in nominal if not objects.called(word) or not word.is_noun]
    if "to a " in " ".join(texts):
        # To bring it to a stop is to stop it.
        found = [word for word in nominal if texts[said.index(word) - 1] == "a"] or found
    if found and listed("into").intersection(texts) and found[0].senses <= CARRYING:
        found[0] = found[0]._replace(senses=CARRYING | {"verbs.load"})
    return found


def _several(objects: Objects, earlier: Sequence[str]) -> list[Mention]:
    """Return the objects of one sort that were last named together."""
    for text in earlier[::-1]:
        named = [m.objects for m in _named(objects, text, ())[0] if not m.role]
        for one in named:
            alike = [other for other in named if objects.alike(min(one), min(other))]
            if len(alike) > 1:
                return [Mention(some, also=bool(at)) for at, some in enumerate(alike)]
    return []


def _named(
    objects: Objects, clause: str, earlier: Sequence[str]
) -> tuple[list[Mention], list[Word]]:
    mentions, rest = objects.mentions(clause)
    for at, word in enumerate(rest):
        count = lexicon("en", "orders")["numbers"].get(word.text, 0)
        nouns = (objects.called(noun) for noun in rest[at + 1 : at + 4] if not noun.is_verb)
        if (count > 1 or word.text in listed("every")) and (
            names := next(filter(None, nouns), None)
        ):
            chosen = enumerate(sorted(names)[: count or None])
            mentions = [Mention(frozenset([n]), also=bool(i)) for i, n in chosen] + mentions
    if len(mentions) == 2 and any(word.text in listed("under") for word in rest):
        mentions = [Mention(mention.objects) for mention in mentions[::-1]]
    bare = all(
        w.text in listed("particles") or ((w.is_empty or objects.called(w)) and not w.is_verb)
        for w in rest
    )
    if not (earlier and mentions and bare):
        return mentions, rest
    # "Then ball 2" repeats the clause before with another object.
    old, said = _named(objects, earlier[-1], earlier[:-1])
    kept = [
        mention
        for mention in old
        if not any(
            objects.alike(min(mention.objects), min(m.objects)) and mention.role == m.role
            for m in mentions
        )
    ]
    return [*mentions, *kept], said
