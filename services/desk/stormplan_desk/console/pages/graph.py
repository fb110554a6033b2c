"""Who does what for whom, where and with what, at one level."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from fastapi import APIRouter, Response

from stormplan.model import graph
from stormplan.model.desk.documents import Document
from stormplan.model.task import Step
from stormplan_desk.console.pages.pddl import compiled
from stormplan_desk.console.visit import User, Visit, download
from stormplan_desk.console.wording import typhoon_first, work

router = APIRouter()
EXPORTS = {"jsonld": graph.json_ld, "graphml": graph.graphml}
ROWS = 24
"""As many names as stay readable in one column."""
Related = Mapping[str, Sequence[tuple[str, str, str]]]


class Node(NamedTuple):
    column: int
    type: str
    name: str


@router.get("/plans/{id}/graph")
def knowledge(v: User, id: str) -> Response:
    document = v.sp.desk.document(id)
    at, question = _asked(v, document)
    _, task, at = compiled(v, document, at)
    if v["get"]:
        kind = v.choice("get", list(EXPORTS))
        return download(EXPORTS[kind](graph.graph(task)), f"duties.{kind}")
    related = graph.relations(task)
    understood, steps = graph.answer(question, graph.in_force(task))
    if v["node"]:
        steps = [s for s in steps if any(name == v["node"] for *_, name in related[s.id])]
    levels = [level for ladder in typhoon_first(document.ladders) for level in ladder.levels]
    steps.sort(key=lambda step: (not step.duty.recipient, not step.actor, step.actor or ""))
    folded = not (question or v["node"]) and len(steps) > ROWS
    page = v.paged(steps, ROWS)
    paths = _busiest(_folded(steps, related)) if folded else _unfolded(page.rows, related)
    names = Counter((type, name) for step in steps for _, type, name in set(related[step.id]))
    return v.page(
        "graph",
        document=document,
        at=at,
        understood=understood,
        steps=page,
        folded=folded,
        names=names.most_common(),
        drawing=_drawing(v, at, paths, page.rows, levels),
    )


def _asked(v: Visit, document: Document) -> tuple[str, str]:
    """Return the level that the question names, else the chosen or the most severe one."""
    ladders, at, question = typhoon_first(document.ladders), v["at"], v.usual("q", document)
    if asked := graph.named(question, {level for ladder in ladders for level in ladder.levels}):
        hazards = [ladder.hazard or "" for ladder in ladders if asked[0] in ladder.levels]
        hazard = at.partition("/")[0]
        at = f"{hazard if hazard in hazards else hazards[0]}/{asked[0]}"
        return at, "" if question.casefold() == asked[0].casefold() else question
    if ladders and not at:
        worst = [level for level in ladders[0].levels if level != ladders[0].closing][-1:]
        at = "/".join([ladders[0].hazard or "", *worst])
    return at, question


def _folded(steps: Iterable[Step], related: Related) -> list[list[Node]]:
    """Level, agency, and whom, where or what: each duty is only a line's weight."""
    paths = []
    for step in steps:
        if step.actor:
            agency = Node(1, "agency", step.actor)
            paths.append([Node(0, "level", step.level or ""), agency])
            paths += [
                [agency, Node(2, type, name)]
                for how, type, name in related[step.id]
                if how not in ("actor", "level")
            ]
    return paths


def _unfolded(steps: Iterable[Step], related: Related) -> list[list[Node]]:
    paths = []
    for step in steps:
        paths.append([duty := Node(1, "duty", step.id)])
        paths += [
            [Node(0, type, name), duty]
            if how in ("actor", "level")
            else [duty, Node(2, type, name)]
            for how, type, name in related[step.id]
        ]
    return paths


def _busiest(paths: list[list[Node]]) -> list[list[Node]]:
    """Keep the busiest agencies, and of what they deal with, the busiest of every type."""
    agencies = Counter(node for path in paths for node in path if node.column == 1)
    kept = {node for node, _ in agencies.most_common(ROWS)}
    paths = [path for path in paths if kept & {*path}]
    seen: Counter[str] = Counter()
    ranks = {}
    for node, _ in Counter(path[1] for path in paths if path[1].column == 2).most_common():
        seen[node.type] += 1
        ranks[node] = seen[node.type]
    kept |= {*sorted(ranks, key=ranks.__getitem__)[:ROWS]}
    paths.sort(key=lambda path: -max(agencies[node] for node in path))
    return [[n for n in path if n in kept or (n.name and not n.column)] for path in paths]


def _drawing(
    v: Visit, at: str, paths: list[list[Node]], steps: Iterable[Step], levels: list[str]
) -> dict[str, object]:
    duties = {step.id: step.duty for step in steps}
    nodes = list(dict.fromkeys(node for path in paths for node in path))
    nodes.sort(key=lambda n: levels.index(n.name) if n.type == "level" and n.name in levels else -1)
    ids = {node: f"n{number}" for number, node in enumerate(nodes)}
    edges = Counter(pair for path in paths for pair in pairwise(path))

    def described(node: Node) -> dict[str, object]:
        if node.type != "duty":
            label = v.wording.level(node.name) if node.type == "level" else node.name
            return {"label": label, "href": v.link(node=node.name, q="", at=at)}
        duty = duties[node.name]
        mood = "" if duty.modality == "must" else f"[{v.wording.word(duty.modality, 'modality')}] "
        return {"label": mood + work(duty), "href": f"#duty-{node.name}"}

    return {
        "nodes": [
            {"id": id, "column": node.column, "type": node.type} | described(node)
            for node, id in ids.items()
        ],
        "edges": [
            {"source": ids[source], "target": ids[target], "weight": weight}
            for (source, target), weight in edges.items()
        ],
    }
