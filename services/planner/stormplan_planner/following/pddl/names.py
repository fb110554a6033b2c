"""Matching a clause to ground actions by the names of their schemas, arguments and effects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from stormplan.model.language import lexicon, pattern
from stormplan.model.pddl import Atom, show
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.matching import CANDIDATES, Embed, Hints, Refused, Wish
from stormplan_planner.following.pddl.mentions import Mention, Objects, name_words
from stormplan_planner.following.pddl.roles import added, roles
from stormplan_planner.following.pddl.words import Word, language_in, listed, words
from stormplan_planner.solving.space import Operator, StateSpace

MARGIN = 0.45
"""Actions that fit within this of the best are left for the search to choose from."""
VERB_ENOUGH = 0.3
SIMILAR = 0.5
"""The least cosine at which a verb that the thesaurus lacks is offered as an action's."""
SAME_DOER = 0.35
"""For going on with the truck or rover that the clause before was about."""
MAX_WISHES = 200
CARRYING = frozenset({"verbs.move", "verbs.release"})


class Request(NamedTuple):
    mentions: Sequence[Mention]
    words: Sequence[Word]
    themes: frozenset[str] = frozenset()
    """What "it" or "there" stands for."""
    pronoun_last: bool = False
    opens_unknown: bool = False
    """It opens with what must be a verb, and one that the thesaurus lacks."""
    doers: frozenset[str] = frozenset()
    """What the clause before began with."""


