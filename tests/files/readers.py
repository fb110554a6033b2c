"""Each reader as a function of bytes, with a small file that it reads."""

import io
from datetime import UTC, datetime
from pathlib import Path

from stormplan.model.cloning import ClonerFile
from stormplan.model.goals import EventLog
from stormplan.model.pddl import read_task
from stormplan.text import decode
from stormplan_cloner.reservoir.records import read_days
from stormplan_compiler.assessing.parsing import parse
from stormplan_compiler.reviewing.sheets import read_sheet
from stormplan_compiler.reviewing.yamls import read_yaml
from stormplan_extractor.structure import outline
from stormplan_ingest.alerts.cap import read_alert
from stormplan_ingest.rows import Reader
from stormplan_ingest.tracks import read_tracks
from stormplan_planner.commands.situations import SituationFile
from stormplan_recognizer.logs import read_log
from stormplan_recognizer.nets.pnml import read_pnml

NOW = datetime(2024, 9, 6, tzinfo=UTC)
PROBLEM = "(define (problem p) (:domain d) (:objects a - t) (:init (p a)) (:goal (q a)))"

READERS = {
    "text": lambda data: outline(data, "f.txt"),
    "markdown": lambda data: outline(data, "f.md"),
    "html": lambda data: outline(data, "f.html"),
    "trigger": lambda data: parse(decode(data)),
    "pddl": lambda data: read_task(decode(data), PROBLEM),
    "situation": lambda data: SituationFile(decode(data), "f").situation(UTC, NOW),
    "review": lambda data: read_yaml(data, "f"),
    "sheet": lambda data: read_sheet(data, "f"),
    "days": lambda data: read_days(ClonerFile(data=data, name="f")),
    "log": lambda data: read_log(EventLog(data=data, name="f", time="time"), goals=True),
    "net": lambda data: read_pnml(data, "f"),
    "messages": lambda data: list(Reader("f").read(io.BytesIO(data))),
    "gauges": lambda data: list(Reader("f", gauges=True).read(io.BytesIO(data))),
    "track": lambda data: read_tracks(data, "f", issued=NOW),
    "alert": lambda data: read_alert(data, "f"),
}

SAMPLES = [
    ("markdown", (Path(__file__).parents[2] / "examples/haibin.md").read_text("utf-8")[-900:]),
    ("text", "Level 1\nThe Mayor shall:\n(a) Close the port.\n\nAgency | Action\nNavy | Sail.\n"),
    (
        "html",
        '<h1>Plan</h1><ol start=2><li>Close it<a href="#fn1">1</a>.<img></ol><table><tr><th>Agency'
        '<th>Action<tr><td rowspan=2><a href="/n">Navy</a><td>Sail.</table><p id="fn1">Or stay.',
    ),
    (
        "trigger",
        "预计未来24小时内，有中心风力12级（32.7米/秒）及以上台风登陆，或潮位达到橙色警戒。",
    ),
    ("trigger", "Winds of 39-54 mph or more are expected within 48 hours, and Signal No. 8 is up."),
    (
        "pddl",
        "(define (domain d) (:requirements :adl) (:types t) (:predicates (p ?x - t) (q ?x - t))"
        "(:action a :parameters (?x - t) :precondition (or (p ?x) (exists (?y - t) (q ?y)))"
        " :effect (and (q ?x) (forall (?y - t) (when (p ?y) (not (p ?y)))))))",
    ),
    (
        "situation",
        "zone: Asia/Shanghai\nlandfall: 48h\ndeclarations:\n  - {level: II, at: 2024-09-06 14:30}\n"
        "facts: [{condition: 险情, holds: 否}]\ncapacities: [{name: 市防指, teams: 2}]\n",
    ),
    ("review", "duties:\n- id: d1\n  actor: Navy\n  uses: [a, b]\nsource:\n- id: part 1 of 1\n"),
    ("sheet", 'kind,id,actor,action,object,quote\nduty,d1,Navy,sail,,"Sail, now."\n'),
    ("days", "date;inflow;storage;release\n16.09.2024;1,5;1.200,5;3\n2024年9月17日;NA;1.300;-1\n"),
    ("log", "case,activity,goal,time\n1,warn,flee,2024-09-06 8:30 PM\n1,go,,2024-09-06T21:00Z\n"),
    (
        "log",
        '<log><trace><string key="goal" value="flee"/><event>'
        '<string key="concept:name" value="go"/>'
        '<date key="time" value="2024-09-06T08:00:00+08:00"/></event></trace></log>',
    ),
    (
        "net",
        '<pnml><net><place id="p"><initialMarking><text>1</text></initialMarking></place>'
        '<place id="q"/><transition id="t"/><arc source="p" target="t"/><arc source="t" target="q">'
        "<inscription><text>1</text></inscription></arc></net></pnml>",
    ),
    ("messages", '{"id": 1, "text": "Help", "time": 1725580800, "lat": 22.3, "lon": 114}\n' * 2),
    ("gauges", '[{"station": "dam", "time": "2024-09-06 08:00", "inflow": "1,200.5"}]'),
    ("track", "WP, 06, 2024090600, , BEST, 0, 200N, 1300E, 80, 960, TY, 34, NEQ, 90, 80, 0, 70\n"),
    ("track", "66666 2411 1 0012 2411 0 6 YAGI 20250301\n2024090600 6 193 1120 915 62\n"),
    (
        "track",
        "66666 2411 001 0014 2411 0 6 YAGI 20241101\n"
        "24090600 002 5 193 1120 915 105 30100 0070 90240 0240\n",
    ),
    ("track", "AL092022, IAN, 1,\n20220928, 1905, L, HU, 26.7N, 82.2W, 130, 941, 130, 150, 0, 9\n"),
    ("track", "SID,ISO_TIME,LAT,LON,USA_WIND,USA_R34_NE\nA,2024-09-06 00:00:00,19.3,112,130,90\n"),
    (
        "track",
        "TYPHOON 12W (YAGI) WARNING NR 019\nWARNING POSITION:\n060000Z --- NEAR 19.3N 112.0E\n"
        "MAX SUSTAINED WINDS - 130 KT\nRADIUS OF 064 KT WINDS - 060 NM NORTHEAST QUADRANT\n"
        "12 HRS, VALID AT:\n061200Z --- 20.0N 110.0E\nREMARKS:\n06SEP24.\n",
    ),
    (
        "alert",
        '<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>1</identifier><sender>a'
        "</sender><sent>2024-09-06T08:00:00+08:00</sent><status>Actual</status><msgType>Update"
        "</msgType><references>a,0,2024-09-06T07:00:00+08:00</references><info><area><polygon>"
        "1,1 2,2 1,3 1,1</polygon><circle>22,114 50</circle></area></info></alert>",
    ),
]
