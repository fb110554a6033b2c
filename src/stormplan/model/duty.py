"""A duty: who must, may or must not do what."""

from dataclasses import dataclass
from typing import Literal

Modality = Literal["must", "may", "must_not"]
ActorSource = Literal["text", "lead-in", "table", "heading", "nobody"]
Phase = Literal["preparedness", "response", "level", "recovery"]
"""When a duty applies; `response` is at any level."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    """Where a part of a duty stands in its clause's text, in characters."""

    role: str
    start: int
    end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Duty:
    """One actor and one verb, in the document's own words."""

    id: str
    """Derived from the wording and the place, so it is the same on every reading."""
    hazard: str | None = None
    """An English word, or None for a clause that several hazards share."""
    level: str | None = None
    """The level under which the clause is written; the least severe, if under several."""
    actor: str | None = None
    action: str
    object: str = ""
    modality: Modality = "must"
    recipient: str | None = None
    condition: str | None = None
    every: str | None = None
    """An ISO 8601 duration."""
    within: str | None = None
    """An ISO 8601 duration."""
    quote: str = ""
    section: str = ""
    confidence: float = 1.0
    phase: Phase = "response"
    levels: tuple[str, ...] = ()
    """Every level of the heading, where it names more than one."""
    exception: str | None = None
    timing: tuple[str, ...] = ()
    """The clause's own words on time and order: "after landfall", "every six hours"."""
    actor_from: ActorSource = "text"
    page: int | None = None
    clause: int | None = None
    """Index into `Reading.clauses`; None for a duty that a reviewer added."""
    spans: tuple[Span, ...] = ()
    model: str = ""
    """The version of the tagger that found it."""
