"""`stormplan review` and `stormplan diff`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, read_file, working, write_file
from stormplan.client import Client
from stormplan.errors import BadInput
from stormplan.model.correction import DutyChange, ReviewFormat
from stormplan.model.duty import Duty
from stormplan.model.review import Review
from stormplan.model.script import as_written
from stormplan_compiler.reviewing.cells import LISTS, cells_of

File = Annotated[Path, typer.Argument(help="A plan, or a review file.")]
Out = Annotated[Path, typer.Option(help="The file to write: .xlsx, .csv or .yaml.")]
DoubtfulFirst = Annotated[
    bool, typer.Option("--doubtful-first", help="Put unread clauses and doubtful duties first.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]

_FORMATS: dict[str, ReviewFormat] = {
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".yaml": "yaml",
    ".yml": "yaml",
}
_SHOWN = 10


def export(
    file: File,
    out: Out,
    doubtful_first: DoubtfulFirst = False,
    force: Force = False,
    server: Server = None,
    json: Json = False,
) -> None:
    format = review_format(out, force)
    with stormplan.connect(server) as sp, working("Reading"):
        review = open_file(sp, file)
        write_file(out, sp.compiler.export_review(review, format, doubtful_first=doubtful_first))
    if json:
        print_json({"file": str(out), "duties": len(review.duties), "unread": len(review.unread)})
        return
    print(f"{out}: {len(review.duties)} duties and {len(review.unread)} unread clauses")
    print(f"Edit it, then run: stormplan review check {out}")


def check(
    file: File,
    every: Annotated[bool, typer.Option("--all", help="List every flag.")] = False,
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Reading"):
        review = open_file(sp, file)
        flags = sp.compiler.flag_review(review)
        changes = sp.compiler.diff_editions(Review(reading=review.reading), review).duties
    if json:
        details = [
            {
                "duty": detail.duty,
                "preconditions": detail.preconditions,
                "effects": detail.effects,
                "uses": detail.uses,
                "seconds": detail.duration and detail.duration.total_seconds(),
            }
            for detail in review.details
        ]
        decided = ("orders", "groups", "types", "merges", "dismissed")
        print_json(
            {"duties": review.duties, "changes": changes, "details": details, "flags": flags}
            | {name: getattr(review, name) for name in decided}
        )
        return
    print(f"{len(review.duties)} duties; {_tally(changes)} by the review")
    for change in changes:
        print(as_written(_change(change), review.reading.script))
    for line in _decisions(review):
        print(as_written(line, review.reading.script))
    for kind, count in Counter(flag.kind for flag in flags).items():
        print(f"\n{kind.replace('_', ' ').capitalize()} ({count})")
        for flag in [flag for flag in flags if flag.kind == kind][: None if every else _SHOWN]:
            message = as_written(flag.message, review.reading.script)
            print(f"  {flag.duties[0] + '  ' if len(flag.duties) == 1 else ''}{message}")
        if count > _SHOWN and not every:
            print(f"  and {count - _SHOWN} more; list them with --all")
    if not flags:
        print("Nothing is flagged.")


def carry(
    reviewed: Annotated[Path, typer.Argument(help="The review file of the old edition.")],
    edition: Annotated[Path, typer.Argument(help="The new edition of the plan.")],
    out: Out,
    doubtful_first: DoubtfulFirst = False,
    force: Force = False,
    server: Server = None,
    json: Json = False,
) -> None:
    format = review_format(out, force)
    with stormplan.connect(server) as sp, working("Reading"):
        old, new = open_file(sp, reviewed), open_file(sp, edition)
        if new != Review(reading=new.reading):
            raise BadInput(f"{edition}: has corrections of its own; give the old review first")
        carried = sp.compiler.carry_review(old, new.reading)
        data = sp.compiler.export_review(carried.review, format, doubtful_first=doubtful_first)
    write_file(out, data)
    if json:
        print_json({"kept": carried.kept, "notes": carried.notes})
    else:
        print(f"{out}: {carried.kept} corrections carried", *carried.notes, sep="\n  ")


def diff(old: File, new: File, server: Server = None, json: Json = False) -> None:
    with stormplan.connect(server) as sp, working("Comparing"):
        found = sp.compiler.diff_editions(open_file(sp, old), open_file(sp, new))
    if json:
        print_json(found)
        return
    for text in found.texts:
        sign = "+" if text.old is None else "-" if text.new is None else "~"
        wordings = "\n    -> ".join(filter(None, (text.old, text.new)))
        print(f"{sign} {f'{text.kind} {text.where}'.strip()}: {wordings}")
    for change in found.duties:
        print(_change(change))
    print(f"Duties: {_tally(found.duties)}, {found.unchanged} unchanged")


def open_file(sp: Client, file: Path) -> Review:
    return sp.compiler.open_review(read_file(file), file_name(file))


def review_format(out: Path, force: bool) -> ReviewFormat:
    if out.suffix.lower() not in _FORMATS:
        raise BadInput(f"{out}: end the name with .xlsx, .csv or .yaml")
    if out.exists() and not force:
        raise BadInput(f"{out}: exists, and may hold edits; choose another name, or add --force")
    return _FORMATS[out.suffix.lower()]


def _tally(changes: tuple[DutyChange, ...]) -> str:
    added, removed = (sum(getattr(c, side) is None for c in changes) for side in ("old", "new"))
    return f"{added} added, {removed} removed, {len(changes) - added - removed} changed"


def _decisions(review: Review) -> Iterator[str]:
    """Yield what the officer decided beside the duties' own values, as it was understood."""
    duties = {duty.id: duty for duty in (*review.reading.duties, *review.edited)}

    def named(id: str) -> str:
        return f"{duties[id].action} {duties[id].object}".strip() if id in duties else id

    for detail in (detail for detail in review.details if detail.duty in duties):
        cells = cells_of(duties[detail.duty], detail)
        for name in filter(cells.get, ("duration", *LISTS)):
            yield f"~ {named(detail.duty)}: {name} {cells[name]}"
    for order in review.orders:
        yield f"~ {named(order.after)}: {'not ' * order.struck}after {named(order.before)}"
    for group in review.groups:
        yield f"~ {group.name} includes {'; '.join(group.members) or 'no one'}"
    for merge in review.merges:
        yield f"~ {merge.term} {'does not mean' if merge.undone else 'means'} {merge.into}"
    for term in review.types:
        yield f"~ {term.text} is of type {term.type}"
    if review.dismissed:
        yield f"- unread clauses that hold no duty: {len(review.dismissed)}"


def _value(duty: Duty, name: str) -> str:
    return cells_of(duty, None).get(name) or "; ".join(duty.levels) * (name == "levels")


def _change(change: DutyChange) -> str:
    duty = change.new or change.old
    assert duty is not None
    sign = "~" if change.fields else "+" if change.new else "-"
    where = " ".join(filter(None, (duty.section, duty.hazard, duty.level)))
    modality = duty.modality.replace("_", " ")
    lines = [
        f"{sign} [{where}] {duty.actor or '(no actor)'} {modality} {duty.action} {duty.object}"
    ]
    for name in [name for name in change.fields if name != "quote"] or change.fields:
        old, new = (_value(side, name) for side in (change.old, change.new) if side)
        lines.append(f"    {name}: {old or '(none)'} -> {new or '(none)'}")
    return "\n".join(lines)
