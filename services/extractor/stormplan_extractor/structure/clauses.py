"""The tree, flattened into clauses that each carry what their place says about them."""

import re
from dataclasses import dataclass, replace

from stormplan.model.duty import Phase
from stormplan.model.language import sentences
from stormplan.model.reading import Clause
from stormplan_extractor.structure.bodies import assigned, in_charge
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

_PHASES: tuple[Phase, ...] = ("recovery", "preparedness", "response")


@dataclass(frozen=True, slots=True)
class _Place:
    """What a node hands down to those under it."""

    headings: tuple[str, ...] = ()
    phase: Phase = "response"
    actors: tuple[str, ...] = ()
    when: str = ""
    lead_in: int | None = None


def clauses_of(
    root: Node, levels: dict[Node, tuple[str, ...]], hazards: dict[Node, str | None], words: Words
) -> tuple[Clause, ...]:
    _assign_actors(root, words)
    places = {root: _Place()}
    clauses: list[Clause] = []
    for node in root.descendants():
        place, text = places[node.parent or root], node.text
        if node.kind == "data" and node.previous and node.previous.kind == "data":
            clauses[-1] = replace(clauses[-1], text=f"{clauses[-1].text} | {text}")
            continue
        if not node.marker and node.parent and not words.introduces(node.parent.text or ":"):
            place = replace(place, lead_in=None)
        if node.actors:
            # A row's own actors replace the subject of the sentence that introduces its table.
            place = replace(place, actors=node.actors, lead_in=place.lead_in if text else None)
        if node.when and not any(level in node.when for level in levels[node]):
            place = replace(place, when=node.when)
        if node.kind == "heading":
            text = text.rstrip(" .。:：")
            place, places[node] = _under_heading(node, text, place, words)
        else:
            places[node] = _under_lead_in(node, len(clauses), place, words)
        if text:
            clauses.append(
                Clause(
                    text=text,
                    kind=node.kind,
                    section=section_of(node),
                    item=node.marker.text if node.marker and _is_item(node) else "",
                    headings=place.headings,
                    page=node.page,
                    hazard=hazards[node],
                    levels=levels[node],
                    phase="level" if levels[node] else _own_phase(node, place.phase, words),
                    lead_in=place.lead_in,
                    actors=place.actors,
                    when=place.when,
                    in_table=node.in_table,
                )
            )
    return tuple(clauses)


def _assign_actors(root: Node, words: Words) -> None:
    """Give "Lead agency: X" to its section, and "(Action: X)" to the paragraph that it ends."""
    for node in root.descendants():
        if node.kind in ("body", "heading") and (":" in node.text or "：" in node.text):
            names, alone = assigned(node.text, words)
            label = re.split(": |：|:(?=[^ -~])", node.text[:80])[0]
            if node.kind == "body" and words.bodies("supported").match(node.text):
                node.kind = "body" if node.children else "data"
            labelled = in_charge(label, words) if label != node.text[:80] else ()
            node.actors = names or labelled or node.actors
            if alone and node.kind == "body":
                node.kind = "body" if node.children else "data"
                _hand_over(node)


def _hand_over(label: Node) -> None:
    """A label that opens its section governs it; a later one closes the paragraphs above it."""
    previous, parent = label.previous, label.parent
    if parent and parent.parent and not parent.actors:
        second = previous and not (previous.previous or previous.marker)
        if previous is None or (second and label is not parent.children[-1]):
            parent.actors = label.actors
            return
    while previous and previous.kind != "data" and not previous.actors:
        previous.actors, previous = label.actors, previous.previous


def _under_heading(node: Node, title: str, place: _Place, words: Words) -> tuple[_Place, _Place]:
    """Return the place of a heading, and that of what stands under it."""
    # A row's topic does not take it out of a chapter on preparedness or recovery.
    phase = _phase(title, words) if not node.in_table or place.phase == "response" else None
    own = replace(place, phase=phase or place.phase, lead_in=None)
    of_row = place.actors if any(a.actors and not a.text for a in node.lineage()) else ()
    actors = node.actors or of_row or in_charge(title, words) or place.actors
    return own, replace(own, headings=place.headings + (title,) * bool(title), actors=actors)


def _under_lead_in(node: Node, index: int, place: _Place, words: Words) -> _Place:
    if not (node.text and node.children):
        return place
    phase = _phase(node.text, words) if words.length(node.text) <= 6 else None
    return replace(place, lead_in=index, phase=phase or place.phase)


def _phase(title: str, words: Words) -> Phase | None:
    return next((phase for phase in _PHASES if words.outline(phase).search(title)), None)


def _own_phase(node: Node, inherited: Phase, words: Words) -> Phase:
    if inherited != "response" or not words.outline("seasonal").search(node.text):
        return inherited
    parts = [node.text[start:end] for start, end in sentences(node.text)]
    seasonal = all(words.outline("seasonal").search(part) for part in parts)
    return (
        "preparedness"
        if seasonal and not words.outline("in_a_storm").search(node.text)
        else inherited
    )


def _is_item(node: Node) -> bool:
    return not node.bullet and node.kind != "heading" and not node.section_number


def section_of(node: Node) -> str:
    numbers: list[str] = []
    for above in node.lineage():
        if above.marker and above.section_number:
            if above.path or not numbers:
                return above.marker.text
            return f"{above.marker.text} {_joined(numbers)}"
        if above.marker and above.kind == "heading" and not above.bullet:
            numbers.insert(0, above.marker.text)
    titles = [above for above in node.lineage() if above.kind == "heading" and above.text]
    # A row's time is shown beside its duties, and would not say which table they are in.
    titles.sort(key=lambda title: title.in_table)
    return _joined(numbers) or (titles[0].text.rstrip(" .。:：") if titles else "")


def _joined(numbers: list[str]) -> str:
    return "".join(f"{n}." if n[-1].isdigit() else n for n in numbers).rstrip(".、．")
