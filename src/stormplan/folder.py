"""Settings, and the data folder, where a deployment keeps its record and its secrets."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from stormplan.errors import BadInput

UP_LOCK = "run/up.lock"
UP_STATE = "run/up.json"
ADMIN_TOKEN = "secrets/admin-token"


def setting(name: str) -> str | None:
    """Return STORMPLAN_<NAME>, or the text of the file that STORMPLAN_<NAME>_FILE names."""
    variable = f"STORMPLAN_{name.upper()}"
    if path := os.environ.get(f"{variable}_FILE"):
        return read_setting(Path(path), f"{variable}_FILE").decode("utf-8-sig", "replace").strip()
    return os.environ.get(variable) or None


def read_setting(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} ({what}): cannot be read: {error.strerror}") from error


def data_folder() -> Path:
    if folder := os.environ.get("STORMPLAN_DATA"):
        return Path(folder)
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "stormplan"


def private_folder(folder: Path) -> Path:
    """Make a folder of the data folder, and the data folder too, for their owner alone."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder.parent}: cannot hold the data: {error.strerror}") from error
    return folder


def write_private(path: Path, text: str) -> Path:
    """Replace a file, all at once and durably, with one of mode 600."""
    descriptor, draft = tempfile.mkstemp(dir=private_folder(path.parent))
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
    return path


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[IO[bytes]]:
    """Hold a lock that ends with the process; without `wait`, a held one is `BlockingIOError`."""
    private_folder(path.parent)
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield file


def secret(root: Path, name: str) -> str:
    """Return the deployment's secret of this name, generated on first use."""
    path = root / "secrets" / name
    with locked(root / "run/secrets.lock"):
        if not path.exists():
            write_private(path, secrets.token_hex(32))
        return path.read_text(encoding="utf-8").strip()


def running(root: Path) -> bool:
    """Whether `stormplan up` is running on this data folder."""
    try:
        with (root / UP_LOCK).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise BadInput(f"{root}: cannot be read: {error.strerror}") from error
    return False
