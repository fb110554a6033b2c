"""Requests to a source: only to the hosts that it is set to, and within its rate limit."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from threading import Event
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import httpx2
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from stormplan.errors import BadInput, Unavailable
from stormplan_ingest.feeds import Remote

MAX_BYTES = 32 << 20
MAX_FRAME_BYTES = 4 << 20
TIMEOUT = 20.0
LONGEST_READ = 120.0
LONGEST_HOLD = 3600.0
REDIRECTS = 5
AGENT = "stormplan"
TROUBLE = (OSError, httpx2.HTTPError, WebSocketException)

# It logs every address in full, and some hold a key.
logging.getLogger("httpx2").setLevel(logging.WARNING)


class Stopped(Exception):
    """The source was stopped while it waited."""


class Elsewhere(BadInput):
    """A link leads to a host that the source is not set to."""


class _Direct(reconnect):
    """A WebSocket that follows no redirect, which could lead to any host."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Web:
    def __init__(self, source: Remote, stopping: Event) -> None:
        self._source = source
        self._home = urlsplit(source.url)
        self._stopping = stopping
        self._client = httpx2.Client(timeout=TIMEOUT, headers={"User-Agent": AGENT})
        self._held_until = 0.0

    def close(self) -> None:
        self._client.close()

    def wait_for_turn(self) -> None:
        if self._stopping.wait(max(0.0, self._held_until - time.monotonic())):
            raise Stopped

    def get(self, url: str, headers: Mapping[str, str] = {}, also: tuple[int, ...] = ()) -> Answer:
        """Return an answer whose status is 200 or one of `also`."""
        for _ in range(REDIRECTS):
            self._require_allowed(url)
            self.wait_for_turn()
            own = self._token() if urlsplit(url).netloc == self._home.netloc else {}
            with self._client.stream("GET", url, headers={**headers, **own}) as response:
                status = response.status_code
                self._heed(response.headers, status)
                if response.has_redirect_location:
                    url = urljoin(url, response.headers["location"])
                    continue
                if status != 200 and status not in also:
                    raise Unavailable(f"{urlsplit(url).netloc} answers HTTP {status}")
                return Answer(status, response.headers, _body(response))
        raise Unavailable(f"{self._home.netloc} redirects more than {REDIRECTS} times")

    @contextmanager
    def socket(self, url: str) -> Iterator[ClientConnection]:
        self._require_allowed(url)
        self.wait_for_turn()
        try:
            with _Direct(
                url,
                additional_headers=self._token(),
                user_agent_header=AGENT,
                open_timeout=TIMEOUT,
                close_timeout=1,
                max_size=MAX_FRAME_BYTES,
            ) as connection:
                yield connection
        except InvalidStatus as error:
            status = error.response.status_code
            self._heed(httpx2.Headers(list(error.response.headers.raw_items())), status)
            raise Unavailable(f"{urlsplit(url).netloc} answers HTTP {status}") from None

    def _token(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {token}"} if (token := self._source.token()) else {}

    def _require_allowed(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise Elsewhere("a link is no web address") from None
        host = parts.netloc.lower()
        if host not in (self._home.netloc.lower(), *map(str.lower, self._source.hosts)):
            raise Elsewhere(f"a link leads to {host[:100]!r}; to follow it, add that to hosts")
        secure = ("https", "wss")
        if parts.scheme not in secure + ("http", "ws") * (self._home.scheme not in secure):
            raise Elsewhere(f"a link to {host} is without TLS")

    def _heed(self, headers: Mapping[str, str], status: int) -> None:
        wait = 0.0
        if headers.get("x-ratelimit-remaining") == "0" or status == 429:
            wait = _seconds_until(headers.get("x-ratelimit-reset", ""), headers)
        if status in (429, 503):
            wait = max(wait, _seconds_until(headers.get("retry-after", ""), headers))
        self._held_until = max(self._held_until, time.monotonic() + min(wait, LONGEST_HOLD))


def _seconds_until(value: str, headers: Mapping[str, str]) -> float:
    """Read a delay or a time, the latter by the server's own clock."""
    now = time.time()
    with suppress(ValueError):
        # The header counts whole seconds, so this errs towards waiting.
        now = parsedate_to_datetime(headers.get("date", "")).timestamp()
    with suppress(ValueError):
        return number - now if (number := float(value)) > 1e9 else number
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            return parse(value).timestamp() - now
    return 0.0


def _body(response: httpx2.Response) -> bytes:
    body, give_up = bytearray(), time.monotonic() + LONGEST_READ
    for part in response.iter_bytes():
        body += part
        if len(body) > MAX_BYTES:
            raise BadInput(f"the answer is over the limit of {MAX_BYTES >> 20} MB")
        if time.monotonic() > give_up:
            raise Unavailable(f"the answer took more than {LONGEST_READ:g} s")
    return bytes(body)
