"""The installed services, known from entry points and manifests without importing any."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from stormplan.errors import MissingExtra, NotFound


class Command(NamedTuple):
    help: str
    run: str | None = None
    """`module:function`, or None for a group of commands."""
    extra: str | None = None


class Manifest(NamedTuple):
    """A package's `service.toml`."""

    name: str
    package: str
    extra: str | None
    consumes: tuple[str, ...]
    commands: dict[str, Command]
    http: bool = False
    """Whether `up` gives the service a port for the web."""
    workers: int = 8
    """How many calls run at once, unless `serve --workers` says otherwise."""


def read_manifest(name: str, package: str, path: Path) -> Manifest:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    extra = table.get("extra")
    commands = {
        words: Command(**{"extra": extra} | command)
        for words, command in table.get("commands", {}).items()
    }
    consumes = tuple(table.get("consumes", ()))
    options = {key: table[key] for key in ("http", "workers") if key in table}
    return Manifest(name, package, extra, consumes, commands, **options)


@cache
def manifests() -> dict[str, Manifest]:
    """Return every installed service's manifest, by the service's name."""
    found = {}
    for point in sorted(entry_points(group="stormplan.services"), key=lambda point: point.name):
        spec = find_spec(point.module)
        if spec and spec.origin and (path := Path(spec.origin).with_name("service.toml")).exists():
            found[point.name] = read_manifest(point.name, point.module, path)
    return found


def manifest(name: str) -> Manifest:
    if name not in manifests():
        raise NotFound(f"there is no service named {name!r}; use one of {', '.join(manifests())}")
    return manifests()[name]


def consumers() -> dict[str, list[str]]:
    """Return, for each subject, the services that consume it."""
    found: dict[str, list[str]] = {}
    for name, each in manifests().items():
        for subject in each.consumes:
            found.setdefault(subject, []).append(name)
    return found


@contextmanager
def needing(extra: str | None, what: str) -> Iterator[None]:
    """Turn a missing library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if extra is None or (error.name or "stormplan").startswith("stormplan"):
            raise
        raise MissingExtra(
            f"{what} needs {error.name}, which is not installed; "
            f'in the stormplan checkout, run: pip install ".[{extra}]"'
        ) from error
