"""`make soak`: half an hour of steady work for every service, and how their memory grows.

Every 20 seconds the drill's night plays a scene, an exercise is run on its newest document, and
a user reads the console's pages. Streams are opened and dropped, and backups are taken.
"""

import io
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Annotated

import httpx2
import typer

from benchmarks.harness import Report
from benchmarks.servers import Up
from drill.night import Night
from drill.play import Play
from stormplan.client import Client

SCENE_SECONDS = 20
MESSAGES_A_SECOND = 30
WARM_UP = 1 / 6
"""Of the whole run."""
BACKUP_EVERY = 9
"""Scenes."""
SERVERS = ("nats", "redis")
INCIDENT_PAGES = ("", "/checklist", "/timeline", "/handover", "/goals", "/reports", "/map.json")
PLAN_PAGES = ("", "/graph", "/pddl")
PAGES = ("", "messages", "reservoirs", "log")

Samples = Mapping[str, list[tuple[float, float]]]
"""For each process: seconds from the start, and resident megabytes."""


def soak(
    minutes: Annotated[int, typer.Option(min=3, help="How long it runs.")] = 30,
    data: Annotated[Path | None, typer.Option(help="A new data folder, to keep the logs.")] = None,
) -> None:
    seconds, report = 60 * minutes, Report()
    scenes = seconds // SCENE_SECONDS + 1
    night = Night(MESSAGES_A_SECOND * SCENE_SECONDS * scenes, scenes)
    with tempfile.TemporaryDirectory() as folder, Up(data or Path(folder)) as up:
        pids, play = up.pids, Play(up.client, night, patience=900)
        play.open()
        # On a new install the first scene waits for Numba's compiler.
        play.scene(0)
        with _signed_in(up.said["setup"]) as web, _watching(up.client, pids) as samples:
            start = time.monotonic()
            for scene in range(1, night.scenes):
                _scene(play, web, scene)
                time.sleep(max(0.0, start + scene * SCENE_SECONDS - time.monotonic()))
                if time.monotonic() > start + seconds:
                    break
        report.figure(f"scenes played, of {night.scenes - 1}", scene)
        play.close()
        counts = up.client.gateway.status().counts
        report.figure("messages processed", counts["messages.processed"])
        report.must("dead messages", len(list(up.client.gateway.dead())), at_most=0)
        report.must("restarts", sum(up.pids[name] != pid for name, pid in pids.items()), at_most=0)
    for name, series in samples.items():
        warm, peak = levels(series, WARM_UP * seconds)
        judge = report.aim if name in SERVERS else report.must
        judge(f"growth of {name}, from {warm:.0f} MB", 100 * (peak / warm - 1), "%", at_most=10)
    if report.missed:
        sys.exit(f"missed musts: {'; '.join(report.missed)}")


def levels(series: list[tuple[float, float]], warm_up: float) -> tuple[float, float]:
    """Return the median of the warm-up's last minute, and the highest of any later minute."""
    minutes = defaultdict(list)
    for at, megabytes in series:
        minutes[(at - warm_up) // 60].append(megabytes)
    medians = {minute: statistics.median(some) for minute, some in minutes.items()}
    return medians[-1], max(level for minute, level in medians.items() if minute >= 0)


def _scene(play: Play, web: httpx2.Client, scene: int) -> None:
    desk, officer = play.sp.desk, play.officer
    with closing(desk.watch()) as notices, web.stream("GET", "live") as live:
        next(notices), next(live.iter_lines())
        play.scene(scene)
        list(islice(notices, 20))
    pages = [f"incidents/{officer.incident}{page}" for page in INCIDENT_PAGES]
    # The document that the officer has just approved.
    annex = officer.deeds.documents[-3]
    pages += [f"plans/{annex}{page}" for page in PLAN_PAGES]
    _exercise(play.sp, annex, f"Exercise {scene}")
    for page in (*PAGES, *pages, f"messages?q={scene}"):
        web.get(page).raise_for_status()
    if scene % BACKUP_EVERY == 1:
        desk.backup(io.BytesIO())


def _exercise(sp: Client, document: str, name: str) -> None:
    id = sp.desk.open_incident(document, name, drill=True).id
    sp.desk.wait(incident=id)
    board = sp.desk.board(id)
    mark = sp.desk.mark(id, board.items[0].step, seen=board.incident.revision)
    sp.desk.close_incident(id, seen=mark.revision)
    sp.advisor.after_action(id)


@contextmanager
def _signed_in(setup: str) -> Iterator[httpx2.Client]:
    link = httpx2.URL(setup)
    with httpx2.Client(base_url=link.join("/"), timeout=120, trust_env=False) as web:
        csrf = re.findall(r'name="csrf" value="(\w+)"', web.get(link).text)[0]
        form = {"name": "Lin", "password": os.urandom(16).hex(), "csrf": csrf}
        web.post("setup", data=form | dict(link.params))
        yield web


@contextmanager
def _watching(sp: Client, pids: Mapping[str, int]) -> Iterator[Samples]:
    """Sample the memory every two seconds, beside one watch stream that stays open throughout."""
    samples: Samples = {name: [] for name in pids}
    stop, start = Event(), time.monotonic()

    def sample() -> None:
        shown = 0
        while not stop.wait(2):
            at, now = time.monotonic() - start, _resident(pids)
            for name, megabytes in now.items():
                samples[name].append((at, megabytes))
            if at // 60 > shown:
                shown += 1
                print(f"{shown:>3} min", *(f"{n} {mb:.0f}" for n, mb in now.items()), flush=True)

    def watch() -> None:
        with closing(sp.desk.watch()) as notices:
            any(stop.is_set() for _ in notices)

    with ThreadPoolExecutor(2) as pool:
        tasks = pool.submit(sample), pool.submit(watch)
        try:
            yield samples
        finally:
            stop.set()
        for task in tasks:
            task.result()


def _resident(pids: Mapping[str, int]) -> dict[str, float]:
    """Count a service with its children, such as the planner's solver."""
    groups: Counter[int] = Counter()
    group_of = {}
    for line in subprocess.check_output(["ps", "-Ao", "pid=,pgid=,rss="]).splitlines():
        pid, group_of[pid], kilobytes = map(int, line.split())
        groups[group_of[pid]] += kilobytes
    return {name: groups[group_of[pid]] / 1024 for name, pid in pids.items()}


if __name__ == "__main__":
    typer.run(soak)
