"""Fits the shipped weights. The Adventure recalls are kept for measuring, and never read here."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

from stormplan.model.advice import Exemplar
from stormplan_advisor import passages, telling
from stormplan_advisor.grading import summaries
from stormplan_advisor.matching import alignment, facts, relevance
from stormplan_advisor.matching.likeness import Index, Likeness
from stormplan_advisor.networks import store
from stormplan_advisor.networks.encoders import Embedder, Entailer, Floats
from stormplan_advisor.reader import Reader
from stormplan_advisor.reference import Reference
from stormplan_advisor.training import corpus
from stormplan_advisor.training.fitting import Chain, chain_weights, logistic_weights

SAMPLES = {"filmfest": None, "realsumm": 3, "commonlit": 500}
"""How many retellings of each exemplar are used."""
THINNINGS = (1, 0.5, 0.3)
"""The films' viewers recalled most scenes, so shares of what they said stand for weaker recall."""

Recall = tuple[Index, Likeness, Floats]
"""With a 1 for each of the raters' links."""


def weights_file(folder: Path) -> str:
    reader = plain_reader()
    recalls = []
    for reference, told, row in read(folder, "filmfest", reader):
        linked = np.zeros((len(told.segments), len(reference)))
        linked[tuple(np.array(row["links"], int).reshape(-1, 2).T)] = 1
        recalls.append((told.index, told.like, linked[[some[0] for some in told.owners]]))
    described, present = [], []
    for reference, told, row in read(folder, "realsumm", reader):
        described.append(
            facts.features(told.index, told.passages, told.like, reader.entailer.infer)[0]
        )
        present += [at in row["present"] for at in range(len(reference))]
    weights = {
        **story_weights(recalls),
        "facts": logistic_weights(np.concatenate(described), np.array(present, float)),
        "relevance": relevance_weights(folder, reader),
    }
    weights |= summary_weights(*summary_table(folder, reader, weights["relevance"]))
    sets = {name: (folder / f"{name}.jsonl.gz").read_bytes() for name in SAMPLES}
    manifest = {
        "format": 1,
        "command": "stormplan train advisor --data DIR --out DIR",
        "models": [store.EMBEDDER, store.ENTAILER],
        "data": {name: hashlib.sha256(data).hexdigest() for name, data in sets.items()},
        "weights": {name: values.round(4).tolist() for name, values in weights.items()},
    }
    return json.dumps(manifest, indent=1) + "\n"


def plain_reader() -> Reader:
    """Return one that leaves events out, since no weight depends on them."""
    models = Embedder(store.EMBEDDER), Entailer(store.ENTAILER)
    return Reader(*models, lambda _: [], lambda texts: np.zeros((len(texts), 1)))


def read(
    folder: Path, name: str, reader: Reader
) -> Iterator[tuple[Reference, telling.Told, corpus.Row]]:
    for segments, rows in corpus.stories(folder, name, SAMPLES[name]):
        reference = _reference(segments, reader)
        for row in rows:
            if (told := telling.read(reference, row["retelling"])).passages:
                yield reference, told, row


def _reference(segments: list[str], reader: Reader) -> Reference:
    return Reference(Exemplar(text=corpus.lines(segments)), True, reader)


def relevance_weights(folder: Path, reader: Reader) -> Floats:
    """Set each text's passages against its own exemplar, and each against one of the others."""
    sets = [*corpus.stories(folder, "filmfest"), *corpus.stories(folder, "commonlit", 100)]
    references = [_reference(segments, reader) for segments, _ in sets]
    described, own = [], []
    for at, (_, rows) in enumerate(sets):
        parts = [
            part for row in rows for one in row["retelling"] for part in passages.passages(one)
        ]
        told = reader.english(parts)
        for step in range(len(sets)):
            some = told[step - 1 :: len(sets) - 1] if step else told
            reference = references[(at + step) % len(sets)]
            described.append(reference.topic.features(some, reference.index.compare(some)))
            own += [step == 0] * len(some)
    return logistic_weights(np.concatenate(described), np.array(own, float))


def story_weights(recalls: Sequence[Recall]) -> dict[str, Floats]:
    chains = [Chain(alignment.pair_features(index, like), gold) for index, like, gold in recalls]
    weights = chain_weights(chains)
    pairs = []
    for index, like, _ in recalls:
        chances = alignment.align(alignment.pair_odds(index, like, weights), weights)
        pairs.append(alignment.link_features(like, chances))
    weights["links"] = logistic_weights(
        np.concatenate([one.reshape(-1, one.shape[-1]) for one in pairs]),
        np.concatenate([chain.allowed.ravel() for chain in chains]),
    )
    chance, described, present = np.random.default_rng(0), [], []
    for share in THINNINGS:
        for index, like, gold in recalls:
            if (kept := chance.random(len(gold)) < share).any():
                thinned = Likeness(*(matrix[kept] for matrix in like))
                links = alignment.pair_chances(index, thinned, weights)
                described.append(alignment.presence_features(index, thinned, links))
                present.append(gold[kept].max(axis=0))
    weights["presence"] = logistic_weights(np.concatenate(described), np.concatenate(present))
    return weights


def summary_table(folder: Path, reader: Reader, topical: Floats) -> tuple[Floats, list[corpus.Row]]:
    measured, rows = [], []
    for reference, told, row in read(folder, "commonlit", reader):
        trust = relevance.trust_alone(reference.topic.features(told.passages, told.like) @ topical)
        measured.append(
            summaries.measures(told.passages, told.like.nearness, trust, reference.index.parts)
        )
        rows.append(row)
    return np.array(measured), rows


def summary_weights(measured: Floats, rows: Sequence[corpus.Row]) -> dict[str, Floats]:
    """Fit the raters' scores within each prompt, and place the cuts where their grades fall."""
    prompts = np.array([row["story"] for row in rows])
    table = np.column_stack([measured, [row["score"] for row in rows]])
    for prompt in np.unique(prompts):
        table[prompts == prompt] -= table[prompts == prompt].mean(axis=0)
    weights = nnls(table[:, :-1], table[:, -1])[0]
    found = summaries.amounts(measured, weights)
    shares = np.bincount([row["grade"] for row in rows]).cumsum()[:-1] / len(rows)
    cuts = [np.quantile(found[prompts == prompt], shares) for prompt in np.unique(prompts)]
    return {"summary": weights, "quartiles": np.mean(cuts, axis=0)}
