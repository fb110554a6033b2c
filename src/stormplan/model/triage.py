"""What a message is about, how urgent it is, and where."""

from dataclasses import dataclass
from typing import Literal

Category = Literal[
    "caution_and_advice",
    "displaced_people_and_evacuations",
    "infrastructure_and_utility_damage",
    "injured_or_dead_people",
    "missing_or_found_people",
    "requests_or_urgent_needs",
    "rescue_volunteering_or_donation_effort",
]
"""HumAID's categories."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedPlace:
    """A place's name as the message writes it; without coordinates if unknown or ambiguous."""

    text: str
    lat: float | None = None
    lon: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Triage:
    informative: bool
    category: Category
    """The likeliest one, even for a message that is not informative."""
    urgency: float
    """From 0 to 1."""
    places: tuple[NamedPlace, ...] = ()
