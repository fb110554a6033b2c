import gzip

import pytest

from stormplan.errors import BadInput
from stormplan.model.goals import EventLog, GoalSettings
from stormplan_recognizer.learning import learn
from stormplan_recognizer.logs import read_examples, read_log
from stormplan_recognizer.nets.net import Example
from stormplan_recognizer.nets.pnml import read_pnml
from stormplan_recognizer.recognition import Recognition

CSV = "case,activity,goal\n1,预警,转移\n2,巡堤,防守\n1,开放避难所,转移\n"
XES = """<?xml version="1.0" encoding="{}"?><log xmlns="http://www.xes-standard.org/">
<trace><string key="goal" value="转移"/><event><string key="concept:name" value="预警"/></event>
<event><string key="concept:name" value="开放避难所"/></event></trace>
<trace><string key="Goal" value="防守"/><event><string key="concept:name" value="巡堤"/></event>
</trace></log>"""
CLEAN = [Example("转移", ("预警", "开放避难所")), Example("防守", ("巡堤",))]


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.encode("gbk"),
        CSV.replace(",", "\t").encode("utf-16"),
        f"Drill log\n\n{CSV}".replace(",", ";").replace("case", "Case ID").encode(),
        CSV.replace("避难所,转移", "避难所,").encode(),
        gzip.compress(CSV.encode()),
        XES.format("UTF-8").encode("utf-8-sig"),
        XES.format("UTF-16").encode("utf-16"),
        gzip.compress(XES.format("UTF-8").encode()),
    ],
    ids=range(9),
)
def test_a_log_reads_the_same_however_it_was_saved(data):
    assert read_examples(EventLog(data)) == CLEAN


@pytest.mark.parametrize(
    ("ids", "cases"),
    [(("east", "East.", "ｅａｓｔ"), 1), (("Town 1", "town  1"), 1), (("k3f9", "k3F9"), 2)],
)
def test_a_case_named_in_words_is_one_case_however_it_is_typed(ids, cases):
    rows = "case,activity\n" + "".join(f"{one},warn\n" for one in ids)
    assert len(read_log(EventLog(data=rows.encode(), name="log.csv"))) == cases


def test_columns_can_be_named_and_events_sorted_by_time():
    data = b"who,what,why,when\n1,b,g,2024-09-06 10:00\n1,a,g,2024-09-06 09:00\n"
    log = EventLog(data, case="who", activity="what", goal="why", time="when")
    assert read_examples(log) == [Example("g", ("a", "b"))]


@pytest.mark.parametrize(
    ("column", "first", "second", "trace"),
    [
        ("Timestamp", "2024-09-06 10:00", "2024-09-06 09:00", "ab"),
        ("时间", "2024/9/6 10:00", "2024/9/6 9:00", "ab"),
        ("time", "2024-09-06", "2024-09-06", "ba"),
        ("time", "23:50", "00:10", "ba"),
        ("time", "12", "3", "ba"),
    ],
)
def test_a_tables_dated_times_order_its_events_unasked(column, first, second, trace):
    data = f"case,activity,goal,{column}\n1,b,g,{first}\n1,a,g,{second}\n".encode()
    assert read_examples(EventLog(data)) == [Example("g", tuple(trace))]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"case,activity\n1,a\n", "no column named goal"),
        (b"case,activity,goal\n1,a,x\n1,b,y\n", 'row 3, goal: "y" differs from "x"'),
        (b"case,activity,goal\n1,,x\n", "row 2, activity"),
        (b"case,activity,goal\n1,a,\n", "empty throughout its case"),
        (b"<log><trace><event/></trace></log>", 'line 1: the trace has no attribute "goal"'),
        (b"<log><trace>", "not well-formed"),
        (b"<html/>", "no traces"),
        (gzip.compress(CSV.encode())[:-9], "cut short"),
    ],
    ids=range(9),
)
def test_a_faulty_log_is_refused_with_its_place_and_cause(data, message):
    with pytest.raises(BadInput, match=f"log.csv: .*{message}"):
        read_examples(EventLog(data, "log.csv"))


def test_a_net_cannot_pull_in_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    pnml = f"""<!DOCTYPE pnml [<!ENTITY x SYSTEM "{other.as_uri()}">]><pnml><net><place id="p"/>
    <transition id="t"><name><text>&x;</text></name></transition><arc source="p" target="t"/>
    </net></pnml>"""
    with pytest.raises(BadInput, match="entities"):
        read_pnml(pnml.encode(), "net.pnml")


def read(shared, name):
    return read_log(EventLog((shared / "data/recognition/formats" / name).read_bytes(), name))


@pytest.mark.parametrize("stem", ["running-example", "roadtraffic100traces"])
def test_a_published_log_is_the_same_in_xes_and_csv(shared, stem):
    xes, csv = ({c.name: c.trace for c in read(shared, f"{stem}.{e}")} for e in ("xes", "csv"))
    assert xes == csv


def test_published_logs_are_read_whole_or_refused(shared):
    assert sum(len(case.trace) for case in read(shared, "receipt.xes.gz")) == 8577
    for name, cause in (("unclosed.xes", "not well-formed"), ("xes_20.xes", "concept:name")):
        with pytest.raises(BadInput, match=cause):
            read(shared, name)


@pytest.mark.parametrize(
    ("net", "log"),
    [
        ("running-example", "running-example.xes"),
        ("a12", "a12f0n00.xes.gz"),
        ("roadtraffic", "roadtraffic100traces.xes"),
    ],
)
def test_a_published_net_fits_its_log(shared, net, log):
    data = (shared / f"data/recognition/formats/{net}.pnml").read_bytes()
    model = Recognition(learn([], GoalSettings(), {"g": read_pnml(data, net)})[0])
    assert {model.recognize(case.trace)["costs"]["g"] for case in read(shared, log)} == {0}


@pytest.mark.parametrize("name", ["SampleNet", "data_petri_net", "transition-system", "a42"])
def test_published_nets_load_and_only_the_vast_and_the_unbounded_pass_the_cap(shared, name):
    data = (shared / f"data/recognition/formats/{name}.pnml").read_bytes()
    _, warnings = learn([], GoalSettings(), {"g": read_pnml(data, name)})
    assert bool(warnings) == (name in ("a42", "SampleNet"))
