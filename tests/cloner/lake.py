"""A made-up reservoir whose operator steers towards a seasonal storage."""

from datetime import date, timedelta

import numpy as np

from stormplan.model.cloning import ClonerFile, CloneSettings

CAPACITY = 100.0
SETTINGS = CloneSettings(system="reservoir", capacity=CAPACITY)


def lines(years=4, seed=0, first=date(2001, 1, 1)):
    rng, storage, wet, rows = np.random.default_rng(seed), 50.0, 0.0, []
    for at in range(365 * years):
        season = np.sin(2 * np.pi * at / 365.25)
        wet = 0.8 * wet + rng.exponential(3) * (rng.random() < 0.08 + 0.05 * season)
        inflow = round(0.3 + wet, 3)
        release = max(0.2, 0.5 * inflow + (storage - 50 + 15 * season) / 12 + rng.normal(0, 0.05))
        release = round(max(release, storage + inflow - CAPACITY), 3)
        rows.append(f"{first + timedelta(at)},{inflow},{storage:.4f},{release}")
        storage += inflow - release
    return rows


def table(rows, header="date,inflow,storage,release"):
    return ClonerFile("\n".join([header, *rows]).encode(), "lake.csv")


def inflows(values, first=date(2010, 6, 1)):
    return table([f"{first + timedelta(at)},{v}" for at, v in enumerate(values)], "date,inflow")
