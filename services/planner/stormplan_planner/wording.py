"""A duty in a few words."""

import re

from stormplan.model.duty import Duty
from stormplan.model.language import HAN

_CHINESE = re.compile(f"[{HAN}]")


def title(duty: Duty) -> str:
    """Return the action and its object; Chinese puts no space between them."""
    if _CHINESE.match(duty.action[-1:]):
        return duty.action + duty.object
    return f"{duty.action[:1].upper()}{duty.action[1:]} {duty.object}".strip()
