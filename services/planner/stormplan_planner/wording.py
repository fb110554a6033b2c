"""A duty in a few words, and its id in a few letters."""

import re

from stormplan.model.duty import Duty
from stormplan.model.language import HAN
from stormplan.model.passives import passive

_CHINESE = re.compile(f"[{HAN}]")


def title(duty: Duty) -> str:
    """Return the action and its object; Chinese puts no space between them."""
    if _CHINESE.match(duty.action[-1:]):
        return duty.action + duty.object
    words = passive(duty.action, duty.object, duty.quote) or f"{duty.action} {duty.object}"
    return f"{words[:1].upper()}{words[1:]}".strip()


def short_id(step: str) -> str:
    """Return enough of a step's id to type: the start of its duty's, and of its member's."""
    duty, dot, member = step.partition(".")
    return duty[:7] + dot + member[:4] if re.fullmatch("d[0-9a-f]{10}", duty) else step
