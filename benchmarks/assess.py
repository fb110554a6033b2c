"""Level assessment against the keys' scenarios, and its cost and that of review files."""

import json
from dataclasses import replace
from functools import partial

import stormplan
from benchmarks.harness import ROOT, STORMPLAN, Report, command, shared, side_by_side
from stormplan.client import Client
from stormplan.model.review import Review


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        _accuracy(report, sp)
        _review_files(report, sp)
    example = ROOT / "examples" / "uscg_165_781.md"
    large = shared() / "data/plans/zh/guangdong.txt"
    for document, situation in ((example, "Gales in 20 hours"), (large, "13级台风40小时后登陆")):
        cost = command(STORMPLAN, "assess", document, "--situation", situation, "--json")
        report.figure(f"assess {document.name}, from a cold start", cost.seconds, "s")
        report.figure("  peak memory", cost.peak_mb, "MB")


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
        again = partial(sp.compiler.assess, reading, key["scenarios"][0]["situation"])
        seconds = side_by_side({"warm": again})["warm"]
        report.figure(f"assess {document.name}, warm", seconds * 1000, "ms")
    report.must("scenarios with the right level", 100 * right / total, "%", at_least=85)
    report.aim("scenarios with the right level", 100 * right / total, "%", at_least=100)
    report.must("scenarios given a lower level in silence", silent, at_most=0)


def _review_files(report: Report, sp: Client) -> None:
    document = shared() / "data/plans/zh/guangdong.txt"
    usual = sp.compiler.open_review(document.read_bytes(), document.name).reading
    copies = (replace(duty, id=f"{duty.id}-{n}") for n in range(10) for duty in usual.duties)
    for reading in (usual, replace(usual, duties=tuple(copies))):
        review, size = Review(reading=reading), f"{len(reading.duties):,} duties"
        for format in ("csv", "yaml", "xlsx"):
            files: list[bytes] = []
            export = partial(sp.compiler.export_review, review, format)
            seconds = side_by_side(
                {
                    "write": lambda: files.append(export()),  # noqa: B023
                    "read": lambda: sp.compiler.open_review(files[0], "-"),  # noqa: B023
                },
                runs=1,
            )
            for step, value in seconds.items():
                report.figure(f"{step} a review of {size} as {format}", value, "s")
        edition = Review(reading=replace(reading, duties=reading.duties[1:]))
        compare = partial(sp.compiler.diff_editions, review, edition)
        report.figure(f"diff two editions of {size}", side_by_side({"": compare}, 1)[""], "s")
