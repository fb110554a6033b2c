import re

import pytest

from stormplan_desk import accounts
from stormplan_desk.console.server import PAGES
from tests.console.conftest import PASSWORD, record_of
from tests.desk.harbour import Night

OPEN = {
    "/sign-in",
    "/setup",
    "/sign-out",
    "/language",
    "/coast.json",
    "/public",
    "/public/map.json",
}


def test_the_setup_link_makes_one_admin_once(sp, console, person):
    code, first = console.links()["setup"].partition("=")[2], person()
    assert first.send_form("/setup", code="guess", name="Lin", password=PASSWORD).status_code == 403
    assert first.send_form("/setup", code=code, name="Lin", password="short").status_code == 400
    assert first.send_form("/setup", code=code, name="Lin", password=PASSWORD).is_redirect
    assert first.get("/users").status_code == 200
    assert "setup" not in console.links()
    for again in (code, ""):
        answer = person().send_form("/setup", code=again, name="Wu", password=PASSWORD)
        assert answer.status_code == 403
    with record_of(sp).read() as db:
        stored = str([db.execute(t.select()).all() for t in (accounts.users, accounts.sessions)])
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert first.cookies[console.office.cookie] not in stored


def test_every_page_and_form_but_the_open_ones_needs_a_sign_in(person):
    stranger = person()
    routes = [route for page in PAGES for route in page.router.routes if route.path not in OPEN]
    assert len(routes) > 30
    for route in routes:
        path = re.sub(r"{\w+}", "1", route.path)
        answer = stranger.send_form(path) if "POST" in route.methods else stranger.get(path)
        assert answer.headers["location"].startswith("/sign-in?"), path


def test_a_form_needs_its_own_sessions_token_and_this_site(person):
    lin, wu = person("Lin"), person("Wu")
    other = re.search(r'name="csrf" value="(\w+)"', wu.get("/account").text)[1]
    assert lin.post("/sign-out", data={"x": "1"}).status_code == 403
    assert lin.send_form("/sign-out", csrf=other).status_code == 403
    assert lin.send_form("/sign-out", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert lin.get("/").status_code == 200
    assert lin.send_form("/sign-out").is_redirect
    assert lin.get("/").is_redirect


def test_every_answer_forbids_inline_and_outside_content(person):
    stranger = person()
    for path in ("/", "/sign-in", "/nowhere", "/static/console.js"):
        policy = stranger.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_signing_in_leads_only_to_this_site_and_under_a_new_cookie(console, person):
    person("Lin")
    for asked, led in {"//a.invalid": "/incident", "/\\a": "/incident", "/?q=1": "/?q=1"}.items():
        browser = person()
        before = browser.get("/sign-in").cookies[console.office.cookie]
        answer = browser.send_form("/sign-in", name=" ＬＩＮ", password=PASSWORD, next=asked)
        assert answer.headers["location"] == led
        assert answer.cookies[console.office.cookie] != before
        assert "HttpOnly" in answer.headers["set-cookie"]


def test_wrong_passwords_bring_a_pause_and_a_stranger_cannot_send_much(person, monkeypatch):
    monkeypatch.setattr(accounts, "TRIES", 2)
    person("Lin")
    stranger = person()
    tried = [stranger.send_form("/sign-in", name="Lin", password=p) for p in ("a", "b", PASSWORD)]
    assert [answer.status_code for answer in tried] == [400, 400, 503]
    large = stranger.send_form("/sign-in", name="x" * 70_000, headers={"X-Console": "1"})
    assert large.status_code == 401


@pytest.mark.parametrize("act", ["remove", "password"])
def test_removal_or_a_new_password_ends_a_users_sessions(person, act):
    admin, wu = person("Lin", "admin"), person("Wu")
    assert wu.send_form("/users", act=act, name="Lin", password=PASSWORD).status_code == 403
    assert admin.send_form("/users", act="remove", name="lin").status_code == 400
    assert admin.send_form("/users", act=act, name="Wu", password="another password").is_redirect
    assert wu.get("/").is_redirect
    assert admin.get("/").status_code == 200


def test_an_agency_sees_and_marks_only_its_own_steps_and_a_viewer_none(sp, person):
    night = Night.open(sp.desk)
    police, viewer = person("Wu", "agency", ("Police",)), person("Ma", "viewer")
    here, items = f"/incidents/{night.id}", night.items()
    shown = police.get(f"{here}/checklist", params={"actor": "Water Bureau"}).text
    assert re.findall(r'id="step-(.+?)"', shown) == [items["sign"].step]

    def tick(who, duty):
        return who.send_form(f"{here}/mark", step=items[duty].step, seen=night.revision).status_code

    assert [tick(police, "inspect"), tick(viewer, "sign"), tick(police, "sign")] == [403, 403, 303]
    assert night.items()["sign"].mark.by == "Wu"
    assert police.send_form(f"{here}/amend", level="II", seen=night.revision).status_code == 403


def test_the_public_page_is_off_until_an_admin_publishes_it(sp, person):
    night, stranger, admin = Night.open(sp.desk, drill=True), person(), person("Lin", "admin")
    publish = f"/incidents/{night.id}/public"
    assert person("Wu").send_form(publish, shown=1).status_code == 403
    assert stranger.get("/public").status_code == 404
    admin.send_form(publish, shown=1)
    shown = stranger.get("/public").text
    assert "Level III" in shown and "DRILL" in shown and "Water Bureau" not in shown
    admin.send_form(publish)
    assert stranger.get("/public/map.json").status_code == 404
