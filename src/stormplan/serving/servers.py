"""Private NATS and Redis servers: on loopback, with passwords that only files of mode 600 hold."""

import random
import re
import shutil
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stormplan.errors import MissingExtra
from stormplan.folder import private_folder, secret, setting, write_private

LOOPBACK = "127.0.0.1"
# Below the ports that systems give to outgoing connections, so none is lost during a restart.
_PORTS = range(20_000, 32_000)
_claims: list[socket.socket] = []


class Launch(NamedTuple):
    command: list[str]
    folder: Path
    url_file: Path


def is_free(port: int, host: str = LOOPBACK) -> bool:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True


def free_ports() -> Iterator[int]:
    """Yield ports that no other stormplan process is given while this one lives."""
    return filter(_claim, filter(is_free, random.SystemRandom().sample(_PORTS, 1000)))


def _claim(port: int) -> bool:
    """Seconds pass until a server listens on its port, so the UDP port of that number is a lock."""
    claim = socket.socket(type=socket.SOCK_DGRAM)
    try:
        claim.bind((LOOPBACK, port))
    except OSError:
        claim.close()
        return False
    _claims.append(claim)
    return True


def program(name: str) -> str:
    """Find "nats-server" or "redis-server", which Debian puts outside a user's PATH in part."""
    variable = name.replace("-", "_")
    chosen = setting(variable)
    found = (
        shutil.which(chosen)
        if chosen
        else shutil.which(name) or shutil.which(name, path="/usr/sbin")
    )
    if found is None:
        raise MissingExtra(
            f"{chosen or name} is not installed; run `apt install {name}` or "
            f"`brew install {name.replace('redis-server', 'redis')}`, "
            f"or set STORMPLAN_{variable.upper()} to the program"
        )
    return str(Path(found).absolute())


def nats(root: Path, port: int) -> Launch:
    server, password = program("nats-server"), secret(root, "nats-password")
    said = subprocess.run([server, "--version"], capture_output=True, text=True).stdout
    version = tuple(int(number) for number in re.findall(r"\d+", said)[:2])
    # Before 2.10 the setting is an error, and a power cut can lose two minutes of writes.
    sync = ", sync_interval: always" if version >= (2, 10) else ""
    config = write_private(
        root / "secrets/nats.conf",
        f'listen: "{LOOPBACK}:{port}"\n'
        f'authorization {{ user: "stormplan", password: "{password}", timeout: 10 }}\n'
        # Left to itself, a NATS that starts on a full disk refuses all messages for good.
        f'jetstream {{ store_dir: ".", max_file_store: 1000T{sync} }}\n',
    )
    url = write_private(root / "secrets/nats-url", f"nats://stormplan:{password}@{LOOPBACK}:{port}")
    return Launch([server, "--config", str(config)], private_folder(root / "nats"), url)


def redis(root: Path, port: int) -> Launch:
    """Redis holds only what can be rebuilt, so it writes nothing to disk."""
    server, password = program("redis-server"), secret(root, "redis-password")
    config = write_private(
        root / "secrets/redis.conf",
        f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\nappendonly no\n',
    )
    url = write_private(root / "secrets/redis-url", f"redis://:{password}@{LOOPBACK}:{port}")
    return Launch([server, str(config)], private_folder(root / "run"), url)
