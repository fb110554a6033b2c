"""Finds a model by its name on the hub or in a folder, and keeps its ONNX form."""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path

from stormplan.errors import BadInput, Unavailable

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILER = "cross-encoder/nli-MiniLM2-L6-H768"
GRAPH = "advisor-2.onnx"
"""The number is the version of the graph's inputs and outputs."""
_SOURCES = ("config.json", "tokenizer.json", "model.safetensors")


def ready(model: str) -> Path:
    """Return a folder that holds the model's graph, tokenizer and configuration."""
    given = Path(model).expanduser()
    if (given / GRAPH).is_file():
        return given
    key = model.replace("/", "--")
    if given.is_dir():
        if lacking := [name for name in _SOURCES if not (given / name).is_file()]:
            raise BadInput(f"{model}: this model's folder lacks {', '.join(lacking)}")
        stamp = f"{given.resolve()} {(given / _SOURCES[-1]).stat().st_mtime_ns}"
        key = hashlib.sha256(stamp.encode()).hexdigest()[:16]
    elif given.is_absolute() or model.startswith("."):
        raise BadInput(f"{model}: there is no such model folder")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "stormplan" / key
    if not (folder / GRAPH).is_file():
        _convert(model, given if given.is_dir() else _download(model), folder)
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(name, file)).parent for file in _SOURCES][-1]
    except (OSError, ValueError) as error:
        raise Unavailable(
            f"the model {name} could not be fetched from Hugging Face ({type(error).__name__}); "
            "for a site without it, see `stormplan advise models --help`"
        ) from error


def _convert(name: str, source: Path, folder: Path) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from stormplan_advisor.networks import graph

    try:
        config = json.loads((source / "config.json").read_bytes())
        if config["model_type"] not in graph.FAMILIES:
            raise BadInput(f"{name}: is a {config['model_type']} model; give a BERT or RoBERTa")
        built = graph.build(config, load_file(source / "model.safetensors"))
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise BadInput(f"{name}: the model's files are damaged or incomplete: {error}") from error
    folder.mkdir(parents=True, exist_ok=True)
    # Replicas may convert at once. Each file appears whole, and the graph last.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        (Path(scratch) / GRAPH).write_bytes(built)
        for file in _SOURCES[:2]:
            shutil.copyfile(source / file, Path(scratch) / file)
        for file in (*_SOURCES[:2], GRAPH):
            (Path(scratch) / file).replace(folder / file)
