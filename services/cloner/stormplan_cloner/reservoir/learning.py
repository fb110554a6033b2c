"""A reservoir's clone: seasonal curves, and a small tree that releases more when there is more."""

import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace as revised

from stormplan.errors import BadInput
from stormplan.model.cloning import CloneSettings
from stormplan_cloner.familiar import Familiar
from stormplan_cloner.functions.piecewise import Floats, Ints, Split, linear
from stormplan_cloner.functions.trees import Examples, grow
from stormplan_cloner.knowledge import checked
from stormplan_cloner.model import Model, Reservoir, Rule, summarised
from stormplan_cloner.reservoir import balance
from stormplan_cloner.reservoir.balance import FAMILIAR, INPUTS, STORED
from stormplan_cloner.reservoir.records import Days
from stormplan_cloner.reservoir.tuning import tune
from stormplan_cloner.traces import LARGEST, named
from stormplan_cloner.wording import DAY

LEAVES, SMALLEST, MIN_DAYS = 8, 60, 60
RIDGE = 0.01
BLEND, BLEND_DAYS = 1.2, 72.0
"""A threshold's band, in standard deviations of its input, or in days."""
SMOOTHING_DAYS = 10
FLOOD_SHARE = 0.02


def learn(
    days: Days, settings: CloneSettings, check: Callable[[], None] = lambda: None
) -> tuple[Model, list[str]]:
    """Return the clone, and notes on the records."""
    capacity, rows = _capacity(days, settings), days.whole
    knowledge = checked(settings.knowledge, (*INPUTS, "release"), "a reservoir")
    inflow, storage, release = days.inflow[rows], days.storage[rows], days.release[rows]
    season = balance.days_of_year(days.first, len(days.inflow))[rows]
    curves = _usual(season, storage), _usual(season, release), _usual(season, inflow)
    flood = float(np.quantile(inflow, 1 - FLOOD_SHARE))
    lake = Reservoir(capacity, *curves, flood)
    empty = balance.seen(lake, days.first, days.inflow)
    x = empty[rows] + storage[:, None] * STORED

    dropped = {named(name, INPUTS, "a reservoir") for name in settings.drop}
    columns = [column for column, name in enumerate(INPUTS) if name not in dropped]
    weighed = [column for column in columns if INPUTS[column] != DAY]
    signs = np.array([knowledge.signs.get(name, 1) for name in INPUTS], float)
    leaves, term_signs = settings.leaves or LEAVES, np.r_[0, signs[weighed]]
    tree = grow(
        Examples.of(x, release), linear(weighed), columns, term_signs, leaves, SMALLEST, RIDGE
    )
    blends = np.r_[BLEND * x.std(0)[:-1], BLEND_DAYS].tolist()
    splits = tuple(Split(one.column, one.threshold, blends[one.column]) for one in tree.splits)
    function = revised(tree, splits=splits)
    if settings.optimise is not False:
        function = tune(function, signs, empty, days, capacity, check)

    least, most = knowledge.limits.get("release", (0.0, LARGEST))
    rule = Rule(
        action="release", target="release", inputs=INPUTS, function=function, limits=(least, most)
    )
    model = Model(
        format="stormplan clone",
        version=1,
        system="reservoir",
        form="direct",
        states=INPUTS,
        rules=(summarised(rule, x, release, release - function(x).clip(least, most)),),
        familiar=Familiar.of([INPUTS[column] for column in FAMILIAR], x[:, FAMILIAR]),
        reservoir=lake,
    )
    return model, _notes(days, season)


def _capacity(days: Days, settings: CloneSettings) -> float:
    """Check the settings and the records against each other, and return the capacity."""
    knowledge = settings.knowledge
    if settings.capacity is None or not 0 < settings.capacity < math.inf:
        raise BadInput("a reservoir needs its --capacity, above zero, in the units of its storage")
    if settings.form not in (None, "direct") or settings.dependent or settings.actions:
        raise BadInput(
            "a reservoir's rule gives its release; leave out --form, --dependent, --action"
        )
    if knowledge.fixed or settings.horizon or {*map(str.casefold, knowledge.limits)} - {"release"}:
        raise BadInput("a reservoir takes signs and limits of release, and no --fixed or --horizon")
    if len(days.whole) < MIN_DAYS:
        raise BadInput(f"{days.name}: has {len(days.whole)} complete days; {MIN_DAYS} are needed")
    try:
        balance.check_storage(settings.capacity, float(np.nanmax(days.storage)))
    except BadInput as error:
        raise BadInput(f"{days.name}: {error}") from None
    if _unbalanced(days):
        raise BadInput(
            f"{days.name}: storage does not follow inflow less release; give the flows as volumes "
            "a day in the units of storage (1 m³/s is 0.0864 million m³ a day)"
        )
    return settings.capacity


def _unbalanced(days: Days) -> bool:
    """Whether the net flows are much larger than the changes of storage, or the reverse.

    Taken over a month, so that a coarse or noisy gauge does not count.
    """
    net, change = (days.inflow - days.release)[:-1], np.diff(days.storage)
    known = np.isfinite(net + change)
    months = [np.convolve(np.r_[0, v[known]], np.ones(30)) for v in (net, change)]
    flows, changes = (float(month.std()) for month in months)
    # Where the storage hardly changes, small errors of the flows would decide.
    slight = 0.02 * 30 * float(np.nanmean(np.abs(days.inflow))) + 1e-12
    ratio = max(flows / max(changes, slight), changes / max(flows, slight))
    # Unlogged losses blur the match. A wrong unit keeps it, as cubic feet a second for acre-feet.
    alike = np.cov(months, bias=True)[0, 1] > 0.98 * flows * changes
    return bool(ratio > (1.7 if alike else 5))


def _usual(season: Ints, values: Floats) -> tuple[float, ...]:
    """Return the median for each day of the year, smoothed round the year."""
    logged = np.unique(season)
    medians = np.array([np.median(values[season == day]) for day in logged])
    apart = np.abs(np.arange(366)[:, None] - logged)
    weights = np.exp(-0.5 * (np.minimum(apart, 366 - apart) / SMOOTHING_DAYS) ** 2)
    return tuple(float(f"{value:.6g}") for value in weights @ medians / weights.sum(1))


def _notes(days: Days, season: Ints) -> list[str]:
    notes = []
    if gaps := len(days.inflow) - len(season):
        notes.append(f"{gaps:,} of {len(days.inflow):,} days have a gap and are left out.")
    if len(season) < 3 * 365:
        notes.append("With less than three years of records, the seasons are poorly known.")
    return notes
