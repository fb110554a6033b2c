"""What the desk's commands share: their options, and finding things as people name them."""

import inspect
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Annotated, Any, TypeVar

import typer

from stormplan.cli import Data, Json, Server, connect_to_record, print_json
from stormplan.client import Client
from stormplan.errors import BadInput, NotFound
from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import Incident
from stormplan.model.plan import zone_named
from stormplan_desk.commands.showing import say

T = TypeVar("T")

DocumentName = Annotated[
    str, typer.Argument(metavar="[DOC]", help="Its id or file name; by default the only one.")
]
IncidentName = Annotated[
    str,
    typer.Option(
        "--incident",
        "-i",
        envvar="STORMPLAN_INCIDENT",
        help="Its id or name; by default the only open one.",
    ),
]
Note = Annotated[str, typer.Option("--note", "-m", help="Kept in the audit log.")]
Key = Annotated[str, typer.Option(help="An idempotency key: a repeat with it changes nothing.")]
Seen = Annotated[
    int | None,
    typer.Option(help="The revision that you read; refuse if this has been changed since."),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
When = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="14:05, 2027-09-08 14:05 or -30m, in the incident's zone."),
]


@dataclass
class Session:
    sp: Client
    json: bool

    def show(self, value: object, lines: Iterable[str]) -> None:
        if self.json:
            print_json(value)
        else:
            say(lines)

    def confirm(self, question: str, lines: Iterable[str], yes: bool) -> bool:
        """Show what is about to happen and ask, if a person is there; return whether it did."""
        if yes or self.json or not sys.stdin.isatty():
            return False
        say(lines)
        return typer.confirm(question, abort=True)

    def document(self, name: str) -> Document:
        documents = self.sp.desk.documents()
        if not documents:
            raise NotFound("the record has no document; add one with: stormplan desk upload FILE")
        named = [d for d in documents if not name or _is(name, d.id, d.name, d.title)]
        return only(named, documents, "document", name, lambda d: f"{d.id} ({d.name})")

    def incident(self, name: str, *, reading: bool = False) -> Incident:
        """Return the incident meant. With none open, a reader means the latest."""
        incidents = self.sp.desk.incidents()
        if not incidents:
            raise NotFound("the record has no incident; start one with: stormplan desk open NAME")
        named = [one for one in incidents if not name or _is(name, one.id, one.name)]
        live = [one for one in named if not one.closed]
        if not live and not name and not reading:
            raise NotFound("no incident is open; start one with: stormplan desk open NAME")
        return only(live or named[:1], incidents, "incident", name, lambda i: f"{i.id} ({i.name})")


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command --server, --data and --json, and pass it the session that they make."""

    def run(server: Server = None, data: Data = None, json: Json = False, **given: Any) -> None:
        with connect_to_record(server, data) as sp:
            function(Session(sp, json), **given)

    own = list(inspect.signature(function).parameters.values())[1:]
    shared = list(inspect.signature(run).parameters.values())[:-1]
    vars(run)["__signature__"] = inspect.Signature([*own, *shared])
    run.__annotations__ = {part.name: part.annotation for part in (*own, *shared)}
    run.__doc__ = function.__doc__
    return run


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is(name: str, *names: str) -> bool:
    return fold(name) in map(fold, names)


def only(
    found: Sequence[T], every: Sequence[T], what: str, name: str, label: Callable[[T], str]
) -> T:
    """Return the one thing found, or list the choices."""
    if len(found) == 1:
        return found[0]
    choices = found or every
    listed = "; ".join(map(label, choices[:8])) + ("; ..." if len(choices) > 8 else "")
    if found:
        raise BadInput(f"say which {what}: {listed}")
    raise NotFound(f"there is no {what} {name!r}" + (f"; use one of: {listed}" if every else ""))


def among(name: str, choices: Iterable[str], what: str) -> str:
    """Return the choice that is `name`, else the only one that contains it."""
    every = list(dict.fromkeys(choices))
    found = [choice for choice in every if fold(choice) == fold(name)]
    found = found or [choice for choice in every if fold(name) in fold(choice)]
    return only(found, every, what, name, str)


def moment(text: str | None, zone: str, *, ahead: bool = False) -> datetime | None:
    """Read a time. A time of day is the last such, or with `ahead` the next."""
    if text is None:
        return None
    local = zone_named(zone)
    now, words = datetime.now(local), fold(text).upper()
    try:
        if words == "NOW":
            return now
        if match := re.fullmatch(r"([+-]\d+(?:\.\d+)?) ?([MHD])", words):
            minutes = float(match[1]) * {"M": 1, "H": 60, "D": 1440}[match[2]]
            return datetime.fromtimestamp(now.timestamp() + minutes * 60, local)
        if match := re.fullmatch(r"(\d?\d):(\d\d)", words):
            today = datetime.combine(now, time(int(match[1]), int(match[2])), local)
            return today + timedelta(days=(today < now) if ahead else -(today > now))
        if match := re.fullmatch(
            r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:日 ?|[ T])(\d\d?)(:.+)", words
        ):
            year, month, day, hour, rest = match.groups()
            read = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest}")
            return read if read.tzinfo else read.replace(tzinfo=local)
    except (ValueError, OverflowError, OSError):
        pass
    raise BadInput(f"{text!r} is not a time; write 14:05, 2027-09-08 14:05, +36h or -30m")
