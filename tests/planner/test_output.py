import io
import json
import string
from dataclasses import replace
from datetime import datetime

import pytest
from icalendar import Calendar
from lxml import etree, html
from openpyxl import load_workbook

from stormplan.errors import BadInput, NotFound
from stormplan.model.language import lexicon
from stormplan.model.reading import Group
from stormplan.model.situation import Declaration, Tick
from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.terminal import show
from stormplan_planner.wording import title
from tests.planner.cases import DUTIES, HOUR, T0, duty, planned, review

UNREAD = "Sandbags shall be as in annex C."
HOSTILE = '=1+1 <script>alert("x")</script> [bold]\x1b[2J\r\nEND:VEVENT; {{ 7*7 }} {0}'


def page(sp, task, plan, actor=None):
    return html.fromstring(sp.planner.render(task, plan, "html", actor).decode())


def test_the_page_shows_each_step_with_its_clause_and_fetches_nothing(sp):
    task, plan, _ = planned(sp)
    root = page(sp, task, plan)
    for step in (*task.steps, *(waiting.step for waiting in task.waiting)):
        (block,) = root.xpath("//tbody[.//code = $id]", id=step.id)
        assert step.duty.quote in block.text_content()
    assert "Leave the harbour" in root.get_element_by_id("restrictions").text_content()
    assert UNREAD in root.get_element_by_id("unread").text_content()
    assert not root.xpath("//script | //link | //*[@src]")


def test_a_chinese_plan_has_no_english_on_its_page(local):
    duties = [duty("一", "市水务局", "巡查", "海堤", quote="市水务局巡查海堤。", every="PT2H")]
    reviewed = review(duties, (), {}, language="zh")
    reviewed = replace(reviewed, reading=replace(reviewed.reading, title="预案", unread=()))
    task, plan, _ = planned(local, reviewed, zone="+08:00")
    text = page(local, task, plan).body.text_content()
    assert "每2小时一次" in text
    assert "下次18:00前" in text
    assert not set(text) & set(string.ascii_lowercase)


def test_both_languages_have_every_phrase():
    def keys(language):
        tables = lexicon(language, "plan").items()
        return {(name, k) for name, table in tables if isinstance(table, dict) for k in table}

    assert {key for key in keys("en") ^ keys("zh") if key[0] != "hazards"} == set()


def test_an_agencys_own_page_keeps_the_restrictions_and_the_numbers(local):
    task, plan, _ = planned(local)
    own = page(local, task, plan, "Road Office")
    (row,) = own.xpath("//*[@id='checklists']//tr[@id]")
    assert "coast road" in page(local, task, plan).get_element_by_id(row.get("id")).text_content()
    assert own.xpath("//*[@id='restrictions']")
    with pytest.raises(NotFound, match="did you mean Road Office"):
        page(local, task, plan, "Roads Office")


def test_the_levels_own_duties_come_before_standing_ones(local):
    standing = duty("log", "Road Office", "keep", "a log", level=None, phase="response")
    task, plan, _ = planned(local, review((standing, *DUTIES)))
    (checklist,) = Briefing(task, plan, "Road Office").checklists
    assert [(key, rows[0].title) for key, rows in checklist.parts.items()] == [
        ("level", "Clear the coast road"),
        ("standing", "Keep a log"),
    ]


def test_a_replaced_interval_is_shown_as_changed_and_not_as_dropped(local):
    hourly = duty("hourly", "Weather Office", "report", "the forecast", every="PT1H", level="I")
    reviewed = review((*DUTIES, hourly))
    _, first, _ = planned(local, reviewed)
    history = (Declaration(level="II", at=T0), Declaration(level="I", at=T0))
    task, plan, _ = planned(local, reviewed, first, declarations=history)
    lists = Briefing(task, plan).lists
    (change,) = lists["changes"]
    assert (change.label, change.detail[:9], change.detail[-9:]) == (
        "Changed",
        "every 1 h",
        "every 3 h",
    )
    assert lists["differences"] == []


