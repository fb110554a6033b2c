"""The console in Chromium on a real deployment, with 2,000 duties and 100,000 messages.

A page's time runs from the request until it has loaded, its figure is there and a frame is
drawn. The messages are put into the record already triaged; STORMPLAN_BURST sets their number.
"""

import os
import random
import statistics
import tempfile
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

import stormplan
from benchmarks import desk
from benchmarks.browser import chromium, sign_in
from benchmarks.harness import Report, side_by_side
from benchmarks.servers import Up
from stormplan.bus import Outgoing
from stormplan.convert import to_proto
from stormplan.model.messages import FeedMessage, TriagedMessage
from stormplan.model.triage import Triage
from stormplan.v1 import message_pb2

DUTIES = 2000
INCIDENT_PAGES = ("wall", "timeline", "handover", "checklist")


def fill(data: Path, count: int) -> None:
    rng, now = random.Random(0), datetime.now(UTC)

    def message() -> message_pb2.TriagedMessage:
        text = " ".join(rng.randbytes(3).hex() for _ in range(10))
        at = rng.uniform(20, 24), rng.uniform(110, 116)
        key = rng.randbytes(18).hex()
        post = FeedMessage(key=key, source="test", text=text, time=now, received=now, at=at)
        triage = Triage(informative=True, category="caution_and_advice", urgency=rng.random())
        triaged = TriagedMessage(message=post, triage=triage, complete=True)
        return to_proto(message_pb2.TriagedMessage, triaged)

    with stormplan.connect(data=data) as sp:
        in_process: Any = sp.transport
        for start in range(0, count, 1000):
            batch = [message() for _ in range(min(1000, count - start))]
            bundle = message_pb2.TriagedMessages(messages=batch)
            in_process.bus.publish([Outgoing("triaged", bundle, "")])


def load(page: Page, url: str) -> None:
    answer = page.goto(url)
    assert answer and answer.ok, url
    if page.locator("[data-draws]").count():
        page.wait_for_selector("[data-drawn]", state="attached")
    if url.endswith("/timeline"):
        shown = "() => document.querySelector('.vis-timeline').style.visibility != 'hidden'"
        page.wait_for_function(shown)
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")


def run(report: Report) -> None:
    count = int(os.environ.get("STORMPLAN_BURST", 100_000))
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), count)
        with Up(Path(folder), "--only", "desk,compiler,planner") as up, chromium() as browser:
            report.figure("clusters in the queue", up.client.desk.clusters().total)
            id, url = desk.start(up.client.desk, DUTIES), up.said["console"]
            plan, incident = f"plans/{up.client.desk.incident(id).document}", f"incidents/{id}"
            first = browser.new_page()
            sign_in(first, up.said["setup"], "Lin")
            pages = {"desk": "", "review": plan, "overview": incident, "messages": "messages"}
            pages |= {"search of messages": "messages?q=abc12", "audit log": "log"}
            pages |= {name: f"{plan}/{name}" for name in ("table", "graph", "pddl")}
            pages |= {name: f"{incident}/{name}" for name in INCIDENT_PAGES}
            for name, path in pages.items():
                visit = {"": partial(load, first, url + path)}
                report.must(f"{name}, the first time", side_by_side(visit, 1)[""], "s", at_most=1)
                report.must(f"{name}, again", side_by_side(visit, 3)[""], "s", at_most=1)

            first.goto(f"{url}{incident}/checklist?q=repair")
            second, delays = browser.new_page(), []
            sign_in(second, first.url, "Lin")
            for _ in range(5):
                up.client.desk.wait()
                time.sleep(1)
                row = first.locator(".step.planned").first
                step, start = row.get_attribute("id"), time.perf_counter()
                row.locator(".tick").dispatch_event("click")
                # Done, it moves to the end of the list, which is on another page.
                second.wait_for_function("(id) => !document.getElementById(id)", arg=step)
                delays.append(time.perf_counter() - start)
            report.must("a tick, in another browser", statistics.median(delays), "s", at_most=1)
