"""The desk on a large incident: the board, a tick and its notice."""

import itertools
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import stormplan
from benchmarks.harness import Report, median_seconds
from benchmarks.servers import Up
from stormplan.client.desk import Desk
from stormplan.model.duty import Duty
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Order, Review
from stormplan.model.situation import Declaration

VERBS = ("inspect", "repair", "close", "secure", "clear")


def review(size: int) -> Review:
    """Return duties of 40 agencies, in chains of five, every twentieth recurring."""
    duties = tuple(
        Duty(
            id=f"d{n}",
            hazard="typhoon",
            level="III",
            phase="level",
            actor=f"District {n % 40} Office",
            action=VERBS[n % 5],
            object=f"sluice {n}",
            every="PT6H" if n % 20 == 0 else None,
            quote=f"The District {n % 40} Office shall {VERBS[n % 5]} sluice {n} without delay.",
            section=f"4.{n // 50}",
        )
        for n in range(size)
    )
    orders = tuple(Order(before=f"d{n - 1}", after=f"d{n}") for n in range(size) if n % 5)
    ladder = Ladder(hazard="typhoon", levels=("III",))
    return Review(reading=Reading(ladders=(ladder,), duties=duties), orders=orders)


def start(desk: Desk, size: int) -> str:
    document = desk.upload(review(size), "plan.md")
    desk.approve(document.id, version=1)
    incident = desk.open_incident(document.id, f"{size} duties")
    desk.amend(incident.id, Declaration(level="III"), seen=incident.revision)
    assert not desk.wait()
    return incident.id


def milliseconds(act: Callable[[], object], runs: int = 7) -> float:
    return 1000 * median_seconds(act, runs)


def measure(report: Report, desk: Desk, size: int, how: str) -> None:
    id, name = start(desk, size), f"{size:,} duties, {how}"
    board = desk.board(id)
    assert len(board.items) == size
    report.aim(f"whole board: {name}", milliseconds(lambda: desk.board(id)), "ms", at_most=250)
    own = milliseconds(lambda: desk.board(id, actors=["District 7 Office"]))
    report.figure(f"one agency's board: {name}", own, "ms")
    steps, seen = (item.step for item in board.items), board.incident.revision
    with closing(desk.watch(incident=id, topics=["step"])) as notices:
        next(notices)
        delays = []
        for step in itertools.islice(steps, 20):
            began = time.perf_counter()
            desk.mark(id, step, seen=seen)
            next(notice for notice in notices if notice.id == step)
            assert desk.board(id, steps=[step]).items[0].mark
            delays.append(1000 * (time.perf_counter() - began))
    report.figure(f"tick read by a watcher, median: {name}", statistics.median(delays), "ms")
    report.aim(f"tick read by a watcher, worst: {name}", max(delays), "ms", at_most=1000)

    def tick() -> None:
        desk.mark(id, next(steps), seen=seen)

    report.figure(f"tick while replanning: {name}", milliseconds(tick, 31), "ms")
    desk.wait()


def bare_commit(path: Path) -> float:
    """Return what one durable write costs on this disk, which no tick can beat."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (x)")
        return milliseconds(lambda: db.execute("INSERT INTO t VALUES ('done')"), 31)


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report.figure("a bare durable SQLite commit", bare_commit(folder / "bare.db"), "ms")
        with stormplan.connect(data=folder / "local") as sp:
            measure(report, sp.desk, 2000, "in process")
        with Up(folder / "up", "--only", "desk,compiler,planner") as up:
            measure(report, up.client.desk, 2000, "gRPC")
