"""What is known of a storm, and which of a plan's start conditions it meets."""

from dataclasses import dataclass
from typing import Literal

from stormplan.model.reading import Trigger

Impact = Literal["none", "slight", "affects", "considerable", "serious", "landfall", "direct"]
"""What a storm does to the plan's area, least first; `direct` is a head-on landfall."""
Verdict = Literal["met", "not_met", "unjudged", "discretion"]
"""`discretion` is a catch-all such as "other cases", which only a person can invoke."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Weather:
    """A situation as fields. What is None is unknown; what is set overrides the words."""

    wind_ms: float | None = None
    """Sustained wind near the centre, at landfall or closest approach."""
    force: int | None = None
    """The same on the extended Beaufort scale."""
    storm_class: str | None = None
    """In either language: "severe tropical storm", "强台风", "category 3"."""
    local_wind_ms: float | None = None
    """The strongest sustained wind that the area will have."""
    gust_ms: float | None = None
    hours_to_landfall: float | None = None
    """Or to the closest approach of a storm that stays at sea; negative once it is past."""
    hours_to_gales: float | None = None
    """Until the storm's winds reach the area; infinite if they never do."""
    impact: Impact | None = None
    distance_km: float | None = None
    closest_km: float | None = None
    surge_m: float | None = None
    tide: str | None = None
    """The colour of the warning tide level that is reached."""
    warning: str | None = None
    """The colour or grade of the typhoon warning in force."""
    rain_mm: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    trigger: Trigger
    verdict: Verdict
    condition: str = ""
    """The trigger as it was understood."""
    missing: tuple[str, ...] = ()
    """What the situation leaves open; a trigger that is met takes these as true."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Assessment:
    """A recommendation. A person declares the level."""

    level: str | None = None
    hazard: str | None = None
    trigger: str | None = None
    """The start condition that is met, verbatim."""
    section: str = ""
    assumed: tuple[str, ...] = ()
    """The parts of that condition on which the situation is silent."""
    signer: str | None = None
    """Who signs or approves the level, if the plan says."""
    signer_quote: str | None = None
    unjudged: tuple[str, ...] = ()
    """The triggers that could raise the level and could not be judged, most severe first."""
    others: tuple[Trigger, ...] = ()
    """The most severe trigger that is met on each other hazard's ladder, and on each scale."""
    understood: tuple[str, ...] = ()
    """What was read from the situation."""
    judgements: tuple[Judgement, ...] = ()
    """Every trigger of the ladder, most severe first."""
