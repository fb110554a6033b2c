"""Finding one agency's checklist by the name that an officer types."""

import re
from collections.abc import Sequence

from stormplan.errors import NotFound
from stormplan.model.agencies import agencies_called
from stormplan.model.language import Language, pattern
from stormplan.model.pddl.syntax import did_you_mean


def named(typed: str, actors: Sequence[str], language: Language) -> str:
    """Return the one agency of that name, or whose name holds it."""
    found = [typed] if typed in actors else agencies_called(typed, actors)
    if len(found) != 1:
        others = found[:8] or kindred(typed, actors, language)
        hint = f"; did you mean {' or '.join(others)}?" if others else did_you_mean(typed, actors)
        raise NotFound(f"this plan has no checklist for {typed}{hint}")
    return found[0]


def kindred(actor: str, actors: Sequence[str], language: Language) -> list[str]:
    """Return the other names that may mean this body: 水利部门 beside 省水利厅.

    They are not merged, since such a name can mean the department of any tier.
    """
    generic = pattern(language, "plan", "generic")

    def core(name: str) -> str:
        return re.sub(r"\W", "", generic.sub("", name).casefold())

    own = core(actor)
    return [other for other in actors if other != actor and len(own) > 1 and own == core(other)]
