"""Training and testing on a benchmark's folds, with the two published ablations."""

import time
from collections import defaultdict
from pathlib import Path

from stormplan.errors import BadInput
from stormplan_planner.following.alignment.decoding import GREEDY
from stormplan_planner.following.alignment.training import train
from stormplan_planner.following.worlds.benchmark import Benchmark
from stormplan_planner.following.worlds.crossblock import Crossblock
from stormplan_planner.following.worlds.maptask import MapTask
from stormplan_planner.following.worlds.sail import Sail

WORLDS = "sail", "sail-zh", "maptask", "crossblock"


def open_benchmark(world: str, folder: Path) -> Benchmark:
    try:
        match world:
            case "sail" | "sail-zh":
                return Sail(folder, "zh" if world == "sail-zh" else "en")
            case "maptask":
                return MapTask(folder)
            case "crossblock":
                return Crossblock(folder)
    except (KeyError, IndexError, TypeError) as error:
        raise BadInput(f"{folder}: not the data of {world}: {error!r}") from None
    raise BadInput(f"there is no world {world!r}; use {', '.join(WORLDS)}")


def evaluate(benchmark: Benchmark, ablations: bool = False) -> dict[str, dict[str, float]]:
    """Return each system's percentages, pooled over the folds, and the seconds of training."""
    tallies: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    seconds = 0.0
    for fold in benchmark.folds:
        start = time.perf_counter()
        shown = list(benchmark.demonstrations(fold))
        model = train(shown, benchmark.training)
        seconds += time.perf_counter() - start
        systems = {"model": (model, benchmark.search)}
        if ablations:
            bare = train(shown, benchmark.training, grounded=False)
            systems["without planning"] = model, GREEDY
            systems["without grounding graphs"] = bare, benchmark.search
        for system, parts in systems.items():
            for metric, tally in benchmark.test(fold, *parts).items():
                tallies[system][metric].append(tally)
    figures = {
        system: {
            metric: round(100 * sum(a for a, _ in folds) / max(1, sum(b for _, b in folds)), 1)
            for metric, folds in metrics.items()
        }
        for system, metrics in tallies.items()
    }
    figures["model"]["training seconds"] = round(seconds, 1)
    return figures
