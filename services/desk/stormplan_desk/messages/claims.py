"""What a message says that bears on a plan: an outage, a duty's condition, a step taken."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from stormplan.model.desk.messages import ProposalKind
from stormplan.model.language import HAN, Language, language_of, pattern, sentences
from stormplan.model.reposts import core
from stormplan.model.task import Step, Task
from stormplan.model.triple import Triple

COVERED = 2 / 3
"""The share of a condition's or an agency's words that a message must have."""
OBJECT_COVERED = 1 / 2
LONGEST = 2000

_TERM = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_CLAUSE = re.compile(r"[,;，；、]| - ")


class Claim(NamedTuple):
    kind: ProposalKind
    subject: str
    statement: str


class Said(NamedTuple):
    """The sentences of a message that neither ask nor suppose."""

    sentences: list[str]
    language: Language


def asserted(text: str) -> Said:
    text = "\n".join(map(core, text[:LONGEST].replace("#", "").splitlines()))
    language = language_of(text)
    doubt = pattern(language, "messages", "doubt")
    parts = (text[start:end] for start, end in sentences(text))
    return Said([part for part in parts if not doubt.search(part)], language)


def outages(text: str, places: Sequence[str] = ()) -> Iterator[Claim]:
    """Yield each road, shelter or works that is said to be out of use, or in use again."""
    languages: tuple[Language, ...] = ("en",) if text.isascii() else ("en", "zh")
    if not any(pattern(language, "messages", "hint").search(text) for language in languages):
        return
    said = asserted(text)

    def cue(key: str) -> re.Pattern[str]:
        return pattern(said.language, "messages", key)

    for sentence in said.sentences:
        sentence = cue("breaks").sub("，", sentence)
        for found in cue("name").finditer(sentence):
            before = _CLAUSE.split(sentence[: found.start()].rstrip("，"))[-1]
            kind: ProposalKind
            if state := cue("is_back").match(sentence, found.end()):
                kind, statement = "back", sentence[found.start() : state.end()]
            elif state := cue("is_out").match(sentence, found.end()):
                kind, statement = "out", sentence[found.start() : state.end()]
            elif cue("unreal").search(before):
                continue
            elif state := cue("puts_back").search(before):
                kind, statement = "back", state[0] + found[0]
            elif state := cue("puts_out").search(before):
                kind, statement = "out", state[0] + found[0]
            else:
                continue
            name, statement = found[0], statement.replace("，", "")
            if cue("bare").fullmatch(name):
                if len(places) != 1:
                    continue
                name, statement = f"{name} ({places[0]})", f"{statement} ({places[0]})"
            yield Claim(kind, name, statement)


def name_key(name: str) -> str:
    return " ".join(_TERM.findall(unicodedata.normalize("NFKC", name).casefold()))


def terms(text: str) -> set[str]:
    """Return the stems of English words, and pairs of Chinese characters."""
    found: set[str] = set()
    for word in _TERM.findall(text.casefold()):
        if word[0] >= HAN[0]:
            found.update(word[at : at + 2] for at in range(max(1, len(word) - 1)))
        else:
            found.add(_ENDING.sub("", word) if word[-1] in "gdse" else word)
    return found


class Expectations:
    """The conditions that a plan waits on and the steps that it holds, found by their words."""

    def __init__(self, task: Task) -> None:
        self._language = task.language
        conditions = sorted({waiting.condition for waiting in task.waiting})
        self._conditions = _Index((one, self._terms(one)) for one in conditions)
        self._steps: dict[str, list[Step]] = defaultdict(list)
        for step in task.steps:
            if step.actor:
                self._steps[step.actor].append(step)
        self._actors = _Index((actor, self._terms(actor)) for actor in self._steps)
        ids = sorted(step.id for step in (*task.steps, *(one.step for one in task.waiting)))
        self.digest = blake2b(" ".join(ids).encode(), digest_size=16).hexdigest()

    def conditions(self, text: str) -> Iterator[Claim]:
        if self._conditions.covered(text[:LONGEST], fewest=2):
            for clause in _real_clauses(asserted(text)):
                for condition in self._conditions.covered(clause, fewest=2):
                    yield Claim("condition", condition, condition)

    def steps(self, text: str, triples: Iterable[Triple]) -> Iterator[Claim]:
        """Yield the steps whose agency is said to have done their verb to their object."""
        gap = " " * (self._language == "en")
        for triple in triples:
            actors = [] if triple.negated else self._actors.covered(triple.subject, fewest=1)
            if not actors or not any(triple.predicate in c for c in _real_clauses(asserted(text))):
                continue
            verb, rest = (
                terms(triple.predicate),
                terms(" ".join((triple.object, *triple.modifiers))),
            )
            for step in (step for actor in actors for step in self._steps[actor]):
                action, what = self._terms(step.duty.action), self._terms(step.duty.object)
                if action & verb and what and len(what & rest) >= OBJECT_COVERED * len(what):
                    told = f"{step.actor}: {step.duty.action}{gap}{step.duty.object}"
                    yield Claim("done", step.id, told)

    def _terms(self, text: str) -> set[str]:
        return terms(pattern(self._language, "messages", "empty").sub(" ", text))


def _real_clauses(said: Said) -> Iterator[str]:
    unreal = pattern(said.language, "messages", "unreal")
    clauses = (clause for sentence in said.sentences for clause in _CLAUSE.split(sentence))
    return (clause for clause in clauses if not unreal.search(clause))


class _Index:
    def __init__(self, entries: Iterable[tuple[str, set[str]]]) -> None:
        self._sizes: dict[str, int] = {}
        self._holders: dict[str, list[str]] = {}
        for name, words in entries:
            self._sizes[name] = len(words)
            for word in words:
                self._holders.setdefault(word, []).append(name)

    def covered(self, text: str, fewest: int) -> list[str]:
        words = terms(text) & self._holders.keys() if self._holders else ()
        hits = Counter(name for word in words for name in self._holders[word])
        return sorted(
            n for n, count in hits.items() if count >= max(fewest, COVERED * self._sizes[n])
        )
