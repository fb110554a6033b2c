"""Before the season: upload a plan, correct its duties, approve them."""

from collections import Counter
from pathlib import Path
from typing import Annotated, get_args

import typer

from stormplan.cli import file_name, read_file, write_file
from stormplan.errors import BadInput, NoPlan
from stormplan.model.correction import (
    AddDuty,
    Correction,
    DeleteDuty,
    EditDuty,
    ReviewFormat,
)
from stormplan.model.desk.documents import Document, ReviewVersion
from stormplan_desk import limits
from stormplan_desk.commands import showing
from stormplan_desk.commands.session import DocumentName, Key, Note, Session, Yes, command

NoWait = Annotated[bool, typer.Option("--no-wait", help="Return once the work is stored.")]
Of = Annotated[
    str, typer.Option("--document", "-d", help="Its id or name; by default the only one.")
]
Base = Annotated[int | None, typer.Option(help="The version that you started from.")]
Named = Annotated[str, typer.Argument(help="A document's id or name.")]


@command
def upload(
    session: Session,
    file: Annotated[Path, typer.Argument(help="A plan, or its review file.")],
    no_wait: NoWait = False,
    key: Key = "",
) -> None:
    """Store a plan and have it read. A review file is stored with its corrections."""
    sp, data, name = session.sp, read_file(file, limits.FILE_BYTES), file_name(file)
    reviewed = file.suffix.lower() in (".xlsx", ".csv", ".yaml", ".yml")
    content = sp.compiler.open_review(data, name) if reviewed else data
    document = sp.desk.upload(content, name, key=key)
    if not no_wait:
        sp.desk.wait(document=document.id)
        document = sp.desk.document(document.id)
    if document.state == "failed":
        raise BadInput(f"{document.reason} (kept as document {document.id})")
    session.show(document, [showing.document(document)])


@command
def documents(session: Session) -> None:
    listed = session.sp.desk.documents()
    session.show(listed, [showing.document(one) for one in listed] or ["No documents yet."])


@command
def remove(session: Session, document: Named, yes: Yes = False, key: Key = "") -> None:
    found = session.document(document)
    session.confirm("Remove it, with its reviews?", [showing.document(found)], yes)
    session.show(session.sp.desk.remove(found.id, key=key), [f"Removed {found.name}."])


@command
def export(
    session: Session,
    out: Annotated[Path, typer.Option(help="A file ending in .xlsx, .csv or .yaml.")],
    document: DocumentName = "",
    version: Annotated[int, typer.Option(help="By default the latest.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    formats: dict[str, ReviewFormat] = {f".{name}": name for name in get_args(ReviewFormat)}
    if out.suffix.lower() not in formats:
        raise BadInput(f"{out}: end its name in one of {', '.join(formats)}")
    if out.exists() and not force:
        raise BadInput(f"{out}: exists, and may hold edits; choose another name, or add --force")
    id = session.document(document).id
    review, version = session.sp.desk.review(id, version)
    write_file(out, session.sp.compiler.export_review(review, formats[out.suffix.lower()]))
    hint = f"Edit it, then run: stormplan desk save {out} -d {id} --version {version}"
    session.show({"document": id, "version": version, "file": str(out)}, [hint])


@command
def save(
    session: Session,
    file: Annotated[Path, typer.Argument(help="The edited review file.")],
    document: Of = "",
    version: Base = None,
    note: Note = "",
    key: Key = "",
) -> None:
    sp, found = session.sp, session.document(document)
    if version is None and found.version > 1:
        raise BadInput(
            f"{found.name} has {found.version} versions; give the one that was exported as "
            "--version, so that no one's corrections are undone"
        )
    review = sp.compiler.open_review(read_file(file), file_name(file))
    saved = sp.desk.save_review(found.id, review, version=version or 1, note=note, key=key)
    _saved(session, found, saved)


@command
def correct(
    session: Session,
    duty: Annotated[str, typer.Argument(help='Its id, or "new".')],
    cells: Annotated[
        list[str] | None, typer.Argument(metavar="[COLUMN=VALUE]...", help="As in a review file.")
    ] = None,
    delete: Annotated[bool, typer.Option("--delete", help="It is no duty.")] = False,
    document: Of = "",
    version: Base = None,
    note: Note = "",
    key: Key = "",
) -> None:
    values = {}
    for cell in cells or ():
        column, equals, values[column] = cell.partition("=")
        if not equals or delete:
            raise BadInput(f"{cell!r}: give either COLUMN=VALUE, as in actor=Police, or --delete")
    correction: Correction = EditDuty(duty=duty, cells=values)
    if delete:
        correction = DeleteDuty(duty=duty)
    elif duty == "new":
        correction = AddDuty(cells=values)
    found = session.document(document)
    saved = session.sp.desk.correct(
        found.id, [correction], version=version or found.version, note=note, key=key
    )
    _saved(session, found, saved)


@command
def carry(session: Session, old: Named, new: Named, key: Key = "") -> None:
    sp, source, edition = session.sp, session.document(old), session.document(new)
    carried = sp.compiler.carry_review(
        sp.desk.review(source.id)[0], sp.desk.review(edition.id)[0].reading
    )
    note = f"carried from {source.name}, version {source.version}"
    saved = sp.desk.save_review(edition.id, carried.review, version=1, note=note, key=key)
    session.show(
        {"version": saved.version, "kept": carried.kept, "notes": carried.notes},
        [f"Carried {carried.kept} corrections, as version {saved.version}.", *carried.notes],
    )


@command
def versions(session: Session, document: DocumentName = "") -> None:
    listed = session.sp.desk.reviews(session.document(document).id)
    session.show(listed, (f"{v.version}  {limits.shown(v.at)}  {v.by}  {v.note}" for v in listed))


@command
def approve(
    session: Session,
    document: DocumentName = "",
    version: Annotated[int, typer.Option(help="The version that you read.")] = 0,
    note: Note = "",
    yes: Yes = False,
    no_wait: NoWait = False,
    key: Key = "",
) -> None:
    sp, found = session.sp, session.document(document)
    review, version = sp.desk.review(found.id, version)
    flags = sp.compiler.flag_review(review)
    lines = [f"Unsettled: {flag.message}" for flag in flags[:10]]
    if rest := Counter(flag.kind.replace("_", " ") for flag in flags[10:]):
        lines.append("Also: " + ", ".join(f"{count} {kind}" for kind, count in rest.items()))
    asked = session.confirm(f"Approve version {version}?", [showing.document(found), *lines], yes)
    approved = sp.desk.approve(found.id, version=version, note=note, key=key)
    failed = [] if no_wait else sp.desk.wait(document=found.id)
    session.show(approved, [*([] if asked else lines), showing.document(approved)])
    if failed:
        raise NoPlan(f"approved, but {len(failed)} plans failed: {showing.job(failed[0])}")


def _saved(session: Session, before: Document, saved: ReviewVersion) -> None:
    same = saved.version == before.version
    session.show(saved, ["Nothing changed." if same else f"Saved as version {saved.version}."])
