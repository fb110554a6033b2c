"""One request: who makes it, what it says, and the ways to answer it."""

import hmac
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, TypeVar
from urllib.parse import quote, unquote, urlencode

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData, UploadFile

from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.errors import BadInput, Forbidden, Unauthenticated, Unavailable
from stormplan.model.desk.documents import Document
from stormplan.model.plan import zone_named
from stormplan.model.script import as_usual
from stormplan_desk.accounts import SESSION_SECONDS, Accounts, new_secret
from stormplan_desk.console.health import Health
from stormplan_desk.console.live import Changes
from stormplan_desk.console.templating import templates
from stormplan_desk.console.wording import LANGUAGES, Wording

T = TypeVar("T")
STRANGER_BYTES, USER_BYTES = 64 << 10, 101 << 20


@dataclass(frozen=True)
class Office:
    """What all requests share."""

    accounts: Accounts
    changes: Changes
    health: Health
    client_for: Callable[[Caller], Client]
    cookie: str


@dataclass(frozen=True)
class Paged:
    rows: Sequence[Any]
    total: int
    start: int
    size: int


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.office: Office = request.app.state.office
        self.began = time.time_ns()
        self.secret = request.cookies.get(self.office.cookie) or new_secret()
        self.form = FormData()
        self._outage: Unavailable | None = None
        self.scripted = "x-console" in request.headers
        language = request.cookies.get("language") or request.headers.get("accept-language", "")
        self.wording = Wording(language[:2] if language[:2] in LANGUAGES else "en")

    @cached_property
    def user(self) -> Caller | None:
        """None also while the record is down, so that a page can still say that."""
        try:
            return self.office.accounts.signed_in(self.secret)
        except Unavailable as error:
            self._outage = error
            return None

    @property
    def caller(self) -> Caller:
        if self.user is None:
            raise self._outage or Unauthenticated("You are signed out. Sign in again.")
        return self.user

    @cached_property
    def sp(self) -> Client:
        return self.office.client_for(self.caller)

    @property
    def csrf(self) -> str:
        return sha256(f"csrf {self.secret}".encode()).hexdigest()

    @property
    def zone(self) -> tzinfo:
        """The browser's, for pages that belong to no incident."""
        with suppress(BadInput):
            return zone_named(unquote(self.request.cookies.get("zone", "UTC")))
        return UTC

    @property
    def key(self) -> str:
        """The script sends a form again under the same key, so that it counts once."""
        return self.request.headers.get("idempotency-key", "")

    def raw(self, name: str) -> str:
        value = self.form.get(name, self.request.query_params.get(name, ""))
        return value if isinstance(value, str) else ""

    def __getitem__(self, name: str) -> str:
        return self.raw(name).strip()

    def usual(self, name: str, plan: Document) -> str:
        """Return what was typed about a plan in the characters that its reading holds."""
        return as_usual(self[name], plan.script)

    def every(self, name: str) -> list[str]:
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def number(self, name: str) -> int:
        return whole(self[name] or "0")

    def choice(self, name: str, choices: Sequence[T]) -> T:
        """Return the choice that a field names, by default the first."""
        for choice in choices:
            if self[name] in (choice, ""):
                return choice
        raise BadInput("That is not one of the choices. Go back, and reload the page.")

    def file(self) -> tuple[bytes, str]:
        sent = self.form.get("file")
        if not isinstance(sent, UploadFile) or not sent.filename:
            raise BadInput("Choose a file first.")
        return sent.file.read(), sent.filename

    def paged(self, rows: Sequence[Any], size: int) -> Paged:
        start = min(self.number("start"), max(len(rows) - 1, 0) // size * size)
        return Paged(rows[start : start + size], len(rows), start, size)

    def link(self, path: str = "", **changes: object) -> str:
        """Return this address with some of its query changed, from its first page."""
        query = {**self.request.query_params, "start": "", **changes}
        kept = urlencode({name: value for name, value in query.items() if value})
        return f"{path or quote(self.request.url.path)}{kept and '?'}{kept}"

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        plan = values.get("document")
        script = plan.script if isinstance(plan, Document) else None
        found = templates(self.wording.language, script).get_template(f"{template}.html")
        html = found.render({"v": self, "zone": self.zone, **values})
        return self._with_cookie(HTMLResponse(html, status))

    def done(self, to: str, *, stay: bool = False) -> Response:
        """Answer a form. With `stay`, the script redraws the page that it is on instead."""
        if self.scripted:
            return self._with_cookie(Response(None, 204, {} if stay else {"X-Location": to}))
        return self._with_cookie(RedirectResponse(to, 303))

    def _with_cookie(self, response: Response) -> Response:
        if self.secret != self.request.cookies.get(self.office.cookie):
            secure = self.request.url.scheme == "https"
            response.set_cookie(
                self.office.cookie, self.secret, SESSION_SECONDS, secure=secure, httponly=True
            )
        return response


def whole(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise BadInput("Give a whole number.")
    return int(text)


def download(data: bytes | str, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


async def _anyone(request: Request) -> AsyncIterator[Visit]:
    visit = Visit(request)
    user = await run_in_threadpool(lambda: visit.user)
    if request.method != "POST":
        yield visit
        return
    size = request.headers.get("content-length", "")
    chunked = "transfer-encoding" in request.headers
    if chunked or not size.isdecimal() or int(size) > (USER_BYTES if user else STRANGER_BYTES):
        visit.caller  # noqa: B018
        raise BadInput("That is too large. A file has at most 100 MB.")
    async with request.form(max_files=1, max_fields=10_000) as visit.form:
        foreign = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if foreign or not hmac.compare_digest(visit["csrf"].encode(), visit.csrf.encode()):
            raise Forbidden("This form has expired. Reload the page and try again.")
        yield visit


Anyone = Annotated[Visit, Depends(_anyone)]


async def _signed_in(visit: Anyone) -> Visit:
    visit.caller.require("viewer", "the console")
    return visit


User = Annotated[Visit, Depends(_signed_in)]
