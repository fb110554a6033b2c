"""A host for each process: three NATS nodes, Redis, PostgreSQL, and every service by `serve`."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import time
from contextlib import closing, suppress
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path

import stormplan
from drill import isolation
from drill.sites import CALL_SECONDS, STORMPLAN, Site
from stormplan import catalog
from stormplan.client import Client
from stormplan.folder import write_private
from stormplan.gateway import GATEWAY
from stormplan.gateway.tokens import Tokens
from stormplan.model.deployment import SERVING
from stormplan.serving import servers
from stormplan.transport.remote import RemoteTransport

NODES = ("nats-1", "nats-2", "nats-3")
SERVERS = (*NODES, "redis", "postgres")
SPARES = ("desk-2", "extractor-2", "recognizer-2")
"""Second replicas, which share the bus's work and take over what the first had in hand."""
_ELECTED = re.compile(r"(\S+ \S+) \[INF] JetStream cluster new (?:stream|consumer) leader")
_MEGABYTES = {"postgres": 768, "nats-2": 256, "ingest": 64}


class Cluster(Site):
    def whole(self) -> bool:
        spares = {name.partition("-")[0]: self._address(name) for name in SPARES}
        with closing(RemoteTransport(spares, self._secret, self._cert)) as transport:
            states = {report.state for report in transport.reports().values()}
        return states == {SERVING} and all(self._monitor(node, "/healthz") for node in NODES)

    def report(self) -> str:
        return "\n".join(self._monitor(node, "/jsz?consumers=true") for node in NODES)

    def elected(self) -> float:
        logs = "".join(self._children[node].log.read_text(errors="replace") for node in NODES)
        return datetime.strptime(max(_ELECTED.findall(logs)), "%Y/%m/%d %H:%M:%S.%f").timestamp()

    def _start(self) -> None:
        self._services = [*catalog.manifests(), *SPARES]
        names = [*SERVERS, *self._services]
        self._secret = secrets.token_hex(32)
        self._hosts = dict.fromkeys(names, servers.LOOPBACK)
        if isolation.isolated():
            self.network = isolation.Network(self.folder, names)
            self._hosts = self.network.addresses
        listeners = [*names, *(f"{node} {use}" for node in NODES for use in ("routes", "health"))]
        self._ports = dict(zip(listeners, servers.free_ports(), strict=False))
        for name, megabytes in _MEGABYTES.items():
            self.disks[name] = isolation.disk(self.folder / name, megabytes)
        for node in NODES:
            self._start_nats(node)
        self._start_redis()
        database = self._start_postgres()
        self._start_services(database)

    def _connect(self) -> Client:
        address, token = self._address(GATEWAY), Tokens(self.folder / GATEWAY).admin()
        return stormplan.connect(address, token=token, ca=self._cert, timeout=CALL_SECONDS)

    def _stop(self) -> None:
        # Its backends are in sessions of their own, which only the postmaster ends at once.
        if postgres := self._children.get("postgres"):
            if postgres.status is None:
                self.signal("postgres", signal.SIGQUIT)
            postgres.finish(time.monotonic() + 10)
        super()._stop()
        if hasattr(self, "network"):
            self.network.close()

    def _address(self, listener: str) -> str:
        return f"{self._hosts[listener.split()[0]]}:{self._ports[listener]}"

    def _run(self, name: str, *command: str | Path, **settings: object) -> None:
        on_host = self.network.on(name) if isolation.isolated() else []
        self._launch(name, [*on_host, *command], **settings)

    def _start_nats(self, node: str) -> None:
        login = {"user": "drill", "password": self._secret, "timeout": 10}
        routes = [f"nats://drill:{self._secret}@{self._address(f'{n} routes')}" for n in NODES]
        config = {
            "server_name": node,
            "listen": self._address(node),
            "http": self._address(f"{node} health"),
            "authorization": login,
            "jetstream": {"store_dir": str(self.folder / node)},
            "cluster": {
                "name": "drill",
                "listen": self._address(f"{node} routes"),
                "authorization": login,
                "routes": routes,
            },
        }
        path = write_private(self.folder / f"secrets/{node}.conf", json.dumps(config, indent=1))
        self._run(node, servers.program("nats-server"), "--config", path)
        self.nats_url = ",".join(f"nats://drill:{self._secret}@{self._address(n)}" for n in NODES)

    def _monitor(self, node: str, path: str) -> str:
        """Return a node's page, or nothing if it is unwell."""
        address = self._address(f"{node} health")
        with suppress(OSError), closing(HTTPConnection(address, timeout=2)) as monitor:
            monitor.request("GET", path)
            if (answer := monitor.getresponse()).status == 200:
                return answer.read().decode()
        return ""

    def _start_redis(self) -> None:
        config = f"bind {self._hosts['redis']}\nport {self._ports['redis']}\n"
        config += f'requirepass {self._secret}\nsave ""\n'
        path = write_private(self.folder / "secrets/redis.conf", config)
        self._run("redis", servers.program("redis-server"), path)
        self.redis_url = f"redis://:{self._secret}@{self._address('redis')}"

    def _start_postgres(self) -> str:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if not (initdb := shutil.which("initdb") or next(iter(debian), None)):
            raise FileNotFoundError("PostgreSQL is not installed; `make tools` installs it")
        programs, disk = Path(initdb).resolve().parent, self.disks["postgres"]
        password, data, as_user = write_private(disk / "password", self._secret), disk / "data", []
        if os.geteuid() == 0:
            # PostgreSQL refuses root. With `user=`, subprocess would fork beside gRPC's threads.
            as_user = ["setpriv", "--reuid=nobody"]
            for path in (disk, password):
                shutil.chown(path, "nobody")
        options = ["-U", "drill", "-E", "UTF8", "--locale=C", "--no-sync", "-A", "scram-sha-256"]
        command = [*as_user, f"{programs}/initdb", f"-D{data}", f"--pwfile={password}", *options]
        subprocess.run(command, cwd=disk, check=True, stdout=subprocess.DEVNULL)
        (data / "pg_hba.conf").write_text("host all drill samenet scram-sha-256\n")
        settings = {
            "listen_addresses": self._hosts["postgres"],
            "port": self._ports["postgres"],
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",
            "max_wal_size": "128MB",
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._run("postgres", *as_user, programs / "postgres", "-D", data, *flags)
        return f"postgresql://drill:{self._secret}@{self._address('postgres')}/postgres"

    def _start_services(self, database: str) -> None:
        self._cert, key = self.folder / "secrets/cert.pem", self.folder / "secrets/key.pem"
        hosts = ",".join(f"IP:{host}" for host in set(self._hosts.values()))
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        request += f" -days 2 -subj /CN=drill -addext subjectAltName={hosts}"
        subprocess.run(
            [*request.split(), "-keyout", key, "-out", self._cert], check=True, capture_output=True
        )
        for name in self._services:
            self._run(
                name,
                *(*STORMPLAN, "serve", name.partition("-")[0]),
                data=self.folder / name,
                host=self._hosts[name],
                port=self._ports[name],
                tls_cert=self._cert,
                tls_key=key,
                tls_ca=self._cert,
                peers=",".join(f"{peer}={self._address(peer)}" for peer in catalog.manifests()),
                service_token=self._secret,
                nats_url=self.nats_url,
                nats_replicas=len(NODES),
                redis_url=self.redis_url,
                database_url=database,
                extractor_threads=1,
            )
