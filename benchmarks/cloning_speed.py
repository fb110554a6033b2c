"""The cloner's speed through each interface, and beside monotone boosting."""

import io
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np

import stormplan
from benchmarks.cloning import Split, reservoirs, saddle
from benchmarks.harness import STORMPLAN, Report, Skipped, command, side_by_side
from benchmarks.servers import Up, eventually
from stormplan.client import Client
from stormplan.model.cloning import Clone, ClonerFile, CloneSettings
from stormplan.model.messages import GaugeReading
from stormplan_cloner.systems.crane import Crane

ROWS, READINGS = 100_000, 2000
STATE = {"storage": 700.0, "inflow": 12.0}


def run(report: Report) -> None:
    lake = next(reservoirs())
    settings = CloneSettings(system="reservoir", capacity=lake.capacity)
    with stormplan.connect() as sp, tempfile.TemporaryDirectory() as folder:
        clone, crane = sp.cloner.learn(lake.training, settings), sp.cloner.record("crane", 200)
        report.must("one piece of advice, library", _advice(sp, clone), "ms", at_most=5)
        steered = sp.cloner.learn(_repeated(crane, 5000), CloneSettings(system="crane"))
        state = dict(zip(Crane.states, (30, 2, 0, 0, 26, 0.4), strict=True))
        seconds = side_by_side({"": lambda: sp.cloner.advise(steered, state)}, 200)[""]
        report.must("one piece of advice for a crane, library", 1000 * seconds, "ms", at_most=5)
        _commands(report, Path(folder), lake, crane)
        with Up(Path(folder) / "up", "--only", "desk,cloner,ingest") as up:
            report.figure("one piece of advice, gRPC", _advice(up.client, clone), "ms")
            report.figure("readings answered on the bus", _bus(up.client, clone), "a second")
        _beside_boosting(report, sp, lake, settings)


def _advice(sp: Client, clone: Clone) -> float:
    return 1000 * side_by_side({"": lambda: sp.cloner.advise(clone, STATE)}, 200)[""]


def _repeated(file: ClonerFile, rows: int, dated: bool = False) -> ClonerFile:
    header, *lines = file.data.splitlines()
    lines = (lines * (1 + rows // len(lines)))[:rows]
    if dated:
        first = date.fromisoformat(lines[0][:10].decode()).replace(year=1700)
        lines = [f"{first + timedelta(at)}".encode() + line[10:] for at, line in enumerate(lines)]
    return ClonerFile(b"\n".join([header, *lines]))


def _commands(report: Report, folder: Path, lake: Split, crane: ClonerFile) -> None:
    def timed(
        name: str, file: ClonerFile, *words: str | Path, at_most: float | None = None
    ) -> None:
        table.write_bytes(file.data)
        cost = command(STORMPLAN, "clone", *words)
        (partial(report.must, at_most=at_most) if at_most else report.figure)(
            name, cost.seconds, "s"
        )
        report.figure(f"{name}: peak memory", cost.peak_mb, "MB")

    table, model, out = folder / "table.csv", folder / "model.json", folder / "out.csv"
    learn = ("learn", table, "--out", model, "--system")
    timed("learn, crane, 100,000 rows", _repeated(crane, ROWS), *learn, "crane", at_most=60)
    reservoir = (*learn, "reservoir", "--capacity", str(lake.capacity))
    long = _repeated(lake.training, ROWS, dated=True)
    timed("learn, reservoir, 100,000 days", long, *reservoir, at_most=60)
    timed("learn, reservoir, 14 years", lake.training, *reservoir)
    running = ("run", model, table, "--storage", "500", "--out", out)
    timed("run, 6 years", lake.test, *running)
    timed("run, 100,000 days", long, *running)
    explain = ("explain", table, "--target", "z")
    timed("explain, 1,000 rows", saddle(0, 0)[1], *explain, at_most=5)
    timed("explain, 100,000 rows", saddle(0, 0, ROWS)[1], *explain, at_most=60)


def _bus(sp: Client, clone: Clone) -> float:
    sp.cloner.deploy("dam", clone)
    times = [datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=at) for at in range(READINGS)]
    start = time.perf_counter()
    sp.ingest.submit([GaugeReading(gauge="dam", time=at, values=STATE) for at in times], "bench")
    eventually(lambda: (last := sp.desk.gauge_clones()[0].advice) and last.time == times[-1])
    return READINGS / (time.perf_counter() - start)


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
