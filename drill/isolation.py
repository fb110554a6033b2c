"""What needs root: networks and disks of the drill's own, which end when its processes do."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import IO

_UNSHARE = ("unshare", "--net", "--mount", "--ipc")
_OUTSIDE = "STORMPLAN_DRILL_OUTSIDE"
_KEPT = {_OUTSIDE, "STORMPLAN_NATS_SERVER", "STORMPLAN_REDIS_SERVER"}
_BRIDGE, _SUBNET = "drill", "198.18.0"
# A line on its input is an orderly end. Otherwise the drill's processes need a moment to go.
_SWEEPER = 'read line || sleep 3; umount -l "$0"; rm -rf "$0"'


def isolate() -> None:
    """Drop the user's settings, and start again in namespaces of its own, if it may make them."""
    for name in os.environ.keys() - _KEPT:
        # None of these may lead the drill to a real deployment.
        if name.startswith(("STORMPLAN_", "OTEL_", "PG")):
            del os.environ[name]
    trial = [*_UNSHARE, "ip", "link", "add", "name", _BRIDGE, "type", "bridge"]
    with suppress(FileNotFoundError):
        if not isolated() and subprocess.run(trial, capture_output=True).returncode == 0:
            os.environ[_OUTSIDE] = _namespace()
            os.execvp(_UNSHARE[0], [*_UNSHARE, sys.executable, *sys.orig_argv[1:]])


def isolated() -> bool:
    return _OUTSIDE in os.environ and os.environ[_OUTSIDE] != _namespace()


@contextmanager
def scratch() -> Iterator[tuple[Path, IO[bytes]]]:
    """Give a folder that goes however this process ends, and a file whose holders it waits for."""
    folder = Path(mkdtemp(prefix="stormplan-drill-"))
    with subprocess.Popen(
        ["/bin/sh", "-c", _SWEEPER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as sweeper:
        assert sweeper.stdin
        # PostgreSQL runs as another user.
        folder.chmod(0o711)
        if isolated():
            _run("mount", "--bind", folder, folder)
            _run("ip", "link", "set", "lo", "up")
        try:
            yield folder, sweeper.stdin
        finally:
            sweeper.stdin.write(b"\n")


def disk(folder: Path, megabytes: int) -> Path:
    """Make a folder, on a small disk of its own if the drill is isolated."""
    folder.mkdir()
    if isolated():
        _run("mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "drill", folder)
    return folder


@contextmanager
def filled(disk: Path) -> Iterator[None]:
    if not (isolated() and disk.is_mount()):
        raise RuntimeError(f"{disk} is not a disk of the drill's own")
    with (disk / "ballast").open("wb") as ballast:
        try:
            size = 0
            while (free := os.statvfs(disk)).f_bavail:
                # The victim may be taking the same room.
                with suppress(OSError):
                    more = (free.f_bavail + 1) // 2 * free.f_frsize
                    os.posix_fallocate(ballast.fileno(), size, more)
                    size += more
            yield
        finally:
            (disk / "ballast").unlink()


class Network:
    """A host for each name, joined by a bridge to the others, to the drill and to nothing else."""

    def __init__(self, folder: Path, names: list[str]) -> None:
        if not isolated():
            raise RuntimeError("the drill makes networks only inside its own namespace")
        self._folder = folder
        self.addresses = {name: f"{_SUBNET}.{number}" for number, name in enumerate(names, 2)}
        _run("ip", "link", "add", "name", _BRIDGE, "up", "type", "bridge")
        _run("ip", "address", "add", f"{_SUBNET}.1/24", "dev", _BRIDGE)
        for name, address in self.addresses.items():
            (host := folder / f"{name}.net").touch()
            _run("unshare", f"--net={host}", "true")
            pair = ("type", "veth", "peer", "name", "eth0", "netns", host)
            _run("ip", "link", "add", "name", name, "master", _BRIDGE, "up", *pair)
            setup = f"link set lo up\naddress add {address}/24 dev eth0\nlink set eth0 up\n"
            subprocess.run([*self.on(name), "ip", "-batch", "-"], input=setup.encode(), check=True)

    def on(self, name: str) -> list[str]:
        """Return the words that run a command on a host."""
        return ["nsenter", f"--net={self._folder / name}.net"]

    @contextmanager
    def cut(self, name: str) -> Iterator[None]:
        """Drop a host's packets in silence: its link stays up, and nothing is refused."""
        _run("ip", "link", "set", "dev", name, "nomaster")
        try:
            yield
        finally:
            _run("ip", "link", "set", "dev", name, "master", _BRIDGE)

    def close(self) -> None:
        for name in (*self.addresses, _BRIDGE):
            _run("ip", "link", "delete", "dev", name)


def _namespace() -> str:
    return str(Path("/proc/self/ns/net").readlink())


def _run(*words: str | Path) -> None:
    subprocess.run(words, check=True)
