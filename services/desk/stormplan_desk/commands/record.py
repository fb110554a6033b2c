"""The record itself: its log, its jobs, its changes as they happen, and its backups."""

import os
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

import typer

from stormplan.errors import BadInput, Unavailable
from stormplan_desk.commands import showing
from stormplan_desk.commands.session import Session, command

Only = Annotated[str, typer.Option("--incident", "-i", help="Only this incident's.")]


@command
def log(
    session: Session,
    incident: Only = "",
    actor: Annotated[str, typer.Option(help="Only about this agency's duties.")] = "",
) -> None:
    found = session.incident(incident) if incident else None
    id, zone = (found.id, found.zone) if found else ("", "UTC")
    entries = list(session.sp.desk.whole_audit(incident=id, actor=actor))
    session.show(entries, [f"Times are in {zone}", *(showing.entry(e, zone) for e in entries)])


@command
def jobs(
    session: Session,
    all: Annotated[bool, typer.Option("--all", help="Also those that are done.")] = False,
) -> None:
    listed = session.sp.desk.jobs(unfinished=not all)
    session.show(listed, [showing.job(job) for job in listed] or ["Every job is done."])


@command
def retry(
    session: Session, job: Annotated[str, typer.Argument(help="Its id, from: stormplan desk jobs.")]
) -> None:
    queued = session.sp.desk.retry(job)
    session.show(queued, [showing.job(queued)])


@command
def watch(
    session: Session,
    incident: Only = "",
    cursor: Annotated[int | None, typer.Option(help="Go on after this notice.")] = None,
) -> None:
    id = session.incident(incident).id if incident else ""
    with suppress(KeyboardInterrupt):
        while True:
            with suppress(Unavailable):
                for notice in session.sp.desk.watch(cursor, incident=id):
                    cursor = notice.cursor
                    if notice.topic != "alive":
                        line = f"{cursor}  {notice.at:%H:%M:%S} UTC  {notice.topic} {notice.id}"
                        session.show(notice, [line])
            typer.echo("stormplan: the desk does not answer; trying again", err=True)
            time.sleep(2)


@command
def backup(session: Session, file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists():
            raise BadInput(f"{file}: exists; a backup never replaces a file")
        if not session.sp.desk.audit(limit=1):
            raise BadInput("the record is empty, so there is nothing to keep; check --data")
        # The name appears only once the file is whole.
        with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
            try:
                missing = session.sp.desk.backup(draft)  # type: ignore[arg-type]
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).replace(file)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from error
    size = file.stat().st_size
    for part in missing:
        typer.echo(f"stormplan: the backup lacks {part}", err=True)
    written = {"file": str(file), "bytes": size, "missing": missing}
    session.show(written, [f"Wrote {file} ({size:,} bytes)."])


@command
def restore(session: Session, file: Annotated[Path, typer.Argument(help="A backup.")]) -> None:
    try:
        with file.open("rb") as source:
            rows = session.sp.desk.restore(source)
    except OSError as error:
        raise BadInput(f"{file}: cannot be read: {error.strerror}") from error
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from error
    counts = f"{rows['documents']} documents, {rows['incidents']} incidents"
    lines = [
        f"Restored {counts} and {rows['audit']} audit entries.",
        "Its tokens and users are held, since any may have been revoked after the backup. Check",
        "`stormplan token list` and run `stormplan token admit`; let users in on the console.",
    ]
    if rows["backlog"]:
        lines.insert(1, f"A server finishes the {rows['backlog']:,} messages that were on the bus.")
    session.show({"rows": rows}, lines)
