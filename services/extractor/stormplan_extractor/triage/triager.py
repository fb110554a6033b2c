"""Linear heads over what `features.see` gives."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.triage import Category, Triage
from stormplan_extractor.engine import Engine, limit
from stormplan_extractor.tagging.runtime import read_manifest
from stormplan_extractor.tagging.scheme import Floats
from stormplan_extractor.triage import gazetteer
from stormplan_extractor.triage.features import Seen, see

SHIPPED = Path(__file__).parents[1] / "models" / "triage"
CATEGORIES: tuple[Category, ...] = get_args(Category)
MISSING = CATEGORIES.index("missing_or_found_people")
REQUEST = CATEGORIES.index("requests_or_urgent_needs")

Weights = Mapping[str, Floats]
"""Of the message's scores, column 0 is informative, 1 urgent, and the rest the categories."""


class Triager:
    def __init__(self, engine: Engine, folder: Path = SHIPPED) -> None:
        if read_manifest(folder)["encoder"] != engine.model.manifest["encoder"]:
            raise BadInput(
                f"{folder}: trained on another encoder; run `stormplan train triage --model DIR`, "
                "and name its result in STORMPLAN_TRIAGE_MODEL"
            )
        with np.load(folder / "weights.npz") as stored:
            self._weights = {name: value.astype(np.float32) for name, value in stored.items()}
        self._engine = engine

    def triage(
        self,
        texts: Sequence[str],
        near: gazetteer.Point | None = None,
        bulk: bool = False,
        check: Callable[[], object] = lambda: None,
    ) -> list[Triage]:
        if near and not (abs(near[0]) <= 90 and abs(near[1]) <= 360):
            raise BadInput(f"{near} is no latitude and longitude")
        limit(texts)
        texts = [unicodedata.normalize("NFC", text) for text in texts]
        found = []
        for row, names in self._engine.queue.map(self._judge, texts, bulk, check):
            triage = Triage(
                # A call for help is never filtered out.
                informative=bool(row[:2].max() > 0),
                category=CATEGORIES[row[2:].argmax()],
                urgency=round(urgency(row), 3),
                places=gazetteer.placed(names, near),
            )
            found.append(triage)
        return found

    def _judge(self, texts: list[str]) -> list[tuple[Floats, list[str]]]:
        seen = zip(texts, see(self._engine.model.tagger, texts), strict=True)
        return [(scores(self._weights, one), names(self._weights, text, one)) for text, one in seen]


def scores(weights: Weights, seen: Seen) -> Floats:
    rarity = weights["rarity"][seen.terms]
    words = rarity @ weights["terms"][seen.terms] / np.linalg.norm(rarity)
    row: Floats = seen.pooled @ weights["pooled"] + words + weights["bias"]
    return row


def urgency(row: Floats) -> float:
    """Return the chance of a call for help; up to a half for a report that someone is missing."""
    odds = np.exp(row[2:] - row[2:].max())
    missing = odds[MISSING] / odds.sum() / 2 if row[0] > 0 else 0
    return float(max(1 / (1 + np.exp(-row[1])), missing))


def names(weights: Weights, text: str, seen: Seen) -> list[str]:
    """Return the places that the text names, each once."""
    odds = seen.states @ weights["states"] + weights["contexts"][seen.contexts].sum(1)
    spans: list[tuple[int, int]] = []
    for (start, end), score in zip(seen.words, odds, strict=True):
        if score <= 0:
            continue
        joins = spans and text[spans[-1][1] : start] in (" ", "-", ". ", ".")
        if joins and not _apart(text, spans[-1], (start, end)):
            start = spans.pop()[0]
        spans.append((start, end))
    spans += gazetteer.chinese_names(text)
    return list(dict.fromkeys(text[start:end] for start, end in sorted(spans)))


def _apart(text: str, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """ "Houston Texas" is two places; "Puerto Rico" and "St. Croix" are one each."""
    if gazetteer.sites(text[first[0] : second[1]]):
        return False
    if "." in text[first[1] : second[0]]:
        return len(text[first[0] : first[1]]) > 3
    largest = [gazetteer.sites(text[start:end])[:1] for start, end in (first, second)]
    return all(own and own[0].people > 100_000 for own in largest)
