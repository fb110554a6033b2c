"""Which hazard a plan, and each of its sections, is about."""

from collections import Counter

from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

HAZARDS = ("typhoon", "flood", "drought", "frost", "earthquake", "tsunami", "wildfire")


def hazards_of(root: Node, title: str, words: Words) -> dict[Node, str | None]:
    """Return each node's hazard: that of the outermost heading that names just one."""
    nodes = list(root.descendants())
    text = " ".join(node.text for node in nodes)
    counts = Counter({hazard: len(words.outline(hazard).findall(text)) for hazard in HAZARDS})
    named = {
        node: _only(node.text, words) for node in nodes if node.kind == "heading" or node.children
    }
    found: dict[Node, str | None] = {root: _of_plan(title, counts, len(text), named, words)}
    with_typhoon = {node.parent for node, hazard in named.items() if hazard == "typhoon"}
    contrasted = {node.parent for node, hazard in named.items() if hazard not in (None, "typhoon")}
    for node in nodes:
        hazard = named.get(node)
        # A typhoon brings floods, so a section on floods excludes it only beside one on typhoons.
        if hazard == "flood" and counts["typhoon"] and node.parent not in with_typhoon:
            hazard = None
        if node.kind != "heading" and not (
            node.parent in with_typhoon and node.parent in contrasted
        ):
            hazard = None
        found[node] = found[node.parent or root] or hazard
    return found


def hazards_named(text: str, words: Words) -> list[str]:
    """Return the hazards that `text` names, other than in the name of a body."""
    return _named(words.outline("not_a_hazard").sub("", text[:200]), words)


def _named(text: str, words: Words) -> list[str]:
    return [hazard for hazard in HAZARDS if words.outline(hazard).search(text)]


def _only(text: str, words: Words) -> str | None:
    named = hazards_named(text, words)
    return named[0] if len(named) == 1 else None


def _of_plan(
    title: str, counts: Counter[str], length: int, named: dict[Node, str | None], words: Words
) -> str | None:
    """Return the hazard of a plan that has only one."""
    in_title = _named(title, words)
    if len(in_title) == 1:
        return in_title[0] if in_title[0] == "typhoon" or not counts["typhoon"] else None
    hazard, count = counts.most_common(1)[0]
    others = set(named.values()) - {None, hazard, "flood"}
    dominant = count >= max(3, 0.75 * counts.total(), length / 3000)
    return hazard if dominant and not in_title and not others else None
