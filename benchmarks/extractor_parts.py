"""What the BiLSTM, the CRF and its constraints each add, and what int8 costs.

The int8 figures need the weights before rounding, which are not shipped: name the folder that
`stormplan train extractor` wrote in STORMPLAN_MODEL.
"""

import copy
import os
from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from benchmarks.harness import Report, shared
from stormplan_extractor.tagging.crf import Crf
from stormplan_extractor.tagging.runtime import SHIPPED, Model
from stormplan_extractor.tagging.scheme import Flags, Floats, Integers, Layer
from stormplan_extractor.tagging.tagger import Tagger
from stormplan_extractor.training import corpora, store
from stormplan_extractor.training.fit import fit, rows
from stormplan_extractor.training.network import TorchNetwork
from stormplan_extractor.training.rebuild import CHECKPOINT
from stormplan_extractor.training.scores import argument_f1, duty_f1


class _Unbound(Crf):
    def viterbi(
        self, emissions: Floats, lengths: Integers, bound: Flags
    ) -> tuple[Integers, Floats]:
        return super().viterbi(emissions, lengths, np.zeros_like(bound))


def run(report: Report) -> None:
    data, folder = shared() / "data", Path(os.environ.get("STORMPLAN_MODEL", SHIPPED))
    roles = list(corpora.propbank(data / "extraction" / "eval" / "propbank_ewt_dev.jsonl.gz"))
    duties = [example for example in corpora.labelled(data) if corpora.held_back(example)]

    def score(name: str, tagger: Tagger) -> tuple[float, float]:
        scores = 100 * duty_f1(tagger, duties), 100 * argument_f1(tagger, roles)
        report.figure(f"{name}: held-back duties", scores[0])
        report.figure(f"{name}: PropBank", scores[1])
        return scores

    model = Model(folder)

    def unbound(learned: float) -> Tagger:
        def crf(layer: Layer) -> Crf:
            return _Unbound(layer, learned * model.transitions(layer.name))

        tagger = copy.copy(model.tagger)
        tagger.crfs = {layer: crf(layer) for layer in tagger.crfs}
        return tagger

    rounded = score("int8", model.tagger)
    score("words and terms may be split", unbound(1))
    score("legal order, no learned transitions", unbound(0))
    tokenizer, network = store.load(folder)
    if (folder / CHECKPOINT).exists():
        network.load_state_dict(load_file(folder / CHECKPOINT))
        exact = score("torch", Tagger(tokenizer, network))
        loss = max(ours - theirs for ours, theirs in zip(exact, rounded, strict=True))
        report.must("what int8 costs", loss, "points", at_most=1)
    examples = corpora.general(data)[::4] + [
        e for e in corpora.labelled(data) if not corpora.held_back(e)
    ]
    lessons = rows(tokenizer, examples)
    for recurrent in (True, False):
        fresh = TorchNetwork(network.bert.config, recurrent)
        fresh.bert.load_state_dict(network.bert.state_dict())
        list(fit(fresh, lambda _: lessons, 1, 4e-4, frozen=len(fresh.bert.encoder.layer)))
        score(
            f"new heads {'with' if recurrent else 'without'} the BiLSTM", Tagger(tokenizer, fresh)
        )
