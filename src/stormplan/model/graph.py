"""The duties in force as a graph of agencies, duties, resources, places and levels."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote
from xml.etree import ElementTree

from stormplan.model.task import Step, Task

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass
class Graph:
    nodes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By id: the type, the label and, for a duty, its source."""
    edges: list[tuple[str, str, str]] = field(default_factory=list)
    """Each is a node, a relation and a node."""

    def node(self, type: str, name: str, **more: str) -> str:
        id = f"urn:stormplan:{type}:{quote(name, safe='')}"
        self.nodes.setdefault(id, {"type": type, "label": name} | more)
        return id


def in_force(task: Task) -> list[Step]:
    return [*task.steps, *(one.step for one in task.waiting), *task.restrictions]


def relations(task: Task) -> dict[str, list[tuple[str, str, str]]]:
    """Return, by step, what each duty is related to: how, its type and its name."""
    types, found = {name.text: name.type for name in task.names}, {}
    for step in in_force(task):
        duty, told = step.duty, types.get(step.duty.recipient or "")
        related = [
            ("actor", "agency", step.actor),
            ("recipient", told if told in ("people", "place") else "agency", duty.recipient),
            ("level", "level", step.level),
            *(("uses", "place" if types.get(n) == "place" else "resource", n) for n in step.uses),
        ]
        if types.get(duty.object) in ("place", "resource"):
            related.append(("object", types[duty.object], duty.object))
        found[step.id] = [(how, type, name) for how, type, name in related if name]
    return found


def graph(task: Task) -> Graph:
    made, ids, related = Graph(), {}, relations(task)
    for step in in_force(task):
        duty = step.duty
        ids[step.id] = id = made.node(
            "duty",
            step.id,
            label=f"{duty.action} {duty.object}".strip(),
            modality=duty.modality,
            condition=duty.condition or "",
            section=duty.section,
            quote=duty.quote,
        )
        made.edges += [(id, how, made.node(type, name)) for how, type, name in related[step.id]]
    links = [link for link in task.links if link.before in ids and link.after in ids]
    made.edges += [(ids[link.after], "after", ids[link.before]) for link in links]
    return made


def json_ld(graph: Graph) -> bytes:
    links: dict[str, dict[str, list[dict[str, str]]]] = {id: {} for id in graph.nodes}
    for source, relation, target in graph.edges:
        links[source].setdefault(relation, []).append({"@id": target})
    context = {"@vocab": "urn:stormplan:graph:1#", "type": "@type"}
    nodes = [{"@id": id, **node, **links[id]} for id, node in graph.nodes.items()]
    return json.dumps({"@context": context, "@graph": nodes}, ensure_ascii=False).encode()


def graphml(graph: Graph) -> bytes:
    add = ElementTree.SubElement
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = {key: "node" for node in graph.nodes.values() for key in node} | {"relation": "edge"}
    for key, of in keys.items():
        add(root, "key", {"id": key, "for": of, "attr.name": key, "attr.type": "string"})
    body = add(root, "graph", edgedefault="directed")
    # An id here is an XML name token, which cannot hold a percent sign.
    ids = {id: f"n{number}" for number, id in enumerate(graph.nodes)}
    for id, node in graph.nodes.items():
        element = add(body, "node", id=ids[id])
        for key, value in node.items():
            add(element, "data", key=key).text = _NOT_XML.sub(" ", value)
    for source, relation, target in graph.edges:
        edge = add(body, "edge", source=ids[source], target=ids[target])
        add(edge, "data", key="relation").text = relation
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def named(question: str, names: Iterable[str | None], ending: str = "") -> list[str]:
    """Return the names that a question holds, but for one that is only part of another."""
    found: list[str] = []
    for name in sorted({name for name in names if name}, key=lambda name: (-len(name), name)):
        whole = rf"(?<![a-z0-9]){re.escape(name)}{ending}(?![a-z0-9])"
        question, count = re.subn(whole, " ", question, flags=re.IGNORECASE)
        found += [name] * bool(count)
    return found


def answer(question: str, steps: Sequence[Step]) -> tuple[list[str], list[Step]]:
    """Return the agencies and verbs that a question names, and the steps that have them.

    A verb stands for its class. A question that names neither is looked for in the clauses.
    """
    bodies = named(question, (name for s in steps for name in (s.actor, s.duty.recipient)))
    classes = {word: s.schema for s in steps for word in (s.duty.action, s.schema) if word[1:]}
    rest = re.sub("|".join(map(re.escape, bodies)), " ", question) if bodies else question
    words = named(rest, classes, "(?:e?s)?")
    verbs = {classes[word] or word for word in words}
    if not bodies and not verbs:
        return [], [step for step in steps if question.casefold() in step.duty.quote.casefold()]
    return [*bodies, *words], [
        step
        for step in steps
        if (not bodies or step.actor in bodies or step.duty.recipient in bodies)
        and (not verbs or step.schema in verbs or step.duty.action in verbs)
    ]