def test_a_skipped_step_is_not_shown_as_done(local):
    _, _, steps = planned(local)
    task, plan, _ = planned(local, ticks=(Tick(step=steps["survey"].id, at=T0, skipped=True),))
    assert [row.mark for row in Briefing(task, plan).rows if row.step.done] == ["skipped"]


def test_the_record_has_the_fixed_keys(sp):
    task, plan, steps = planned(sp)
    record = json.loads(sp.planner.render(task, plan, "json"))
    (repair,) = (step for step in record["steps"] if step["duty"] == "repair")
    expected = {
        "id": steps["repair"].id,
        "actor": "Works Office",
        "action": "repair",
        "object": "the breaches",
        "modality": "must",
        "condition": None,
        "every": None,
        "within": "PT4H",
        "quote": "Works Office shall repair the breaches.",
        "after": [steps["survey"].id],
    }
    assert repair | expected == repair
    assert record["level"] == "II"
    assert [(d["id"], d["condition"]) for d in record["waiting"]] == [
        ("pump", "if the river floods")
    ]
    assert [d["id"] for d in record["restrictions"]] == ["ban"]
    assert record["unread"][0]["quote"] == UNREAD


def test_the_workbook_gives_times_in_the_plans_zone(local):
    task, plan, _ = planned(local, zone="Asia/Shanghai")
    book = load_workbook(io.BytesIO(local.planner.render(task, plan, "xlsx")))
    header, *rows = book["Schedule"].values
    (repair,) = (dict(zip(header, row, strict=True)) for row in rows if "Works Office" in row)
    assert [repair[column] for column in ("Start", "Due", "Latest safe start")] == [
        datetime(2026, 9, 6, hour) for hour in (17, 20, 18)
    ]
    assert UNREAD in list(book["Not understood"].values)[1]


def test_a_moved_step_keeps_its_place_in_the_calendar(local):
    def events(**situation):
        task, plan, _ = planned(local, zone="Asia/Shanghai", **situation)
        return Calendar.from_ical(local.planner.render(task, plan, "ics")).walk("VEVENT")

    first, later = events(), events(now=T0 + HOUR)
    (was,), (now,) = ([e for e in found if "breaches" in e["summary"]] for found in (first, later))
    assert was["uid"] == now["uid"]
    assert (was["dtstart"].dt, now["dtstart"].dt) == (T0 + HOUR, T0 + 2 * HOUR)
    assert sum("forecast" in event["summary"] for event in first) == 8
    assert UNREAD in first[0]["description"]


def test_a_documents_words_stay_text_in_every_output(local, capsys):
    hostile = duty("bad", HOSTILE, "inspect", HOSTILE, quote=HOSTILE, within="PT1H")
    task, plan, _ = planned(local, review((*DUTIES, hostile)))
    task = replace(task, title=HOSTILE)
    files = {format: local.planner.render(task, plan, format) for format in ("xlsx", "ics", "svg")}
    root = page(local, task, plan)
    assert not root.xpath("//script")
    assert "{{ 7*7 }} {0}" in root.text_content()
    assert not etree.fromstring(files["svg"]).findall(".//{*}script")
    cells = [
        cell for sheet in load_workbook(io.BytesIO(files["xlsx"])) for r in sheet for cell in r
    ]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
    occurrences = sum(len(step.occurrences) for step in plan.steps)
    assert len(Calendar.from_ical(files["ics"]).walk("VEVENT")) == occurrences + 1
    show(Briefing(task, plan), clauses=True)
    printed = capsys.readouterr().out
    assert "[bold]" in printed
    assert "\x1b[2J" not in printed


def test_an_unknown_format_is_refused(sp):
    task, plan, _ = planned(sp)
    with pytest.raises(BadInput, match="use one of html"):
        sp.planner.render(task, plan, "pdf")


