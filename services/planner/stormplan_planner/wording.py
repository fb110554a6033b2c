"""A duty in a few words, and its id in a few letters."""

import re

from stormplan.model.duty import Duty
from stormplan.model.language import HAN

_CHINESE = re.compile(f"[{HAN}]")
_PASSIVE = re.compile(r"\b(?:be|is|are|been)(?: \w+ly| not| also)* $")


def title(duty: Duty) -> str:
    """Return the action and its object; Chinese puts no space between them."""
    if _CHINESE.match(duty.action[-1:]):
        return duty.action + duty.object
    words = _passive(duty) or f"{duty.action} {duty.object}"
    return f"{words[:1].upper()}{words[1:]}".strip()


def _passive(duty: Duty) -> str | None:
    """Return "ports: closed to traffic", since "closed ports to traffic" reads as a report."""
    before = duty.quote[: max(0, duty.quote.find(f" {duty.action}") + 1)]
    if not _PASSIVE.search(before[-40:]):
        return None
    words = duty.object.split()
    for length in range(len(words), 0, -1):
        if (subject := " ".join(words[:length])) in before:
            return f"{subject}: {duty.action} {' '.join(words[length:])}"
    return None


def short_id(step: str) -> str:
    """Return enough of a step's id to type: the start of its duty's, and of its member's."""
    duty, dot, member = step.partition(".")
    return duty[:7] + dot + member[:4] if re.fullmatch("d[0-9a-f]{10}", duty) else step
