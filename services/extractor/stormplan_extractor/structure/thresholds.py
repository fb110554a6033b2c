"""How grave the weather in a text is, read as the compiler will read it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from stormplan.model.passage import LANDFALL, Passage, cue
from stormplan_extractor.structure.words import Words

Threshold = dict[str, float]
"""By `wind`, `hours`, `distance` and so on, each signed so that the greater is the graver."""

_LONGEST = 600


@lru_cache(1024)
def passage_of(text: str) -> Passage:
    return Passage(text[:_LONGEST])


def threshold_of(text: str) -> Threshold:
    passage = passage_of(text)
    found = defaultdict(list)
    for mention in passage.mentions:
        kind, name = mention.kind, mention.name
        if kind in ("wind", "class", "implied wind") and name != "loose":
            found["wind"].append(0 if passage.says("below", mention) else mention.low)
        elif (kind == "hours" and name != "period") or name == "implied":
            found["hours"].append(mention.high if name == "past" else -mention.high)
        elif kind == "distance":
            found[kind].append(-mention.high)
        elif kind in ("warning", "measure", "rain", "impact") and "response" not in name:
            found[kind].append(mention.low)
    if cue("observed").search(passage.text) and not cue("forecast").search(passage.text):
        found.setdefault("hours", [0])
    return {name: min(values) for name, values in found.items()}


def graver(later: Threshold, earlier: Threshold) -> int:
    """Return 1 if `later` is the graver, -1 if `earlier` is, and 0 if nothing tells."""
    votes = {n: (later[n] > earlier[n]) - (later[n] < earlier[n]) for n in later.keys() & earlier}
    # Verbs of impact vary with the writer's style, so they only break a tie.
    total = 2 * sum(votes.values()) - votes.get("impact", 0)
    return (total > 0) - (total < 0)


def trend(thresholds: Sequence[Threshold]) -> int:
    """Return more than 0 if they grow graver on the whole, and less than 0 if milder."""
    return sum(graver(later, earlier) for earlier, later in combinations(thresholds, 2))


def is_weather(text: str, words: Words) -> bool:
    """Whether `text` gives a strength, a warning, or a storm's time or place."""
    if not words.outline("weather").search(text[:_LONGEST]):
        return False
    passage, threshold = passage_of(text), threshold_of(text)
    if threshold.keys() & {"wind", "warning", "rain", "measure"}:
        return True
    if passage.of("class", "cyclone"):
        return bool(threshold or passage.of("sea", "arrival"))
    if threshold.get("impact", 0) >= LANDFALL:
        return len(threshold) > 1 or words.length(text) <= 3
    return bool(
        threshold.keys() & {"hours", "distance"} and words.outline("countdown").search(text)
    )


def is_condition(text: str, words: Words) -> bool:
    """Whether `text` is about the weather, and not about work that the weather times."""
    is_order = words.orders(text) and not words.outline("outlook").match(text)
    if is_order or words.outline("goes_on").search(text) or not is_weather(text, words):
        return False
    passage = passage_of(text)
    subject = re.split("[:;]", passage.text[: passage.mentions[0].start])[-1]
    cues = (words.outline(key).search(text) for key in ("forecast", "countdown"))
    return words.length(subject) <= 4 or any(cues)


def with_label(text: str, label: str, words: Words) -> str:
    """Put a table's header before a cell that says nothing without it, such as "62-88"."""
    labelled = f"{label.rstrip(':：')}: {text}"
    is_foreign = is_weather(label, words) and not re.search(r"\d", text)
    if words.length(text) > 6 or is_foreign or not is_weather(labelled, words):
        return text
    alone, whole = (
        [(m.kind, m.name) for m in passage_of(own).mentions if m.kind not in ("class", "impact")]
        for own in (text, labelled)
    )
    return text if is_weather(text, words) and alone == whole else labelled


def is_timing(text: str) -> bool:
    """Whether `text` says only when or where, and so completes another condition."""
    given = threshold_of(text).keys()
    return bool(given) and given <= {"hours", "distance", "impact"}
