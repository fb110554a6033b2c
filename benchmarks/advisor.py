"""The advisor's accuracy beside its baselines, and its speed. FULL=1 uses every summary."""

import os
import random
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

import stormplan
from benchmarks.harness import STORMPLAN, Report, command, shared
from stormplan.client import Client
from stormplan.model.advice import Exemplar, duties_of
from stormplan.model.language import language_of, lexicon
from stormplan.model.situation import Declaration, Situation
from stormplan_advisor import comparison, telling, words
from stormplan_advisor.grading import evaluation, scores
from stormplan_advisor.grading.bayes import Codes
from stormplan_advisor.reference import Reference
from stormplan_advisor.training import corpus, rebuild

OVERLAP = {"adventure": (0.31, 0.39), "filmfest": (0.19, 0.34), "realsumm": (0.46, None)}
"""Kappa and link F1 of word overlap, from the data's README."""
PLANS = {"zh/guangdong": "II", "zh/hainan": "II", "en/gujarat": None}
OMITTED = 0.3
FILLERS = {
    "en": ["The wind reached gale force at dusk.", "Heavy rain flooded several streets."],
    "zh": ["傍晚风力明显增大。", "暴雨造成多条街道积水。"],
}


def run(report: Report) -> None:
    data = shared() / "data" / "retellings"
    with stormplan.connect() as sp:
        recalls(report, sp, data)
        omissions(report, sp)
        plan_omissions(report, sp)
    grades(report, data)
    speed(report, data)


def recalls(report: Report, sp: Client, data: Path) -> None:
    full = bool(os.environ.get("FULL"))
    for name, most in ("adventure", None), ("filmfest", 2), ("realsumm", 1):
        given, found, shares, right, links = [], [], [], 0, 0
        for segments, rows in corpus.stories(data, name, None if full else most):
            texts = [corpus.lines(row["retelling"]) for row in rows]
            marking = sp.advisor.advise(corpus.lines(segments), texts, lines=True)
            for row, feedback in zip(rows, marking.feedback, strict=True):
                given += [at in row["present"] for at in range(len(segments))]
                found += [at in feedback.present for at in range(len(segments))]
                shares.append((feedback.score, len(row["present"]) / len(segments)))
                raters = {tuple(link) for link in row["links"] or ()}
                right += len(raters.intersection(feedback.links))
                links += len(raters) + len(feedback.links)
        figures = {"kappa": kappa(given, found), "link F1": 2 * right / links}
        bounds = {"kappa": (0.52, 0.65), "link F1": (0.58, 0.70)}
        for (measure, value), baseline in zip(figures.items(), OVERLAP[name], strict=True):
            if name == "adventure":
                report.must(f"{name}: {measure}", value, at_least=bounds[measure][0])
                report.aim(f"{name}: {measure}", value, at_least=bounds[measure][1])
            elif baseline:
                report.figure(f"{name} (tuned on): {measure}", value, f"vs {baseline}")
        report.figure(f"{name}: the score's r", float(np.corrcoef(np.transpose(shares))[0, 1]))


def kappa(given: Sequence[bool], found: Sequence[bool]) -> float:
    a, b = np.mean(given), np.mean(found)
    chance = a * b + (1 - a) * (1 - b)
    return float((np.mean(np.equal(given, found)) - chance) / (1 - chance))


def grades(report: Report, data: Path) -> None:
    """Leave one prompt out. Events are left out too: they decide only who did what to whom."""
    reader, most = rebuild.plain_reader(), None if os.environ.get("FULL") else 300
    classes, rows = [], []
    for segments, some in corpus.stories(data, "commonlit", most):
        reference = Reference(Exemplar(text=corpus.lines(segments)), True, reader)
        told = (telling.read(reference, row["retelling"]) for row in some)
        classes.append((reference, [comparison.compare(reference, one) for one in told]))
        rows += some
    measured = np.array([scores.measures(ref, one) for ref, some in classes for one in some])
    given = np.array([row["grade"] for row in rows])
    prompts = np.repeat(np.arange(len(classes)), [len(some) for _, some in classes])
    texts = [" ".join(row["retelling"]) for row in rows]
    lengths = np.array([words.length(text) for text in texts])
    medians = np.array([np.median(lengths[prompts == one]) for one in range(len(classes))])

    def advisor(known: Codes, held: Codes) -> Codes:
        weights = rebuild.summary_weights(measured[known], [rows[at] for at in known])
        reference, compared = classes[prompts[held[0]]]
        values = scores.scores(reference, compared, "summary", weights)
        return np.searchsorted(scores.CUTS["summary"], values, "right")

    methods = {
        "advisor": advisor,
        **evaluation.baselines(texts, given),
        "word count over the class's median": evaluation.by_rank(lengths / medians[prompts], given),
    }
    ours, *others = evaluation.cross_validated(methods, given, prompts)
    for one in (ours, *others):
        report.figure(f"summaries, {one.method}", one.exact, f"tau-b {one.tau_b:.2f}")
    report.must("summaries: same grade", ours.exact, at_least=0.63)
    report.aim("summaries: same grade", ours.exact, at_least=0.72)
    report.must("summaries: lead", ours.exact - max(one.exact for one in others), at_least=0)
    print("  confusion, a row for each given grade from poor:", ours.confusion)


