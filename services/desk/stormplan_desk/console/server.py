"""The web application, and the server that runs it beside the desk."""

import socket
from collections.abc import Callable
from threading import Thread
from urllib.parse import urlencode

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stormplan import errors
from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.model.deployment import Status
from stormplan.service import Listener
from stormplan_desk.accounts import Accounts
from stormplan_desk.console import assets
from stormplan_desk.console.health import Health
from stormplan_desk.console.live import Changes
from stormplan_desk.console.pages import (
    access,
    checklist,
    graph,
    incidents,
    insight,
    messages,
    orders,
    pddl,
    plans,
    public,
    review,
    storms,
    timeline,
)
from stormplan_desk.console.visit import Office, Visit
from stormplan_desk.console.wording import catalogue

PAGES = (
    access,
    plans,
    review,
    graph,
    pddl,
    incidents,
    checklist,
    timeline,
    orders,
    storms,
    public,
    messages,
    insight,
)
READER = Caller(name="service:console", role="viewer")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_REFUSALS: dict[type[Exception], tuple[int, str]] = {
    errors.NotFound: (404, "That does not exist. Go back to the start."),
    errors.BadInput: (400, "That cannot be used. Correct it and try again."),
    errors.Conflict: (409, "Nothing was changed. Look at the latest state first."),
    errors.NoPlan: (409, "No plan was found. Change the request and try again."),
    errors.Unauthenticated: (401, "You are signed out. Sign in again."),
    errors.Forbidden: (403, "Your role does not allow this. Ask an admin."),
    errors.Unavailable: (503, "A service is not answering. Try again shortly."),
    errors.Cancelled: (503, "A service is not answering. Try again shortly."),
    Exception: (500, "That failed. Try again, or ask an admin to read the log."),
}


def application(office: Office) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    app.state.office = office
    for page in PAGES:
        app.include_router(page.router)
    app.mount(assets.ADDRESS, GZipMiddleware(StaticFiles(directory=assets.FOLDER), compresslevel=1))
    for kind in (errors.StormplanError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)

    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_asset = message["status"] == 200 and scope["path"].startswith(assets.ADDRESS)
                keep = assets.KEEP if is_asset else "no-store"
                for name, value in (HEADERS | {"Cache-Control": keep}).items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, sending)

    return with_headers


def _refuse(request: Request, error: Exception) -> Response:
    visit = Visit(request)
    if isinstance(error, HTTPException):
        error = errors.BadInput() if error.status_code == 400 else errors.NotFound()
    status, advice = next(told for kind, told in _REFUSALS.items() if isinstance(error, kind))
    cause = str(error) if isinstance(error, errors.StormplanError) else ""
    say, told = visit.wording.say, visit.wording.told
    # The console's own sentences say what to do already.
    lines = [say(cause)] if cause in catalogue("zh") else [say(advice), told(cause, visit.zone)]
    lines = [line for line in lines if line]
    if visit.scripted:
        return PlainTextResponse("\n".join(lines), status)
    if status == 401:
        return visit.done(f"/sign-in?{urlencode({'next': visit.link()})}")
    return visit.page("refusal", status, lines=lines)


class Console:
    def __init__(
        self,
        at: Listener,
        accounts: Accounts,
        client_for: Callable[[Caller], Client],
        status: Callable[[], Status],
        url: str | None = None,
    ) -> None:
        """`url` is where people reach it, if that is not where it listens."""
        family = socket.AF_INET6 if ":" in at.host else socket.AF_INET
        try:
            listening = socket.create_server((at.host, at.port), family=family)
        except OSError as error:
            raise errors.BadInput(f"the console cannot use port {at.port}: {error}") from error
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host, port = f"[{at.host}]" if ":" in at.host else at.host, listening.getsockname()[1]
        self.url = (url or f"http{'s' * bool(at.cert)}://{host}:{port}").rstrip("/") + "/"
        changes = Changes(client_for(READER))
        health = Health(status, lambda: changes.announce("reset"))
        # Browsers share a host's cookies among its ports.
        self.office = Office(accounts, changes, health, client_for, f"stormplan-{port}")
        config = uvicorn.Config(
            application(self.office),
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=2,
            ssl_certfile=at.cert,
            ssl_keyfile=at.key,
        )
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=([listening],), daemon=True)
        self._thread.start()
        changes.start()

    def links(self) -> dict[str, str]:
        code = self.office.accounts.setting("setup")
        return {"console": self.url} | ({"setup": f"{self.url}setup?code={code}"} if code else {})

    def close(self) -> None:
        self.office.changes.close()
        self.office.health.close()
        self._server.should_exit = True
        self._thread.join()