def long_plan(local, *levels):
    general = {"level": None, "phase": "response"}
    duties = [
        *(duty(f"g{n}", f"Office {n}", "keep", f"register {n}", **general) for n in range(70)),
        duty("boats", "Harbour Master", "recall", "the boats", hazard="typhoon", **general),
        duty("old", "Mayor", "brief", "the council", level="III"),
        duty("all", "member units", "staff", "the duty room"),
        duty("new", "Mayor", "chair", "the meeting"),
        duty("water", "Department of Water", "lower", "the reservoirs"),
        duty("drains", "Water Authority", "clear", "the drains"),
    ]
    groups = (Group(name="member units", members=tuple(f"Unit {n}" for n in range(6))),)
    declarations = tuple(Declaration(level=n, ends=not n, at=T0) for n in levels)
    return planned(local, review(duties, (), {}, groups=groups), declarations=declarations)[:2]


def test_a_long_plan_prints_this_responses_work_and_says_what_it_leaves_out(local, capsys):
    briefing = Briefing(*long_plan(local, "II"))
    show(briefing)
    printed = capsys.readouterr().out
    assert "70 standing duties" in printed
    assert "register" not in printed
    assert "Recall the boats" in printed
    assert printed.count("Staff the duty room") == 1
    assert printed.index("Chair the meeting") < printed.index("Brief the council")
    show(briefing, everything=True)
    printed = capsys.readouterr().out
    assert (printed.count("register"), printed.count("Staff the duty room")) == (70, 6)


def test_standing_down_lists_each_duty_that_ends_once_and_counts_the_standing_ones(local):
    lines = [line.text for line in Briefing(*long_plan(local, "II", None)).lists["changes"]]
    assert lines.count("member units: Staff the duty room") == 1
    assert lines[-1] == "71 standing duties of any level"


def test_an_agency_is_found_in_any_case_and_told_of_duties_under_a_like_name(local):
    briefing = Briefing(*long_plan(local, "II"), "water authority")
    assert briefing.actor == "Water Authority"
    assert "Department of Water" in briefing.lists["kindred"][0].text


def test_a_passive_order_keeps_its_subject_first():
    quote = "Affected ports are closed to inbound traffic."
    closed = duty("a", None, "closed", "Affected ports to inbound traffic", quote=quote)
    assert title(closed) == "Affected ports: closed to inbound traffic"


@pytest.mark.parametrize(
    ("quote", "action", "object", "shown"),
    [
        ("Provision of cash.", "Provision", "cash", "Provision of cash"),
        ("Tents will be stocked and renewed.", "renewed", "Tents", "Tents: renewed"),
        ("OCHA, as a lead, is drafting a plan.", "drafting", "a plan", "Drafting a plan"),
    ],
)
def test_a_title_reads_as_its_clause_does(quote, action, object, shown):
    assert title(duty("a", None, action, object, quote=quote)) == shown


def test_an_agencys_sheet_lists_what_it_may_share_and_a_groups_name_finds_its_members(local):
    duties = [
        duty("own", "Health Dept.", "open", "the clinics"),
        duty("either", "Health Dept./ Red Cross", "issue", "the kits"),
        duty("all", "All line departments", "cancel", "leave"),
        duty("other", "Port Dept.", "close", "the port"),
        duty("group", "member units", "staff", "the room"),
    ]
    groups = (Group(name="member units", members=("Port Dept.", "Police")),)
    task, plan, _ = planned(local, review(duties, (), {}, groups=groups))
    assert [line.text for line in Briefing(task, plan, "Health Dept.").lists["kindred"]] == [
        "Health Dept./ Red Cross: Issue the kits",
        "All line departments: Cancel leave",
    ]
    assert [row.title for row in Briefing(task, plan, "member units").rows] == [
        "Staff the room"
    ] * 2


def test_words_on_time_that_the_clock_cannot_show_stand_beside_the_step(local):
    timing = ("on receiving the order", "every 2 hours")
    duties = [duty("a", "Depot", "report", "stocks", timing=timing, every="PT2H")]
    (row,) = Briefing(*planned(local, review(duties, (), {}))[:2]).rows
    assert row.notes == ["on receiving the order"]
