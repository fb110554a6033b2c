"""Level assessment against the keys' scenarios, and on plans that shaped no rule."""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

import stormplan
from benchmarks.harness import Report, shared
from stormplan.client import Client
from stormplan.model.assessment import Assessment

Outcome = tuple[bool, bool]
"""Whether the level is right, and whether it is too low in silence."""


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        _report(report, "unseen plans", _unseen(sp), 75)
        keys = _keys(sp)
    _report(report, "keys", keys, 85)
    report.aim("keys: right level", _share(keys), "%", at_least=100)


def _keys(sp: Client) -> list[Outcome]:
    outcomes = []
    for path in sorted((shared() / "data/keys").glob("*.json")):
        key = json.loads(path.read_text("utf-8"))
        document = shared() / "data" / key["document"]
        reading = sp.extractor.read(document.read_bytes(), document.name, duties=False)
        for scenario in key["scenarios"]:
            found = sp.compiler.assess(reading, scenario["situation"])
            names = [scenario["level"], *scenario.get("also", ())]
            outcomes.append(_outcome(found, names, scenario["why"]))
    return outcomes


def _unseen(sp: Client) -> list[Outcome]:
    outcomes = []
    plans = tomllib.loads(Path(__file__).with_name("unseen_plans.toml").read_text("utf-8"))
    for name, plan in plans.items():
        reading = sp.extractor.read(plan["text"].encode(), name, duties=False)
        for situation, names in plan["situations"].items():
            outcomes.append(_outcome(sp.compiler.assess(reading, situation), names or [None]))
    return outcomes


def _outcome(found: Assessment, names: Sequence[str | None], why: str = "") -> Outcome:
    """A level that is too low is no silence if one of its triggers, with `why`, is unjudged."""
    if found.level in names or names[0] is None:
        return found.level in names, False
    levels = [judgement.trigger.level for judgement in found.judgements]
    right = [j.trigger for j in found.judgements if j.trigger.level in names]
    is_higher = bool(right) and found.level in levels[: levels.index(right[0].level)]
    quotes = [trigger.quote for trigger in right if trigger.quote != trigger.level]
    is_shown = any(why in quote and quote in found.unjudged for quote in quotes)
    return False, not (is_higher or is_shown)


def _share(outcomes: list[Outcome]) -> float:
    return 100 * sum(is_right for is_right, _ in outcomes) / len(outcomes)


def _report(report: Report, name: str, outcomes: list[Outcome], least: float) -> None:
    report.must(f"{name}: right level", _share(outcomes), "%", at_least=least)
    report.must(f"{name}: lower level in silence", sum(s for _, s in outcomes), at_most=0)
