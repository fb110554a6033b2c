import html
import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stormplan
from benchmarks.servers import eventually
from stormplan.errors import BadInput
from stormplan.model import graph
from stormplan.model.duty import Duty, Span
from stormplan.model.messages import Post
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Review
from stormplan.model.script import script_of
from stormplan.model.situation import Declaration, Situation
from stormplan.serving import demo
from stormplan_desk.console.templating import pieces
from tests.desk.harbour import REVIEW, WARNED, Night, duty

HIDDEN = r'type="hidden" name="(\w+)" value="(.*?)"'


def drawn(page):
    return json.loads(re.search(r'data-draws="\w+">(.+?)</script>', page)[1])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_link_leads_to_a_page(sp, person, language):
    night = Night.open(sp.desk, drill=True).settle()
    night.mark("inspect")
    night.mark("sign", "blocked", note="no pen")
    admin = person("Lin", "admin")
    admin.cookies["language"] = language
    waiting, kinds = ["/"], set()
    while waiting:
        answer = admin.get(path := waiting.pop(), follow_redirects=True)
        assert answer.status_code == 200, (path, answer.text[-900:])
        if "html" not in answer.headers["content-type"] or answer.history:
            continue
        if path.startswith(f"/incidents/{night.id}"):
            assert 'class="drill banner"' in answer.text
        for link in re.findall(r'(?:href|src|data-source)="(.+?)"', answer.text):
            link = urljoin(path, html.unescape(link))
            kind = re.sub(r"(?<!format)(?<!get)=[^&]*", "", link)
            other = re.match(r"/(?:plans|incidents)/([^/?]+)", link)
            ours = not other or other[1] in (night.id, night.document)
            if ours and kind not in kinds and not link.startswith("/language"):
                kinds.add(kind)
                waiting.append(link)
    assert len(kinds) > 35


def test_corrections_are_saved_and_undone_one_by_one(sp, person):
    id, lin = sp.desk.upload(REVIEW, "harbour.md").id, person("Lin")

    def send(path, **fields):
        version = sp.desk.document(id).version
        answer = lin.send_form(f"/plans/{id}/{path}", version=version, **fields)
        assert answer.is_redirect, answer.text
        return {one.id: one for one in sp.desk.review(id)[0].duties}

    form = lin.get(f"/plans/{id}/duty", params={"duty": "inspect", "version": 1}).text
    cells = dict(re.findall(r'<input name="(\w+)" type="text" value="(.*?)"', form))
    edited = send("duty", duty="inspect", **cells | {"every": "6 h"})["inspect"]
    assert (edited.every, edited.within, edited.level) == ("PT6H", "PT2H", "III")
    moved = send("correct", act="set", cell="actor", value="Army", duty=["sign", "close"])
    assert moved["sign"].actor == moved["close"].actor == "Army"
    assert "repair" not in send("correct", act="merge", duty=["inspect", "repair"])
    send("duty", quote=REVIEW.unread[0].quote, section="2", actor="Police", action="take care")
    assert sp.desk.document(id).unread == 0
    for earlier in (4, 3, 2, 1):
        to = re.search(r'name="to" value="(\d+)"', lin.get(f"/plans/{id}").text)[1]
        send("restore", to=to)
        assert sp.desk.review(id)[0].duties == sp.desk.review(id, earlier)[0].duties
    send("dismiss", quote=REVIEW.unread[0].quote)
    assert sp.desk.document(id).unread == 0


def test_a_downloaded_problem_is_solved_and_a_broken_one_explained(sp, person):
    here, lin = f"/plans/{sp.desk.upload(REVIEW, 'harbour.md').id}", person("Lin")
    problem = lin.get(f"{here}/pddl", params={"get": "problem"}).content
    solved = lin.send_form(f"{here}/solve", {"file": ("p.pddl", problem)}).text
    assert "A validated plan" in solved and "Police sign the certificate" in solved
    lin.cookies["language"] = "zh"
    broken = lin.send_form(f"{here}/solve", {"file": ("p.pddl", problem[:-30])})
    assert re.search(r"p.pddl 第 \d+ 行：此处的左括号没有闭合", broken.text)


