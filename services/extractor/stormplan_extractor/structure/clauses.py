"""The tree, flattened into clauses that each carry what their place says about them."""

from dataclasses import dataclass, replace

from stormplan.model.duty import Phase
from stormplan.model.language import sentences
from stormplan.model.reading import Clause
from stormplan_extractor.structure.bodies import in_charge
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
    places = {root: _Place()}
    clauses: list[Clause] = []
    for node in root.descendants():
        place = places[node.parent or root]
        if node.actors or node.when:
            place = replace(place, actors=node.actors or place.actors, when=node.when, lead_in=None)
        if node.kind == "heading":
            text = node.text.rstrip(" .。:：") or node.text
            phase = _phase(text, words) if not node.in_table or place.phase == "response" else None
            place = replace(place, phase=phase or place.phase, lead_in=None)
            actors = in_charge(text, words) or place.actors
            places[node] = replace(
                place, headings=place.headings + (text,) * bool(text), actors=actors
            )
        else:
            text = node.text
            places[node] = replace(place, lead_in=len(clauses)) if text and node.children else place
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


def _is_section_number(node: Node) -> bool:
    return len(node.path) > 1 or bool(node.marker and node.marker.division)


def _is_item(node: Node) -> bool:
    return not node.bullet and node.kind != "heading" and not _is_section_number(node)


def section_of(node: Node) -> str:
    numbers: list[str] = []
    for above in node.lineage():
        if above.marker and _is_section_number(above):
            if above.path or not numbers:
                return above.marker.text
            return f"{above.marker.text} {_joined(numbers)}"
        if above.marker and above.kind == "heading" and not above.bullet:
            numbers.insert(0, above.marker.text)
    titles = (above.text for above in node.lineage() if above.kind == "heading" and above.text)
    return _joined(numbers) or next(titles, "").rstrip(" .。:：")


def _joined(numbers: list[str]) -> str:
    return "".join(f"{n}." if n[-1].isdigit() else n for n in numbers).rstrip(".、．")
