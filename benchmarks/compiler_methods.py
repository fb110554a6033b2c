"""The two methods on the duty keys, and on how-to texts whose domains people wrote."""

import json
import re
import runpy
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import get_args

import stormplan
from benchmarks.harness import Report, shared
from stormplan.client import Client
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Method, Task
from stormplan_compiler.words import stem, stems

Counts = Counter[str]


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        for method in get_args(Method):
            keys, texts = Counts(), Counts()
            for key in sorted((shared() / "data/keys").glob("*.json")):
                keys.update(_key(sp, key, method))
            for text in sorted((shared() / "data/text2pddl").glob("*/text.txt")):
                texts.update(_how_to(sp, text.parent, method))
            for name, counts, whole in (
                ("own level's duties held", keys, "own"),
                ("lower levels' duties held or replaced", keys, "lower"),
                ("lower levels' duties replaced", keys, "lower"),
                ("steps that are conditional, planned outright", keys, "steps"),
                ("steps that follow another", keys, "steps"),
                ("actions whose text step gives a step", texts, "actions"),
                ("actions whose verb is found there", texts, "actions"),
                ("causal pairs enforced", texts, "pairs"),
                ("causal pairs reversed", texts, "pairs"),
            ):
                share = 100 * counts[name] / max(counts[whole], 1)
                report.figure(f"{method}: {name}", share, f"% of {counts[whole]}")
            report.figure(f"{method}: schemas a plan", keys["schemas"] / keys["tasks"])
            report.figure(f"{method}: schemas a how-to text", texts["schemas"] / texts["tasks"])


def _key(sp: Client, path: Path, method: Method) -> Iterator[str]:
    """Yield a count for each required label, at the level that it is under and each above."""
    tool = runpy.run_path(str(shared() / "tools/score_duties.py"))
    key = json.loads(path.read_bytes())
    document = shared() / "data" / key["document"]
    review = sp.compiler.open_review(document.read_bytes(), document.name)
    ladder = next(one for one in review.reading.ladders if one.hazard in ("typhoon", None))
    ranks = {tool["level_name"](level): rank for rank, level in enumerate(ladder.levels)}
    duties = [asdict(duty) for duty in review.duties]
    labels = [
        (
            ranks[tool["level_name"](label["level"])],
            {duty["id"] for duty in duties if tool["is_right"](duty, label)},
        )
        for label in key["duties"]
        if label["level"] and not label.get("optional")
    ]
    for rank, level in enumerate(ladder.levels):
        declaration = Declaration(hazard="typhoon", level=level)
        task = sp.compiler.compile(review, Situation(declarations=(declaration,)), method)
        shown = (*task.steps, *task.restrictions, *(waiting.step for waiting in task.waiting))
        held, aside = {step.duty.id for step in shown}, {one.duty.id for one in task.set_aside}
        for own, found in labels:
            if own == rank:
                yield from ["own", "own level's duties held"][: 1 + bool(found & (held | aside))]
            elif own < rank:
                yield "lower"
                yield from ["lower levels' duties held or replaced"] * bool(found & (held | aside))
                yield from ["lower levels' duties replaced"] * bool(
                    found & aside and not found & held
                )
        waits = {waiting.step.duty.id for waiting in _ours(sp, review, declaration).waiting}
        yield from ["steps"] * len(task.steps)
        conditional = sum(step.duty.id in waits for step in task.steps)
        yield from ["steps that are conditional, planned outright"] * conditional
        yield from ["steps that follow another"] * len({link.after for link in task.links})
    yield from ["tasks", *["schemas"] * task.domain.count("(:action ")]


def _ours(sp: Client, review: Review, declaration: Declaration) -> Task:
    return sp.compiler.compile(review, Situation(declarations=(declaration,)))


def _how_to(sp: Client, folder: Path, method: Method) -> Iterator[str]:
    text = (folder / "text.txt").read_bytes()
    review = sp.compiler.open_review(text, "text.txt")
    task = sp.compiler.compile(review, method=method)
    yield from ["tasks", *["schemas"] * task.domain.count("(:action ")]

    # The numbered step of the article in which each sentence stands.
    parts = re.split(r"(?m)^(\d+)\. ", text.decode(errors="replace"))
    article = {
        int(n): "".join(part.split()) for n, part in zip(parts[1::2], parts[2::2], strict=True)
    }
    steps, verbs = defaultdict(set), defaultdict(set)
    for step in (*task.steps, *task.restrictions, *(waiting.step for waiting in task.waiting)):
        quote = "".join(step.duty.quote.split())[:40]
        for number in [number for number, part in article.items() if quote in part][:1]:
            steps[number].add(step.id)
            verbs[number].update(stems(step.duty.action))
    sources = {
        name.lower(): {int(number) for number in re.findall(r"\d+", numbers)}
        for name, numbers in re.findall(
            r"\(:action +([\w-]+) *;(.*)", (folder / "action_step_map.txt").read_text("utf-8")
        )
    }
    for name, numbers in sources.items():
        verb = stem(re.split("[_-]", name)[0])
        yield from ["actions"] * bool(numbers)
        yield from ["actions whose text step gives a step"] * any(steps[n] for n in numbers)
        yield from ["actions whose verb is found there"] * any(verb in verbs[n] for n in numbers)

    earlier = _earlier(task)
    for first, second in _causal_pairs(folder):
        if (a := sources.get(first)) and (b := sources.get(second)) and not a & b:
            ones, others = (set().union(*(steps[n] for n in numbers)) for numbers in (a, b))
            forward = any(earlier[step] & ones for step in others)
            yield "pairs"
            yield from ["causal pairs enforced"] * forward
            backward = any(earlier[step] & others for step in ones)
            yield from ["causal pairs reversed"] * (backward and not forward)


def _earlier(task: Task) -> dict[str, set[str]]:
    """Return all the steps that each one must follow, directly or not."""
    direct: dict[str, set[str]] = defaultdict(set)
    earlier: dict[str, set[str]] = defaultdict(set)
    for link in task.links:
        direct[link.after].add(link.before)
    for step in list(direct):
        queue = list(direct[step])
        for before in queue:
            if before not in earlier[step]:
                earlier[step].add(before)
                queue += direct[before]
    return earlier


def _causal_pairs(folder: Path) -> set[tuple[str, str]]:
    """Return the actions of a gold plan where the earlier adds a predicate that the later needs."""
    # Some of these domains are too loose for a PDDL reader, and only predicates' names are needed.
    domain = re.sub(r";.*|\(not\s*\([^()]*\)\s*\)", "", (folder / "domain.pddl").read_text("utf-8"))
    adds, needs = {}, {}
    for action in domain.lower().split("(:action")[1:]:
        before, _, effect = action.partition(":effect")
        name, precondition = before.split()[0], before.partition(":precondition")[2]
        needs[name], adds[name] = (
            set(re.findall(r"\(\s*([\w-]+)", part)) - {"and", "or"}
            for part in (precondition, effect)
        )
    pairs = set()
    for plan in (folder / "plans").iterdir():
        names = re.findall(r"(?m)^([\w-]+) \(", plan.read_text("utf-8").lower())
        known = [name for name in names if name in adds]
        pairs |= {(a, b) for a, b in combinations(known, 2) if adds[a] & needs[b]}
    return pairs
