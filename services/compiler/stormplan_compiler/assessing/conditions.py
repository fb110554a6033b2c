"""The parts of a start condition, and how each is tested against an outlook."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import IntEnum
from math import inf
from typing import Literal

from stormplan.model.passage import ANY, BEAUFORT, DIRECT, LANDFALL
from stormplan_compiler.assessing.estimates import GRADES, GUST_FACTOR, Estimate, Outlook
from stormplan_compiler.assessing.statements import Remark

_COLOURS = {0.5: "white", 1: "blue", 2: "yellow", 3: "orange", 4: "red"}
_WINDS = {
    "centre": "wind near the centre",
    "local": "wind in the area",
    "gust": "gusts",
}


class Truth(IntEnum):
    NO = 0
    DOUBT = 1
    """Not on the likely reading of the situation, but on the worst."""
    OPEN = 2
    """The situation does not say."""
    YES = 3


@dataclass(frozen=True, slots=True)
class Test:
    kind: Literal[
        "wind", "warning", "measure", "rain", "distance", "statement",
        "within", "since", "impact", "sea", "cyclone",
    ]  # fmt: skip
    value: float = 0.0
    """A floor, so that a stronger storm meets a weaker one's trigger; for `within` and
    `distance`, a ceiling."""
    name: str = ""
    of: float | None = field(default=None, compare=False)
    """The grade of impact that a time is to, or the hours over which rain falls."""
    places: frozenset[str] = frozenset()
    """Other provinces in which a landfall counts, `*` for any; or where a wind blows."""
    remark: Remark | None = field(default=None, compare=False)

    @property
    def subject(self) -> str | None:
        """What it measures, if that alone can set a level; time and impact only qualify."""
        if self.kind in ("wind", "distance") or self.name.startswith(("typhoon", "signal", "gale")):
            return "storm"
        if self.kind == "warning" and "notice" in self.name:
            return "storm"
        if self.kind == "measure" or self.name in ("tide warning", "storm surge warning"):
            return "sea"
        if self.kind == "rain" or self.name == "rainstorm warning":
            return "rain"
        return self.name if self.kind == "warning" else None

    def implies(self, other: "Test") -> bool:
        """Whether `other` asks no more than this; a gale is the same wind in any unit."""
        is_same_wind = (self.kind, self.name) == ("wind", other.name) and other.kind == "wind"
        return self == other or (is_same_wind and other.value <= self.value + 0.5)

    def truth(self, outlook: Outlook) -> Truth:
        values = outlook.values
        match self.kind:
            case "wind":
                return self._wind(values)
            case "warning" if self.name == "any warning":
                given = [
                    value
                    for name, value in values.items()
                    if name.endswith(" warning")
                    and not name.startswith(("unrelated", "signal"))
                    and "response" not in name
                ]
                return max((self._reached(value) for value in given), default=Truth.OPEN)
            case "warning":
                return self._reached(values.get(self.name) or self._unnamed_warning(values))
            case "measure":
                return self._reached(values.get(self.name))
            case "rain":
                return self._rain(outlook.rain)
            case "distance":
                now, closest = values.get("distance"), values.get("closest")
                known = [estimate.worst for estimate in (now, closest) if estimate]
                if not known:
                    return Truth.OPEN
                likely = min(known) if self.name == "forecast" else known[0]
                return self._kept(Estimate(likely, min(known)), self.value)
            case "within":
                truth = self._kept(outlook.hours_to(self.of or 0), self.value)
                return min(truth, Truth.DOUBT) if outlook.is_over and self.value else truth
            case "since":
                return self._kept(outlook.hours_to(LANDFALL), -self.value - 1e-6)
            case "impact":
                return self._impact(outlook)
            case "sea":
                return _known(outlook.seas.get(self.name))
            case "cyclone":
                return _known(outlook.cyclone)
        assert self.remark is not None
        if any(map(self.remark.is_borne_out_by, outlook.remarks)):
            return Truth.YES
        return Truth.DOUBT if any(map(self.remark.is_denied_by, outlook.remarks)) else Truth.OPEN

    def __str__(self) -> str:
        match self.kind:
            case "wind":
                return f"{_WINDS[self.name]} of {wind_words(self.value)} or more"
            case "warning":
                return f"{warning_words(self.name, self.value)} or higher"
            case "measure":
                return f"{self.name} of {self.value:.3g} m or more"
            case "rain":
                period = " in all" if self.of == inf else f" in {self.of:g} h" if self.of else ""
                return f"{self.value:g} mm of rain{period}"
            case "distance":
                return f"within {self.value:.0f} km"
            case "within":
                return f"within {self.value:g} h" if self.value else "happening now"
            case "since":
                return f"more than {self.value:g} h after landfall"
            case "impact":
                return impact_words(self.value)
            case "sea":
                return f"in {self.name}"
            case "cyclone":
                return "a tropical cyclone"
        return f'"{self.name}"'

    def _reached(self, estimate: Estimate | None) -> Truth:
        # Unit conversions leave crumbs: 118 km/h must reach 118 km/h.
        floor = self.value - 1e-3
        if estimate is None or (estimate.likely is None and estimate.worst >= floor):
            return Truth.OPEN
        if (estimate.likely or 0) >= floor:
            return Truth.YES
        return Truth.DOUBT if estimate.worst >= floor else Truth.NO

    def _kept(self, estimate: Estimate | None, ceiling: float) -> Truth:
        if estimate is None or estimate.likely is None:
            return Truth.OPEN
        if estimate.likely <= ceiling:
            return Truth.YES
        return Truth.DOUBT if estimate.worst <= ceiling else Truth.NO

    def _wind(self, values: dict[str, Estimate]) -> Truth:
        if self.name != "gust" or "gust" in values:
            there = [values[place] for place in self.places if place in values]
            return self._reached(there[0] if there else values.get(self.name))
        if (local := values.get("local")) is None:
            return Truth.OPEN
        return self._reached(Estimate(local.likely, local.worst * GUST_FACTOR))

    def _unnamed_warning(self, values: dict[str, Estimate]) -> Estimate | None:
        is_coloured = not any(
            word in self.name for word in ("signal", "tide", "notice", "response")
        )
        return values.get("any warning") if is_coloured else None

    def _rain(self, amounts: list[tuple[float | None, float]]) -> Truth:
        for hours, amount in amounts:
            if amount >= self.value and (hours is None or self.of is None or hours <= self.of):
                return Truth.YES
        is_less = any(amount < self.value and hours == self.of for hours, amount in amounts)
        return Truth.NO if is_less else Truth.OPEN

    def _impact(self, outlook: Outlook) -> Truth:
        if outlook.landfalls & self.places or ("*" in self.places and outlook.landfalls - {"境外"}):
            return Truth.YES
        impact = outlook.values.get("impact")
        if impact and impact.likely == LANDFALL and self.value == DIRECT:
            return Truth.OPEN
        return self._reached(impact)


Choice = tuple[Test, ...]
"""Any one test suffices."""
Branch = tuple[Choice, ...]
"""Every choice must hold. A condition is met by any one of its branches."""


def wind_words(speed: float) -> str:
    return f"{speed:.1f} m/s (force {min(bisect_right(BEAUFORT, speed) - 1, 17)})"


def warning_words(name: str, rank: float) -> str:
    if "response" in name:
        return f"{name.removesuffix(' warning')} at level {5 - rank:g}"
    if name.startswith("signal") or "notice" in name:
        return f"{name.removesuffix(' warning').removesuffix(' notice')} stage {rank:g}"
    return f"{_COLOURS.get(rank, 'no')} {name.removeprefix('any ')}"


def impact_words(grade: float) -> str:
    name = [name for name, least in GRADES.items() if least <= grade][-1]
    special = {0: "no impact", ANY: "an impact", LANDFALL: "landfall", DIRECT: "head-on landfall"}
    return special.get(GRADES[name], f"{name} impact")


def described(outlook: Outlook) -> list[str]:
    """Return what was read from a situation, for a person to check."""
    lines = [] if outlook.cyclone is not False else ["no tropical cyclone"]
    for name, (value, _) in outlook.values.items():
        if value is None or (name in _WINDS and not value):
            continue
        if name in _WINDS:
            is_guess = name in outlook.inferred
            if name != "local" or not is_guess:
                lines.append(f"{_WINDS[name]}: {wind_words(value)}{' at a guess' * is_guess}")
        elif name == "impact":
            if all(arrival.grade != value for arrival in outlook.arrivals):
                lines.append(impact_words(value))
        elif name in outlook.inferred:
            continue
        elif name.endswith(" warning"):
            lines.append(warning_words(name, value))
        else:
            lines.append(f"{name}: {value:.4g} {'km' if name in ('distance', 'closest') else 'm'}")
    for grade, hours, _ in outlook.arrivals:
        if abs(hours) < inf:
            when = f"in {hours:.3g} h" if hours > 0 else f"{-hours:.3g} h ago" if hours else "now"
            lines.append(f"{impact_words(grade) if grade >= 0 else 'due'} {when}")
    return lines + [f"rain: {amount:g} mm" for _, amount in outlook.rain]


def _known(fact: bool | None) -> Truth:
    return Truth.OPEN if fact is None else Truth.YES if fact else Truth.NO
