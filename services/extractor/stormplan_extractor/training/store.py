"""From the pretrained encoder or a model's folder into torch, and back into a folder."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertConfig

from stormplan_extractor.tagging.graphs import HEAD_WIDTH, Ranges, graphs, read_weights
from stormplan_extractor.tagging.runtime import FORMAT, read_manifest
from stormplan_extractor.tagging.scheme import PREDICATES, Floats
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training.corpora import Example
from stormplan_extractor.training.network import TorchNetwork
from stormplan_extractor.training.vocabulary import prune

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = "bert.embeddings.word_embeddings.weight"


def base_file(name: str) -> str:
    return hf_hub_download(BASE, name)


def pretrained(
    examples: Sequence[Example], texts: Sequence[str], layers: int
) -> tuple[Tokenizer, TorchNetwork]:
    """Return the base encoder's lowest layers, with a vocabulary pruned to `texts`."""
    tokenizer, kept = prune(Tokenizer.from_file(base_file("tokenizer.json")), examples, texts)
    weights = {f"bert.{k}": v for k, v in load_file(base_file("model.safetensors")).items()}
    weights[WORDS] = weights[WORDS][kept]
    return tokenizer, _network(weights, layers)


def load(folder: Path) -> tuple[Tokenizer, TorchNetwork]:
    layers = read_manifest(folder)["layers"]
    with np.load(folder / "tables.npz") as tables:
        weights = {k: torch.from_numpy(v) for k, v in {**read_weights(folder), **tables}.items()}
    return Tokenizer.from_file(str(folder / "tokenizer.json")), _network(weights, layers)


def save(
    folder: Path,
    tokenizer: Tokenizer,
    network: TorchNetwork,
    samples: Sequence[str],
    tables: dict[str, Floats],
    manifest: dict[str, Any],
) -> None:
    """Write the int8 model; `samples` show how large each layer's inputs get.

    Without samples, the ranges in `tables` stay.
    """
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    ranges = _ranges(tokenizer, network, samples) if samples else {}
    tables = tables | {f"range.{name}": np.array(pair, np.float32) for name, pair in ranges.items()}
    files = graphs(
        weights, {k[6:]: v.tolist() for k, v in tables.items() if k.startswith("range.")}
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, graph in files.items():
        (folder / f"{name}.onnx").write_bytes(graph)
    transitions = {name: value for name, value in weights.items() if name.startswith("crf.")}
    np.savez(folder / "tables.npz", allow_pickle=False, **{**tables, **transitions})
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    own = {"format": FORMAT, "version": version, "layers": len(network.bert.encoder.layer)}
    # What reads the pooled layers pins this; learning from reviews leaves those layers alone.
    own["encoder"] = manifest.get("encoder", version)
    (folder / "manifest.json").write_text(json.dumps(own | manifest | own, indent=2) + "\n")


def _network(weights: dict[str, Tensor], layers: int) -> TorchNetwork:
    words, width = weights[WORDS].shape
    config = BertConfig(
        vocab_size=words,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=width // HEAD_WIDTH,
        intermediate_size=4 * width,
        # Dropout's random numbers would take a third of a processor's training time.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    # On a processor the fused kernel's backward pass is slower than all the rest together.
    config._attn_implementation = "eager"
    network = TorchNetwork(config)
    network.load_state_dict(weights, strict=False)
    return network.eval()


def _ranges(tokenizer: Tokenizer, network: TorchNetwork, samples: Sequence[str]) -> Ranges:
    """Return the range that holds each layer's input for 99 tokens in 100."""
    names = {m: name for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    seen: dict[str, list[Tensor]] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        assert isinstance(module, nn.Linear)
        extremes = torch.stack(inputs[0].flatten(0, -2).aminmax(dim=1))
        seen.setdefault(names[module], []).append(extremes)

    hooks = [module.register_forward_pre_hook(note) for module in names]
    Tagger(tokenizer, network).tag(samples, "roles", PREDICATES["roles"].labels)
    for hook in hooks:
        hook.remove()
    found = {}
    for name, parts in seen.items():
        lows, highs = torch.cat(parts, 1)
        found[name] = (min(0.0, float(lows.quantile(0.01))), float(highs.quantile(0.99)))
    found["heads.duties.states"] = found["heads.roles.states"]
    return found
