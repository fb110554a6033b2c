"""`stormplan secrets` and `stormplan autoscale`."""

import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import Json, print_json
from stormplan.client import Client
from stormplan.errors import BadInput, Busy, Overdue, Unavailable
from stormplan.hosting.credentials import Credentials
from stormplan.hosting.replicas import LABEL, Replicas
from stormplan.hosting.scaling import Limits, Policy
from stormplan.serving.signals import stop_on_signals

DEFAULT = Limits()


def secrets(
    folder: Annotated[Path, typer.Argument(help="Where to keep them: deploy/secrets.")],
    host: Annotated[
        list[str] | None,
        typer.Option(help="A name or address that the office will use; repeatable."),
    ] = None,
    json: Json = False,
) -> None:
    """Make the passwords and certificates of a deployment in containers.

    Run it again to add a host or renew a certificate; what is still good stays.
    """
    credentials = Credentials(folder)
    try:
        credentials.complete(host or ())
    except OSError as error:
        raise BadInput(f"{error.filename or folder}: cannot be used: {error.strerror}") from error
    if json:
        print_json({"folder": str(folder), "written": credentials.written})
    else:
        print(f"Wrote in {folder}: {', '.join(credentials.written) or 'nothing; all is in order'}")


def autoscale(
    socket: Annotated[Path, typer.Option(metavar="PATH", help="The Docker engine's socket.")],
    server: Annotated[
        str,
        typer.Option(
            metavar="HOST:PORT",
            envvar="STORMPLAN_SERVER",
            help="The deployment, with a viewer's token in STORMPLAN_TOKEN.",
        ),
    ],
    group: Annotated[str, typer.Option(help=f"The value of the label {LABEL}.")] = "stormplan",
    fewest: Annotated[int, typer.Option("--min", min=1, help="Replicas.")] = DEFAULT.fewest,
    most: Annotated[int, typer.Option("--max", min=1, max=256, help="Replicas.")] = DEFAULT.most,
    backlog: Annotated[
        int, typer.Option(min=1, help="Waiting messages for each replica.")
    ] = DEFAULT.backlog,
    rise: Annotated[
        int, typer.Option(min=0, help="Seconds of a larger backlog before adding.")
    ] = DEFAULT.rise,
    calm: Annotated[
        int, typer.Option(min=0, help="Seconds of a small backlog before removing one.")
    ] = DEFAULT.calm,
    every: Annotated[float, typer.Option(min=0.01, max=600, help="Seconds between looks.")] = 5,
    json: Json = False,
) -> None:
    """Copy a running extractor's container while messages wait, and remove the copies after."""
    if fewest > most:
        raise BadInput(f"--min {fewest} is above --max {most}")
    policy = Policy(Limits(fewest=fewest, most=most, backlog=backlog, rise=rise, calm=calm))
    stop, told = stop_on_signals(), ""
    with closing(Replicas(socket, group)) as replicas, stormplan.connect(server, timeout=30) as sp:
        while True:
            lag, trouble = _lag(sp)
            try:
                if not (before := replicas.count()):
                    raise Unavailable(f"no running container has the label {LABEL}={group}")
                wanted = policy.decide(time.monotonic(), lag, before)
                if wanted != before and (after := replicas.resize(wanted)) != before:
                    _announce(before, after, lag, json)
            except Unavailable as error:
                trouble = str(error)
            if trouble != told:
                print(f"stormplan: {trouble or 'scaling works again'}", file=sys.stderr, flush=True)
                told = trouble
            if stop.wait(every):
                return


def _lag(sp: Client) -> tuple[int | None, str]:
    """Return how many messages wait for the extractor, or why that is unknown."""
    try:
        status = sp.gateway.status()
    except (Unavailable, Overdue, Busy) as error:
        return None, f"the backlog is unknown: {error}"
    waiting = [n for name, n in status.counts.items() if name.startswith("waiting.extractor/")]
    if not waiting:
        return None, f"the backlog is unknown: {status.services.get('nats', 'there is no bus')}"
    return sum(waiting), ""


def _announce(before: int, after: int, lag: int | None, json: bool) -> None:
    now = datetime.now(UTC).replace(microsecond=0)
    if json:
        print_json({"time": now, "waiting": lag, "from": before, "to": after})
    else:
        waiting = "" if lag is None else f"; {lag:,} messages wait"
        print(f"{now:%Y-%m-%d %H:%M:%SZ}  {before} -> {after} replicas{waiting}", flush=True)
