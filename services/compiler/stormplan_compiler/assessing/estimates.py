"""What is known of a storm, each thing with its likely and its worst value."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from stormplan.model.language import lexicon
from stormplan.model.passage import ANY, DIRECT, LANDFALL, SERIOUS
from stormplan_compiler.assessing.statements import Remark

GRADES = {
    "none": 0.0, "slight": 1.0, "affects": ANY, "considerable": 3.0, "serious": SERIOUS,
    "landfall": LANDFALL, "direct": DIRECT,
}  # fmt: skip
GUST_FACTOR = 1.5
"""The most by which gusts are taken to exceed the sustained wind."""


class Estimate(NamedTuple):
    likely: float | None
    worst: float
    """The gravest value that the words still allow."""


class Arrival(NamedTuple):
    """When an impact of some grade comes, in hours."""

    grade: float
    likely: float
    soonest: float


@dataclass(frozen=True, slots=True)
class Home:
    """Where a plan applies, as far as its title and text tell."""

    title: str = ""
    provinces: frozenset[str] = frozenset()


def provinces_in(text: str) -> set[str]:
    """Return the provinces that `text` names, or names a place in."""
    provinces = lexicon("zh", "triggers")["provinces"]
    return {name for name, places in provinces.items() if re.search(f"{name}|{places}", text)}


@dataclass(slots=True)
class Outlook:
    cyclone: bool | None = None
    is_forecast: bool = False
    """Whether the words speak of what is still to come."""
    is_over: bool = False
    values: dict[str, Estimate] = field(default_factory=dict)
    """By the names that conditions use: `centre`, `impact`, `typhoon warning` and so on."""
    arrivals: list[Arrival] = field(default_factory=list)
    rain: list[tuple[float | None, float]] = field(default_factory=list)
    """Hours and millimetres."""
    seas: dict[str, bool] = field(default_factory=dict)
    landfalls: set[str] = field(default_factory=set)
    """The provinces in which the storm lands."""
    remarks: list[Remark] = field(default_factory=list)
    inferred: set[str] = field(default_factory=set)
    """The values that were not given, but follow loosely from others."""

    @property
    def is_coming(self) -> bool:
        impact = self.values.get("impact")
        return (impact.likely or 0) >= ANY if impact else bool(self.arrivals)

    def hours_to(self, grade: float) -> Estimate | None:
        """Return the time until an impact of at least `grade`, else until whatever comes."""
        if not self.arrivals:
            return None
        tied = [arrival for arrival in self.arrivals if arrival.grade >= 0]
        fitting = [a for a in tied if a.grade >= min(grade, LANDFALL)] or tied or self.arrivals
        soonest = min(a.soonest for a in (*fitting, *(a for a in self.arrivals if a.grade < 0)))
        if grade <= ANY and all(arrival.grade >= LANDFALL for arrival in fitting):
            # Gales come up to a day ahead of the centre.
            soonest -= 24
        return Estimate(min(arrival.likely for arrival in fitting), soonest)
