"""What of a long plan fits on a terminal: this response's work, and a group's duty once."""

from collections import Counter
from dataclasses import replace

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.rows import Checklist, Row

SCREENFUL = 60
"""A plan with no more rows is shown whole."""
MANY_MEMBERS = 5


def overview(briefing: Briefing) -> tuple[list[Checklist], int]:
    """Return the checklists to print, and how many standing duties they leave out."""
    rows = [row for checklist in briefing.checklists for row in checklist.rows]
    if briefing.actor or len(rows) <= SCREENFUL:
        return briefing.checklists, 0
    has_standing = any("standing" in checklist.parts for checklist in briefing.checklists)
    members = Counter(row.step.duty.id for row in rows)
    shown: dict[str, Checklist] = {}
    listed, folded = set(), 0
    for checklist in briefing.checklists:
        for part, own in checklist.parts.items():
            for row in own:
                is_plain = row.mark in ("", "may")
                is_general = part != "level" and not briefing.is_for_this_response(row.step)
                is_general |= part == "waiting" and row.step.duty.hazard not in (
                    None,
                    row.step.hazard,
                )
                if has_standing and is_general and is_plain:
                    folded += 1
                elif not is_plain or members[row.step.duty.id] < MANY_MEMBERS:
                    _add(shown, checklist.actor, checklist.name, part, row)
                elif row.step.duty.id not in listed:
                    listed.add(row.step.duty.id)
                    group = row.step.group
                    name = briefing.say("sentences.members", group, members[row.step.duty.id])
                    _add(shown, group, name, part, _for_all(briefing, row))
    return list(shown.values()), folded


def _for_all(briefing: Briefing, row: Row) -> Row:
    notes = briefing.phrases.notes(replace(row.step, group=None), row.condition)
    return replace(row, is_shared=True, notes=list(notes))


def _add(shown: dict[str, Checklist], actor: str | None, name: str, part: str, row: Row) -> None:
    shown.setdefault(name, Checklist(actor, name, {})).parts.setdefault(part, []).append(row)
