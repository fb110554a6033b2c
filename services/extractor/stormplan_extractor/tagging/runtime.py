"""A model's folder, run on ONNX Runtime."""

import json
import math
import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from stormplan.errors import BadInput, require_known
from stormplan_extractor.tagging.scheme import GRAPHS, Floats, Frame, Integers, Task, evidence
from stormplan_extractor.tagging.tagger import TOKEN_BUDGET, Encoded, Lower, Tagger

SHIPPED = Path(__file__).parents[1] / "models" / "tagger"
FORMAT = 1
CUDA = "CUDAExecutionProvider"
CUDA_BUDGET = 32_768


class Model:
    def __init__(self, folder: Path = SHIPPED, device: str = "cpu", threads: int = 0) -> None:
        self.manifest = read_manifest(folder)
        self.version: str = self.manifest["version"]
        with np.load(folder / "tables.npz") as tables:
            self._tables: dict[str, Floats] = dict(tables)
        self._sessions = _sessions(folder, device, threads or cores())
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tagger = Tagger(tokenizer, self, CUDA_BUDGET if device == "cuda" else TOKEN_BUDGET)

    @property
    def dimensions(self) -> int:
        return len(self._tables["centre"])

    @property
    def ranking(self) -> list[float]:
        """The weights of a triple's cues."""
        weights: list[float] = self._tables["ranking"].tolist()
        return weights

    def lower(self, ids: Integers, lengths: Integers) -> Lower:
        shares = ((np.arange(ids.shape[1]) < lengths[:, None]) / lengths[:, None]).astype(
            np.float32
        )
        inputs = {"ids": ids, "lengths": lengths, "shares": shares[:, None]}
        hidden, pooled = self._sessions["lower"].run(None, inputs)
        return Lower(hidden, pooled[:, 0])

    def encode(self, task: Task, ids: Integers, lengths: Integers) -> Encoded:
        inputs = {"hidden": self.lower(ids, lengths).hidden, "lengths": lengths}
        return Encoded(
            *self._sessions["upper"].run([f"{task}_states", f"{task}_predicates"], inputs)
        )

    def arguments(
        self, task: Task, states: Floats, anchors: Floats, distance: Integers, lengths: Integers
    ) -> Floats:
        inputs = {"states": states, "anchors": anchors, "distance": distance, "lengths": lengths}
        scores: Floats = self._sessions[task].run(None, inputs)[0]
        return scores

    def transitions(self, layer: str) -> Floats:
        return self._tables[f"crf.{layer}"]

    def confidence(self, frame: Frame) -> float:
        """Return the share of duties that were right, of held-back ones that scored like this."""
        odds = math.exp(float(self._tables["calibration"] @ evidence(frame)))
        return round(odds / (1 + odds), 3)

    def embed(self, texts: list[str]) -> Floats:
        """Return a vector of length 1 for each text."""
        vectors = self.tagger.pool(texts) @ self._tables["embedding"] + self._tables["centre"]
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit


def cores() -> int:
    """Count the cores that this process may use, which in a container are not the host's."""
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / "manifest.json").read_bytes())
        require_known(manifest["format"], FORMAT, folder)
    except (OSError, ValueError, LookupError, TypeError):
        raise BadInput(
            f"{folder}: not a model's folder; `stormplan train extractor` makes one"
        ) from None
    return manifest


def _sessions(folder: Path, device: str, threads: int) -> dict[str, onnxruntime.InferenceSession]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads would otherwise spin, and starve the services that share the cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if device == "cpu":
        return {
            name: onnxruntime.InferenceSession(
                folder / f"{name}.onnx", options, ["CPUExecutionProvider"]
            )
            for name in GRAPHS
        }
    if device != "cuda":
        raise BadInput(f"the device is cpu or cuda, not {device!r}")
    if CUDA not in onnxruntime.get_available_providers():
        raise BadInput(
            "this ONNX Runtime has no CUDA; "
            "run `pip uninstall onnxruntime && pip install onnxruntime-gpu onnx`"
        )
    from stormplan_extractor.tagging.graphs import graphs, read_weights

    # CUDA and cuDNN may be pip's packages, which are on no library path.
    onnxruntime.preload_dlls()
    sessions = {}
    for name, graph in graphs(read_weights(folder), None).items():
        sessions[name] = session = onnxruntime.InferenceSession(graph, options, [CUDA])
        session.disable_fallback()
        if session.get_providers()[0] != CUDA:
            raise BadInput("CUDA did not start; check the GPU, its driver, CUDA and cuDNN")
    return sessions