def test_a_transfer_makes_a_new_plan_with_the_other_citys_names(sp, person):
    id, fields = sp.desk.upload(REVIEW, "harbour.md").id, {"from": "Police", "to": "Garda"}
    answer = person("Lin").send_form(f"/plans/{id}/transfer", name="Cork", **fields)
    moved = sp.desk.review(answer.headers["location"].rpartition("/")[2])[0]
    assert {one.actor for one in moved.duties} & {"Police", "Garda"} == {"Garda"}


def test_times_are_read_in_the_incidents_zone_and_a_form_sent_twice_counts_once(sp, person):
    night, lin = Night.open(sp.desk, zone="Asia/Shanghai"), person("Lin")
    here, landfall = f"/incidents/{night.id}", datetime(datetime.now().year + 1, 1, 2, tzinfo=UTC)
    lin.send_form(f"{here}/amend", landfall=f"{landfall:%F}T08:00", seen=night.revision)
    assert sp.desk.incident(night.id).situation.landfall == landfall
    lin.send_form(f"{here}/amend", fact="if the tunnel floods", seen=night.revision)
    assert night.states()["pump"] == "planned"
    tick = {"step": night.items()["pump"].step, "seen": night.revision}
    for _ in range(2):
        assert lin.send_form(f"{here}/mark", headers={"Idempotency-Key": "k"}, **tick).is_redirect
    assert [entry.act for entry in sp.desk.audit(incident=night.id)].count("done") == 1


def test_bad_input_says_what_to_do(sp, person):
    here, lin = f"/incidents/{Night.open(sp.desk).id}", person("Lin")
    for path in ("checklist?start=-1", "checklist?state=odd", "preview?level=IX", "preview"):
        assert lin.get(f"{here}/{path}").status_code == 400
    assert "Choose a file first" in lin.send_form("/plans").text
    assert "Go back to the start" in lin.get("/incidents/none").text


def test_a_page_that_was_away_hears_of_what_it_missed(sp, person):
    night, lin = Night.open(sp.desk), person("Lin")
    page = lin.get(f"/incidents/{night.id}/checklist").text
    night.mark("inspect")
    since = re.search(r'data-since="(\d+)"', page)[1]
    with lin.stream("GET", "/live", params={"since": since}) as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line)
        assert any({"step", "reset"} & set(next(events)["topics"]) for _ in range(20))


def test_the_graph_answers_who_reports_to_whom_and_exports_the_same_edges(sp, person):
    duties = (
        duty("a", "III", "Police", "report", "the losses", recipient="Mayor"),
        duty("b", "II", "Port", "report", "the <tide> & wind", recipient="Governor"),
        duty("c", "II", "Police", "close", "the bridge"),
    )
    ladder = Ladder(hazard="typhoon", levels=("III", "II"))
    review = Review(reading=Reading(ladders=(ladder,), duties=duties))
    here, lin = f"/plans/{sp.desk.upload(review, 'a.md').id}/graph", person("Lin")
    for level, pairs in (("II", 2), ("III", 1)):
        page = lin.get(here, params={"q": f"Who reports to whom at level {level}?"}).text
        recipients = [node for node in drawn(page)["nodes"] if node["column"] == 2]
        assert (len(recipients), "the bridge" in page) == (pairs, False)
    made = graph.graph(
        sp.compiler.compile(review, Situation(declarations=(Declaration(level="II"),)))
    )
    nodes = {node["label"]: node for node in json.loads(graph.json_ld(made))["@graph"]}
    assert nodes["report the <tide> & wind"]["recipient"] == [{"@id": nodes["Governor"]["@id"]}]
    assert len(ElementTree.fromstring(graph.graphml(made)).findall(".//{*}edge")) == len(made.edges)


@given(st.text(max_size=20), st.lists(st.tuples(st.integers(0, 25), st.integers(0, 9))))
def test_highlighting_keeps_every_character_once(text, places):
    spans = tuple(Span(role="actor", start=start, end=start + size) for start, size in places)
    cut = pieces(text, [Duty(id="d", action="act", spans=spans)])
    assert "".join(piece for piece, _ in cut) == text


def test_the_demo_uses_the_example_plan_and_never_a_record_in_use(sp):
    shipped = Path(demo.__file__).with_name("haibin.md")
    assert shipped.read_bytes() == (Path(__file__).parents[2] / "examples/haibin.md").read_bytes()
    sp.desk.upload(REVIEW, "harbour.md")
    with pytest.raises(BadInput, match="empty record"):
        demo.Demo(sp).stage()


def test_a_report_is_shown_beside_what_it_leaves_out_and_to_no_other_agency(sp, person):
    duties = duty("a", "III", "水务局", "巡查", "海堤"), duty("b", "III", "水务局", "抢修", "水闸")
    reading = replace(REVIEW.reading, language="zh", duties=duties)
    here = f"/incidents/{Night.open(sp.desk, review=Review(reading=reading)).settle().id}/reports"
    water = person("Wu", "agency", ("水务局",))
    assert water.send_form(here, actor="水务局", text="我局已巡查海堤。").is_redirect
    eventually(lambda: "Duty by duty" in water.get(here).text)
    assert re.findall(r"Not mentioned</span>\s*(\w+)", water.get(here).text) == ["抢修水闸"]
    assert "海堤" not in person("Ma", "agency", ("公安局",)).get(here).text


def test_an_order_changes_the_plan_only_once_accepted_and_until_lifted(sp, person):
    night, lin = Night.open(sp.desk, "II"), person("Lin")
    here = f"/incidents/{night.id}/order"
    refused = lin.send_form(here, text="Fix the sluices, then bake a cake.").text
    assert "cannot be followed" in refused and "Accept this plan" not in refused
    text = "Check the sea walls after shutting the bridge."
    stages = re.findall(r'name="stage" value="(.+?)"', lin.send_form(here, text=text).text)
    assert night.items()["inspect"].after == ()
    lin.send_form(f"{here}/accept", text=text, stage=stages, seen=night.revision)
    assert night.settle().items()["inspect"].after == (night.items()["close"].step,)
    assert text in lin.get(f"/incidents/{night.id}/handover").text
    lin.send_form(f"{here}/lift", text=text, seen=night.revision)
    assert night.settle().items()["inspect"].after == ()


def test_an_agencys_goals_are_drawn_over_time(sp, person):
    night, lin = Night.open(sp.desk, level="II").settle(), person("Lin")
    night.mark("close")
    here = f"/incidents/{night.id}/goals"
    link = eventually(lambda: re.search(r'href="([^"]+/history\?.+?)"', lin.get(here).text))[1]
    page = lin.get(link).text
    assert "Police" in page
    last = {line["label"]: line["values"][-1] for line in drawn(page)["series"]}
    assert last["Level II"] > last["Level III"]


def test_either_method_plans_a_level_and_the_baseline_is_marked(sp, person):
    here, lin = f"/plans/{sp.desk.upload(REVIEW, 'harbour.md').id}/pddl", person("Lin")
    plans = {
        method: lin.get(here, params={"at": "typhoon/II", "method": method, "format": "html"}).text
        for method in ("stormplan", "storyframer")
    }
    assert all("the bridge" in plan for plan in plans.values())
    assert ["the sluices" in plan for plan in plans.values()] == [True, False]
    assert 'class="notice"' in lin.get(here, params={"method": "storyframer"}).text


def test_one_hazards_response_is_converted_to_anothers_after_a_preview(sp, person):
    ladders = *REVIEW.reading.ladders, Ladder(hazard="flood", levels=("III", "II"))
    duties = (
        *REVIEW.reading.duties,
        replace(duty("f", "II", "Army", "pile", "bags"), hazard="flood"),
    )
    review = Review(reading=replace(REVIEW.reading, ladders=ladders, duties=duties))
    night, lin = Night.open(sp.desk, review=review), person("Lin")
    here = f"/incidents/{night.id}"
    first = lin.get(f"{here}/preview", params={"level": "II", "hazard": "flood"}).text
    second = lin.get(html.unescape(re.search(r'data-dialog href="(.+?converts.+?)"', first)[1]))
    lin.send_form(f"{here}/amend", **dict(re.findall(HIDDEN, second.text)))
    standing = [one for one in sp.desk.incident(night.id).standings if one.phase == "response"]
    assert [(one.hazard, one.level) for one in standing] == [("flood", "II")]
    assert night.states()["f"] == "planned"


def test_a_warning_is_chosen_and_lifted_on_the_overview_after_a_preview(sp, person):
    night, lin = Night.open(sp.desk, review=WARNED), person("Lin")
    here = f"/incidents/{night.id}"
    for button, state in (("Orange Warning", "planned"), ("Orange Warning is lifted", "waiting")):
        link = re.search(f'href="([^"]+)">{button}<', lin.get(here).text)[1]
        preview = lin.get(html.unescape(link)).text
        assert "close the schools" in preview
        lin.send_form(f"{here}/amend", **dict(re.findall(HIDDEN, preview)))
        assert (night.states()["schools"], night.states()["sign"]) == (state, "planned")
        shown = '"signal rung-2">Orange Warning' in lin.get(f"{here}/checklist").text
        assert shown == (state == "planned")


def test_a_checklist_without_its_standing_duties_is_printed_so_and_says_so(sp, person):
    duties = *REVIEW.reading.duties, duty("lead", None, "Mayor", "lead", "the work")
    review = replace(REVIEW, reading=replace(REVIEW.reading, duties=duties))
    here, lin = f"/incidents/{Night.open(sp.desk, 'II', review=review).id}", person("Lin")
    assert "lead the work" in lin.get(f"{here}/print").text
    link = re.search(r'href="([^"]+/print[^"]*)"', lin.get(f"{here}/checklist?levelled=1").text)[1]
    printed = lin.get(link).text
    assert "lead the work" not in printed
    for words in ("only part of the checklist", "close the bridge", "sail ferries"):
        assert words in printed


def test_a_traditional_plan_is_shown_searched_and_corrected_in_its_own_characters(sp, person):
    one = duty("t", "III", "水务局", "关闭", "闸门", condition="水位超过警戒", timing=("登陆前",))
    script = script_of("水务局关闭闸门超过登陆桥梁", "水務局關閉閘門超過登陸橋樑")
    reading = replace(REVIEW.reading, language="zh", duties=(one,), script=script)
    night, lin = Night.open(sp.desk, review=Review(reading=reading)), person("林")
    lin.cookies["language"] = "zh"
    page = lin.get(f"/incidents/{night.id}/checklist", params={"q": "閘門"}).text
    for words in ("關閉閘門", "登陸前", 'value="水务局">水務局<', "任务清单"):
        assert words in page
    form = lin.get(f"/plans/{night.document}/duty?duty=t").text
    cells = dict(re.findall(r'name="(\w+)" type="text" value="(.*?)"', form))
    assert cells["actor"] == "水務局"
    lin.send_form(
        f"/plans/{night.document}/duty", duty="t", version=1, **cells | {"object": "橋樑"}
    )
    (saved,) = sp.desk.review(night.document)[0].duties
    assert (saved.actor, saved.object, saved.timing) == ("水务局", "桥梁", ("登陆前",))


def test_a_fact_from_a_message_changes_the_plan_only_once_confirmed(sp, person):
    night, lin = Night.open(sp.desk).settle(), person("Lin")
    sp.ingest.submit([Post(id="1", text="The Harbour Bridge is closed to all traffic")], "hotline")
    (proposal,) = eventually(lambda: sp.desk.proposals(night.id))
    assert f'id="proposal-{proposal.number}"' in lin.get("/messages").text
    assert sp.desk.incident(night.id).situation.unavailable == ()
    lin.send_form("/proposals", proposal=proposal.number, to="confirmed")
    assert sp.desk.incident(night.id).situation.unavailable == (proposal.subject,)
    assert f'id="proposal-{proposal.number}"' not in lin.get("/messages").text


def test_a_chinese_officer_is_refused_in_chinese(sp, person):
    night, lin = Night.open(sp.desk, "II").settle(), person("林")
    lin.cookies["language"] = "zh"
    here, step, seen = f"/incidents/{night.id}", night.items()["close"].step, night.revision
    plan = f"/plans/{night.document}"
    lin.send_form(f"{here}/mark", step=step, seen=seen)
    for path, fields in (
        (f"{here}/mark", {"step": step, "seen": seen}),
        (f"{here}/mark", {"step": step, "seen": night.revision}),
        (f"{here}/mark", {"step": step, "mark": "open"}),
        (f"{here}/amend", {"level": "II", "seen": night.revision}),
        (f"{here}/amend", {"level": "IX", "seen": night.revision}),
        (f"{here}/amend", {"passed": "2999-01-01T00:00", "seen": night.revision}),
        (f"{here}/close", {"seen": night.revision}),
        (f"{plan}/correct", {"act": "merge", "duty": ["sign", "close"], "version": 1}),
        (f"{plan}/correct", {"act": "set", "cell": "every", "value": "常", "duty": "sign"}),
        ("/incidents", {"document": night.document, "name": "海燕", "zone": "北京"}),
        ("/users", {"name": "吴"}),
    ):
        answer = lin.send_form(path, headers={"X-Console": "1"}, **{"version": 1} | fields)
        assert answer.is_client_error, fields
        assert not re.search(r"[a-z]+ [a-z]+", answer.text), answer.text


def test_the_demos_storm_comes_nearer_and_each_alert_replaces_the_last(tmp_path):
    with stormplan.connect(data=tmp_path) as sp:
        replay = demo.Demo(sp)
        replay.stage()
        watches = []
        for hour in (0, 14, 36):
            replay.advance(hour)
            watches.append(sp.desk.storm_watch(sp.desk.incidents()[0].id))
        assert all(one.head.text.startswith(demo.MARK) for one in sp.desk.clusters().clusters)
    far, nearer, here = (watch.approach.centre.distance_km for watch in watches)
    assert far > 700 > nearer > 100 > here
    assert [watch.assessment.level for watch in watches[:2]] == ["III", "I"]
    assert [[a.alert.identifier for a in w.alerts] for w in watches[:2]] == [["demo-0"], ["demo-1"]]


def test_a_doubtful_order_offers_the_duties_that_it_may_mean(sp, person):
    duties = [
        duty(gate, "III", "Police", "close", f"the {gate} gate") for gate in ("north", "east")
    ]
    review = Review(reading=replace(REVIEW.reading, duties=tuple(duties)))
    here, lin = f"/incidents/{Night.open(sp.desk, review=review).id}/order", person("Lin")
    asked = lin.send_form(here, text="Close the gate.").text
    offer = next(form for form in asked.split("<form") if "the east gate</button>" in form)
    chosen = lin.send_form(here, **dict(re.findall(HIDDEN, offer))).text
    assert "Accept this plan" in chosen and "north" not in chosen


def test_duties_that_a_stand_down_ended_stay_in_the_after_action_review(sp, person):
    night, lin = Night.open(sp.desk, level="II").settle(), person("Lin")
    night.mark("close", "blocked", note="the gate is jammed")
    night.amend(Declaration(ends=True))
    here = f"/incidents/{night.id}"
    assert "Those that have ended" in lin.get(f"{here}/handover").text
    rows = re.findall(r"<tr>.*?</tr>", lin.get(f"{here}/review").text, re.DOTALL)
    assert any("Blocked" in row and "the gate is jammed" in row for row in rows)
    assert any("Not done" in row and "the sluices" in row for row in rows)


def test_a_response_without_levels_can_be_resumed_after_a_stand_down(sp, person):
    duties = tuple(replace(one, level=None, phase="response") for one in REVIEW.reading.duties)
    plan = replace(REVIEW, reading=replace(REVIEW.reading, ladders=(), triggers=(), duties=duties))
    night, lin = Night.open(sp.desk, None, review=plan).settle(), person("Lin")
    here, before = f"/incidents/{night.id}", night.states()
    assert "in force as a whole" in lin.get(here).text
    night.amend(Declaration(ends=True))
    assert "The response has ended" in lin.get(f"{here}/checklist").text
    assert "Resume the response" in lin.get(here).text
    lin.send_form(f"{here}/amend", resumes=1, seen=night.revision)
    assert night.settle().states() == before != {}


def test_a_preview_gives_the_condition_of_a_duty_that_has_one(sp, person):
    night = Night.open(sp.desk).settle()
    night.amend(Declaration(ends=True))
    page = person("Lin").get(f"/incidents/{night.id}/preview", params={"level": "III"}).text
    assert next(duty.condition for duty in REVIEW.duties if duty.id == "pump") in page
