"""What the three benchmarks have in common."""

import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from stormplan.errors import BadInput
from stormplan_planner.following.alignment.decoding import Search
from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.training import Training
from stormplan_planner.following.alignment.world import Demonstration

Row = dict[str, Any]
Tally = Mapping[str, tuple[float, float]]
"""For each metric, its numerator and denominator, so that folds can be pooled."""


class Benchmark(Protocol):
    training: Training
    search: Search

    @property
    def folds(self) -> Sequence[Any]: ...

    def demonstrations(self, fold: Any) -> Iterable[Demonstration]:
        """Return a fold's training examples; with None, all that may be trained on."""

    def test(self, fold: Any, model: Model, search: Search) -> Tally: ...


def read_rows(path: Path) -> list[Row]:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return [json.loads(line) for line in data.splitlines() if line.strip()]
    except (OSError, EOFError, ValueError) as error:
        raise BadInput(f"{path}: {getattr(error, 'strerror', None) or error}") from None
