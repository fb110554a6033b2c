"""Matching a clause to the duties of a compiled task, whose words are the problem's comments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stormplan.model.language import lexicon
from stormplan.model.pddl import Atom
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.matching import Embed, Hints, Refused, Wish
from stormplan_planner.following.pddl.words import Word, content, words

RECALL, PRECISION, MEANING = 0.55, 0.2, 0.4
"""The weights of the clause's words that a duty has, of the reverse, and of the embeddings."""
VERB = 0.08
"""The weight of the duty's own verb being said."""
AMISS = 0.25
"""What a duty loses if it acts on none of the things that are named."""
BARRED = 0.06
"""What it loses if it cannot be done now, so that of two alike the other is taken."""
ENOUGH = 0.5
DOUBTFUL, LEAD = 0.38, 0.2
"""A score this low is still enough, if it is this far ahead of every other duty's."""
CLOSE = 0.03
"""A prohibition withholds every duty that fits this nearly as well as the best."""
_DUTY = re.compile(r"^ *\(must-\S+ (\S+) (\S+)[^;\n]*; (.*)$", re.M)
_NAME = re.compile(r"^ *(\S+) - \S+ ; (.*)$", re.M)
_PROHIBITION = re.compile(r"^; prohibited: (.*?) ?\| (.*)$", re.M)


class Entry(NamedTuple):
    action: Atom
    """Empty for a prohibition."""
    actor: str
    work: str

    @property
    def title(self) -> str:
        return f"{self.actor} {self.work}".strip()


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


def _keys(found: Sequence[Word]) -> Iterator[tuple[Word, dict[str, float]]]:
    """Yield each word that matters, with the keys by which it can match and the worth of each."""
    for at, word in enumerate(found):
        if word.is_empty:
            continue
        keys = dict.fromkeys(word.senses, 0.8) | {word.stem: 1.0}
        if word.is_chinese:
            before = found[at - 1].text[-1] if at else ""
            wide = before + word.text + "".join(w.text[0] for w in found[at + 1 : at + 2])
            single = len(word.text) == 1
            pairs = (wide[i : i + 2] for i in range(len(wide) - 1))
            keys |= {f"+{pair}": 1.0 if single else 0.6 for pair in pairs}
            keys |= {f"+{character}": 0.35 for character in word.text}
            keys[word.stem] = 0.5 if single and not word.senses else 1.0
        elif len(word.stem) > 4:
            keys[f"+{word.stem[:5]}"] = 0.7
        yield word, keys


def _size(word: Word) -> float:
    return 0.5 if word.is_chinese and len(word.text) == 1 and not word.senses else 1.0


