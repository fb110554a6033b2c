"""The whole job: compare, grade and advise; or learn a teacher's grades."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.advice import (
    GRADES,
    Approach,
    Assignment,
    Exemplar,
    Feedback,
    Grade,
    Marking,
    Retelling,
    TrainedGrader,
)
from stormplan_advisor import advice, comparison, passages, telling
from stormplan_advisor.comparison import Comparison
from stormplan_advisor.grading import bayes, scores
from stormplan_advisor.matching.fitted import weights
from stormplan_advisor.reader import Reader
from stormplan_advisor.reference import Reference, check_size

MAX_RETELLINGS = 10_000
MAX_TOTAL = 10_000_000
MAX_PAIRS = 10**9
"""The retellings' characters times the exemplar's segments, by which memory grows."""
MAX_WORKERS = 4
FEWEST_GRADED = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    exemplar: Exemplar
    retellings: tuple[Retelling, ...] = ()
    lines: bool = False
    assignment: Assignment | None = None
    approach: Approach | None = None
    grader: bytes | None = None


def mark(job: Job, reader: Reader, check: Callable[[], object]) -> Marking:
    reference = _reference(job, reader)
    grader = None if job.grader is None else bayes.Grader.loads(job.grader, reference)
    if grader:
        job = replace(job, assignment=grader.assignment, approach=grader.approach)
    compared, asked, values = _compare(job, reference, check)
    ranked = grader.ranking if grader else advice.ranking(reference, compared)
    feedback = []
    for retelling, one, value in zip(job.retellings, compared, values, strict=True):
        grade = scores.grade(reference, value, asked, one)
        if grader and value:
            odds = grader.bayes.odds(bayes.codes(reference, one)[None], np.array([value]))
            grade = GRADES[int(odds.argmax())]
        said = advice.advise(reference, one, grade, ranked, job.lines)
        feedback.append(_feedback(reference, retelling.name, one, grade, value, said))
    numbers = reference.numbers
    return Marking(
        exemplar=reference.exemplar,
        language=reference.language,
        assignment=asked,
        events=tuple(replace(one, segment=numbers[one.segment]) for one in reference.events),
        important=tuple(numbers[at] for at in ranked[: advice.IMPORTANT]),
        feedback=tuple(feedback),
    )


def train(job: Job, reader: Reader, check: Callable[[], object]) -> TrainedGrader:
    from stormplan_advisor.grading import evaluation

    if ungraded := [one.name or "a retelling" for one in job.retellings if not one.grade]:
        raise BadInput(f"{ungraded[0]}: has no grade; give one of {', '.join(GRADES)}")
    given = np.array([GRADES.index(one.grade) for one in job.retellings if one.grade])
    if len(given) < FEWEST_GRADED or len(set(given.tolist())) < 2:
        raise BadInput(f"training needs at least {FEWEST_GRADED} retellings, of two grades or more")
    reference = _reference(job, reader)
    compared, asked, values = _compare(job, reference, check)
    features, scored = np.array([bayes.codes(reference, one) for one in compared]), np.array(values)
    default = np.array(
        [
            GRADES.index(scores.grade(reference, v, asked, one))
            for v, one in zip(values, compared, strict=True)
        ]
    )

    def learned(known: bayes.Codes, held: bayes.Codes) -> bayes.Codes:
        model = bayes.Bayes.fit(features[known], scored[known], given[known])
        predicted: bayes.Codes = model.odds(features[held], scored[held]).argmax(axis=1)
        return predicted

    methods: dict[str, evaluation.Predict] = {
        "Naive Bayes": learned,
        "default grade": lambda _, held: default[held],
        **evaluation.baselines([one.text for one in job.retellings], given),
    }
    grader = bayes.Grader(
        bayes.Bayes.fit(features, scored, given),
        bayes.digest(reference),
        asked,
        job.approach or "stormplan",
        advice.ranking(reference, compared),
    )
    agreements = evaluation.cross_validated(methods, given, evaluation.stratified(given))
    return TrainedGrader(model=grader.dumps(), agreements=tuple(agreements))


def _reference(job: Job, reader: Reader) -> Reference:
    total = sum(len(retelling.text) for retelling in job.retellings)
    if len(job.retellings) > MAX_RETELLINGS or total > MAX_TOTAL:
        raise BadInput(
            f"one request holds at most {MAX_RETELLINGS:,} retellings and {MAX_TOTAL:,} "
            "characters; split it"
        )
    for retelling in job.retellings:
        check_size(retelling.text, retelling.name or "a retelling")
    reference = Reference(job.exemplar, job.lines, reader)
    if total * len(reference) > MAX_PAIRS:
        raise BadInput(
            f"against {len(reference):,} segments, one request holds at most "
            f"{MAX_PAIRS // len(reference):,} characters; split it"
        )
    return reference


def _compare(
    job: Job, reference: Reference, check: Callable[[], object]
) -> tuple[list[Comparison], Assignment, list[float]]:
    def compare(retelling: Retelling) -> Comparison:
        check()
        told = telling.read(reference, passages.segments(retelling.text, job.lines))
        return comparison.compare(reference, told, job.approach or "stormplan")

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS)) as pool:
        compared = list(pool.map(compare, job.retellings))
    asked = job.assignment or scores.assignment(reference, [one.told.length for one in compared])
    return compared, asked, scores.scores(reference, compared, asked, weights())


def _feedback(
    reference: Reference, name: str, one: Comparison, grade: Grade, score: float, said: list[str]
) -> Feedback:
    numbers = reference.numbers
    findings = (
        replace(f, segment=numbers[f.segment], other=None if f.other is None else numbers[f.other])
        for f in one.findings
    )
    return Feedback(
        file=name,
        grade=grade,
        score=score,
        present=tuple(numbers[at] for at in one.present),
        links=tuple((told, numbers[at]) for told, at in one.links),
        advice=tuple(said),
        alert=grade == "poor",
        findings=tuple(findings),
        events=tuple(one.events),
        segments=tuple(one.told.segments),
    )
