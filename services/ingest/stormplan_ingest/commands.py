"""`stormplan ingest replay`, `delete` and `check`."""

import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import IO, Annotated

import typer

from stormplan.cli import Data, Json, Server, connect_to_record, print_json
from stormplan.cli.storms import point
from stormplan.errors import BadInput, Overdue, Unavailable
from stormplan.model.messages import Post, Receipt
from stormplan.model.plan import machine_zone, zone_named
from stormplan_ingest import pacing
from stormplan_ingest.rows import Reader

SourceName = Annotated[str, typer.Option(help="The source's name; ids are unique within it.")]


def replay(
    file: Annotated[Path, typer.Argument(help="JSON Lines, CSV or XLSX, gzipped or not, or -.")],
    source: SourceName = "replay",
    speed: Annotated[
        float, typer.Option(min=0, help="Follow the file's times, this many times faster.")
    ] = 0,
    rate: Annotated[float, typer.Option(min=0, help="At most this many a second.")] = 0,
    longest_pause: Annotated[float, typer.Option(min=0, help="Seconds, under --speed.")] = 60,
    near: Annotated[
        str, typer.Option(metavar="LAT,LON", help="The area that settles ambiguous names.")
    ] = "",
    zone: Annotated[str, typer.Option(help="Of times that name none; else this machine's.")] = "",
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=THEIRS", help="The file's name for a field; repeatable."),
    ] = None,
    gauges: Annotated[bool, typer.Option("--gauges", help="The rows are gauge readings.")] = False,
    gauge: Annotated[str, typer.Option(help="The gauge of readings that name none.")] = "",
    again: Annotated[bool, typer.Option("--again", help="Resend what was accepted.")] = False,
    patience: Annotated[float, typer.Option(min=0, help="Seconds to wait out an outage.")] = 90,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    fields = dict(pair.partition("=")[::2] for pair in field or ())
    local = zone_named(zone or machine_zone())
    reader = Reader(str(file), gauges or bool(gauge), fields, local, gauge, numbered=True)
    area = point(near) if near else None
    totals = Counter(asdict(Receipt()))
    with _opened(file) as opened:
        # Read twice, so that a file with a fault sends nothing, and memory stays flat.
        count = sum(1 for _ in reader.read(opened))
        scheduled = pacing.schedule(reader.read(opened), speed, rate, longest_pause)
        hidden = json or not sys.stderr.isatty()
        with (
            connect_to_record(server, data) as sp,
            typer.progressbar(length=count, file=sys.stderr, hidden=hidden) as progress,
        ):
            # A server that was never there is a mistake, not an outage to wait for.
            _insist(partial(sp.ingest.submit, [], source, near=area), min(patience, 10))
            for batch in pacing.batches(scheduled):
                send = partial(sp.ingest.submit, batch, source, near=area, again=again)
                totals.update(asdict(_insist(send, patience)))
                progress.update(len(batch))
    if json:
        print_json(dict(totals))
    else:
        print(", ".join(f"{n:,} {what}" for what, n in totals.items() if n) or "nothing to send")


def delete(
    source: SourceName,
    id: Annotated[list[str] | None, typer.Option(help="A post's id; repeatable.")] = None,
    author: Annotated[list[str] | None, typer.Option(help="An author; repeatable.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    deletions = [Post(id=one, deleted=True) for one in id or ()]
    deletions += [Post(author=one, deleted=True) for one in author or ()]
    if not deletions:
        raise BadInput("say what to erase, with --id or --author")
    with connect_to_record(server, data) as sp:
        receipt = sp.ingest.submit(deletions, source)
    if json:
        print_json(receipt)
    else:
        print(f"Sent to the desk, which erases whatever {source} has under these names.")


def check(file: Annotated[Path, typer.Argument(help="A feeds file.")], json: Json = False) -> None:
    from stormplan_ingest.feeds import read_feeds

    feeds = read_feeds(file)
    for source in feeds.source:
        source.token()
    if json:
        print_json(feeds.model_dump(mode="json"))
    else:
        print("\n".join(f"{s.name}  {s.kind}" for s in feeds.source) or "The file sets no source.")


def _insist(send: Callable[[], Receipt], patience: float) -> Receipt:
    give_up = None
    while True:
        try:
            return send()
        except (Unavailable, Overdue):
            give_up = give_up or time.monotonic() + patience
            if time.monotonic() >= give_up:
                raise
            time.sleep(0.5)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """Give a file that can be read twice, which a pipe cannot."""
    try:
        file = open(0, "rb", closefd=False) if str(path) == "-" else path.open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from error
    with file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy
