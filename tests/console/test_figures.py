"""The map, graph, timeline, tables and plots, drawn by their libraries in Chromium."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium
from benchmarks.servers import eventually
from stormplan.model.desk.incidents import Amendment
from stormplan.model.review import Detail, Term
from stormplan.serving import demo
from stormplan.serving.demo import bulletins
from tests.console.browsing import MARKUP, PATIENCE, PHONE, Office, check, press
from tests.desk.harbour import READING, REVIEW, Night, duty

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, console, person):
    """Open a path as an officer."""
    person("Lin")
    office = Office(browser, console.url)
    yield lambda path, **options: office.person("Lin", console.url + path, **options)
    for context in browser.contexts:
        context.close()
    assert office.trouble == []


def harbour(*more):
    marked = duty("odd", "III", "Police", "guard", MARKUP, recipient="Mayor")
    return replace(
        REVIEW,
        reading=replace(READING, duties=(*READING.duties, marked, *more)),
        details=(Detail(duty="odd", uses=("North Quay", "pumps")),),
        types=(Term(text="North Quay", type="place"),),
    )


def test_a_track_and_an_alert_sent_by_form_are_drawn_in_one_piece_across_the_date_line(sp, visit):
    now = datetime.now(UTC)
    page = visit(f"incidents/{Night.open(sp.desk, drill=True).id}")
    dialog = page.locator("dialog")

    def upload(label, data):
        dialog.get_by_label(label).set_input_files({"name": "a", "mimeType": "", "buffer": data})
        dialog.get_by_label(label).evaluate("(input) => input.form.requestSubmit()")

    press(page, "Choose the storm")
    upload("Add a track file", b"not one")
    expect(dialog.locator(".error")).to_contain_text("not a track file")
    deck = bulletins.deck([[-48, 15, 187, 70], [48, 19, 171, 90]], 0, now)
    for east in range(1810, 1880, 20):
        deck = deck.replace(b"%dE" % east, b"%dW" % (3600 - east))
    upload("Add a track file", deck)
    expect(dialog.locator("option:checked")).to_contain_text("DEMO")
    dialog.locator("[name=lat]").fill("18")
    dialog.locator("[name=lon]").fill("-179.5")
    press(dialog, "Save")
    expect(page.locator(".facts")).to_contain_text("Distance now")
    press(page, "Choose the storm")
    area = "20,178 22,178 22,-178 20,-178 20,178 </polygon><polygon>17,179 19,179 19,-179 17,179"
    upload("Add a CAP alert", bulletins.alert(0, "Surge &lt;b&gt;", "Leave", area, now))
    expect(page.locator("main")).to_contain_text("Surge <b>")
    widths = """({ map }) => Object.values(map._layers)
        .filter((one) => ["alert", "track", "forecast"].includes(one.feature?.properties.shows))
        .map((one) => [one.feature.properties.shows, one.getBounds().getEast() - one.getBounds().getWest()])
        .concat([["frame", map.getBounds().getEast() - map.getBounds().getWest()]])"""  # noqa: E501
    page.wait_for_selector("#map[data-shapes]")
    eventually(lambda: "alert" in dict(page.locator("#map").evaluate(widths)))
    drawn = dict(page.locator("#map").evaluate(widths))
    assert drawn.pop("frame") < 60
    page.locator("#map").evaluate("({ map }) => { map.setView([22, 114], 6, { animate: false }) }")
    expect(page.locator("#map")).to_contain_text("Haikou")
    assert drawn == pytest.approx({"alert": 4, "track": 8, "forecast": 8})


def test_the_graph_of_600_duties_is_readable_and_a_name_opens_its_duties(sp, visit):
    many = [
        duty(f"d{n}", "II", f"Bureau {n % 75}", "check", f"gate {n}", recipient=f"Unit {n % 40}")
        for n in range(600)
    ]
    page = visit(f"plans/{sp.desk.upload(harbour(*many), 'a.md').id}/graph")
    graph = page.locator(".graph[data-drawn]")
    nodes = "({ graph }) => graph.nodes().map((n) => ({ ...n.data(), ...n.renderedPosition() }))"
    drawn = graph.evaluate(nodes)
    assert {node["type"] for node in drawn} == {"level", "agency"}
    for column in range(3):
        rows = sorted(node["y"] for node in drawn if node["column"] == column)
        assert all(below - above >= 30 for above, below in pairwise(rows))
    first = min((node for node in drawn if node["column"] == 1), key=lambda node: node["y"])
    graph.click(position={"x": first["x"], "y": first["y"]})
    expect(page.locator(".lines li")).to_have_count(8)
    page.go_back()
    page.locator(".pills a", has_text="North Quay").click()
    expect(page.locator(".lines")).to_contain_text(MARKUP)
    assert {(node["type"], node["label"]) for node in graph.evaluate(nodes)} == {
        *[("level", "Level III"), ("agency", "Police"), ("duty", f"guard {MARKUP}")],
        *[("agency", "Mayor"), ("place", "North Quay"), ("resource", "pumps")],
    }
    check(page)


def test_a_phone_shows_the_timelines_bars_at_once_and_a_tick_takes_one_away(sp, visit):
    night = Night.open(sp.desk, review=harbour())
    night.amend(Amendment(landfall=datetime.now(UTC) + timedelta(hours=3)))
    page = visit(f"incidents/{night.settle().id}/timeline", **PHONE)
    expect(page.locator(".vis-range").first).to_be_in_viewport()
    expect(page.locator(".vis-custom-time")).to_contain_text("登陆")
    check(page)
    row = page.locator(".vis-label a", has_text=MARKUP)
    row.click()
    press(page.locator("dialog"), "完成")
    expect(row).to_have_count(0)


def test_the_table_of_duties_is_searched_and_corrected_in_bulk(sp, visit):
    id = sp.desk.upload(harbour(), "a.md").id
    page = visit(f"plans/{id}/table")
    rows = page.locator(".tabulator-row")
    expect(rows).to_have_count(11)
    page.locator("[data-searches]").fill("police")
    expect(rows).to_have_count(3)
    expect(rows.last).to_contain_text(MARKUP)
    rows.last.get_by_role("checkbox").check()
    check(page)
    page.locator("#bulk [name=value]").fill("Army")
    press(page.locator("#bulk"), "Set")
    expect(rows).to_have_count(2)
    assert sp.desk.review(id)[0].duties[-1].actor == "Army"


def test_a_reservoirs_advice_comes_with_its_rule_and_projection_in_chinese(sp, visit):
    demo.Demo(sp).read_gauge(0)
    advice = eventually(lambda: sp.desk.gauge_clones()[0].advice)
    page = visit("reservoirs", **PHONE)
    expect(page.locator(".plot canvas")).to_have_count(2)
    assert len(advice.projection) == 8
    assert f"{advice.settings[0].value:.3g}" in page.inner_text(".setting")
    assert "泄量 =" in page.inner_text("blockquote")
    said = page.inner_text("main").replace("DEMO", "")
    assert not [word for word in said.split() if word.isascii() and word.isalpha()]
    check(page)
