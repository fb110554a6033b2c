"""Triage beside a TF-IDF linear model, on events that were left out of training."""

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

import stormplan
from benchmarks.harness import Report, shared
from stormplan_extractor.tagging.runtime import Model
from stormplan_extractor.training.scores import f1
from stormplan_extractor.training.triage import Message, fit, messages, see_all
from stormplan_extractor.triage.features import Seen
from stormplan_extractor.triage.triager import names, scores, urgency

TASKS = {"informative": "crisislex_t26", "category": "humaid"}
DANGER = Path(__file__).with_name("triage_danger.txt")
"""Invented, model-labelled and never trained on; `!` marks a danger to life that is implied."""


def run(report: Report) -> None:
    labelled = messages(shared() / "data")
    start = time.perf_counter()
    seen = see_all(Model(), labelled)
    report.figure("encoding", len(seen) / (time.perf_counter() - start), "messages/s")
    compare(report, labelled, seen)
    _implied(report)


def _implied(report: Report) -> None:
    lines = DANGER.read_text("utf-8").splitlines()
    with stormplan.connect() as sp:
        found = sp.extractor.triage(line.lstrip("!") for line in lines)
    dangerous = np.array([line.startswith("!") for line in lines])
    urgent, kept = np.array([(one.urgency > 0.5, one.informative) for one in found]).T
    report.figure("implied danger: kept as informative", kept[dangerous].mean())
    report.figure("implied danger: urgency over 0.5", urgent[dangerous].mean())
    report.figure("no danger: urgency over 0.5", urgent[~dangerous].mean())


def compare(report: Report, labelled: Sequence[Message], seen: Sequence[Seen]) -> None:
    rows = np.zeros((len(seen), 9), np.float32)
    peers = {(task, kind): np.zeros(len(seen), int) for task in TASKS for kind in range(2)}
    gold: Counter[Hashable] = Counter()
    found: Counter[Hashable] = Counter()
    for train, test in GroupKFold(4).split(labelled, groups=[m.event for m in labelled]):
        weights = fit([labelled[at] for at in train], [seen[at] for at in train])
        for at in test:
            rows[at] = scores(weights, seen[at])
            if (places := labelled[at].places) is not None:
                gold.update((at, name) for name in places)
                found.update((at, name) for name in names(weights, labelled[at].text, seen[at]))
        for task in TASKS:
            own = [labelled[at] for at in train if getattr(labelled[at], task) is not None]
            words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
            known = words.fit_transform(message.text for message in own)
            unknown = words.transform(labelled[at].text for at in test)
            for kind, peer in enumerate((LogisticRegression(C=10, max_iter=300), LinearSVC(C=0.5))):
                peers[task, kind][test] = peer.fit(known, [getattr(m, task) for m in own]).predict(
                    unknown
                )
    ours = {"informative": rows[:, :2].max(1) > 0, "category": rows[:, 2:].argmax(1)}
    for task, source in TASKS.items():

        def score(answers: Sequence[int], source: str, task: str = task) -> float:
            own = [
                (getattr(m, task), a)
                for m, a in zip(labelled, answers, strict=True)
                if m.source == source
            ]
            truth, given = np.array([pair for pair in own if pair[0] is not None], int).T
            return float(f1_score(truth, given, average="weighted"))

        mine = score(ours[task].tolist(), source)
        best = max(score(peers[task, kind].tolist(), source) for kind in range(2))
        report.figure(f"{task}: weighted F1", mine)
        report.figure(f"{task}: the better TF-IDF model", best)
        report.must(f"{task}: gain", mine - best, at_least=0.01)
        report.aim(f"{task}: gain", mine - best, at_least=0.05)
        report.figure(f"{task}: our Chinese messages", score(ours[task].tolist(), "messages-zh"))
    tweets = [at for at, message in enumerate(labelled) if message.source == "humaid"]
    top = sorted(tweets, key=lambda at: -urgency(rows[at]))[: len(tweets) // 10]
    caught, urgent = (sum(bool(labelled[at].urgent) for at in part) for part in (top, tweets))
    report.figure("urgent requests in the top tenth by urgency", caught / urgent)
    report.figure("place F1", f1(gold, found))
