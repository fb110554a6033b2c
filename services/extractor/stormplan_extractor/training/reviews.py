"""Learn from an office's corrections, and keep the result only if it is better."""

import random
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.review import Review
from stormplan_extractor.tagging.runtime import Model
from stormplan_extractor.tagging.scheme import Frame, Mark, pooled_layers
from stormplan_extractor.training import corpora, store
from stormplan_extractor.training.corpora import Example
from stormplan_extractor.training.fit import Row, fit, rows
from stormplan_extractor.training.scores import duty_f1

FEWEST = 8
"""Corrected clauses needed, so that some can be held back."""
REHEARSED = 3
"""Other paragraphs rehearsed for each corrected one, so that the model forgets nothing."""
TOLERANCE = 0.02
"""How far the F1 on other offices' sentences may fall."""


@dataclass(frozen=True)
class Lesson:
    corrected: int
    unusable: list[str]
    """Clauses whose corrected duties are not in the clause's own words."""
    before: float
    after: float
    others_before: float
    others_after: float

    @property
    def kept(self) -> bool:
        return self.after > self.before and self.others_after >= self.others_before - TOLERANCE


def learn(reviews: Sequence[Review], start: Path, out: Path, epochs: int, rate: float) -> Lesson:
    """Fine-tune the model in `start`, and write it to `out` if it is better."""
    found = dict(pair for review in reviews for pair in corrections(review))
    corrected = [example for example in found.values() if example]
    if len(corrected) < FEWEST:
        raise BadInput(
            f"the reviews correct {len(corrected)} clauses; at least {FEWEST} are needed"
        )
    chance = random.Random(0)
    chance.shuffle(corrected)
    held, taught = corrected[: len(corrected) // 4], corrected[len(corrected) // 4 :]
    ours = corpora.labelled(None)
    others = [example for example in ours if corpora.held_back(example)]
    ours = [example for example in ours if not corpora.held_back(example)]
    old = Model(start)
    tokenizer, network = store.load(start)
    taught_rows = rows(tokenizer, taught)

    def epoch_rows(chance: random.Random) -> list[Row]:
        again = chance.sample(ours, min(len(ours), REHEARSED * len(taught)))
        texts = [example.text for example in again[: len(taught)]]
        roles = zip(texts, old.tagger.tag(texts, "roles"), strict=True)
        again += [Example(text, "roles", tagged.frames) for text, tagged in roles]
        return 2 * taught_rows + rows(tokenizer, again)

    # The layers that embeddings and triage read stay as they are.
    frozen = max(pooled_layers(len(network.bert.encoder.layer)))
    for _ in fit(network, epoch_rows, epochs, rate, frozen):
        pass
    with tempfile.TemporaryDirectory() as scratch, np.load(start / "tables.npz") as tables:
        run = {"epochs": epochs, "rate": rate, "corrected clauses": len(taught)}
        manifest = old.manifest | {"runs": [*old.manifest["runs"], run]}
        store.save(Path(scratch), tokenizer, network, [], dict(tables), manifest)
        new = Model(Path(scratch))
        scores = [duty_f1(model.tagger, part) for part in (held, others) for model in (old, new)]
        lesson = Lesson(len(corrected), [text for text in found if not found[text]], *scores)
        if lesson.kept:
            shutil.copytree(scratch, out, dirs_exist_ok=True)
    return lesson


def corrections(review: Review) -> Iterator[tuple[str, Example | None]]:
    """Yield each clause that the officer corrected, with its example if one can be made."""
    clauses = review.reading.clauses
    read = {duty.id: duty for duty in review.reading.duties}

    def place(duty: Duty) -> int | None:
        quoted = (
            at for at, clause in enumerate(clauses) if duty.quote and duty.quote in clause.text
        )
        return next(quoted, None) if duty.clause is None else duty.clause

    changed = [d for d in review.edited if d.id not in read or _words(d) != _words(read[d.id])]
    changed += [read[name] for name in review.deleted if name in read]
    duties = [(place(duty), duty) for duty in review.duties]
    for at in sorted({at for duty in changed if (at := place(duty)) is not None}):
        text = clauses[at].text
        frames: dict[Mark, set[Mark]] = {}
        try:
            for duty in (duty for own, duty in duties if own == at):
                verb, *marks = _marks(text, duty)
                frames.setdefault(verb, set()).update(marks)
        except LookupError:
            yield text, None
            continue
        ordered = [
            Frame(v, tuple(sorted(marks, key=lambda m: m.start))) for v, marks in frames.items()
        ]
        yield text, Example(text, "duties", sorted(ordered, key=lambda f: f.predicate.start))


def _words(duty: Duty) -> tuple[str | None, ...]:
    return duty.actor, duty.action, duty.object, duty.modality, duty.recipient, duty.condition


def _marks(text: str, duty: Duty) -> list[Mark]:
    """Find the duty's words in its clause; of repeats, those nearest to where its verb stood."""
    spans = [Mark(span.role, span.start, span.end) for span in duty.spans]
    near = next((mark.start for mark in spans if mark.label == "action"), text.find(duty.quote))

    def found(label: str, words: str | None) -> list[Mark]:
        places = [match.span() for match in re.finditer(re.escape(words), text)] if words else []
        return [Mark(label, *span) for span in sorted(places, key=lambda s: abs(s[0] - near))[:1]]

    verb = found(duty.modality, duty.action)[0]
    near = verb.start
    target = found("object", duty.object)
    if duty.object and not target:
        target = [mark for mark in spans if mark.label == "object"]
        if not target or not all(
            text[start:end].strip() in duty.object for _, start, end in target
        ):
            raise LookupError(duty.object)
    marks = [verb, *target, *(mark for mark in spans if mark.label == "time")]
    for role in ("actor", "recipient", "condition", "exception"):
        marks += found(role, getattr(duty, role))
    return marks
