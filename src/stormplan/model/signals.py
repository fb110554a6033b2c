"""The facts that record warnings. A typhoon's orange warning is not a rainstorm's."""

from collections.abc import Sequence

from stormplan.model.language import language_of, lexicon
from stormplan.model.reading import Ladder
from stormplan.model.situation import Situation


def of_hazard(warning: str, hazard: str) -> str:
    """Return a warning's words with its hazard's name: "typhoon: Orange Warning"."""
    words = lexicon(language_of(warning), "force")
    name = words["hazards"].get(hazard, [hazard])[0]
    return str(words["messages"]["of_hazard"]).format(name, warning)


def fact_of(grade: str, scale: Ladder, scales: Sequence[Ladder]) -> str:
    """Return the condition that a grade is known by: its name, unless another hazard has it too."""
    is_shared = any(other.hazard != scale.hazard and grade in other.levels for other in scales)
    return of_hazard(grade, scale.hazard) if scale.hazard and is_shared else grade


def grade_in_force(situation: Situation, scale: Ladder, scales: Sequence[Ladder]) -> str | None:
    """Return the most severe grade that is confirmed. One that names no hazard is of them all."""
    held = {fact.condition: fact.holds for fact in situation.facts}
    for grade in reversed(scale.levels):
        if held.get(fact_of(grade, scale, scales), held.get(grade)):
            return grade
    return None
