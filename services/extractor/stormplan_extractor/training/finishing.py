"""The small fits that follow training: sentence embeddings, and the two confidences."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from transformers import AutoModel, AutoTokenizer

from stormplan_extractor.tagging.scheme import Floats, evidence
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training.corpora import Example, records
from stormplan_extractor.training.scores import judged
from stormplan_extractor.training.store import BASE
from stormplan_extractor.triples import BARE, drafts

EMBEDDED = 16_000
SILVER = ("silver_imojie", "silver_lsoie_gpt")
RANKED = 1_500
"""Sentences from each of those sets."""


def phrases(examples: Sequence[Example]) -> list[str]:
    """Return sentences and their arguments, since terms are embedded as well as sentences."""
    found = {example.text[:200] for example in examples}
    for text, task, frames in examples:
        marks = [mark for frame in frames for mark in (frame.predicate, *frame.arguments)]
        found.update(text[start:end] for _, start, end in marks[: None if task == "duties" else 2])
    return random.Random(0).sample(sorted(found), min(EMBEDDED, len(found)))


@torch.inference_mode()
def teacher_vectors(texts: Sequence[str]) -> Floats:
    """Return the base model's own sentence embeddings."""
    tokenizer, teacher = AutoTokenizer.from_pretrained(BASE), AutoModel.from_pretrained(BASE)
    vectors = np.zeros((len(texts), teacher.config.hidden_size), np.float32)
    order = np.argsort([len(text.encode()) for text in texts])
    for rows in np.array_split(order, len(order) // 64 + 1):
        batch = tokenizer([texts[at] for at in rows], padding=True, return_tensors="pt")
        sums = (teacher(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        vectors[rows] = torch.nn.functional.normalize(sums).numpy()
    return vectors


def embedding(tagger: Tagger, texts: Sequence[str], wanted: Floats) -> dict[str, Floats]:
    """Return the linear map from the encoder's mean states to the teacher's embeddings."""
    ridge = Ridge(alpha=3.0).fit(tagger.pool(texts), wanted)
    return {
        "embedding": np.ascontiguousarray(ridge.coef_.T, np.float32),
        "centre": ridge.intercept_.astype(np.float32),
    }


def calibration(tagger: Tagger, held_back: Sequence[Example]) -> dict[str, Floats]:
    """Return the logistic weights that turn a frame's evidence into its chance of being right."""
    frames, right = zip(*judged(tagger, held_back), strict=True)
    fitted = LogisticRegression(fit_intercept=False).fit([evidence(f) for f in frames], right)
    return {"calibration": fitted.coef_[0].astype(np.float32)}


def ranking(tagger: Tagger, data: Path) -> dict[str, Floats]:
    """Return the logistic weights that predict how much of a reference triple ours will share."""
    cues, shares = [], []
    for name in SILVER:
        sample = records(data / "extraction" / "train" / f"{name}.jsonl.gz")
        sample = sample[:: len(sample) // RANKED + 1]
        texts = [" ".join(record["tokens"]) for record in sample]
        for record, text, tagged in zip(
            sample, texts, tagger.tag(texts, "roles", BARE), strict=True
        ):
            # These sets seldom state an apposition, so its absence does not make ours wrong.
            verbs = [frame for frame in tagged.frames if frame.predicate.label == "verb"]
            for fields, own in drafts(text, verbs):
                rest = (fields["object"], *fields["modifiers"])
                ours = (fields["subject"], fields["predicate"], *rest)
                cues.append(own)
                shares.append(max((_shared(ours, one) for one in record["triples"]), default=0.0))
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        cues * 2, np.repeat([1, 0], len(cues)), [*shares, *(1 - share for share in shares)]
    )
    return {"ranking": fitted.coef_[0].astype(np.float32)}


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """Return the mean share of each triple's words that the other has in the same place."""
    a, b = (
        [Counter(part.split()) for part in (subject, predicate, " ".join(rest))]
        for subject, predicate, *rest in (ours, theirs)
    )
    common = [(x & y).total() for x, y in zip(a, b, strict=True)]
    if not common[1] or (b[2] and not a[2]):
        return 0.0
    return sum(sum(common) / sum(part.total() for part in triple) for triple in (a, b)) / 2
