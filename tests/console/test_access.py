import io
import re
import ssl
import subprocess
from contextlib import closing

import pytest

import stormplan
from stormplan.service import Listener
from stormplan_desk import accounts
from stormplan_desk.console import assets
from stormplan_desk.console.server import PAGES
from tests.console.conftest import PASSWORD, Person, record_of, serve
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
    for path in ("/", "/sign-in", "/nowhere", f"{assets.ADDRESS}/console.js"):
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
    admin.send_form(publish, shown=1, guidance="Stay in.")
    assert person("Ma").send_form(publish, shown=1, guidance="Go to <School 2>.").is_redirect
    shown = stranger.get("/public").text
    assert "Go to &lt;School 2&gt;." in shown and "Stay in." not in shown
    assert "Level III" in shown and "DRILL" in shown and "Water Bureau" not in shown
    admin.send_form(publish)
    assert stranger.get("/public/map.json").status_code == 404


def test_a_user_changes_her_password_and_only_this_session_lasts(person):
    lin, elsewhere, new = person("Lin"), person(), "a new long password"
    elsewhere.send_form("/sign-in", name="Lin", password=PASSWORD)
    assert lin.send_form("/account", old="a wrong guess", password=new).status_code == 400
    assert lin.send_form("/account", old=PASSWORD, password="short").status_code == 400
    assert elsewhere.get("/").status_code == 200
    assert lin.send_form("/account", old=PASSWORD, password=new).is_redirect
    assert (lin.get("/").status_code, elsewhere.get("/").status_code) == (200, 303)
    tried = [elsewhere.send_form("/sign-in", name="Lin", password=p) for p in (PASSWORD, new)]
    assert [answer.status_code for answer in tried] == [400, 303]


def test_restored_users_keep_their_passwords_but_wait_for_an_admin(sp, console, person, tmp_path):
    wu, _ = person("Wu", "agency", ("Police",)), person("Gone")
    sp.desk.backup(backup := io.BytesIO())
    with stormplan.connect(data=tmp_path) as new, closing(serve(new)) as moved:
        new.desk.restore(io.BytesIO(backup.getvalue()))
        assert moved.office.accounts.signed_in(wu.cookies[console.office.cookie]) is None
        with Person.at(moved.url) as admin, Person.at(moved.url) as user:

            def sign_in(name):
                return user.send_form("/sign-in", name=name, password=PASSWORD).status_code

            assert sign_in("Wu") == 403
            code = moved.links()["setup"].partition("=")[2]
            admin.send_form("/setup", code=code, name="Lin", password=PASSWORD)
            admin.send_form("/users", act="remove", name="Gone")
            held = re.findall(r'name="held" value="(.+?)"', admin.get("/users").text)
            admin.send_form("/users", act="admit", held=held)
            assert (held, sign_in("Gone"), sign_in("Wu")) == (["Wu"], 400, 303)
            assert "Police" in user.get("/account").text


def test_a_new_setup_link_is_made_only_when_asked_for(sp, console, person):
    lin, record = person("Lin", "admin"), record_of(sp)
    assert accounts.Accounts(record).setting("setup") == ""
    code = accounts.Accounts(record, new_admin=True).setting("setup")
    assert person().send_form("/setup", code=code, name="lin", password="forgotten one").is_redirect
    assert lin.get("/").is_redirect


def test_with_a_certificate_it_speaks_tls_and_its_cookie_is_secure(sp, console, tmp_path):
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    at = Listener(cert=tmp_path / "cert.pem", key=tmp_path / "key.pem")
    trust = ssl.create_default_context(cafile=at.cert)
    with closing(serve(sp, at)) as secure, Person.at(secure.url, verify=trust) as lin:
        start, _, code = secure.links()["setup"].partition("=")
        answer = lin.send_form("/setup", code=code, name="Lin", password=PASSWORD)
        assert start.startswith("https://")
        assert "Secure" in answer.headers["set-cookie"]
        assert lin.get("/users").status_code == 200
