"""`stormplan status`, `token` and `dead`."""

import dataclasses
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import stormplan
from stormplan.cli import Data, Json, Server, connect_to_record, print_json, print_json_lines
from stormplan.errors import BadInput
from stormplan.folder import data_folder, running
from stormplan.model.deployment import SERVING

Name = Annotated[str, typer.Argument(help="The token's name, which the audit log records.")]
Ids = Annotated[list[str] | None, typer.Argument(help="Ids from `dead list`.")]
All = Annotated[bool, typer.Option("--all", help="Every dead message, or every one of --subject.")]
Subject = Annotated[str, typer.Option(help="Only the messages of this subject.")]


def status(server: Server = None, data: Data = None, json: Json = False) -> None:
    with connect_to_record(server, data) as sp:
        found = sp.gateway.status()
    services = dict(found.services)
    if not server and not running(data or data_folder()):
        on_demand = "not up; commands run it in their own process"
        services = {name: on_demand if s == SERVING else s for name, s in services.items()}
    groups: dict[str, dict[str, Any]] = {}
    for name, count in found.counts.items():
        group, _, figure = name.rpartition(".")
        groups.setdefault(group or "counts", {})[figure] = count
    if json:
        print_json(groups | {"services": services, "links": found.links})
        return
    _print_table(["Service", "State"], services.items())
    for group, figures in groups.items():
        shown = [f"{name} {n:,}" for name, n in figures.items() if n or group == "messages"]
        print(f"{group}: {', '.join(shown) or 'none'}")
    for name, url in found.links.items():
        print(f"{name}: {url}")


def create_token(
    name: Name,
    role: Annotated[str, typer.Option(help="viewer, agency, officer or admin.")] = "viewer",
    actor: Annotated[
        list[str] | None,
        typer.Option(help="A reviewed actor that an agency speaks for; repeatable."),
    ] = None,
    rate: Annotated[float | None, typer.Option(help="Calls a second.")] = None,
    megabytes: Annotated[float | None, typer.Option(help="The largest request.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    # Only actors need the desk, so an admin's token can be made even when none is in force.
    with connect_to_record(server, data) if actor else stormplan.connect(server, data=data) as sp:
        made = sp.gateway.create_token(name, role, actor or (), rate=rate, megabytes=megabytes)
    if json:
        print_json(dataclasses.asdict(made.token) | {"token": made.secret})
    else:
        print(f"The token of {name} ({made.token.role}), shown only now:", file=sys.stderr)
        print(made.secret)


def list_tokens(server: Server = None, data: Data = None, json: Json = False) -> None:
    with stormplan.connect(server, data=data) as sp:
        tokens = sp.gateway.tokens()
    if json:
        print_json({"tokens": tokens})
        return
    _print_table(
        ["Name", "Role", "Actors", "Calls/s", "MB", "Created", "Revoked", "Held"],
        (
            [token.name, token.role, ", ".join(token.actors), f"{token.rate:g}"]
            + [f"{token.megabytes:g}"]
            + [f"{time:%Y-%m-%d %H:%MZ}" if time else "" for time in (token.created, token.revoked)]
            + ["yes" if token.held and not token.revoked else ""]
            for token in tokens
        ),
    )


def revoke_token(name: Name, server: Server = None, data: Data = None, json: Json = False) -> None:
    with stormplan.connect(server, data=data) as sp:
        token = sp.gateway.revoke_token(name)
    if json:
        print_json(token)
    else:
        print(f"The token of {name} is revoked.")


def admit_tokens(
    names: Annotated[list[str] | None, typer.Argument(help="Names from `token list`.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Every token that is held.")] = False,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    if all == bool(names):
        raise BadInput("give either the tokens' names or --all")
    with stormplan.connect(server, data=data) as sp:
        tokens = sp.gateway.admit_tokens(names or ())
    if json:
        print_json({"tokens": tokens})
    else:
        print(f"Admitted: {', '.join(token.name for token in tokens) or 'none was held'}")


def list_dead(
    subject: Subject = "", server: Server = None, data: Data = None, json: Json = False
) -> None:
    with connect_to_record(server, data) as sp:
        letters = list(sp.gateway.dead(subject))
    if json:
        print_json_lines(letters)
        return
    for letter in letters:
        print(f"{letter.id}  {letter.time:%Y-%m-%d %H:%MZ}  {letter.subject} -> {letter.service}")
        Console().print(Text(f"  {letter.reason}"))
    print(f"Dead messages: {len(letters)}")


def retry_dead(
    ids: Ids = None,
    all: All = False,
    subject: Subject = "",
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    with connect_to_record(server, data) as sp:
        _print_count("retried", sp.gateway.retry_dead(_chosen(ids, all), subject), json)


def drop_dead(
    ids: Ids = None,
    all: All = False,
    subject: Subject = "",
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    with connect_to_record(server, data) as sp:
        _print_count("dropped", sp.gateway.drop_dead(_chosen(ids, all), subject), json)


def _chosen(ids: list[str] | None, all: bool) -> list[str] | None:
    if all == bool(ids):
        raise BadInput("give either the messages' ids or --all")
    return ids or None


def _print_count(what: str, count: int, json: bool) -> None:
    if json:
        print_json({what: count})
    else:
        print(f"Dead messages {what}: {count}")


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
