"""The console in real Chromium, against a real `stormplan up`."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PASSWORD, chromium
from benchmarks.servers import eventually
from stormplan.model.messages import Post
from tests.console.browsing import MARKUP, PATIENCE, PHONE, Office, check, press
from tests.desk.harbour import paused

EXAMPLE = Path(__file__).parents[2] / "examples/haibin.md"
FILE_NAME = "<img src=x onerror=window.ran=1>.txt"


def add_user(admin, name, role, actor=None):
    admin.fill("#add [name=name]", name)
    admin.fill("#add [name=password]", PASSWORD)
    admin.select_option("#add [name=role]", role)
    if actor:
        admin.get_by_label(actor, exact=True).check()
    admin.click("#add button")
    expect(admin.locator(".lines")).to_contain_text(name)


def see_the_demo(lin):
    """A storm on the map, a recommended level, and a drill marked as one."""
    expect(lin.locator(".banner")).to_contain_text("DRILL")
    expect(lin.locator(".advice")).to_contain_text("Recommended: Level")
    lin.wait_for_selector("#map[data-coast][data-shapes]")
    assert int(lin.get_attribute("#map", "data-shapes")) > 9
    # The mainland fills the map's north-west corner.
    coast = lin.locator(".leaflet-land-pane canvas")
    corner = "(c) => c.getContext('2d').getImageData(c.width / 10, c.height / 8, 1, 1).data[3]"
    eventually(lambda: coast.evaluate(corner) == 255)
    check(lin)
    return lin.url, lin.inner_text(".facts dd")


def print_level_three_in_six_clicks(lin, url):
    dialog = lin.locator("dialog")
    lin.goto(url)
    text = EXAMPLE.read_text("utf-8").replace("巡查海堤和水闸。", f"巡查海堤和水闸{MARKUP}。")
    with lin.expect_file_chooser() as chooser:
        lin.click("#upload input[type=file]")
    chooser.value.set_files({"name": FILE_NAME, "mimeType": "text/plain", "buffer": text.encode()})
    press(lin, "Approve version 1")
    plan = lin.url
    press(lin, "Open an incident")
    lin.get_by_role("link", name="Level III", exact=True).click()
    expect(dialog).to_contain_text("New")
    check(lin)
    incident = lin.url
    press(dialog, "Declare Level III")
    press(lin, "Print")
    lin.wait_for_url(f"{incident}/print")
    eventually(lambda: lin.evaluate("window.printed"))
    expect(lin.locator(".standing")).to_contain_text("Level III")
    assert lin.pdf().startswith(b"%PDF")
    return plan, incident


def review_by_keyboard(lin, plan):
    dialog = lin.locator("dialog")
    lin.goto(f"{plan}?show=all&q=巡查海堤")
    expect(lin.locator(".heading").first).to_contain_text(FILE_NAME)
    expect(lin.locator(".text").first).to_contain_text(MARKUP)
    expect(lin.locator(".text mark.action").first).to_be_visible()
    check(lin)
    lin.keyboard.press("j")
    lin.keyboard.press("e")
    dialog.locator("[name=actor]").fill("市河道处")
    lin.keyboard.press("Enter")
    expect(lin.locator(".duty").first).to_contain_text("市河道处")
    lin.locator(".duty").first.press("u")
    expect(lin.locator(".duty").first).not_to_contain_text("市河道处")
    verb = lin.locator(".text mark.action").first
    verb.select_text()
    press(lin, "Add a duty")
    expect(dialog.locator("[name=action]")).to_have_value(verb.inner_text())


def upload_a_broken_problem(lin, plan):
    lin.goto(f"{plan}/pddl")
    lin.set_input_files("[name=file]", {"name": "p.pddl", "mimeType": "", "buffer": b"(define"})
    lin.get_by_role("button", name="Solve", exact=True).click()
    expect(lin.locator("dialog")).to_contain_text("p.pddl, line 1")


def both_answer_for_one_step(lin, chen, step):
    """The later is told, and keeps what she typed."""
    dialog = lin.locator("dialog")
    press(chen.locator(f"#step-{step}"), "Block or skip")
    chen.fill("dialog textarea", "not needed")
    press(lin.locator(f"#step-{step}"), "Block or skip")
    dialog.locator("textarea").fill(MARKUP)
    press(dialog, "It is blocked")
    expect(chen.locator(f"#step-{step} .mark")).to_contain_text(MARKUP)
    press(chen.locator("dialog"), "Skip it")
    expect(chen.locator("dialog .error")).to_contain_text("Lin")
    expect(chen.locator("dialog textarea")).to_have_value("not needed")
    chen.keyboard.press("Escape")
    check(chen)


def kill_the_desk(running, chen):
    """Pages say so, for however short a time it takes to come back."""
    chen.locator("#stale").evaluate(
        """(bar) => new MutationObserver(() => (window.warned ||= bar.checkVisibility()))
            .observe(bar, { attributes: true })"""
    )
    running.kill("desk")
    eventually(lambda: chen.evaluate("window.warned"))
    running.wait_until_healthy()


def confirm_a_message(chen, url, sp):
    chen.goto(f"{url}messages?q=onerror")
    post = Post(id="1", text=f"Help, we are trapped {MARKUP}", time=datetime.now(UTC))
    sp.ingest.submit([post], "hotline")
    expect(chen.locator(".message")).to_contain_text(MARKUP)
    chen.check("[data-all]")
    check(chen)
    press(chen.locator("#bulk"), "Confirm")
    expect(chen.locator(".message")).to_have_count(0)


def give_an_order_that_cannot_be_followed(lin):
    dialog = lin.locator("dialog")
    press(lin, "Give an order")
    dialog.locator("textarea").fill("Bake a cake.")
    press(dialog, "Show its plan")
    expect(dialog).to_contain_text("cannot be followed")


def escalate_stand_down_and_hand_over(lin, incident):
    dialog = lin.locator("dialog")
    for link, button in (("Level II", "Declare Level II"), ("Stand down", "Stand down")):
        lin.goto(incident)
        lin.get_by_role("link", name=link, exact=True).click()
        press(dialog, button)
        lin.wait_for_url("**/checklist")
    lin.goto(incident)
    press(lin, "Close the incident")
    lin.wait_for_url("**/handover")
    for words in ("Closed", "Wu", "declared", MARKUP):
        expect(lin.locator("main")).to_contain_text(words)
    check(lin)


def see_that_the_demos_storm_has_come_nearer(lin, demo, distance):
    lin.goto(f"{demo}/wall")
    expect(lin.locator(".facts dd").first).not_to_have_text(distance)
    expect(lin.locator(".lines").last).to_contain_text("[DEMO 模拟]")
    check(lin)


@pytest.mark.slow
def test_two_officers_and_an_agency_run_a_night_through_a_restart(up):
    expect.set_options(timeout=PATIENCE)
    services = "desk,extractor,compiler,planner,ingest"
    running = up(None, "--only", services, "--demo", "--hung-after", "600")
    url, sp = running.said["console"], running.client
    with chromium() as browser:
        office = Office(browser, url)
        lin = office.person("Lin", running.said["setup"], timezone_id="Asia/Shanghai")
        demo, distance = see_the_demo(lin)
        plan, incident = print_level_three_in_six_clicks(lin, url)
        id = incident.rpartition("/")[2]

        # A second officer, and an agency on a phone in Chinese. Agencies come from solved plans.
        assert sp.desk.wait(incident=id, timeout=PATIENCE / 1000) == []
        items = sp.desk.board(id).items
        todo = [i for i in items if i.state == "planned" and i.actor]
        first, second, third, fourth, *_ = [i for i in todo if not i.every and not i.due]
        lin.goto(f"{url}users")
        add_user(lin, "Chen", "officer")
        add_user(lin, "Wu", "agency", third.actor)
        chen = office.person("Chen", f"{incident}/checklist")
        wu = office.person("Wu", f"{incident}/checklist", **PHONE)
        own = [item for item in items if item.actor == third.actor]
        expect(wu.locator(".step")).to_have_count(sum(item.state != "forbidden" for item in own))
        check(wu)
        lin.goto(f"{incident}/checklist")
        chen.fill("[name=q]", "half a wor")
        press(lin.locator(f"#step-{first.step}"), "Done")
        expect(chen.locator(f"#step-{first.step} .mark")).to_contain_text("Lin")
        expect(chen.locator("[name=q]")).to_have_value("half a wor")

        # Pages carry on by themselves after a restart, still signed in.
        kill_the_desk(running, chen)
        press(wu.locator(f"#step-{third.step}"), "完成")
        expect(chen.locator(f"#step-{third.step} .mark")).to_contain_text("Wu")
        expect(chen.locator("#stale")).to_be_hidden()
        expect(chen.locator(f"#step-{first.step} .mark")).to_contain_text("Lin")
        wu.close()

        # NATS and the extractor hang. It takes a while to be sure of that, and work goes on.
        with paused(running, "nats", "extractor"):
            both_answer_for_one_step(lin, chen, second.step)
            review_by_keyboard(lin, plan)
            upload_a_broken_problem(lin, plan)
            lin.goto(f"{incident}/checklist")
            for words in ("the message bus", "the extractor", "You can still read and tick"):
                expect(chen.locator("#degraded summary")).to_contain_text(words)
            chen.reload()
            press(lin.locator(f"#step-{fourth.step}"), "Done")
            expect(chen.locator(f"#step-{fourth.step} .mark")).to_contain_text("Lin")
        confirm_a_message(chen, url, sp)
        # The services that this deployment leaves out keep the bar up.
        for words in ("the message bus", "the extractor"):
            expect(chen.locator("#degraded summary")).not_to_contain_text(words)
        chen.close()

        assert sp.desk.wait(incident=id, timeout=PATIENCE / 1000) == []
        give_an_order_that_cannot_be_followed(lin)
        escalate_stand_down_and_hand_over(lin, incident)
        see_that_the_demos_storm_has_come_nearer(lin, demo, distance)
        assert office.trouble == []
    marks = [(e.by, e.act) for e in sp.desk.audit(incident=id) if "step" in e.details]
    assert marks == [("Lin", "done"), ("Wu", "done"), ("Lin", "blocked"), ("Lin", "done")]
