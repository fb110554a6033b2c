"""A reservoir's daily records, as a trace to learn from or as inflows to run on."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile
from stormplan.tables import read_table
from stormplan_cloner.functions.piecewise import Floats, Ints
from stormplan_cloner.traces import numbers

ALIASES = {
    "date": ("day", "time", "datetime", "日期", "时间"),
    "inflow": ("入库流量", "入库水量", "入流"),
    "storage": ("蓄水量", "库容"),
    "release": ("outflow", "出库流量", "出库水量", "出流"),
}
MAX_DAYS = 400_000
GAP_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, -999999, -32768)
"""What loggers write where they measured nothing."""


@dataclass(frozen=True)
class Days:
    """Every day from the first to the last; what was not recorded is NaN."""

    name: str
    first: date
    inflow: Floats
    storage: Floats
    release: Floats

    @property
    def whole(self) -> Ints:
        return np.flatnonzero(np.isfinite(self.inflow + self.storage + self.release))


def read_days(
    file: ClonerFile, columns: tuple[str, ...] = ("inflow", "storage", "release")
) -> Days:
    """Rows may come in any order, and a row may be repeated."""
    table = read_table(file.data, file.name, ("date", *columns), aliases=ALIASES, others=False)
    ordinals = np.array([day.toordinal() for day in table.dates("date")])
    at = ordinals - ordinals.min()
    if at.max() >= MAX_DAYS:
        raise BadInput(f"{file.name}: its dates span more than {MAX_DAYS:,} days")
    series = {name: np.full(at.max() + 1, np.nan) for name in ("inflow", "storage", "release")}
    for name in columns:
        series[name][at] = values = numbers(table, name)
        same = (series[name][at] == values) | np.isnan(values) & np.isnan(series[name][at])
        if not same.all():
            cause = "comes twice with different values; give one row a day"
            raise table.error(int(same.argmin()), "date", cause)
        if name == "storage" and (values < 0).any():
            raise table.error(int((values < 0).argmax()), name, "is negative; leave a gap empty")
    if "release" in columns and (below := series["release"][at] < -_most(series["storage"])).any():
        cause = "is more than the reservoir holds, and negative; leave a gap empty"
        raise table.error(int(below.argmax()), "release", cause)
    for name in columns:
        # Net inflow can really be negative, so a code must lie far below every other value.
        values = series[name][at]
        coded = np.isin(values, GAP_CODES)
        coded &= values < 2 * np.fmin.reduce(values[~coded], initial=0)
        if coded.any():
            raise table.error(int(coded.argmax()), name, "is a code for a gap; leave a gap empty")
    return Days(file.name, date.fromordinal(int(ordinals.min())), **series)


def _most(values: Floats) -> float:
    return float(np.fmax.reduce(values))


def read_inflows(file: ClonerFile, columns: tuple[str, ...] = ("inflow",)) -> Days:
    """Read days that a closed loop can run through: each must have an inflow."""
    days = read_days(file, columns)
    if len(gaps := np.flatnonzero(np.isnan(days.inflow))):
        day = date.fromordinal(days.first.toordinal() + int(gaps[0]))
        raise BadInput(f"{file.name}: there is no inflow for {day}; a run needs every day")
    return days
