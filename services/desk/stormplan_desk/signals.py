"""Warning colours and wind signals: the weather service gives them out, so they are facts.

No level is declared by one, nothing is announced to other agencies, and the response goes on when
it is lifted.
"""

from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import Conflict
from stormplan.model.desk.incidents import Amendment
from stormplan.model.reading import Ladder
from stormplan.model.signals import fact_of, grade_in_force
from stormplan.model.situation import Declaration, Fact, Situation


def as_facts(
    old: Situation, amendment: Amendment, said: Declaration, scale: Ladder, scales: Sequence[Ladder]
) -> Amendment:
    """Put in a declaration's place the facts that raise, lower or lift its warning."""
    grade, grades = said.level or "", scale.levels
    in_force = grade_in_force(old, scale, scales)
    if said.ends and in_force != grade:
        raise Conflict(f"{grade} is not in force, so it cannot be lifted")
    if not said.ends and in_force == grade:
        raise Conflict(f"{grade} is in force already")
    stopping = grades if said.ends else grades[grades.index(grade) + 1 :]
    names = {*stopping, *(fact_of(one, scale, scales) for one in stopping)}
    ended = [fact for fact in old.facts if fact.holds and fact.condition in names]
    issued = fact_of(grade, scale, scales)
    # A lower warning has held since the higher one came, so its ticks stay.
    since = min(filter(None, (said.at, *(fact.at for fact in ended))), default=None)
    return replace(
        amendment,
        declaration=None,
        facts=(*amendment.facts, *[Fact(condition=issued, at=since)] * (not said.ends)),
        withdrawn=(*amendment.withdrawn, *(fact.condition for fact in ended)),
    )
