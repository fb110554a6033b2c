"""What an action schema means: by its name, by what it brings about, and by its effects' shape."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stormplan.model.pddl import Action
from stormplan_planner.following.pddl.words import Word, listed

IMPLIED = 0.7
"""What a verb is worth if only the effects suggest it, as `board` is a way to load."""


class Meaning(NamedTuple):
    name: Sequence[Word]
    """Its verb comes first."""
    results: Sequence[Word]
    implied: Word

    @classmethod
    def of(cls, schema: Action, read: Callable[[str], list[Word]]) -> "Meaning":
        added, deleted = (
            {effect.atom[0] for effect in schema.effects if effect.delete == delete}
            for delete in (False, True)
        )

        def says(predicates: set[str], kind: str) -> bool:
            return any(word.text in listed(kind) for name in predicates for word in read(name))

        senses = {"verbs.move"} if says(added & deleted, "located") else set()
        takes, leaves = says(added - deleted, "held"), says(deleted - added, "held")
        if takes != leaves and says(deleted if takes else added, "located"):
            senses |= {"verbs.grab", "verbs.load"} if takes else {"verbs.release", "verbs.unload"}
        # To roll a part flat is not to take it anywhere.
        unmet = {"verbs.move"} - senses
        name = [word for word in read(schema.name) if word.senses or not word.is_empty]
        return cls(
            [word._replace(senses=word.senses - unmet or word.senses) for word in name],
            [word for name in sorted(added) for word in read(name) if not word.is_empty],
            Word("", "", frozenset(senses)),
        )

    def deed(self, verbs: Sequence[Word]) -> float:
        """Return how well one of the verbs says what the action does."""
        own = [*self.name[:1], *(w for w in self.name[1:] if w.is_verb and not w.is_noun)]
        named = max((likest(word, verbs) for word in own), default=0.0)
        return max(named, IMPLIED * likest(self.implied, verbs))

    def fit(self, said: Sequence[Word], verbs: Sequence[Word]) -> float:
        each = [likest(word, said) for word in self.name] or [0.0]
        # A later word that could be a verb is more often a noun: "take it off the pile".
        first = likest(self.name[0], verbs[:1]) if self.name and verbs else each[0]
        implied = IMPLIED * likest(self.implied, verbs[:1])
        each[0] = max(0.6 * each[0] + 0.4 * first, implied)
        results = max((likest(word, said) for word in self.results), default=0)
        fit = 0.6 * each[0] + 0.4 * sum(each) / len(each) + 0.25 * sum(each[1:]) + 0.45 * results
        # "Send it out" is `go-out`, and not `go-in`.
        return fit + 0.25 * (fit > 0 and bool(_particles(self.name) & _particles(verbs)))


def likest(word: Word, others: Sequence[Word]) -> float:
    return max(map(word.likeness, others), default=0.0)


def _particles(some: Sequence[Word]) -> set[str]:
    return {part for word in some for part in word.stem.split()[1:]} & listed("particles")
