"""`stormplan advise incident`."""

from pathlib import Path
from typing import Annotated

import typer

from stormplan.cli import Data, Json, Server, connect_to_record, print_json, write_file
from stormplan.errors import NotFound
from stormplan_advisor.output import pages, terminal


def incident(
    name: Annotated[
        str, typer.Argument(metavar="[INCIDENT]", help="Its id or name; by default the latest.")
    ] = "",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as HTML.")] = None,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Say from the audit log which duties were done, late, missed or out of order."""
    with connect_to_record(server, data) as sp:
        every = sp.desk.incidents()
        named = [one for one in every if name.casefold() in ("", one.id, one.name.casefold())]
        if not named:
            raise NotFound(
                f"there is no incident {name}".strip() + "; see: stormplan desk incidents"
            )
        review = sp.advisor.after_action(named[0].id)
    if out:
        write_file(out, pages.review_page(review))
    if json:
        print_json(review)
    else:
        terminal.show_review(review)