class Names:
    def __init__(self, space: StateSpace, operators: Sequence[Operator], embed: Embed) -> None:
        self._embed = embed
        self.objects = Objects(space.task, space.fluents)
        self.kinds = {operator.action: operator.action[0] for operator in operators}
        self.titles: dict[Atom, str] = {}
        self._operators = [o for o in operators if o.conditional or o.adds != o.deletes]
        self._touching: dict[str, set[int]] = defaultdict(set)
        for number, operator in enumerate(self._operators):
            for atom in (operator.action, *added(operator)):
                for name in atom[1:]:
                    self._touching[name].add(number)
        schemas = space.task.domain.actions
        self._verbs = {
            name: [w for w in name_words(name) if w.senses or not w.is_empty] for name in schemas
        }
        self._results = {
            name: [w for e in schema.effects if not e.delete for w in name_words(e.atom[0])]
            for name, schema in schemas.items()
        }

    @cached_property
    def _vectors(self) -> Floats:
        return self._embed([" ".join(w.text for w in verb) for verb in self._verbs.values()])

    def wishes(self, clause: str, hints: Hints) -> list[Wish]:
        request = self._resolved(self._read(clause, hints.earlier), clause, hints)
        wishes: list[Wish] = []
        for some in _each(request.mentions):
            for said in request.words, _heads(request.words):
                asked = request._replace(mentions=some, words=said)
                if scores := dict(self._scores(asked, self._fits(said, hints), hints.last)):
                    break
            else:
                return self._gapped(clause, hints)
            self._check(asked, scores, hints)
            least = max(scores.values()) - MARGIN
            wishes.append({action: score for action, score in scores.items() if score >= least})
        return wishes

    def _resolved(self, request: Request, clause: str, hints: Hints) -> Request:
        """Add what the pronouns stand for, and who goes on acting."""
        found, mentions, themes = words(clause), list(request.mentions), frozenset[str]()
        before = [self.objects.mentions(text)[0] for text in hints.earlier[::-1]]
        said = {word.text.split()[-1] for word in request.words}
        if said & listed("plural_pronouns") and (several := self._several(hints.earlier)):
            mentions = several + mentions
        elif said & listed("pronouns"):
            named = [mention for some in before for mention in some if not mention.role]
            if not said & (listed("pronouns") - listed("place_pronouns")):
                named = [mention for some in before for mention in some[::-1]]
            named += self.objects.mentions(hints.following)[0]
            themes = named[0].objects if named else themes
        elif not mentions and (strange := self._strange(request.words)):
            raise Refused("unmatched", f'the task has nothing called "{strange}"')
        first = [word for word in request.words[:1] if word == found[0]]
        return request._replace(
            mentions=mentions,
            themes=themes,
            pronoun_last=any(word.text in listed("pronouns") for word in found[-1:]),
            opens_unknown=any(not (w.senses or w.is_empty or w.is_chinese) for w in first),
            doers=before[0][0].objects if before and before[0] and not themes else frozenset(),
        )

    def _check(self, request: Request, scores: dict[Atom, float], hints: Hints) -> None:
        """Refuse a best action that the words only hint at."""
        best = max(scores, key=scores.__getitem__)
        operator = next(o for o in self._with(request.mentions) if o.action == best)
        said = [*request.words, *_heads(request.words)]
        named = any(_likest(word, said) for word in self._verbs[best[0]])
        gained = {name for atom in added(operator) for name in atom[1:]}
        placed = any(m.role == "to" or gained & m.objects for m in request.mentions[1:])
        placed &= not request.opens_unknown
        results = any(w.stem == r.stem for w in request.words for r in self._results[best[0]])
        verbless = not any(w.is_verb or not w.senses for w in request.words if not w.is_empty)
        moves = any(w.senses & CARRYING for w in request.words)
        head = [word for word in said if word.is_verb and not word.is_noun][:1]
        head = [word for word in head if "verbs.grab" not in word.senses]
        spoken = {a[0] for a in scores if head and _likest(head[0], self._verbs[a[0]][:1])}
        # "Report the rock analysis" has more of sample_rock's words, but the verb of another.
        outspoken = bool(spoken) and best[0] not in spoken and not moves
        if not outspoken and (
            named or hints.learned.get(best[0], 0) > 0.1 or placed or moves or verbless
        ):
            return
        leaders = {action[0]: action for action in sorted(scores, key=scores.__getitem__)}
        if results and len(leaders) == 1:
            return
        likely = sorted(leaders.values(), key=lambda action: -scores[action])[:CANDIDATES]
        reason = f"it may mean {'; or '.join(map(show, likely))}. Name the action"
        raise Refused("doubtful", reason, likely)

    def _gapped(self, clause: str, hints: Hints) -> list[Wish]:
        """Read "put A on B and B on C" as two clauses."""
        first, *rest = pattern(language_in(clause), "orders", "joints").split(clause, maxsplit=1)
        if not rest or not all(self.objects.mentions(part)[0] for part in (first, *rest)):
            raise Refused("unmatched", "no action that can ever be taken matches it")
        later = hints._replace(earlier=[*hints.earlier, first])
        return [*self.wishes(first, hints), *self.wishes(rest[0], later)]

    def _several(self, earlier: Sequence[str]) -> list[Mention]:
        """Return the objects of one sort that were last named together."""
        for text in earlier[::-1]:
            named = [m.objects for m in self._read(text, ()).mentions if not m.role]
            for one in named:
                alike = [other for other in named if self.objects.alike(min(one), min(other))]
                if len(alike) > 1:
                    return [Mention(objects, also=bool(at)) for at, objects in enumerate(alike)]
        return []

    def forbidden(self, clause: str, hints: Hints) -> list[Atom]:
        """Return every action that the words cover: all with the objects, if no verb is known."""
        request = self._read(clause, ())
        verbs = self._fits(request.words, hints, guess=not request.mentions)
        best = max(verbs.values(), default=0)
        if best < VERB_ENOUGH and not request.mentions:
            raise Refused("unmatched", "no action matches it")
        verbs = {n: 1.0 for n, fit in verbs.items() if best < VERB_ENOUGH or fit > best - 0.15}
        found = [
            operator.action
            for mentions in _each(request.mentions)
            for operator in self._with(mentions)
            if operator.action[0] in verbs and roles(self.objects, operator, mentions)[1]
        ]
        if not found:
            raise Refused("unmatched", "no action that can ever be taken matches it")
        return found

    def _read(self, clause: str, earlier: Sequence[str]) -> Request:
        mentions, rest = self.objects.mentions(clause)
        for at, word in enumerate(rest):
            count = lexicon("en", "orders")["numbers"].get(word.text, 0)
            nouns = (
                self.objects.called(noun) for noun in rest[at + 1 : at + 4] if not noun.is_verb
            )
            if (count > 1 or word.text in listed("every")) and (
                names := next(filter(None, nouns), None)
            ):
                chosen = enumerate(sorted(names)[: count or None])
                mentions = [Mention(frozenset([n]), also=bool(i)) for i, n in chosen] + mentions
        if len(mentions) == 2 and any(word.text in listed("under") for word in rest):
            mentions = [Mention(mention.objects) for mention in mentions[::-1]]
        bare = all(w.is_empty or (self.objects.called(w) and not w.is_verb) for w in rest)
        if earlier and mentions and bare and not any(word.is_verb for word in rest):
            # "Then ball 2" repeats the clause before with another object.
            old = self._read(earlier[-1], earlier[:-1])
            kept = [
                mention
                for mention in old.mentions
                if not any(
                    self.objects.alike(min(mention.objects), min(m.objects))
                    and mention.role == m.role
                    for m in mentions
                )
            ]
            return Request([*mentions, *kept], old.words)
        return Request(mentions, rest)

    def _fits(self, said: Sequence[Word], hints: Hints, guess: bool = True) -> dict[str, float]:
        """Return how well the words fit each schema's name and, less, what it brings about."""
        said = [word for word in said if word.senses or not word.is_empty]
        fits, head = {}, [word for word in said if word.is_verb][:1]
        for name, verb in self._verbs.items():
            each = [_likest(word, said) for word in verb] or [0.0]
            # A later word that could be a verb is more often a noun: "take it off the pile".
            each[0] = 0.75 * each[0] + 0.25 * (_likest(verb[0], head) if verb and head else each[0])
            results = (_likest(word, said) for word in self._results[name] if not word.is_empty)
            fit = 0.6 * each[0] + 0.4 * sum(each) / len(each) + 0.25 * sum(each[1:])
            fits[name] = fit + 0.45 * max(results, default=0) + hints.learned.get(name, 0.0)
        if max(fits.values(), default=0) < VERB_ENOUGH and any(" " in w.text for w in said):
            return self._fits(_heads(said), hints, guess)
        unknown = [word.text for word in said if not word.senses]
        if guess and unknown and fits and max(fits.values()) < VERB_ENOUGH:
            cosines = (self._vectors @ self._embed(unknown).T).max(axis=1).tolist()
            fits = {name: c if c > SIMILAR else 0.0 for name, c in zip(fits, cosines, strict=True)}
        return fits

    def _strange(self, said: Sequence[Word]) -> str:
        """Return what a clause acts on, if that is nothing that the task knows."""
        known = [w for part in (self._verbs, self._results) for ws in part.values() for w in ws]
        rest = [word for word in said[1:] if not word.is_empty]
        if any(self.objects.called(word) or _likest(word, known) for word in rest):
            return ""
        return " ".join(word.text for word in rest)

    def _with(self, mentions: Sequence[Mention]) -> Iterator[Operator]:
        numbers = set(range(len(self._operators)))
        for mention in mentions:
            numbers &= set().union(*(self._touching.get(name, ()) for name in mention.objects))
        return (self._operators[number] for number in sorted(numbers))

    def _scores(
        self, request: Request, verbs: dict[str, float], last: Atom
    ) -> Iterator[tuple[Atom, float]]:
        mentions, themes = request.mentions, request.themes
        nouns = [set(self.objects.called(word)) for word in request.words if not word.is_verb]
        nouns = [noun for noun in nouns if noun]
        # An order may give the outcome and leave the action open: "ball 1 to room B".
        vague = all(
            not w.is_verb or w.is_empty or w.senses & CARRYING or self.objects.called(w)
            for w in request.words
        )
        for operator in self._with(mentions):
            name, *arguments = operator.action
            said = [mention.objects for mention in mentions]
            said += [themes] * (len(said) == 1 and bool(themes))
            said += [
                frozenset(noun) for noun in nouns[:1] if len(said) == 1 and noun.isdisjoint(said[0])
            ]
            outcome = len(said) > 1 and any(
                all(not objects.isdisjoint(atom[1:]) for objects in said)
                for atom in added(operator)
            )
            if verbs[name] >= VERB_ENOUGH or (outcome and vague):
                score = verbs[name] + 0.4 * outcome + roles(self.objects, operator, mentions)[0]
                score += sum(-0.5 if noun.isdisjoint(arguments) else 0.2 for noun in nouns)
                score += 0.6 * (not themes.isdisjoint(arguments))
                if (
                    themes
                    and mentions
                    and self.objects.alike(min(themes), min(mentions[0].objects))
                ):
                    # "Set it on E" puts it first, and "set E on it" second.
                    score -= 0.8 * ((arguments[0] in themes) == bool(request.pronoun_last))
                kept = set(arguments).intersection(last)
                doer = bool(kept & request.doers) and not any(
                    self.objects.alike(min(request.doers), min(m.objects)) for m in mentions
                )
                yield operator.action, score + 0.02 * len(kept) + SAME_DOER * doer


def _heads(said: Sequence[Word]) -> list[Word]:
    """Return the words with each phrasal verb as its plain verb."""
    return [head for word in said for head in words(word.text.split()[0])]


def _likest(word: Word, others: Sequence[Word]) -> float:
    return max(map(word.likeness, others), default=0.0)


def _each(mentions: Sequence[Mention]) -> list[tuple[Mention, ...]]:
    """Spell out lists: "balls 1 and 2 to room B" is two requests."""
    groups: list[list[Mention]] = []
    for mention in mentions:
        if mention.also and groups:
            groups[-1].append(mention)
        else:
            groups.append([mention])
    each = list(islice(product(*groups), MAX_WISHES + 1))
    if len(each) > MAX_WISHES:
        raise Refused("impossible", f"it asks for more than {MAX_WISHES} actions")
    return each
