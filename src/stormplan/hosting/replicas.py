"""The containers that bear one label on a Docker host, and the copies that are made of them."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import docker
import docker.errors

from stormplan.errors import Unavailable

LABEL = "stormplan.autoscale"
COPY = "stormplan.autoscale.copy"
"""Only a container with this label too is ever stopped or removed."""
NUMBER = "com.docker.compose.container-number"
ONE_OFF = "com.docker.compose.oneoff"
# One that keeps crashing counts, or copies of it would be made without end.
_ALIVE = ("running", "restarting", "paused")
_DRAIN_SECONDS = 20

Listed = dict[str, Any]


class Replicas:
    def __init__(self, socket: Path, group: str) -> None:
        self._socket, self._group = socket, group
        with self._reaching():
            self._engine = docker.APIClient(f"unix://{socket.absolute()}", version="auto")

    def close(self) -> None:
        self._engine.close()

    def count(self) -> int:
        """Return how many are alive, and clear away the copies that are not."""
        with self._reaching():
            members = self._members()
            for member in members:
                if COPY in member["Labels"] and member["State"] in ("created", "exited", "dead"):
                    self._remove(member)
        return len(_alive(members))

    def resize(self, wanted: int) -> int:
        """Copy the oldest, or remove the newest copies; return how many there are then."""
        with self._reaching():
            members = self._members()
            alive = _alive(members)
            spare = [member for member in reversed(alive) if COPY in member["Labels"]]
            spare = spare[: max(len(alive) - wanted, 0)]
            for member in spare:
                with suppress(docker.errors.NotFound):
                    self._engine.stop(member["Id"], _DRAIN_SECONDS)
                self._remove(member)
            missing = max(wanted - len(alive), 0) if alive else 0
            last = max((int(member["Labels"].get(NUMBER, 0)) for member in members), default=0)
            for number in range(last + 1, last + 1 + missing):
                self._copy(self._engine.inspect_container(alive[0]["Id"]), number)
        return len(alive) - len(spare) + missing

    def _members(self) -> list[Listed]:
        """Originals first, and then by age."""
        listed = self._engine.containers(all=True, filters={"label": f"{LABEL}={self._group}"})
        members = [member for member in listed if member["Labels"].get(ONE_OFF) != "True"]
        return sorted(members, key=lambda member: (COPY in member["Labels"], member["Created"]))

    def _copy(self, original: dict[str, Any], number: int) -> None:
        """Compose's labels stay, so that its `logs`, `stop` and `down` take in the copy."""
        config, name = original["Config"], original["Name"].lstrip("/")
        own = {name, original["Id"][:12]}
        networks = {
            network: {"Aliases": [alias for alias in joined["Aliases"] or () if alias not in own]}
            for network, joined in original["NetworkSettings"]["Networks"].items()
        }
        config = {key: config[key] for key in config.keys() - {"Hostname", "MacAddress"}} | {
            # By its id: the tag may name a newer release by now.
            "Image": original["Image"],
            "Labels": config["Labels"] | {COPY: "true", NUMBER: str(number)},
            "HostConfig": original["HostConfig"] | {"PortBindings": {}},
            "NetworkingConfig": {"EndpointsConfig": networks},
        }
        name = f"{name.partition('-copy-')[0]}-copy-{secrets.token_hex(3)}"
        made = self._engine.create_container_from_config(config, name)  # type: ignore[no-untyped-call]
        self._engine.start(made["Id"])

    def _remove(self, copy: Listed) -> None:
        with suppress(docker.errors.NotFound):
            self._engine.remove_container(copy["Id"], v=True)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except docker.errors.APIError as error:
            raise Unavailable(f"Docker refused: {error.explanation or error}") from error
        except (docker.errors.DockerException, OSError) as error:
            raise Unavailable(
                f"{self._socket}: Docker does not answer; check that it runs, and that this user "
                "is in the socket's group"
            ) from error


def _alive(members: list[Listed]) -> list[Listed]:
    return [member for member in members if member["State"] in _ALIVE]
