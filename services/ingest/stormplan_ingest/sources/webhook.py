"""Where gateways push to: `POST /feeds/NAME`, with that source's own token."""

import base64
import hmac
import io
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from itertools import islice
from threading import Thread
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from stormplan.errors import BadInput, Unavailable
from stormplan.model.messages import Bulletin, Receipt
from stormplan.service import Listener
from stormplan_ingest.feeds import Webhook
from stormplan_ingest.intake import MAX_BATCH, Channel, Intake
from stormplan_ingest.sources.health import Health

MAX_BYTES = 8 << 20
MAX_CONNECTIONS = 256
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Hook:
    source: Webhook
    channel: Channel
    intake: Intake
    token: str
    health: Health

    def admits(self, authorization: str) -> bool:
        """Many SMS gateways know only Basic; then the password is the token."""
        scheme, _, given = authorization.partition(" ")
        secret = given.strip().encode() if scheme.lower() == "bearer" else b""
        if scheme.lower() == "basic":
            with suppress(ValueError):
                secret = base64.b64decode(given).partition(b":")[2]
        return hmac.compare_digest(secret, self.token.encode())

    def receive(self, body: bytes, content_type: str) -> Receipt:
        try:
            receipt = self._store(body, content_type)
        except (BadInput, Unavailable) as error:
            # The cause may quote a cell, so only the gateway is told it.
            refusal = "could not be read" if isinstance(error, BadInput) else f"must wait: {error}"
            self.health.failed(f"a request {refusal}")
            raise
        new = receipt.accepted + receipt.readings
        self.health.brought(new + receipt.repeated + receipt.deletions, new)
        self.health.works()
        return receipt

    def _store(self, body: bytes, content_type: str) -> Receipt:
        name, carries = self.source.name, self.source.carries
        if carries == "alerts":
            now = datetime.now(UTC)
            alert = Bulletin(kind="alert", source=name, name=name, data=body, received=now)
            self.intake.post_bulletin(alert)
            return Receipt(accepted=1)
        reader = self.source.reader("the request", gauges=carries == "gauges")
        header = EmailMessage()
        header["Content-Type"] = content_type
        # curl calls everything a form.
        if header.get_content_subtype() == "x-www-form-urlencoded" and body[:1] not in b"{[":
            items = reader.objects([_form(body, header.get_content_charset("utf-8"))])
        else:
            items = list(islice(reader.read(io.BytesIO(body)), MAX_BATCH + 1))
        return self.intake.submit(self.channel, items)


def _form(body: bytes, charset: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(body.decode(charset), True, encoding=charset, errors="strict"))
    except (UnicodeError, LookupError):
        raise BadInput(f"the form is not in {charset}; name its charset in Content-Type") from None


class WebhookServer:
    def __init__(self, at: Listener, hooks: Callable[[], Mapping[str, Hook]]) -> None:
        self._hooks = hooks
        family = socket.AF_INET6 if ":" in at.host else socket.AF_INET
        try:
            listening = socket.create_server((at.host, at.port), family=family)
        except OSError as error:
            raise BadInput(f"the webhook cannot use port {at.port}: {error.strerror}") from error
        host = f"[{at.host}]" if ":" in at.host else at.host
        self.url = f"http{'s' * bool(at.cert)}://{host}:{listening.getsockname()[1]}/feeds/"
        config = uvicorn.Config(
            Starlette(routes=[Route("/feeds/{name}", self._answer, methods=["POST"])]),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="off",
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=3,
            ssl_certfile=at.cert,
            ssl_keyfile=at.key,
        )
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=([listening],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    async def _answer(self, request: Request) -> Response:
        hook = self._hooks().get(request.path_params["name"])
        if hook is None or not hook.admits(request.headers.get("authorization", "")):
            challenge = {"WWW-Authenticate": 'Basic realm="stormplan"'}
            return JSONResponse({"error": "the source or its token is unknown"}, 401, challenge)
        body = bytearray()
        try:
            async for part in request.stream():
                body += part
                if len(body) > MAX_BYTES:
                    return JSONResponse({"error": f"send at most {MAX_BYTES >> 20} MB"}, 413)
            kind = request.headers.get("content-type", "")
            return JSONResponse(asdict(await run_in_threadpool(hook.receive, bytes(body), kind)))
        except (BadInput, ClientDisconnect) as error:
            return JSONResponse({"error": str(error)}, 400)
        except Unavailable as error:
            return JSONResponse({"error": str(error)}, 503, {"Retry-After": "5"})
