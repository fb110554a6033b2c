"""The alignment model on SAIL, the Map Task and Crossblock. FULL=1 adds ablations and Mandarin."""

import os

from benchmarks.harness import Report, shared
from stormplan_planner.following.worlds.evaluation import evaluate, open_benchmark

TARGETS = {
    ("sail", "sentences"): (65, 72),
    ("sail", "paragraphs"): (20, 36),
    ("maptask", "F1"): (63, 72),
    ("crossblock", "exact, length given"): (65, 80),
}


def run(report: Report) -> None:
    full = bool(os.environ.get("FULL"))
    for world in ("sail", "maptask", "crossblock", *["sail-zh"] * full):
        folder = shared() / "data/instructions" / world.removesuffix("-zh")
        figures = evaluate(open_benchmark(world, folder), ablations=full)
        seconds = figures["model"].pop("training seconds")
        report.must(f"{world}: training, all folds", seconds, "s", at_most=600)
        for system, metrics in figures.items():
            for metric, value in metrics.items():
                name = f"{world}, {system}: {metric}"
                if system == "model" and (bounds := TARGETS.get((world, metric))):
                    report.must(name, value, "%", at_least=bounds[0])
                    report.aim(name, value, "%", at_least=bounds[1])
                else:
                    report.figure(name, value, "%")
