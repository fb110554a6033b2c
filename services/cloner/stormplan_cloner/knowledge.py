"""What the user knows, checked and joined with what is known of the system."""

import math
from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.cloning import CloneSettings, Knowledge
from stormplan_cloner.traces import named


def checked(knowledge: Knowledge, names: Sequence[str], where: str) -> Knowledge:
    """Return the knowledge under the traces' own names."""
    for name, limits in knowledge.limits.items():
        if len(limits) != 2 or not -math.inf < limits[0] < limits[1] < math.inf:
            raise BadInput(f"the limits of {name} must be two numbers, the lower first")
    if any(sign not in (1, -1) for sign in knowledge.signs.values()):
        raise BadInput("a sign is 1 or -1")
    if not all(math.isfinite(value) for point in knowledge.fixed for value in point.values()):
        raise BadInput("a fixed point holds something that is not a number")
    return Knowledge(
        limits={named(n, names, where): pair for n, pair in knowledge.limits.items()},
        fixed=tuple({named(n, names, where): v for n, v in p.items()} for p in knowledge.fixed),
        signs={named(n, names, where): sign for n, sign in knowledge.signs.items()},
    )


def with_defaults(settings: CloneSettings, defaults: CloneSettings) -> CloneSettings:
    if settings.actions not in ((), defaults.actions):
        raise BadInput(f"the {settings.system}'s actions are {', '.join(defaults.actions)}")
    form, ours, theirs = settings.form or defaults.form, settings.knowledge, defaults.knowledge
    # A direct rule needs the rates that an indirect one leaves to the dynamics.
    usual = form != "direct" and not settings.dependent
    return replace(
        settings,
        form=form,
        actions=defaults.actions,
        dependent=settings.dependent or defaults.dependent,
        leaves=settings.leaves or defaults.leaves,
        drop=settings.drop or (defaults.drop if usual else ()),
        knowledge=Knowledge(
            limits={**theirs.limits, **ours.limits},
            fixed=ours.fixed or (theirs.fixed if form != "direct" else ()),
            signs={**(theirs.signs if usual else {}), **ours.signs},
        ),
    )
