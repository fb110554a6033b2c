"""Level assessment against the keys' scenarios."""

import json

import stormplan
from benchmarks.harness import Report, shared
from stormplan.client import Client


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        _accuracy(report, sp)


def _accuracy(report: Report, sp: Client) -> None:
    right, silent, total = 0, 0, 0
    for path in sorted((shared() / "data/keys").glob("*.json")):
        key = json.loads(path.read_text("utf-8"))
        document = shared() / "data" / key["document"]
        reading = sp.extractor.read(document.read_bytes(), document.name, duties=False)
        for scenario in key["scenarios"]:
            found = sp.compiler.assess(reading, scenario["situation"])
            total += 1
            if found.level in (scenario["level"], *scenario.get("also", ())):
                right += 1
            elif scenario["level"]:
                levels = [judgement.trigger.level for judgement in found.judgements]
                is_lower = (
                    found.level is None or found.level in levels[levels.index(scenario["level"]) :]
                )
                silent += is_lower and not any(scenario["why"] in q for q in found.unjudged)
    report.must("scenarios with the right level", 100 * right / total, "%", at_least=85)
    report.aim("scenarios with the right level", 100 * right / total, "%", at_least=100)
    report.must("scenarios given a lower level in silence", silent, at_most=0)
