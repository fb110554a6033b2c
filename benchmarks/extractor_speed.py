"""Text in to triples out, beside bert-base's encoder and spaCy, and through each interface."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Semaphore
from uuid import uuid4

import torch
from transformers import AutoModel, AutoTokenizer

import stormplan
from benchmarks.harness import ROOT, STORMPLAN, Report, command, shared, side_by_side
from benchmarks.servers import Up
from stormplan.bus.jetstream import JetStreamBus
from stormplan.service import Consumption, Delivery, Outgoing
from stormplan.v1 import message_pb2 as pb
from stormplan_extractor.engine import Engine
from stormplan_extractor.messages import BUNDLE

BERT = "google-bert/bert-base-uncased"
SPACY = ROOT / ".venv" / "spacy" / "bin" / "python"
"""micromamba create -p .venv/spacy -c conda-forge click spacy spacy-model-en_core_web_sm"""
SPACY_RATE = """
import json, spacy, sys, time
nlp, texts = spacy.load("en_core_web_sm"), json.load(sys.stdin)
list(nlp.pipe(texts))
start = time.perf_counter()
list(nlp.pipe(texts))
print(len(texts) / (time.perf_counter() - start))
"""


def run(report: Report) -> None:
    os.environ["STORMPLAN_EXTRACTOR_CACHE"] = "0"
    source = shared() / "data" / "extraction" / "eval" / "carb_dev.txt"
    texts = source.read_text("utf-8").splitlines()
    engine = Engine(cache=0)
    engine.triples(texts)
    rate = _peers(report, engine, texts[::4])
    _growth(report, engine, texts[:300])
    _served(report, engine, texts)
    engine.close()
    cost = command(STORMPLAN, "triples", source, "--lines", "--json")
    report.figure("CLI from a cold start", len(texts) / cost.seconds, "sentences/s")
    report.figure("CLI peak memory", cost.peak_mb, "MB")
    if SPACY.exists():
        answer = subprocess.check_output(
            [SPACY, "-c", SPACY_RATE], input=json.dumps(texts).encode()
        )
        report.figure("spaCy en_core_web_sm, one process", float(answer), "sentences/s")
        report.aim("against spaCy", rate / float(answer), "times", at_least=2)


def _peers(report: Report, engine: Engine, texts: list[str]) -> float:
    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)
    ordered = sorted(texts, key=len)
    batches = [
        tokenizer(ordered[at : at + 32], padding=True, return_tensors="pt")
        for at in range(0, len(texts), 32)
    ]

    @torch.inference_mode()
    def encode() -> None:
        for batch in batches:
            bert(**batch)

    seconds = side_by_side({"ours": lambda: engine.triples(texts), "bert": encode}, 3)
    report.figure("library", len(texts) / seconds["ours"], "sentences/s")
    report.figure("bert-base, encoder alone", len(texts) / seconds["bert"], "sentences/s")
    report.must("against bert-base", seconds["bert"] / seconds["ours"], "times", at_least=10)
    report.aim("against bert-base", seconds["bert"] / seconds["ours"], "times", at_least=20)
    return len(texts) / seconds["ours"]


def _growth(report: Report, engine: Engine, texts: list[str]) -> None:
    """The small job is run ten times, so that both sides meet as much of the machine's noise."""
    rivals = {
        "one": lambda: [len(engine.triples(texts)) for _ in range(10)],
        "ten": lambda: engine.triples(texts * 10),
    }
    seconds = side_by_side(rivals, 3)
    growth = 10 * seconds["ten"] / seconds["one"]
    report.must("ten times the text", growth, "times as long", at_most=11)


def _served(report: Report, engine: Engine, texts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as data, Up(Path(data), "--only", "extractor") as up:
        bus = JetStreamBus(up.secret("nats-url"), "desk")
        answered = Semaphore(0)

        def count(batch: Sequence[Delivery[pb.TriagedMessages]]) -> None:
            answered.release(sum(len(delivery.message.messages) for delivery in batch))

        def over_the_bus() -> None:
            parts = [texts[at : at + BUNDLE] for at in range(0, len(texts), BUNDLE)]
            bus.publish(Outgoing("informative", _bundle(part), uuid4().hex) for part in parts)
            for _ in texts:
                answered.acquire()

        bus.consume(Consumption("triaged", pb.TriagedMessages, 64, 0), count)
        address = f"127.0.0.1:{up.ports['extractor']}"
        with stormplan.connect(address, token=up.token) as sp, ThreadPoolExecutor(32) as callers:
            rivals: dict[str, Callable[[], object]] = {
                "library": lambda: engine.triples(texts),
                "gRPC, 32 callers": lambda: list(callers.map(sp.extractor.triples, zip(texts))),
                "bus": over_the_bus,
            }
            seconds = side_by_side(rivals, 5)
        bus.close()
    library = seconds.pop("library")
    for name, taken in seconds.items():
        report.must(f"{name}: share of the library's rate", library / taken, at_least=0.7)


def _bundle(texts: list[str]) -> bytes:
    messages = [pb.TriagedMessage(message=pb.FeedMessage(key=uuid4().hex, text=t)) for t in texts]
    return pb.TriagedMessages(messages=messages).SerializeToString()
