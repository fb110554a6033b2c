"""The features that learn or judge: goals, advice and clones."""

import csv
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime, timedelta

from benchmarks.interfaces import series, texts
from benchmarks.interfaces.feature import Case, Feature, Ways
from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.model.cloning import Clone, ClonerFile, CloneSettings
from stormplan.model.goals import CaseEvent, EventLog
from stormplan.model.messages import GaugeReading
from stormplan.v1 import event_pb2

COLUMNS = ("case", "activity", "goal")
RESERVOIR = CloneSettings(system="reservoir", capacity=series.CAPACITY)


def learn_goals(c: Case) -> Ways:
    file = c.file("log.csv", series.table(COLUMNS, series.cases(c.chance, c.size)))

    def mine() -> None:
        import pm4py
        from pm4py.objects.log.obj import Event, EventLog, Trace

        logs: dict[str, dict[str, Trace]] = defaultdict(lambda: defaultdict(Trace))
        for case, activity, goal in list(csv.reader(file.read_text().splitlines()))[1:]:
            logs[goal][case].append(Event({"concept:name": activity}))
        for traces in logs.values():
            pm4py.discover_petri_net_inductive(EventLog(traces.values()), noise_threshold=0.2)

    return Ways(
        peer=mine,
        call=lambda: c.sp.recognizer.learn(EventLog(file.read_bytes())),
        cli=("goals", "learn", file, "--out", c.folder / "model"),
    )


def infer_goals(c: Case) -> Ways:
    history, events = series.cases(c.chance, 100), series.cases(c.chance, c.size)
    model = c.sp.recognizer.learn(EventLog(series.table(COLUMNS, history).encode()))
    file, name = c.file("log.csv", series.table(COLUMNS, events)), texts.place(c.chance)
    c.sp.recognizer.deploy(name, model)

    def flow() -> None:
        seen: Counter[str] = Counter()
        outgoing = []
        for case, activity, _ in events:
            seen[case] += 1
            event = event_pb2.CaseEvent(
                case=case, sequence=seen[case], activity=activity, model=name
            )
            outgoing.append(Outgoing("events", event, f"{case}/{seen[case]}", case))
        url, consumers = c.deployment().secret("nats-url"), {"events": ("desk", "recognizer")}
        with closing(JetStreamBus(url, "sender", consumers=consumers)) as bus:
            bus.publish(outgoing)
            eventually(lambda: not any(bus.lags().values()))
        eventually(lambda: {one.case: one.events for one in c.sp.desk.goals(cases=seen)} == seen)

    return Ways(
        call=lambda: list(c.sp.recognizer.infer(model, EventLog(file.read_bytes()))),
        cli=("goals", "infer", c.file("model", model.data), file, "--json"),
        flow=flow,
    )


def follow_goals(c: Case) -> Ways:
    history = series.table(COLUMNS, series.cases(c.chance, 100))
    model = c.sp.recognizer.learn(EventLog(history.encode()))
    events = [CaseEvent(case=case, activity=act) for case, act, _ in series.cases(c.chance, c.size)]
    return Ways(call=lambda: list(c.sp.recognizer.follow(model, events)))


def advise(c: Case) -> Ways:
    story = list(texts.deeds(c.chance, 15))
    told = [texts.retelling(c.chance, story) for _ in range(c.size)]
    files = [c.file(f"{number}.txt", text) for number, text in enumerate(told)]
    return Ways(
        call=lambda: c.sp.advisor.advise(" ".join(story), told),
        cli=("advise", c.file("story.txt", " ".join(story)), *files, "--json"),
    )


def _clone(c: Case) -> Clone:
    return c.sp.cloner.learn(ClonerFile(series.reservoir(c.chance, 800).encode()), RESERVOIR)


def learn_clone(c: Case) -> Ways:
    file = c.file("days.csv", series.reservoir(c.chance, c.size))
    system = "--system", "reservoir", "--capacity", str(series.CAPACITY)
    return Ways(
        call=lambda: c.sp.cloner.learn(ClonerFile(file.read_bytes()), RESERVOIR),
        cli=("clone", "learn", file, *system, "--out", c.folder / "clone"),
    )


def run_clone(c: Case) -> Ways:
    clone, file = _clone(c), c.file("days.csv", series.reservoir(c.chance, c.size))
    options = "--storage", "500", "--out", c.folder / "run.csv"
    return Ways(
        call=lambda: c.sp.cloner.run(clone, ClonerFile(file.read_bytes()), 500),
        cli=("clone", "run", c.file("clone", clone.data), file, *options),
    )


def explain(c: Case) -> Ways:
    file = c.file("table.csv", series.saddle(c.chance, c.size))
    return Ways(
        call=lambda: c.sp.cloner.explain(ClonerFile(file.read_bytes()), target="z"),
        cli=("clone", "explain", file, "--target", "z", "--json"),
    )


def advise_operator(c: Case) -> Ways:
    clone, gauge = _clone(c), texts.place(c.chance)
    c.sp.cloner.deploy(gauge, clone)
    readings = [
        GaugeReading(
            gauge=gauge,
            time=datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=hour),
            values={"storage": c.chance.uniform(400, 900), "inflow": c.chance.uniform(1, 30)},
        )
        for hour in range(c.size)
    ]
    rows = ((one.time.isoformat(), *one.values.values()) for one in readings)
    file = c.file("readings.csv", series.table(("time", "storage", "inflow"), rows))

    def answered() -> bool:
        advice = c.sp.desk.gauge_clones([gauge])[0].advice
        return advice is not None and advice.time == readings[-1].time

    def flow() -> None:
        c.sp.ingest.submit(readings, "gauges")
        eventually(answered)

    def web() -> None:
        flow()
        c.console().get("reservoirs")

    return Ways(
        call=lambda: [c.sp.cloner.advise(clone, one.values) for one in readings],
        cli=("ingest", "replay", file, "--gauges", "--gauge", gauge),
        flow=flow,
        web=web,
    )


FEATURES = (
    Feature("goals learn", 300, "cases", "recognizer", learn_goals, peer="pm4py's inductive miner"),
    Feature("goals infer", 200, "cases", "recognizer,desk", infer_goals),
    Feature("goals at each event", 10, "cases", "recognizer", follow_goals),
    Feature("advise", 3, "retellings", "advisor,extractor", advise),
    Feature("clone learn", 3650, "days", "cloner", learn_clone),
    Feature("clone run", 3650, "days", "cloner", run_clone),
    Feature("clone explain", 1000, "rows", "cloner", explain),
    Feature("clone advise", 50, "readings", "cloner,desk,ingest", advise_operator),
)
