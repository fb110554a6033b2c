"""`make drill`."""

import logging
import signal
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Annotated, Literal

import typer

from drill import faults, isolation
from drill.cluster import Cluster
from drill.night import FEWEST, Night
from drill.sites import Host, Process
from drill.trial import Trial
from stormplan.cli import Json, print_json

SHOWN = 30


def main(
    site: Annotated[
        Literal["cluster", "host"], typer.Argument(help="Three NATS and PostgreSQL, or `up`.")
    ] = "cluster",
    messages: Annotated[int, typer.Option(help="How many the night has.", min=0)] = 50_000,
    seed: Annotated[int, typer.Option(help="For the night, and the faults' order and cues.")] = 0,
    only: Annotated[str, typer.Option(help='Only these faults: "kill desk,flush,cut"')] = "",
    within: Annotated[float, typer.Option(help="Seconds that a recovery may take.")] = 15,
    quick: Annotated[
        bool, typer.Option("--quick", help="Play the undisturbed night in process.")
    ] = False,
    logs: Annotated[Path, typer.Option(help="Where the processes' logs go.")] = Path("out/drill"),
    json: Json = False,
) -> None:
    """Play a typhoon through every service, then again under faults, and compare the records."""
    chosen = _chosen(faults.on_cluster() if site == "cluster" else faults.on_host(), only)
    isolation.isolate()
    logging.getLogger("stormplan").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    skipped = [f for f in chosen if f.kind in faults.NEED_ROOT and not isolation.isolated()]
    struck = faults.seeded([fault for fault in chosen if fault not in skipped], seed)
    if not struck:
        raise typer.BadParameter("these faults need root on Linux", param_hint="--only")
    night = Night(max(messages, FEWEST * len(struck)), len(struck), seed)

    def tell(line: str) -> None:
        print(line, file=sys.stderr if json else sys.stdout, flush=True)

    logs = logs.absolute() / f"{site}-{datetime.now():%Y%m%d-%H%M%S}"
    tell(f"{site}: {night.messages:,} messages, {len(struck)} faults, seed {seed}; logs in {logs}")
    if skipped:
        names = ", ".join(f"{fault.kind} {fault.victim}" for fault in skipped)
        tell(f"Skipped, since namespaces and mounts need root on Linux: {names}")
    kind = Cluster if site == "cluster" else Host
    trial = Trial(kind, Process if quick else kind, night, struck, logs, tell)
    trial.run()
    slow = [one for one in trial.survived if one.resumed > within]
    problems = [*trial.problems, *(f"`{one.fault}` took {one.resumed:.1f} s" for one in slow)]
    for problem in problems[:SHOWN]:
        tell(problem)
    if times := [one.resumed for one in trial.survived]:
        tell(
            f"{len(times)} faults; {trial.compared:,} values compared; recovery took "
            f"{median(times):.1f} s at the median and {max(times):.1f} s at most"
        )
    tell(f"FAILED, with {len(problems):,} problems" if problems else "Passed")
    if json:
        result = {"survived": [*map(asdict, trial.survived)], "skipped": [*map(asdict, skipped)]}
        print_json(result | {"compared": trial.compared, "problems": problems})
    raise typer.Exit(bool(problems))


def _chosen(known: list[faults.Fault], only: str) -> list[faults.Fault]:
    """A kind stands for all its faults, and a kind with a victim for one."""
    chosen = []
    for name in filter(None, map(str.strip, only.split(","))):
        one = [fault for fault in known if name == f"{fault.kind} {fault.victim}"][:1]
        if not (found := one or [fault for fault in known if name == fault.kind]):
            names = dict.fromkeys(f"{fault.kind} {fault.victim}" for fault in known)
            raise typer.BadParameter(f"{name!r} is no fault here; use {', '.join(names)}")
        chosen += found
    return chosen or known


if __name__ == "__main__":
    typer.run(main)
