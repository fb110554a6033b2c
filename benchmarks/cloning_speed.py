"""The cloner's speed on 100,000 rows, and beside monotone boosting."""

import io
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np

import stormplan
from benchmarks.cloning import Split, reservoirs, saddle
from benchmarks.harness import STORMPLAN, Report, Skipped, command, median_seconds, side_by_side
from stormplan.client import Client
from stormplan.model.cloning import ClonerFile, CloneSettings
from stormplan_cloner.systems.crane import Crane

ROWS = 100_000
STATE = {"storage": 700.0, "inflow": 12.0}


def run(report: Report) -> None:
    lake = next(reservoirs())
    settings = CloneSettings(system="reservoir", capacity=lake.capacity)
    with stormplan.connect() as sp, tempfile.TemporaryDirectory() as folder:
        clone, crane = sp.cloner.learn(lake.training, settings), sp.cloner.record("crane", 200)
        seconds = median_seconds(lambda: sp.cloner.advise(clone, STATE), 200)
        report.must("one piece of advice, library", 1000 * seconds, "ms", at_most=5)
        steered = sp.cloner.learn(_repeated(crane, 5000), CloneSettings(system="crane"))
        state = dict(zip(Crane.states, (30, 2, 0, 0, 26, 0.4), strict=True))
        seconds = median_seconds(lambda: sp.cloner.advise(steered, state), 200)
        report.must("one piece of advice for a crane, library", 1000 * seconds, "ms", at_most=5)
        _commands(report, Path(folder), lake, crane)
        _beside_boosting(report, sp, lake, settings)


def _repeated(file: ClonerFile, rows: int, dated: bool = False) -> ClonerFile:
    header, *lines = file.data.splitlines()
    lines = (lines * (1 + rows // len(lines)))[:rows]
    if dated:
        first = date.fromisoformat(lines[0][:10].decode()).replace(year=1700)
        lines = [f"{first + timedelta(at)}".encode() + line[10:] for at, line in enumerate(lines)]
    return ClonerFile(b"\n".join([header, *lines]))


def _commands(report: Report, folder: Path, lake: Split, crane: ClonerFile) -> None:
    def timed(name: str, file: ClonerFile, *words: str | Path, at_most: float) -> None:
        table.write_bytes(file.data)
        cost = command(STORMPLAN, "clone", *words)
        report.must(name, cost.seconds, "s", at_most=at_most)
        report.figure(f"{name}: peak memory", cost.peak_mb, "MB")

    table, model = folder / "table.csv", folder / "model.json"
    learn = ("learn", table, "--out", model, "--system")
    timed("learn, crane, 100,000 rows", _repeated(crane, ROWS), *learn, "crane", at_most=60)
    reservoir = (*learn, "reservoir", "--capacity", str(lake.capacity))
    long = _repeated(lake.training, ROWS, dated=True)
    timed("learn, reservoir, 100,000 days", long, *reservoir, at_most=60)
    explain = ("explain", table, "--target", "z")
    timed("explain, 1,000 rows", saddle(0, 0)[1], *explain, at_most=5)
    timed("explain, 100,000 rows", saddle(0, 0, ROWS)[1], *explain, at_most=60)


def _beside_boosting(report: Report, sp: Client, lake: Split, settings: CloneSettings) -> None:
    try:
        from sklearn.ensemble import HistGradientBoostingRegressor
    except ImportError:
        raise Skipped("the peer needs scikit-learn") from None

    def features(file: ClonerFile) -> np.ndarray:
        rows = np.loadtxt(io.BytesIO(file.data), delimiter=",", skiprows=1, usecols=(2, 1, 3))
        week = np.convolve(rows[:, 1], np.ones(7) / 7)[: len(rows)]
        angle = 2 * np.pi * np.arange(len(rows)) / 365.25
        return np.column_stack([rows[:, :2], week, np.sin(angle), np.cos(angle), rows[:, 2]])

    peer, test = HistGradientBoostingRegressor(monotonic_cst=[1, 1, 1, 0, 0]), features(lake.test)

    def fit() -> None:
        rows = features(lake.training)
        peer.fit(rows[:, :-1], rows[:, -1])

    def loop() -> None:
        storage = test[0, 0]
        for day in test[:, 1:-1]:
            storage = np.clip(
                storage + day[0] - peer.predict([[storage, *day]])[0], 0, lake.capacity
            )

    clone = sp.cloner.learn(lake.training, settings)
    jobs = {
        "learning": (lambda: sp.cloner.learn(lake.training, settings), fit),
        "a closed loop of 6 years": (lambda: sp.cloner.run(clone, lake.test, test[0, 0]), loop),
    }
    for name, (ours, theirs) in jobs.items():
        seconds = side_by_side({"ours": ours, "theirs": theirs}, 3)
        ratio = seconds["theirs"] / seconds["ours"]
        report.aim(f"{name}: times as fast as monotone boosting", ratio, "x", at_least=2)
