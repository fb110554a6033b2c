"""What commands share: options, progress, reading and writing files, and JSON output."""

import dataclasses
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from datetime import date, timedelta
from enum import Enum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import stormplan
from stormplan.errors import BadInput, Unavailable
from stormplan.folder import ADMIN_TOKEN, UP_STATE, data_folder, running

if TYPE_CHECKING:
    from stormplan.client import Client

MAX_FILE_BYTES = 200 << 20

Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        metavar="HOST:PORT",
        envvar="STORMPLAN_SERVER",
        help="Call this deployment, with the token in STORMPLAN_TOKEN.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        envvar="STORMPLAN_DATA",
        help="The data folder; by default ~/.local/share/stormplan.",
    ),
]


def connect_to_record(server: str | None, data: Path | None) -> "Client":
    """Reach `server`, else the deployment that is up on the data folder, else the folder itself."""
    root = data or data_folder()
    if server or not running(root):
        return stormplan.connect(server, data=root)
    try:
        address = json.loads((root / UP_STATE).read_bytes())["inside"]
        token = (root / ADMIN_TOKEN).read_text(encoding="utf-8")
    except FileNotFoundError as error:
        raise Unavailable(f"{root}: stormplan is starting on this folder; try again") from error
    return stormplan.connect(address, token=token, ca="")


@contextmanager
def working(what: str) -> Iterator[None]:
    """Show on a terminal what is being done, and for how long."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), what, TimeElapsedColumn()
    errors = Console(stderr=True)
    with Progress(*columns, console=errors, transient=True, redirect_stdout=False) as progress:
        progress.add_task(what, total=None)
        yield


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the file's bytes, or those of standard input for "-"."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > limit:
        raise BadInput(f"{path}: is over the limit of {limit / 2**20:g} MB; split it")
    return data


def file_name(path: Path) -> str:
    """Return the name to send with a file, even if it was saved in another encoding."""
    return path.name.encode(errors="replace").decode()


def write_file(path: Path, content: str | bytes, *inputs: Path) -> None:
    """Write a file, text as UTF-8, making its folder first; but never over one of `inputs`."""
    if path.resolve() in map(Path.resolve, inputs):
        raise BadInput(f"{path}: is an input too; write to another file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from error


def to_json(value: object) -> str:
    """Return one line of JSON; dataclasses become objects, times and spans ISO 8601 text."""
    return _ENCODER.encode(value)


def print_json(value: object) -> None:
    print(to_json(value), flush=True)


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.writelines(f"{to_json(value)}\n" for value in values)
    sys.stdout.flush()


@cache
def _fields(kind: type) -> list[str] | None:
    if not dataclasses.is_dataclass(kind):
        return None
    return [field.name for field in dataclasses.fields(kind)]


def _plain(value: object) -> object:
    if (names := _fields(type(value))) is not None:  # type: ignore[arg-type]
        return {name: getattr(value, name) for name in names}
    match value:
        case date():
            return value.isoformat().replace("+00:00", "Z")
        case timedelta():
            seconds = f"{abs(value).total_seconds():f}".rstrip("0").removesuffix(".")
            return f"{'-' * (value < timedelta())}PT{seconds}S"
        case Enum():
            return value.value
        case Mapping():
            return dict(value)
        case Set():
            return sorted(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, default=_plain
)
