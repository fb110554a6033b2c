"""`stormplan backup` and `restore`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import mkstemp
from typing import Annotated, BinaryIO

import typer

from stormplan.errors import BadInput
from stormplan_desk.commands.session import Session, command

PIPE = Path("-")


@command
def backup(
    session: Session,
    file: Annotated[Path, typer.Argument(help="A new file, or - for standard output.")],
) -> None:
    if file == PIPE and (session.json or sys.stdout.isatty()):
        raise BadInput("a backup on standard output needs a pipe or a file there, and no --json")
    if not session.sp.desk.audit(limit=1) and not session.sp.desk.messages(limit=1):
        raise BadInput("the record is empty, so there is nothing to keep; check --data")
    try:
        with nullcontext(sys.stdout.buffer) if file == PIPE else _new(file) as target:
            missing = session.sp.desk.backup(target)
            target.flush()
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from error
    for part in missing:
        typer.echo(f"stormplan: the backup lacks {part}", err=True)
    if file != PIPE:
        size = file.stat().st_size
        written = {"file": str(file), "bytes": size, "missing": missing}
        session.show(written, [f"Wrote {file} ({size:,} bytes)."])


@command
def restore(
    session: Session,
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
) -> None:
    try:
        with nullcontext(sys.stdin.buffer) if file == PIPE else file.open("rb") as source:
            rows = session.sp.desk.restore(source)
    except OSError as error:
        raise BadInput(f"{file}: cannot be read: {error.strerror}") from error
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from error
    names = ("documents", "incidents", "messages")
    counts = ", ".join(f"{name}: {rows[name]:,}" for name in names)
    lines = [f"Restored {rows['audit']:,} audit entries; {counts}."]
    if rows["backlog"]:
        lines.append(f"A server will finish the {rows['backlog']:,} items that were on the bus.")
    lines += [
        "Tokens and users are held, since any of them may have been revoked after the backup.",
        "Check `stormplan token list`, then `stormplan token admit`; admit users in the console.",
    ]
    session.show({"rows": rows}, lines)


@contextmanager
def _new(file: Path) -> Iterator[BinaryIO]:
    """Give a file of mode 600, whose name appears only once it is whole."""
    if file.exists():
        raise BadInput(f"{file}: exists; a backup never replaces a file")
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(descriptor, "wb") as target:
            yield target
            os.fsync(descriptor)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)
