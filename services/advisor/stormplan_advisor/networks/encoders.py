"""The English sentence embedder and the entailment model, each loaded on first use."""

import json
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from stormplan.errors import BadInput
from stormplan_advisor.networks import store

Floats = NDArray[np.floating]
MAX_TOKENS = 256


class Inference(NamedTuple):
    """How likely a premise is to bear a hypothesis out, and to rule it out."""

    entailment: float
    contradiction: float


Infer = Callable[[str, str], Inference]


class Network:
    def __init__(self, model: str) -> None:
        self.model = model
        self._loading = Lock()
        self._session: onnxruntime.InferenceSession | None = None

    def run(self, text: str, pair: str | None = None) -> tuple[Encoding, Floats]:
        with self._loading:
            session = self._session = self._session or self._load()
        tokens = self._tokenizer.encode(text, pair)
        types = np.minimum([tokens.type_ids], self.config["type_vocab_size"] - 1)
        feed = {"ids": np.array([tokens.ids]), "places": np.arange(len(tokens))[None]}
        return tokens, np.asarray(session.run(None, feed | {"types": types})[0])[0]

    def _load(self) -> onnxruntime.InferenceSession:
        folder = store.ready(self.model)
        self.config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # Texts are short, so cores are better spent on several at once.
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(folder / store.GRAPH, options, ["CPUExecutionProvider"])


class Embedder(Network):
    def embed(self, text: str, words: list[tuple[int, int]]) -> tuple[Floats, Floats]:
        """Return a unit vector for the text, and one for each span of it, read in context."""
        tokens, states = self.run(text)
        if states.ndim != 2:
            raise BadInput(f"{self.model}: is a classifier, not a sentence embedder")
        starts, ends = np.array(tokens.offsets).T
        spans = np.array(words).reshape(-1, 2)
        inside = (starts < spans[:, 1:]) & (ends > spans[:, :1])
        return unit(states.mean(axis=0)), unit(inside.astype(np.float32) @ states)


class Entailer(Network):
    def infer(self, premise: str, hypothesis: str) -> Inference:
        logits = self.run(premise, hypothesis)[1]
        labels = {name.lower(): int(at) for at, name in self.config.get("id2label", {}).items()}
        if not labels.keys() >= set(Inference._fields):
            raise BadInput(f"{self.model}: has no labels for entailment and contradiction")
        odds = np.exp(logits - logits.max())
        return Inference(*(float(odds[labels[name]] / odds.sum()) for name in Inference._fields))


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