class Alarms:
    def __init__(self) -> None:
        self.omitted: list[bool] = []
        self.reported: list[bool] = []

    def add(self, sp: Client, exemplar: Exemplar, sentences: Sequence[str], trials: int) -> None:
        """Omit some duties, add idle sentences, and run every third sentence into the next."""
        chance, language = random.Random(0), language_of(sentences[0])
        kept = [
            [at for at in range(len(sentences)) if chance.random() > OMITTED] for _ in range(trials)
        ]
        texts = []
        for some in kept:
            joint = "，" if language == "zh" else ", and "
            told = [sentences[at] for at in some]
            joined = (s[:-1] + joint if n % 3 == 0 else s + " " for n, s in enumerate(told))
            texts.append(" ".join([FILLERS[language][0], "".join(joined), FILLERS[language][1]]))
        marking = sp.advisor.advise(exemplar, texts)
        for some, feedback in zip(kept, marking.feedback, strict=True):
            for at in range(len(sentences)):
                (self.reported if at in some else self.omitted).append(at not in feedback.present)

    def judge(self, report: Report, name: str) -> None:
        report.must(f"{name}: omitted duties found", float(np.mean(self.omitted)), at_least=0.9)
        report.must(f"{name}: reported duties flagged", float(np.mean(self.reported)), at_most=0.1)


def omissions(report: Report, sp: Client, tuned: bool = False) -> None:
    stored = Path(__file__).with_name("reworded_duties.toml").read_text("utf-8")
    alarms = {"en": Alarms(), "zh": Alarms()}
    for agency in tomllib.loads(stored)["agency"]:
        if agency.get("tuned", False) == tuned:
            duties, sentences = zip(*agency["duties"], strict=True)
            exemplar = Exemplar(text="\n".join(duties), kind="duties")
            alarms[language_of(duties[0])].add(sp, exemplar, sentences, 12)
    for language, found in alarms.items():
        found.judge(report, f"freely reworded, {language}")


def plan_omissions(report: Report, sp: Client) -> None:
    """From the plan's file to the advice, with verbs swapped for synonyms by rule."""
    alarms = {"en": Alarms(), "zh": Alarms()}
    for name, level in PLANS.items():
        folder, stem = name.split("/")
        file = min((shared() / "data" / "plans" / folder).glob(f"*{stem}*"))
        review = sp.compiler.open_review(file.read_bytes(), file.name)
        declared = Declaration(level=level or review.reading.ladders[0].levels[-1])
        task = sp.compiler.compile(review, Situation(declarations=(declared,)))
        actors = [step.actor for step in task.steps if step.duty.modality == "must" and step.actor]
        for actor in [one for one in dict.fromkeys(actors) if 6 <= actors.count(one) <= 25][:5]:
            exemplar = duties_of(task, actor)
            sentences = [reworded(one.text, one.verb) for one in exemplar.segments]
            alarms[task.language].add(sp, exemplar, sentences, 3)
    for language, found in alarms.items():
        found.judge(report, f"whole plans, {language}")


def reworded(duty: str, verb: str) -> str:
    language = language_of(duty)
    groups: Iterable[list[str]] = lexicon(language, "verbs")["synonyms"]
    others = [word for group in groups if verb.lower() in group for word in group]
    if language == "en":
        others += sorted(words.thesaurus().synonyms(words.lemma(verb)))
    told = duty.replace(verb, next((one for one in others if one != verb.lower()), verb), 1)
    return f"我单位已{told}。" if language == "zh" else f"Our teams managed to {told}."


def speed(report: Report, data: Path) -> None:
    segments, rows = corpus.stories(data, "adventure")[0][0], corpus.stories(data, "adventure")
    spoken = [
        word for _, some in rows for row in some for word in " ".join(row["retelling"]).split()
    ]
    with tempfile.TemporaryDirectory() as scratch:
        exemplar, folder = Path(scratch) / "story.txt", Path(scratch) / "class"
        exemplar.write_text(" ".join(segments), "utf-8")
        folder.mkdir()
        for at in range(30):
            (folder / f"{at}.txt").write_text(" ".join(spoken[300 * at :][:300]), "utf-8")
        cost = command(STORMPLAN, "advise", exemplar, folder, "--json")
        report.must("30 retellings of 300 words, cold", cost.seconds, "s", at_most=20)
        report.aim("30 retellings of 300 words, cold", cost.seconds, "s", at_most=5)
        report.figure("  processor time", cost.cpu_seconds, "s")
        report.figure("  peak memory", cost.peak_mb, "MB")
