"""Matching a clause to the duties of a compiled task, whose words are the problem's comments."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from stormplan.model.pddl import Atom
from stormplan_planner.following.pddl.evidence import Entry, Evidence, Examiner
from stormplan_planner.following.pddl.matching import CANDIDATES, Embed, Hints, Refused, Wish
from stormplan_planner.following.pddl.words import content, contrasts

WEIGHTS = Evidence(
    meaning=8.5,
    said=5.3,
    covered=5.8,
    loose=9.4,
    thing=0.0,
    both=1.2,
    lead=1.1,
    clash=-0.8,
    opposite=-6.9,
    stranger=-1.2,
    addressed=2.2,
    barred=-0.6,
    unready=-0.7,
    common=-5.2,
    short=-5.7,
    chinese=-3.1,
)
NONE = 9.9
"""A conditional logit over the duties and none of them; `benchmarks/orders_weights.py` fits it."""
SURE = 2
"""How many times likelier than any other a duty must be, with those that say nearly the same."""
UNLIKELY = 0.03
"""A duty with less chance is not worth showing."""
BRIEF = 4
"""The most words of a clause that is little more than a verb and its object."""
LEARNED = 20
"""The weight of accepted orders."""
_DUTY = re.compile(r"^ *\(must-\S+ (\S+) (\S+)[^;\n]*; (.*)$", re.M)
_NAME = re.compile(r"^ *(\S+) - \S+ ; (.*)$", re.M)
_PROHIBITION = re.compile(r"^; prohibited: (.*?) ?\| (.*)$", re.M)


def object_texts(problem: str) -> dict[str, str]:
    return {name: text.strip() for name, text in _NAME.findall(problem)}


def read_entries(problem: str, actions: Sequence[Atom]) -> list[Entry]:
    problem = problem.replace("\r", "")
    names = object_texts(problem)
    of_duty = {action[1]: action for action in actions if action[1:]}
    entries = []
    for duty, who, title in _DUTY.findall(problem):
        if action := of_duty.get(duty):
            actor = names.get(who, "") if title.startswith(names.get(who, "")) else ""
            entries.append(Entry(action, actor, title.removeprefix(actor).strip()))
    return entries and entries + [Entry((), *parts) for parts in _PROHIBITION.findall(problem)]


class Match(NamedTuple):
    best: Entry
    same: list[Entry]
    """The duties that have its words, of each body that the clause can mean."""
    near: list[Entry]
    """Those and the others that say nearly the same."""


class Duties:
    def __init__(self, entries: Sequence[Entry], possible: Set[Atom], embed: Embed) -> None:
        barred = [bool(entry.action) and entry.action not in possible for entry in entries]
        self.entries, self.examiner = entries, Examiner(entries, barred, embed)
        self.kinds = {entry.action: entry.work for entry in entries if entry.action}
        self.titles = {entry.action: entry.title for entry in entries}
        self._by_id = {entry.action[1]: entry for entry in entries if entry.action}

    def wishes(self, clause: str, hints: Hints) -> list[Wish]:
        match = self._match(clause, hints)
        if not match.best.action:
            raise Refused("prohibited", f"the plan forbids it: {match.best.title}")
        return [{entry.action: 1.0} for entry in match.same if entry.action]

    def forbidden(self, clause: str, hints: Hints) -> list[Atom]:
        match = self._match(clause, hints)
        return [entry.action for entry in match.near if entry.action and match.best.action]

    def prevents(self, clause: str, hints: Hints) -> bool:
        """Whether the duty is to prevent what a clause forbids, which then asks for that duty."""
        if _preventing(clause):
            return False
        try:
            return _preventing(self._match(clause, hints).best.work)
        except Refused:
            return False

    def _match(self, clause: str, hints: Hints) -> Match:
        ids = [word for word in re.findall(r"[a-z\d-]+", clause.lower()) if word in self._by_id]
        if named := [self._by_id[id] for id in ids]:
            return Match(named[0], named, named)
        found = self.examiner.examine(clause, "".join(hints.earlier[-1:]))
        if not found:
            raise Refused("unmatched", "no duty in force matches it")
        rows, entries = list(found), [self.entries[row] for row in found]
        learned = np.array([hints.learned.get(entry.work, 0.0) for entry in entries])
        scores = np.array(list(found.values())) @ WEIGHTS + LEARNED * learned
        # A wording counts once, by the body that fits best.
        leaders = {entries[at].work: at for at in np.argsort(scores, kind="stable").tolist()}
        chances = np.zeros(len(rows))
        chances[list(leaders.values())] = np.exp(scores[list(leaders.values())] - NONE)
        chances /= chances.sum() + 1
        top = int(chances.argmax())
        best, evidence = entries[top], found[rows[top]]
        near = self.examiner.same(rows, rows[top])
        near &= [not _flawed(one) or one is evidence for one in found.values()]
        flawed = _flawed(evidence) and learned[top] < UNLIKELY
        pairs = zip(contrasts(clause), contrasts(best.title), strict=True)
        flawed |= any(said and own and said.isdisjoint(own) for said, own in pairs)
        rival = max(SURE * chances[~near].max(initial=0), 1 - chances.sum())
        unopposed = scores - WEIGHTS.opposite * np.array([one.opposite for one in found.values()])
        rivals = (found[rows[at]] for at in np.flatnonzero(~near & (chances >= UNLIKELY)))
        doubtful = flawed or chances @ near < rival or any(_tied(evidence, r) for r in rivals)
        # An opposite has none of the verb's credit, so it is judged by its other words.
        for at in np.flatnonzero(unopposed > scores).tolist():
            fits = unopposed[at] + (WEIGHTS.both + WEIGHTS.lead) * doubtful
            if fits > max(NONE, scores[top] + 1) and entries[at].action:
                raise Refused("unmatched", f"the nearest duty is its opposite: {entries[at].title}")
        if doubtful:
            ranked = np.argsort(-chances, kind="stable")[:CANDIDATES].tolist()
            likely = [entries[at] for at in ranked if chances[at] >= UNLIKELY]
            raise _refusal(best, likely)
        fitting = scores >= scores[top] + WEIGHTS.barred - 1e-6
        same = [e for e, fits in zip(entries, fitting, strict=True) if fits and e.work == best.work]
        close = near & (scores >= scores[top] - 1.5)
        return Match(best, same, [entries[at] for at in np.flatnonzero(close).tolist()])


def _flawed(evidence: Evidence) -> bool:
    """Whether it is another action, or on something else."""
    # In a long clause, the verb and its object are less surely found, and there is more to go by.
    brief = evidence.short >= 1 / BRIEF
    return bool(evidence.opposite or (brief and (evidence.clash or evidence.thing < 0.4)))


def _tied(best: Evidence, rival: Evidence) -> bool:
    """Whether no word of the clause sets the two apart, as with "the gate" where there are two."""
    if rival.barred > best.barred or rival.addressed < best.addressed or _flawed(rival):
        return False
    return best.said - rival.said < 0.01 and best.covered - rival.covered < 0.05


def _refusal(best: Entry, likely: Sequence[Entry]) -> Refused:
    if likely and not best.action:
        return Refused("prohibited", f"the plan may forbid it: {best.title}")
    if not (offered := [entry for entry in likely if entry.action]):
        return Refused("unmatched", "no duty in force matches it")
    named = "; or ".join(f"{entry.title} [{entry.action[1]}]" for entry in offered)
    reason = f"it may mean {named}. Reword it, or give the id in brackets"
    return Refused("doubtful", reason, [entry.action for entry in offered])


def _preventing(text: str) -> bool:
    return any(word.senses == {"verbs.prevent"} for word in content(text)[:2])
