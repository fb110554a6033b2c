"""Every real plan at every level: Fast Downward solves its files, and VAL accepts its plan."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stormplan
from benchmarks.harness import Report, shared
from benchmarks.judges import downward_solves, val_accepts
from stormplan.client import Client
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation


def run(report: Report) -> None:
    documents = [f for f in sorted(shared().glob("data/plans/*/*")) if f.name != "README.md"]
    empty = 0
    with (
        stormplan.connect() as sp,
        tempfile.TemporaryDirectory() as root,
        ThreadPoolExecutor(2) as pool,
    ):
        verdicts = []
        for document in documents:
            review = sp.compiler.open_review(document.read_bytes(), document.name)
            empty += not review.duties
            verdicts += [
                pool.submit(judge, f) for f in write(sp, review, Path(root, document.stem))
            ]
        solved, accepted = zip(*(verdict.result() for verdict in verdicts), strict=True)
    report.must(f"documents with no duties, of {len(documents)}", empty, at_most=0)
    report.must(
        f"levels that Fast Downward fails, of {len(solved)}", solved.count(False), at_most=0
    )
    report.must(f"plans that VAL rejects, of {len(accepted)}", accepted.count(False), at_most=0)


def write(sp: Client, review: Review, root: Path) -> Iterator[Path]:
    """Write a folder for each level of each hazard, or one for a document without levels."""
    declarations = [
        Declaration(hazard=ladder.hazard, level=level)
        for ladder in review.reading.ladders
        for level in ladder.levels
    ]
    for number, declaration in enumerate(declarations or [Declaration()]):
        situation = Situation(declarations=(declaration,))
        task = sp.compiler.compile(review, situation)
        actions = "\n".join(sp.planner.schedule(task, situation).actions)
        folder = root / str(number)
        folder.mkdir(parents=True)
        files = {"domain.pddl": task.domain, "problem.pddl": task.problem, "plan.txt": actions}
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        yield folder


def judge(folder: Path) -> tuple[bool, bool]:
    files = (folder / name for name in ("domain.pddl", "problem.pddl", "plan.txt"))
    return downward_solves(folder), val_accepts(*files)
