"""Servers on loopback that speak the sources' protocols."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

HANG_UP = object()


def _request(path, headers):
    parts = urlsplit(path)
    query = parse_qs(parts.query)
    return SimpleNamespace(path=unquote(parts.path), query=query, headers=headers, at=time.time())


class Site:
    """`pages` maps a path to a body, or to a function that gives (status, headers, body)."""

    def __init__(self):
        self.pages, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(request := _request(self.path, self.headers))
                page = site.pages.get(request.path, (404, {}, {"error": "Record not found"}))
                page = page(request) if callable(page) else page
                status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": str(len(body))}).items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(OSError):
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Stream:
    """A WebSocket that sends `backlog(request)` to each new reader, then what `send` is given."""

    def __init__(self, backlog=lambda request: (), refuse=lambda request: None):
        self.requests, self.heard = [], []
        self._backlog, self._refuse, self._live = backlog, refuse, Queue()
        self._server = serve(self._talk, "127.0.0.1", 0, process_request=self._admit)
        self.host = f"127.0.0.1:{self._server.socket.getsockname()[1]}"
        self.url = f"ws://{self.host}"

    def send(self, *frames):
        for frame in frames:
            self._live.put(frame)

    def _admit(self, connection, request):
        self.requests.append(asked := _request(request.path, request.headers))
        if refusal := self._refuse(asked):
            response = connection.respond(refusal[0], "")
            response.headers.update(refusal[1])
            return response
        return None

    def _talk(self, connection):
        def send(frame):
            connection.send(frame if isinstance(frame, str) else json.dumps(frame))

        with suppress(ConnectionClosed):
            # Not through the queue, from which a reader that is leaving could still take it.
            for frame in self._backlog(_request(connection.request.path, {})):
                send(frame)
            while True:
                with suppress(TimeoutError):
                    self.heard.append(json.loads(connection.recv(0.01)))
                with suppress(Empty):
                    while (frame := self._live.get_nowait()) is not HANG_UP:
                        send(frame)
                    return

    def __enter__(self):
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.send(HANG_UP)
        self._server.shutdown()
