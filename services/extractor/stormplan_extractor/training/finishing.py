"""The two small fits that follow training: sentence embeddings, and calibrated confidence."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from transformers import AutoModel, AutoTokenizer

from stormplan_extractor.tagging.scheme import Floats, evidence
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training.corpora import Example
from stormplan_extractor.training.scores import judged
from stormplan_extractor.training.store import BASE

EMBEDDED = 16_000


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