class Duties:
    def __init__(self, entries: Sequence[Entry], possible: Set[Atom], embed: Embed) -> None:
        self._barred = np.array([bool(e.action) and e.action not in possible for e in entries])
        self.entries, self._embed = entries, embed
        self.kinds = {entry.action: entry.work for entry in entries if entry.action}
        self.titles = {entry.action: entry.title for entry in entries}
        # Many bodies share a duty, and a body has many, so each text is indexed once.
        texts = list(dict.fromkeys(text for entry in entries for text in entry[1:]))
        rows = {text: row for row, text in enumerate(texts)}
        self._actors = np.array([rows[entry.actor] for entry in entries])
        self._works = np.array([rows[entry.work] for entry in entries])
        self._index: dict[str, list[int]] = defaultdict(list)
        owners: list[int] = []
        sizes = []
        for row, text in enumerate(texts):
            for word, keys in _keys(words(text)):
                for key in keys:
                    self._index[key].append(len(owners))
                owners.append(row)
                sizes.append(_size(word))
        self._owners, self._sizes = np.array(owners, np.intp), np.array(sizes)
        self._texts = texts
        self._verbs = np.searchsorted(self._owners, self._works).clip(max=len(owners) - 1)
        # To tell the boats to come in is to get them in.
        self._tells = 0.7 * np.isin(self._verbs, self._index["verbs.tell"])

    @cached_property
    def _vectors(self) -> Floats:
        said = [entry.work if entry.action else entry.title for entry in self.entries]
        rows = {text: row for row, text in enumerate(dict.fromkeys(said))}
        return self._embed(list(rows))[[rows[text] for text in said]]

    def wishes(self, clause: str, hints: Hints) -> list[Wish]:
        scores = self._scores(clause, hints)
        best = self.entries[self._best(scores)]
        if not best.action:
            raise Refused("prohibited", f"the plan forbids it: {best.title}")
        return [{action: 1.0} for action in self._alike(scores, 1e-6, best)]

    def forbidden(self, clause: str, hints: Hints) -> list[Atom]:
        scores = self._scores(clause, hints)
        return self._alike(scores, CLOSE, None) if self.entries[self._best(scores)].action else []

    def _alike(self, scores: Floats, margin: float, to: Entry | None) -> list[Atom]:
        """Return the duties that fit as well as the best: one for each body, if none is named."""
        near = (
            self.entries[row] for row in np.flatnonzero(scores >= scores.max() - margin).tolist()
        )
        return [e.action for e in near if e.action and (to is None or e.work == to.work)]

    def _best(self, scores: Floats) -> int:
        row = int(scores.argmax())
        rival = scores[self._works != self._works[row]].max(initial=DOUBTFUL - LEAD)
        if scores[row] < min(ENOUGH, rival + LEAD):
            near = f"; the nearest is: {self.entries[row].title}" * bool(scores[row] > DOUBTFUL)
            raise Refused("unmatched", f"no duty in force matches it{near}")
        return row

    def _scores(self, clause: str, hints: Hints) -> Floats:
        count = len(self._texts)
        recall, total = np.zeros(len(self.entries)), 1e-9
        covered = np.zeros(len(self._owners))
        things, deeds = [], []
        for word, keys in _keys(words(clause)):
            credit = np.zeros(len(self._owners))
            for key, worth in sorted(keys.items(), key=lambda item: item[1]):
                credit[self._index.get(key, [])] = worth
            covered = np.maximum(covered, credit)
            texts = np.zeros(count)
            np.maximum.at(texts, self._owners, credit)
            rarity = (
                np.log(1 + count / (1 + (texts**2).sum())) if texts.any() else np.log(count + 1) / 2
            )
            recall += (
                _size(word) * rarity * np.maximum(texts[self._works], 0.8 * texts[self._actors])
            )
            total += _size(word) * rarity
            if word.is_verb:
                deeds.append(texts[self._works])
            if not word.is_verb or any(sense.startswith("nouns.") for sense in word.senses):
                things.append(np.maximum(texts[self._works], texts[self._actors]))
        matched, whole = (
            np.bincount(self._owners, self._sizes * part, count)[self._works]
            for part in (covered, 1)
        )
        meaning = self._vectors @ self._embed([clause])[0]
        scores: Floats = RECALL * recall / total + PRECISION * matched / (whole + 0.5)
        scores += MEANING * meaning + VERB * np.maximum(covered[self._verbs], self._tells)
        scores -= BARRED * self._barred
        if deeds:
            scores -= VERB * (np.max(deeds, axis=0) < 0.4)
        if hints.earlier and not things:
            # A bare "and report" is about the clause before it.
            scores += MEANING * (self._vectors @ self._embed(hints.earlier[-1:])[0] - 0.5)
        if things:
            scores -= AMISS * (np.max(things, axis=0) < 0.4) * np.clip(4 * (0.8 - meaning), 0, 1)
        scores += [hints.learned.get(entry.work, 0.0) for entry in self.entries]
        opposed = self._opposed(clause)
        if (
            opposed[best := int(scores.argmax())]
            and scores[best] >= DOUBTFUL
            and self.entries[best].action
        ):
            raise Refused(
                "unmatched", f"the nearest duty is its opposite: {self.entries[best].title}"
            )
        return scores - opposed

    def _opposed(self, clause: str) -> Floats:
        said = {sense for word in content(clause) for sense in word.senses}
        opposed = np.zeros(len(self._texts))
        for pair in lexicon("en", "thesaurus")["opposites"]:
            for one, other in (pair, pair[::-1]):
                if f"verbs.{one}" in said and f"verbs.{other}" not in said:
                    same, contrary = (
                        set(self._owners[self._index.get(f"verbs.{sense}", [])])
                        for sense in (one, other)
                    )
                    opposed[list(contrary - same)] = 1
        return np.take(opposed, self._works)
