"""The extractor against the duty keys, CaRB, PropBank and EASDRL."""

import json
import runpy
import statistics
import tempfile
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import stormplan
from benchmarks.harness import Report, shared
from stormplan.cli import to_json
from stormplan.client import Client
from stormplan.model.language import sentences
from stormplan_extractor.tagging.runtime import Model
from stormplan_extractor.training import corpora
from stormplan_extractor.training.scores import argument_f1, f1


def run(report: Report) -> None:
    evaluation = shared() / "data" / "extraction" / "eval"
    with stormplan.connect() as sp:
        _keys(report, sp)
        _carb(report, sp, evaluation)
    model = Model()
    propbank = list(corpora.propbank(evaluation / "propbank_ewt_dev.jsonl.gz"))
    score = 100 * argument_f1(model.tagger, propbank)
    report.must("PropBank dev: argument span F1", score, at_least=75)
    for name in ("cooking", "wikihow", "win2k"):
        _easdrl(report, model, name, corpora.records(evaluation / f"easdrl_{name}.jsonl.gz"))


def _keys(report: Report, sp: Client) -> None:
    tool = runpy.run_path(str(shared() / "tools" / "score_duties.py"))
    lies_in = tool["lies_in"]
    scores, sums = [], Counter[str]()
    for path in sorted((shared() / "data" / "keys").glob("*.json")):
        key = json.loads(path.read_bytes())
        document = shared() / "data" / key["document"]
        reading = sp.extractor.read(document.read_bytes(), document.name)
        result = tool["score"](key, json.loads(to_json({"duties": reading.duties})), document)
        scores.append(result["f1"])
        report.must(f"{path.stem}: duty F1", result["f1"], at_least=0.65)
        quotes = {one.quote for one in reading.duties} | {one.quote for one in reading.unread}
        sums["shown"] += sum(
            any(
                lies_in(label["quote"], quote) or lies_in(quote, label["quote"]) for quote in quotes
            )
            for label in key["duties"]
            if not label.get("optional")
        )
        sums["found"] += result["labels"] - len(result["missed"])
        sums.update({n: result[n] for n in ("labels", "times", "times_right", "times_invented")})
        count = sum(len(sentences(c.text)) for c in reading.clauses if c.kind != "heading")
        report.must(
            f"{path.stem}: sentences unread", 100 * len(reading.unread) / count, "%", at_most=15
        )
    report.must("mean duty F1", statistics.mean(scores), at_least=0.75)
    report.aim("mean duty F1", statistics.mean(scores), at_least=0.92)
    report.must("times right", 100 * sums["times_right"] / sums["times"], "%", at_least=85)
    report.must("times invented", 100 * sums["times_invented"] / sums["found"], "%", at_most=2)
    shown = 100 * sums["shown"] / sums["labels"]
    report.must("required duties in a sentence that is shown", shown, "%", at_least=97)


def _carb(report: Report, sp: Client, evaluation: Path) -> None:
    texts = (evaluation / "carb_dev.txt").read_text("utf-8").splitlines()
    tool = runpy.run_path(str(shared() / "tools" / "score_carb.py"))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for one in sp.extractor.triples(texts):
            cells = (one.confidence, one.predicate, one.subject, one.object, *one.modifiers)
            print(texts[one.line - 1], *cells, sep="\t", file=file, flush=True)
        result = tool["score"](str(evaluation / "carb_dev.tsv.gz"), file.name)
    for name, must, aim in (("f1", 53, 56.5), ("auc", 35, 39)):
        report.must(f"CaRB dev: {name.upper()}", 100 * result[name], at_least=must)
        report.aim(f"CaRB dev: {name.upper()}", 100 * result[name], at_least=aim)


def _easdrl(report: Report, model: Model, name: str, records: list[dict[str, Any]]) -> None:
    """Score the duty head, untrained on this set: an action is right if it starts on the word."""
    gold: Counter[Hashable] = Counter()
    found: Counter[Hashable] = Counter()
    places = [(n, start, end) for n, r in enumerate(records) for start, end in r["sentences"]]
    texts = [" ".join(records[n]["tokens"][start:end]) for n, start, end in places]
    for (n, start, _), text, tagged in zip(
        places, texts, model.tagger.tag(texts, "duties"), strict=True
    ):
        found.update((n, start + text.count(" ", 0, f.predicate.start + 1)) for f in tagged.frames)
    for n, record in enumerate(records):
        gold.update((n, frame["predicate"][0]) for frame in record["frames"])
    report.figure(f"EASDRL {name}: action F1", 100 * f1(gold, found))
