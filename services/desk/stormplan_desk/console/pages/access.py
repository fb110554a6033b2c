"""Signing in and out, users, the language, and the stream that keeps pages live."""

import re
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from stormplan.caller import ROLES, Caller
from stormplan_desk.console.visit import Anyone, User, Visit
from stormplan_desk.console.wording import LANGUAGES

router = APIRouter()


def _next(v: Visit) -> str:
    """Only a path of this site: "//host" and "/\\host" lead elsewhere."""
    return v["next"] if re.fullmatch(r"/(?!/)[\w/?&=%+.~-]*", v["next"], re.ASCII) else "/"


def _sign_in(v: Visit, name: str, password: str) -> str:
    address = v.request.client.host if v.request.client else ""
    return v.office.accounts.sign_in(name, password, address)


@router.get("/sign-in")
def sign_in_form(v: Anyone) -> Response:
    return v.page("sign_in", setup=False, unclaimed=bool(v.office.accounts.setting("setup")))


@router.post("/sign-in")
def sign_in(v: Anyone) -> Response:
    v.secret = _sign_in(v, v["name"], v.raw("password"))
    return v.done("/incident" if (to := _next(v)) == "/" else to)


@router.get("/setup")
def setup_form(v: Anyone) -> Response:
    v.office.accounts.check_setup(v["code"])
    return v.page("sign_in", setup=True, unclaimed=False)


@router.post("/setup")
def setup(v: Anyone) -> Response:
    v.office.accounts.set_up(v["code"], v["name"], v.raw("password"))
    return sign_in(v)


@router.post("/sign-out")
def sign_out(v: Anyone) -> Response:
    v.office.accounts.sign_out(v.secret)
    return v.done("/sign-in")


@router.get("/language")
def language(v: Anyone) -> Response:
    response = v.done(_next(v))
    response.set_cookie("language", v.choice("to", LANGUAGES), 365 * 86400)
    return response


@router.get("/account")
def account(v: User) -> Response:
    return v.page("account")


@router.post("/account")
def change_password(v: User) -> Response:
    accounts, name = v.office.accounts, v.caller.name
    accounts.sign_out(_sign_in(v, name, v.raw("old")))
    accounts.set_password(name, v.raw("password"), by=name)
    v.secret = _sign_in(v, name, v.raw("password"))
    return v.done("/account?changed=1")


@router.get("/users")
def users(v: User) -> Response:
    v.caller.require("admin", "managing users")
    users, held = v.office.accounts.users(), v.office.accounts.users(held=True)
    return v.page("users", users=users, held=held, actors=v.sp.desk.actors(), roles=ROLES)


@router.post("/users")
def change_user(v: User) -> Response:
    v.caller.require("admin", "managing users")
    accounts, name, by = v.office.accounts, v["name"], v.caller.name
    match v.choice("act", ("add", "password", "remove", "admit")):
        case "add":
            role = v.choice("role", ROLES)
            user = Caller(name=name, role=role, actors=tuple(v.every("actor")) * (role == "agency"))
            accounts.add(user, v.raw("password"), by)
        case "password":
            accounts.set_password(name, v.raw("password"), by)
        case "remove":
            accounts.remove(name, by)
        case "admit":
            accounts.admit(v.every("held"), by)
    return v.done("/users", stay=True)


@router.get("/live")
def live(v: User) -> Response:
    since = int(v["since"]) if re.fullmatch(r"\d{1,20}", v["since"]) else 0

    async def events() -> AsyncIterator[str]:
        async for event in v.office.changes.since(since):
            v.office.health.down()  # An open page keeps the services watched.
            yield event

    return StreamingResponse(events(), media_type="text/event-stream")
