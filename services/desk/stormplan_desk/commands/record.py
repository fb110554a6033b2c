"""The record itself: its log, its jobs, and its changes as they happen."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from stormplan.errors import Unavailable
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
