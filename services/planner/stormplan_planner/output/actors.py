"""Finding one agency's work by the name that an officer types."""

import re
from collections.abc import Sequence

from stormplan.errors import NotFound
from stormplan.model.agencies import agencies_called
from stormplan.model.language import Language, pattern
from stormplan.model.pddl.syntax import did_you_mean
from stormplan_planner.output.rows import Checklist


def named(typed: str, checklists: Sequence[Checklist]) -> str:
    """Return the agency or group of that name, or the one agency whose name holds it."""
    actors = [checklist.actor for checklist in checklists if checklist.actor]
    groups = {row.step.group for checklist in checklists for row in checklist.rows}
    found = [typed] if typed in actors or typed in groups else agencies_called(typed, actors)
    if len(found) != 1:
        hint = f"; did you mean {' or '.join(found[:8])}?" if found else did_you_mean(typed, actors)
        raise NotFound(f"this plan has no checklist for {typed}{hint}")
    return found[0]


def of_actor(actor: str, checklists: Sequence[Checklist]) -> list[Checklist]:
    """Return an agency's checklist, or each member's part in the duties of a group."""
    if own := [checklist for checklist in checklists if checklist.actor == actor]:
        return own
    shares = []
    for checklist in checklists:
        parts = {
            part: own_rows
            for part, rows in checklist.parts.items()
            if (own_rows := [row for row in rows if row.step.group == actor])
        }
        shares += [checklist._replace(parts=parts)] if parts else []
    return shares


def kindred(actor: str, checklists: Sequence[Checklist], language: Language) -> list[Checklist]:
    """Return the checklists under names that may mean this body too.

    They are "A or B", the body's own head, and "the departments concerned".
    """
    generic, either, concerned, department = (
        pattern(language, "plan", key) for key in ("generic", "either", "concerned", "department")
    )

    def cores(name: str) -> set[str]:
        found = (re.sub(r"\W", "", generic.sub("", part).casefold()) for part in either.split(name))
        return {core for core in found if len(core) > 1}

    own = cores(actor)
    is_department = department.search(actor) and not concerned.fullmatch(actor)
    return [
        other
        for other in checklists
        if other.actor and other.actor != actor
        if own & cores(other.actor) or (is_department and concerned.fullmatch(other.actor))
    ]
