"""Matching a clause to ground actions by the names of their schemas, arguments and effects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from stormplan.model.language import pattern
from stormplan.model.pddl import Atom, show
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.matching import CANDIDATES, Embed, Hints, Refused, Wish
from stormplan_planner.following.pddl.mentions import Mention, Objects, name_words
from stormplan_planner.following.pddl.requests import PEOPLE, VEHICLES, Request, read_request
from stormplan_planner.following.pddl.roles import added, gained, roles
from stormplan_planner.following.pddl.schemas import Meaning, likest
from stormplan_planner.following.pddl.words import Word, content, language_in, listed
from stormplan_planner.solving.space import Operator, StateSpace

MARGIN = 0.45
"""Actions that fit within this of the best are left for the search to choose from."""
VERB_ENOUGH = 0.3
SIMILAR = 0.5
"""The least cosine at which a verb that the thesaurus lacks is offered as an action's."""
SAME_DOER = 0.35
"""For going on with the truck or rover that the clause before was about."""
TAUGHT = 0.1
"""Accepted orders that speak this much for an action stand in for its verb."""
VAGUE = VEHICLES | PEOPLE | {"nouns.information"}
"""Many a domain has no object for these: "send the results", "take the lift to floor 2"."""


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
        schemas = space.task.domain.actions.items()
        self._meanings = {name: Meaning.of(schema, name_words) for name, schema in schemas}

    @cached_property
    def _vectors(self) -> Floats:
        return self._embed([" ".join(w.text for w in one.name) for one in self._meanings.values()])

    def wishes(self, clause: str, hints: Hints) -> list[Wish]:
        request = read_request(self.objects, clause, hints)
        if sum(mention.role == "to" and not mention.also for mention in request.mentions) > 1 and (
            any(mention.also for mention in request.mentions)
        ):
            return self._gapped(clause, hints)
        first, *rest = pattern(language_in(clause), "orders", "joints").split(clause, maxsplit=1)
        if rest and request.verbs and not request.mentions and content(first)[1:]:
            # "Fetch the cheese and the crackers" asks twice.
            again = f"{request.verbs[0].text} {rest[0]}"
            return [*self.wishes(first, hints), *self.wishes(again, hints)]
        wishes: list[Wish] = []
        for one in request.each():
            refusals = []
            for asked in one.readings():
                if scores := dict(self._scores(asked, hints)):
                    try:
                        wishes.append(self._wish(asked, scores, hints))
                        break
                    except Refused as refusal:
                        refusals.append(refusal)
            else:
                if refusals:
                    raise refusals[0]
                self._require_known(request, list(self._meanings), self.objects.sorts.keys())
                return self._gapped(clause, hints)
        return wishes

    def _wish(self, request: Request, scores: dict[Operator, float], hints: Hints) -> Wish:
        """Return the actions that fit best, unless the words only hint at them."""
        ranked = sorted(scores, key=lambda operator: -scores[operator])
        # An action on what "it" stands for comes before any on something else.
        themed = [o for o in ranked if not request.themes.isdisjoint(o.action[1:])]
        ranked = [o for o in themed if self._is_said(request, o, hints)] or ranked
        close = [o for o in ranked if scores[o] >= scores[ranked[0]] - MARGIN]
        said = [o for o in close if self._is_said(request, o, hints)]
        if not said:
            leaders: dict[str, Atom] = {}
            for operator in ranked:
                leaders.setdefault(operator.action[0], operator.action)
            likely = list(leaders.values())[:CANDIDATES]
            reason = f"it may mean {'; or '.join(map(show, likely))}. Name the action"
            raise Refused("doubtful", reason, likely)
        self._require_known(
            request, [o.action[0] for o in said], {name for o in said for name in o.action[1:]}
        )
        return {operator.action: scores[operator] for operator in said}

    def _is_said(self, request: Request, operator: Operator, hints: Hints) -> bool:
        """Whether the verb is the action's own, or the clause gives its outcome instead."""
        meaning = self._meanings[name := operator.action[0]]
        verbs = request.verbs
        if verbs and "verbs.depart" in verbs[0].senses and _is_elsewhere(request, operator):
            return False
        if not verbs or meaning.deed(verbs) or hints.learned.get(name, 0) > TAUGHT:
            return True
        if any(verb.stem == result.stem for verb in verbs for result in meaning.results):
            return True
        if not request.carries:
            return False
        return self._is_outcome(request, self._nouns(request), operator) or any(
            likest(word, meaning.results) for word in request.words if word.is_noun
        )

    def _require_known(self, request: Request, schemas: Sequence[str], names: Set[str]) -> None:
        """Refuse a clause that acts on what is nothing to these actions: "load the piano"."""
        meanings = [self._meanings[name] for name in set(schemas)]
        known = [word for one in meanings for word in (*one.name, *one.results)]
        rest = request.direct_object
        if rest and not any(
            likest(w, known) or self.objects.called(w, list(names)) or w.senses & VAGUE
            for w in rest
        ):
            strange = " ".join(word.text for word in rest)
            raise Refused("unmatched", f'the task has nothing called "{strange}"')

    def _gapped(self, clause: str, hints: Hints) -> list[Wish]:
        """Read "put A on B and B on C" as two clauses."""
        first, *rest = pattern(language_in(clause), "orders", "joints").split(clause, maxsplit=1)
        if not rest or not all(self.objects.mentions(part)[0] for part in (first, *rest)):
            raise Refused("unmatched", "no action that can ever be taken matches it")
        later = hints._replace(earlier=[*hints.earlier, first])
        return [*self.wishes(first, hints), *self.wishes(rest[0], later)]

    def forbidden(self, clause: str, hints: Hints) -> list[Atom]:
        """Return every action that the words cover: all with the objects, if no verb is known."""
        request = read_request(self.objects, clause, Hints({}))
        verbs = self._fits(request, hints, guess=not request.mentions)
        if max(verbs.values(), default=0) < VERB_ENOUGH:
            verbs = self._fits(request.plainly(), hints, guess=not request.mentions)
        best = max(verbs.values(), default=0)
        if best < VERB_ENOUGH and not request.mentions:
            raise Refused("unmatched", "no action matches it")
        verbs = {n: 1.0 for n, fit in verbs.items() if best < VERB_ENOUGH or fit > best - 0.15}
        found = [
            operator.action
            for one in request.each()
            for operator in self._with(one.mentions)
            if operator.action[0] in verbs and roles(self.objects, operator, one.mentions)[1]
        ]
        if not found:
            raise Refused("unmatched", "no action that can ever be taken matches it")
        return found

    def _fits(self, request: Request, hints: Hints, guess: bool = True) -> dict[str, float]:
        """Return how well the words fit each schema."""
        said = [word for word in request.words if word.senses or not word.is_empty]
        fits = {
            name: meaning.fit(said, request.verbs) + hints.learned.get(name, 0.0)
            for name, meaning in self._meanings.items()
        }
        unknown = [word.text for word in said if not word.senses]
        if guess and unknown and fits and max(fits.values()) < VERB_ENOUGH:
            cosines = (self._vectors @ self._embed(unknown).T).max(axis=1).tolist()
            fits = {name: c if c > SIMILAR else 0.0 for name, c in zip(fits, cosines, strict=True)}
        return fits

    def _with(self, mentions: Sequence[Mention]) -> Iterator[Operator]:
        numbers = set(range(len(self._operators)))
        for mention in mentions:
            numbers &= set().union(*(self._touching.get(name, ()) for name in mention.objects))
        return (self._operators[number] for number in sorted(numbers))

    def _nouns(self, request: Request) -> dict[Word, frozenset[str]]:
        """Return what each bare noun can stand for: any truck, for "the truck"."""
        said = (word for word in request.words if word not in request.verbs)
        return {word: frozenset(names) for word in said if (names := self.objects.called(word))}

    def _bare(
        self, request: Request, nouns: dict[Word, frozenset[str]], operator: Operator
    ) -> float:
        """Return how well the action has the things that are named only by their sort."""
        score, results = 0.0, self._meanings[operator.action[0]].results
        for word, names in nouns.items():
            if names.isdisjoint(operator.action[1:]):
                score += 0.2 if likest(word, results) else -0.5
            else:
                near = request.words[: request.words.index(word)][-3:]
                leaves = any(one.text in listed("from") for one in near)
                score += -0.5 if leaves and not names.isdisjoint(gained(operator)) else 0.2
        return score

    def _is_outcome(
        self, request: Request, nouns: dict[Word, frozenset[str]], operator: Operator
    ) -> bool:
        """Whether the action brings together the things that the clause names."""
        mentions = [mention for mention in request.mentions if mention.role != "from"]
        said = [m.objects for m in mentions if not (m.leads and m is mentions[0] and mentions[2:])]
        said += [request.themes] * (len(said) == 1 and bool(request.themes))
        said += [
            noun for noun in list(nouns.values())[:1] if len(said) == 1 and noun.isdisjoint(said[0])
        ]
        return len(said) > 1 and any(
            all(not objects.isdisjoint(atom[1:]) for objects in said) for atom in added(operator)
        )

    def _scores(self, request: Request, hints: Hints) -> Iterator[tuple[Operator, float]]:
        mentions, themes, objects = request.mentions, request.themes, self.objects
        fits, nouns = self._fits(request, hints), self._nouns(request)
        for operator in self._with(mentions):
            name, *arguments = operator.action
            outcome = self._is_outcome(request, nouns, operator)
            if fits[name] >= VERB_ENOUGH or (outcome and request.carries):
                score = fits[name] + 0.4 * outcome + roles(objects, operator, mentions)[0]
                score += self._bare(request, nouns, operator)
                score += 0.6 * (not themes.isdisjoint(arguments))
                if themes and mentions and objects.alike(min(themes), min(mentions[0].objects)):
                    # "Set it on E" puts it first, and "set E on it" second.
                    score -= 0.8 * ((arguments[0] in themes) == bool(request.pronoun_last))
                kept = set(arguments).intersection(hints.last)
                doer = bool(kept & request.doers) and not any(
                    objects.alike(min(request.doers), min(m.objects)) for m in mentions
                )
                yield operator, score + 0.02 * len(kept) + SAME_DOER * doer


def _is_elsewhere(request: Request, operator: Operator) -> bool:
    """Whether it takes nothing away from what is named: to leave a room is not to leave a ball."""
    named = request.themes.union(*(mention.objects for mention in request.mentions))
    return bool(named) and all(named.isdisjoint(atom[1:]) for atom in operator.deletes)
