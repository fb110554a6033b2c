"""A mock of the Docker Engine's API 1.44, on a socket in a temporary folder of its own.

Paths, fields and status codes follow its specification, api/docs/v1.44.yaml in Moby's repository.
"""

import json
import re
import secrets
from http.server import BaseHTTPRequestHandler
from itertools import count
from pathlib import Path
from socketserver import ThreadingUnixStreamServer
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlsplit

IMAGE = "sha256:" + "a" * 64
_CONFIG = {"Cmd", "Entrypoint", "Env", "Hostname", "Image", "Labels", "MacAddress", "User"}


class Refusal(Exception):
    pass


class Engine:
    def __init__(self):
        self.containers = {}
        self.changes = []
        """(verb, the container's name) of each request that is no GET."""
        self.failing = set()
        """Verbs that get a 500."""
        self._clock, self._lock = count(1_700_000_000), Lock()

    def __enter__(self):
        self._folder = TemporaryDirectory()
        self.socket = Path(self._folder.name) / "mock.sock"
        self._server = ThreadingUnixStreamServer(str(self.socket), _Handler)
        self._server.engine, self._server.daemon_threads = self, True
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._folder.cleanup()

    def add(self, name, labels, state="running"):
        """A container as Compose makes one."""
        networks = {"stormplan_inside": {"Aliases": [name, "extractor"]}}
        config = {
            "Image": "stormplan/extractor:0.1.0",
            "Cmd": ["serve", "extractor"],
            "Env": ["STORMPLAN_EXTRACTOR_THREADS=2"],
            "User": "10001:10001",
            "Labels": {"com.docker.compose.container-number": "1"} | labels,
            "HostConfig": {"ReadonlyRootfs": True, "CapDrop": ["ALL"], "PortBindings": {}},
            "NetworkingConfig": {"EndpointsConfig": networks},
        }
        container = self._create(name, config)
        container["State"]["Status"] = state
        return container

    def running(self):
        with self._lock:
            return [c for c in self.containers.values() if c["State"]["Status"] == "running"]

    def answer(self, method, path, query, body):
        with self._lock:
            match method, path.removeprefix("/v1.44").split("/")[1:]:
                case "GET", ["version"]:
                    return 200, {"ApiVersion": "1.44", "MinAPIVersion": "1.24"}
                case "GET", ["containers", "json"]:
                    return 200, self._list(query)
                case "GET", ["containers", id, "json"]:
                    return 200, self._find(id)
                case "POST", ["containers", "create"]:
                    self._note("create", query["name"])
                    return 201, {"Id": self._create(query["name"], body)["Id"], "Warnings": []}
                case "POST", ["containers", id, "start" | "stop" as verb]:
                    container, after = self._find(id), "running" if verb == "start" else "exited"
                    self._note(verb, container["Name"][1:])
                    before, container["State"]["Status"] = container["State"]["Status"], after
                    return 304 if before == after else 204, None
                case "DELETE", ["containers", id]:
                    self._note("remove", self._find(id)["Name"][1:])
                    if self._find(id)["State"]["Status"] in ("running", "restarting", "paused"):
                        raise Refusal(409, "stop the container before removing it")
                    del self.containers[id]
                    return 204, None
        raise Refusal(404, "page not found")

    def _note(self, verb, name):
        if verb in self.failing:
            raise Refusal(500, "no space left on device")
        self.changes.append((verb, name))

    def _find(self, id):
        if id not in self.containers:
            raise Refusal(404, f"No such container: {id}")
        return self.containers[id]

    def _list(self, query):
        wanted = dict(label.split("=", 1) for label in json.loads(query["filters"])["label"])
        return [
            {"Id": id, "Created": c["Created"], "State": c["State"]["Status"], "Labels": labels}
            for id, c in reversed(self.containers.items())
            if wanted.items() <= (labels := c["Config"]["Labels"]).items()
            and (query["all"] == "1" or c["State"]["Status"] == "running")
        ]

    def _create(self, name, body):
        config, id = dict(body), secrets.token_hex(32)
        host, networks = config.pop("HostConfig"), config.pop("NetworkingConfig")["EndpointsConfig"]
        if not re.fullmatch(r"/?[a-zA-Z0-9][a-zA-Z0-9_.-]+", name) or config.keys() - _CONFIG:
            raise Refusal(400, "bad parameter")
        if any(other["Name"] == f"/{name}" for other in self.containers.values()):
            raise Refusal(409, f"the name /{name} is already in use")
        for joined in networks.values():
            joined["Aliases"] = [*joined["Aliases"], id[:12]]
        self.containers[id] = {
            "Id": id,
            "Name": f"/{name}",
            "Created": next(self._clock),
            "Image": IMAGE,
            "State": {"Status": "created"},
            "Config": {"Hostname": id[:12], "MacAddress": id[12:24]} | config,
            "HostConfig": host,
            "NetworkSettings": {"Networks": networks},
        }
        return self.containers[id]


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        request = url.path, dict(parse_qsl(url.query)), json.loads(self.rfile.read(length) or "{}")
        try:
            status, answer = self.server.engine.answer(self.command, *request)
        except Refusal as refusal:
            status, answer = refusal.args[0], {"message": refusal.args[1]}
        body = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        # A client may hang up as soon as it knows that nothing follows.
        if body:
            self.wfile.write(body)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass
