"""Train the tagger from the public corpora and our labelled paragraphs."""

import hashlib
import random
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file, save_file

from stormplan.errors import BadInput
from stormplan_extractor.tagging.runtime import read_manifest
from stormplan_extractor.tagging.scheme import Floats, pooled_layers
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training import corpora, finishing, store
from stormplan_extractor.training.composition import composed
from stormplan_extractor.training.fit import Row, fit, rows
from stormplan_extractor.training.scores import duty_f1
from stormplan_extractor.training.variation import chained, varied

CHECKPOINT = "checkpoint.safetensors"
"""The weights before rounding, written after each epoch; it is not shipped."""

LICENCES = {
    store.BASE: "Apache-2.0",
    "PropBank and UD English EWT": "CC BY-SA 4.0",
    "UD Chinese GSDSimp, CFL and HK": "CC BY-SA 4.0",
    "UD Chinese PUD": "CC BY-SA 3.0",
    "CycleOIE's silver triples": "MIT",
    "stormplan's model-labelled paragraphs": "Apache-2.0",
}


@dataclass(frozen=True)
class Recipe:
    epochs: int
    rate: float
    layers: int
    general: float
    """The share of the general corpora that each epoch sees."""
    upper: bool = False
    """Whether the layers that embeddings and triage read stay as they are."""


def rebuild(
    data: Path, out: Path, start: Path | None, recipe: Recipe, say: Callable[[str], object]
) -> None:
    """Write a model to `out`, from the model in `start` or else from the pretrained encoder."""
    if not (data / "extraction" / "train").is_dir():
        raise BadInput(f"{data}: has no extraction/train; docs/model-card.md lists the data")
    general, labelled = corpora.general(data), corpora.labelled(data)
    if recipe.upper and not start:
        raise BadInput("--upper goes on from a model; name it with --from")
    held = [example for example in labelled if corpora.held_back(example)]
    labelled = [example for example in labelled if not corpora.held_back(example)]
    examples, grammar = general + labelled, list(corpora.grammar(data))
    if start:
        tokenizer, network = store.load(start)
        if (start / CHECKPOINT).exists():
            network.load_state_dict(load_file(start / CHECKPOINT))
    else:
        texts = [example.text for example in examples] + corpora.plain_texts(data)
        tokenizer, network = store.pretrained(examples, texts, recipe.layers)

    def epoch_rows(chance: random.Random) -> list[Row]:
        roles = chance.sample(general, round(recipe.general * len(general)))
        roles[: len(roles) // 8] = chained(roles[: len(roles) // 8], 4, chance)
        duties = labelled + varied(labelled, chance)
        chance.shuffle(duties)
        duties[: len(duties) // 5] = chained(duties[: len(duties) // 5], 6, chance)
        duties += composed(labelled, len(labelled) // 4, chance)
        syntax = chance.sample(grammar, round(recipe.general * len(grammar)))
        return rows(tokenizer, roles + duties + syntax)

    earlier = read_manifest(start).get("runs", []) if start else []
    manifest: dict[str, Any] = {
        "base": store.BASE,
        "licences": LICENCES,
        "data": {"general": _digest(general), "labelled": _digest(labelled)},
        "command": "stormplan train extractor --data DIR --out MODEL",
        "runs": [*earlier, asdict(recipe)],
    }
    samples = [example.text for example in examples[:: len(examples) // 400 + 1]]
    tables: dict[str, Floats] = {}
    frozen = 0
    if start and recipe.upper:
        manifest["encoder"] = read_manifest(start)["encoder"]
        with np.load(start / "tables.npz") as stored:
            samples, tables = [], dict(stored)
        frozen = max(pooled_layers(len(network.bert.encoder.layer)))
    before = {name: value.clone() for name, value in network.state_dict().items()}
    for epoch, loss in enumerate(fit(network, epoch_rows, recipe.epochs, recipe.rate, frozen), 1):
        store.save(out, tokenizer, network, samples, tables, manifest)
        save_file(network.state_dict(), out / CHECKPOINT)
        score = duty_f1(Tagger(tokenizer, network), held)
        say(f"epoch {epoch}: loss {loss:.3f}, exact F1 of held-back duties {score:.3f}")
    tagger = Tagger(tokenizer, network)
    if frozen:
        # Half-way between the old weights and the new is more accurate than either.
        network.load_state_dict({k: (v + before[k]) / 2 for k, v in network.state_dict().items()})
        save_file(network.state_dict(), out / CHECKPOINT)
    else:
        texts = finishing.phrases(examples)
        tables = finishing.embedding(tagger, texts, finishing.teacher_vectors(texts))
    tables |= finishing.calibration(tagger, held) | finishing.ranking(tagger, data)
    store.save(out, tokenizer, network, samples, tables, manifest)


def _digest(examples: list[corpora.Example]) -> str:
    return hashlib.sha256(repr(examples).encode()).hexdigest()
