"""What padding, shuffling, deleting and negating do to real texts' scores.

FULL=1 uses more texts, and SEED=n draws other edits.
"""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

import stormplan
from benchmarks.harness import Report, shared
from stormplan.model.advice import GRADES, Assignment, Exemplar
from stormplan.model.language import language_of
from stormplan_advisor import comparison, passages, telling, words
from stormplan_advisor.grading import scores
from stormplan_advisor.matching.fitted import weights
from stormplan_advisor.networks import store
from stormplan_advisor.networks.encoders import Embedder
from stormplan_advisor.reference import Reference
from stormplan_advisor.training import corpus, rebuild

SAMPLES = {"adventure": (1, None), "filmfest": (1, None), "commonlit": (10, 45)}
"""How many retellings of each exemplar are edited: as a rule, and with FULL."""


class Remembering(Embedder):
    def __init__(self) -> None:
        super().__init__(store.EMBEDDER)
        once = cache(super().embed)
        self.embed = lambda text, words: once(text, tuple(words))  # type: ignore[method-assign]


def run(report: Report) -> None:
    real_texts(report)
    fables(report)


def real_texts(report: Report) -> None:
    data, chance = shared() / "data" / "retellings", Random(int(os.environ.get("SEED", 0)))
    reader = replace(rebuild.plain_reader(), embedder=Remembering())
    sets = {
        name: corpus.stories(data, name, most[bool(os.environ.get("FULL"))])
        for name, most in SAMPLES.items()
    }
    for name, stories in sets.items():
        asked: Assignment = "summary" if name == "commonlit" else "retelling"
        changes = defaultdict(list)
        for segments, rows in stories:
            reference = Reference(Exemplar(text=corpus.lines(segments)), True, reader)
            films, distant = (
                [row["retelling"] for own, some in sets[other] if own != segments for row in some]
                for other in ("filmfest", "adventure" if name == "commonlit" else "commonlit")
            )
            for row in rows:
                before = marked(reference, row["retelling"], asked)
                for edit, text in edits(reference, row, films, distant, chance):
                    if text != row["retelling"]:
                        changes[edit].append(marked(reference, text, asked) - before)
        for edit, found in changes.items():
            score, grade = np.transpose(found)
            title = f"{name}, {edit}"
            note = f"of {len(found)}; {np.sum(score == 0)} level; most {score.max():+.3f}"
            report.figure(f"{title}: scores raised", int(np.sum(score > 0)), note)
            if edit.startswith("padded"):
                report.must(f"{title}: grades raised", int(np.sum(grade > 0)), at_most=0)


def fables(report: Report) -> None:
    """Pad half of a retelling with lines of another fable, which are often nearly its own."""
    stored = tomllib.loads(Path(__file__).with_name("advisor_fables.toml").read_text("utf-8"))
    raised = defaultdict(list)
    with stormplan.connect() as sp:
        for fable in stored["fable"]:
            language, half = language_of(fable["story"]), passages.segments(fable["retold"])[:4]
            others = [
                passages.segments(one["retold"])
                for one in stored["fable"]
                if one is not fable and language_of(one["story"]) == language
            ]
            paddings = [
                lines[at : at + size]
                for lines in others
                for size in (1, 4)
                for at in range(0, len(lines), size)
            ]
            texts = [" ".join(half + padding) for padding in ([], *paddings)]
            plain, *padded = sp.advisor.advise(fable["story"], texts).feedback
            for padding, one in zip(paddings, padded, strict=True):
                raised[len(padding)].append(one.score - plain.score)
    for size, rises in raised.items():
        title = f"fables, padded with {size} of another's lines: scores raised"
        report.figure(title, sum(r > 0 for r in rises), f"of {len(rises)}; most {max(rises):+.3f}")


def marked(reference: Reference, text: list[str], asked: Assignment) -> np.ndarray:
    compared = comparison.compare(reference, telling.read(reference, text))
    (score,) = scores.scores(reference, [compared], asked, weights())
    return np.array([score, GRADES.index(scores.grade(reference, score, asked, compared))])


def edits(
    reference: Reference,
    row: corpus.Row,
    films: Sequence[list[str]],
    distant: Sequence[list[str]],
    chance: Random,
) -> Iterator[tuple[str, list[str]]]:
    """The key lines are those that raters linked to the three most important segments told."""
    text, links = row["retelling"], row["links"] or ()
    at = chance.randrange(len(text) + 1)
    film = chance.choice(films)
    yield "padded with a film", text + film[:8]
    yield "padded with another topic", text[:at] + chance.choice(distant)[:4] + text[at:]
    yield "padded with a repeat", [*text[:at], chance.choice(text), *text[at:]]
    yield "given one line of a film", [*text[:at], film[len(film) // 2], *text[at:]]
    if len(text) >= 3:
        yield "shuffled", chance.sample(text, len(text))
        important = sorted({to for _, to in links}, key=lambda to: -reference.importance[to])[:3]
        keys = {line for line, to in links if to in important} or {chance.randrange(len(text))}
        yield "key lines deleted", [line for n, line in enumerate(text) if n not in keys]
        yield "key lines negated", [negated(s) if n in keys else s for n, s in enumerate(text)]


def negated(line: str) -> str:
    if be := re.search(r"\b(?:is|was|are|were)\b(?! not)", line):
        return f"{line[: be.end()]} not{line[be.end() :]}"
    for verb in re.finditer(r"(?i)\b(?:I|s?he|they|we|you) ([a-z]+)", line):
        if (bare := words.lemma(verb[1])) in words.thesaurus().verbs:
            return f"{line[: verb.start(1)]}did not {bare}{line[verb.end() :]}"
    return line
