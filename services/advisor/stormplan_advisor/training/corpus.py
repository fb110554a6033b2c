"""The labelled retellings: `stories.json`, and a JSON Lines file for each set."""

import gzip
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from stormplan.errors import BadInput
from stormplan_advisor.grading.bayes import Codes

Row = dict[str, Any]


def stories(folder: Path, name: str, most: int | None = None) -> list[tuple[list[str], list[Row]]]:
    """Return each exemplar's segments with its retellings, or a fixed sample of `most` of them."""
    rows = defaultdict(list)
    try:
        exemplars = json.loads((folder / "stories.json").read_bytes())
        with gzip.open(folder / f"{name}.jsonl.gz") as file:
            for row in map(json.loads, file):
                rows[row["story"]].append(row)
    except (OSError, ValueError, KeyError) as error:
        raise BadInput(f"{folder}: does not hold the labelled retellings: {error}") from error
    for some in rows.values():
        if name == "commonlit":
            for row, grade in zip(some, quartile_grades([r["score"] for r in some]), strict=True):
                row["grade"] = int(grade)
    return [
        (exemplars[story]["exemplar"], random.Random(0).sample(some, most) if most else some)
        for story, some in sorted(rows.items())
    ]


def quartile_grades(scores: list[float]) -> Codes:
    """Derive four grades from one story's scores; a tie goes to the higher."""
    return np.searchsorted(np.quantile(scores, [0.25, 0.5, 0.75]), scores, "right")


def lines(segments: list[str]) -> str:
    return "\n".join(" ".join(segment.split()) for segment in segments)
