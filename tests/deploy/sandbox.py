"""Containers without an engine: bubblewrap for the files, and a network namespace for each.

A container sees the host's /usr and Python, its image's /opt and its own mounts, all read-only but
its volumes. It runs as its own user, and finds the others by DNS. No network reaches the host's.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from benchmarks.servers import eventually
from stormplan.serving.servers import program
from tests.deploy.images import ROOT, Image

DNS = "127.0.0.11"
BOUND = ["setpriv", "--pdeathsig=KILL"]


@dataclass(kw_only=True)
class Container:
    name: str
    image: Image
    command: list[str]
    env: dict[str, str]
    user: str
    health: list[str]
    networks: dict[str, list[str]]
    """The container's names on each."""
    files: dict[str, Path] = field(default_factory=dict)
    volumes: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)


def official(name):
    """Debian's build of a server, for its official image."""
    binaries = max(Path("/usr/lib/postgresql").glob("*/bin"))
    env = {"PATH": f"/stand-ins:{binaries}:/usr/bin", "LANG": "C.UTF-8"}
    if name.startswith("postgres:"):
        env["PGDATA"] = "/var/lib/postgresql/data"
    return Image(env=env, entrypoint=["prometheus"] * name.startswith("prom/"))


class Host(ExitStack):
    def __init__(self, folder, containers, bytecode):
        super().__init__()
        self.folder, self.containers = folder, {each.name: each for each in containers}
        self.addresses = {}
        """For each network and container."""
        self._bytecode, self._holders, self._running = bytecode, {}, {}

    def start(self):
        switch = self._namespace()
        networks = sorted({name for each in self.containers.values() for name in each.networks})
        _ip(switch, *(f"link add {name} up type bridge" for name in networks))
        for number, (name, container) in enumerate(self.containers.items(), 2):
            holder = self._holders[name] = self._namespace()
            _ip(holder, "link set lo up")
            for network in container.networks:
                address = f"10.200.{networks.index(network)}.{number}"
                self.addresses[network, name] = address
                pair = f"type veth peer name {network} netns {holder}"
                _ip(switch, f"link add {network}{number} up master {network} {pair}")
                _ip(holder, f"address add {address}/24 dev {network}", f"link set {network} up")
        for name, container in self.containers.items():
            self._prepare(container)
            self.launch(name)
        for name in self.containers:
            self.wait_until_healthy(name)
        return self

    def launch(self, name):
        with (self.folder / name / "log").open("ab") as log:
            command = self._inside(name, self.containers[name].command)
            self._running[name] = self._spawn(command, stdin=DEVNULL, stdout=log, stderr=STDOUT)

    def kill(self, name):
        """End the container's first process, which takes all the others with it."""
        outer = self._running[name].pid
        os.kill(int(Path(f"/proc/{outer}/task/{outer}/children").read_text()), signal.SIGKILL)
        self._running[name].wait()

    def wait_until_healthy(self, name):
        container = self.containers[name]

        def healthy():
            if self._running[name].poll() is not None:
                # As after a restart policy: the desk ends if it starts before its database.
                assert "database is unavailable" in self.log(name), f"{name}: {self.log(name)}"
                self.launch(name)
            # A probe costs a process, so a service is not asked until it says that it is ready.
            if "serve" in container.command and '"message": "serving"' not in self.log(name):
                return False
            return self.run(name, *container.health, check=False).returncode == 0

        eventually(healthy, 600)

    def log(self, name):
        return (self.folder / name / "log").read_text()

    def run(self, name, *command, check=True, input=b""):
        """As `docker compose exec` does."""
        done = subprocess.run(self._inside(name, command), input=input, capture_output=True)
        assert not (check and done.returncode), done.stderr.decode()
        return done

    def beside(self, name, *command, **options):
        """Run one of the host's programs on a container's network, as if on its published ports."""
        within = _within(self._holders[name])
        return subprocess.run([*within, *command], cwd=ROOT, stdout=PIPE, check=True, **options)

    def connections(self):
        """Return (from, to, port) for each TCP connection that is open between containers."""
        owners = {address: name for (_, name), address in self.addresses.items()}
        found = set()
        for name, holder in self._holders.items():
            tables = (Path(f"/proc/{holder}/net/{table}").read_text() for table in ("tcp", "tcp6"))
            rows = [line.split() for table in tables for line in table.splitlines()[1:]]
            listening = {row[1][-4:] for row in rows if row[3] == "0A"}
            for _, own, other, state, *_ in rows:
                peer = str(ip_address(socket.ntohl(int(other[-13:-5], 16))))
                if state == "01" and own[-4:] in listening and peer in owners:
                    found.add((owners[peer], name, int(own[-4:], 16)))
        return found

    def _prepare(self, container):
        folder = self.folder / container.name
        uid, gid = map(int, container.user.split(":"))
        for volume in container.volumes:
            (path := folder / volume.replace("/", "_")).mkdir(parents=True)
            os.chown(path, uid, gid)
        (etc := folder / "etc").mkdir(parents=True)
        (etc / "hosts").write_text("127.0.0.1 localhost\n")
        (etc / "resolv.conf").write_text(f"nameserver {DNS}\n")
        (etc / "passwd").write_text("postgres:x:999:999::/:/bin/false\n")
        records = [
            f"{address} {' '.join(self.containers[name].networks[network])}\n"
            for (network, name), address in self.addresses.items()
            if network in container.networks
        ]
        (folder / "names").write_text("".join(records))
        options = ["--no-daemon", "--no-resolv", "--no-hosts", "--conf-file=", "--local=/#/"]
        options += [f"--addn-hosts={folder}/names", f"--listen-address={DNS}", "--bind-interfaces"]
        dnsmasq = [*_within(self._holders[container.name]), program("dnsmasq"), *options]
        self._spawn([*BOUND, *dnsmasq], stderr=DEVNULL)

    def _inside(self, name, command):
        container, folder = self.containers[name], self.folder / name
        files = {path: path for path in ("/usr", "/etc/ssl", "/etc/ld.so.cache", sys.base_prefix)}
        files |= {f"/etc/{path.name}": path for path in (folder / "etc").iterdir()}
        files["/stand-ins/nats-server"] = program("nats-server")
        files["/stand-ins/docker-entrypoint.sh"] = ROOT / "tests/deploy/postgres-entrypoint.sh"
        if container.image.root:
            files["/opt"] = container.image.root / "opt"
        volumes = {volume: folder / volume.replace("/", "_") for volume in container.volumes}
        options = ["--die-with-parent", "--unshare-pid", "--unshare-ipc", "--clearenv"]
        options += ["--dev", "/dev", "--perms", "1777", "--tmpfs", "/dev/shm", "--proc", "/proc"]
        for link in ("bin", "lib", "lib64"):
            options += ["--symlink", f"usr/{link}", f"/{link}"]
        options += ["--dir", "/var", "--symlink", "/run", "/var/run"]
        for flag, mounts in (
            ("--ro-bind", files | container.files),
            ("--bind", volumes | {"/bytecode": self._bytecode}),
        ):
            for target, source in mounts.items():
                options += ["--dir", str(Path(target).parent), flag, str(source), target]
        env = container.image.env | container.env | {"PYTHONPYCACHEPREFIX": "/bytecode"}
        for pair in env.items():
            options += ["--setenv", *pair]
        uid, gid = container.user.split(":")
        user = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups"]
        options += ["--remount-ro", "/", "--chdir", container.image.workdir]
        return [*_within(self._holders[name]), shutil.which("bwrap"), *options, *user, *command]

    def _namespace(self):
        """Return the id of a process that holds a new network namespace open."""
        holder = self._spawn(["unshare", "--net", "cat"], stdin=PIPE, stdout=PIPE, bufsize=0)
        holder.stdin.write(b"\n")
        assert holder.stdout.readline()
        return holder.pid

    def _spawn(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, **options))
        self.callback(process.kill)
        return process


def _within(holder):
    return ["nsenter", f"--net=/proc/{holder}/ns/net"]


def _ip(holder, *lines):
    command = [*_within(holder), program("ip"), "-batch", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
