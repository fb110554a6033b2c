"""A plan's clauses beside their duties, and the officer's corrections."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from threading import Lock
from typing import get_args

from cachetools import LRUCache, cached
from fastapi import APIRouter, Response

from stormplan.client import Client
from stormplan.errors import BadInput, NotFound
from stormplan.model import correction as c
from stormplan.model.desk.documents import Document, ReviewVersion
from stormplan.model.duty import Duty, Modality, Phase
from stormplan.model.reading import Clause, Group
from stormplan.model.review import Detail, Review
from stormplan_desk.console.visit import User, Visit

router = APIRouter()
BULK_CELLS = ("actor", "level", "modality", "recipient", "condition", "every", "within", "duration")
_RESTORED = re.compile(r"back to version (\d+)")


@dataclass
class Row:
    """A clause, with all that was made of it."""

    number: int
    clause: Clause
    duties: list[Duty] = field(default_factory=list)
    deleted: list[Duty] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def mentions(self, words: str) -> bool:
        texts = [self.clause.text, self.clause.section, *(duty.actor or "" for duty in self.duties)]
        return words.casefold() in " ".join(texts).casefold()


@dataclass(frozen=True)
class Sheet:
    review: Review
    rows: list[Row]
    flags: list[c.Flag]
    flagged: dict[str, list[str]]
    """The kinds of flag on each duty."""


def _version_of(sp: Client, document: Document, version: int) -> object:
    return document.id, document.at, version


@cached(LRUCache(8), key=_version_of, lock=Lock())
def sheet(sp: Client, document: Document, version: int) -> Sheet:
    """A version never changes, and whoever has read its document may read it."""
    review = sp.desk.review(document.id, version)[0]
    rows = [Row(number, clause) for number, clause in enumerate(review.reading.clauses)]
    outside: dict[tuple[str, str], Row] = {}

    def row(clause: int | None, quote: str, section: str) -> Row:
        if clause is not None and clause < len(review.reading.clauses):
            return rows[clause]
        if (quote, section) not in outside:
            rows.append(Row(len(rows), Clause(text=quote, section=section)))
            outside[quote, section] = rows[-1]
        return outside[quote, section]

    deleted = set(review.deleted)
    for duty in {duty.id: duty for duty in (*review.reading.duties, *review.edited)}.values():
        place = row(duty.clause, duty.quote, duty.section)
        (place.deleted if duty.id in deleted else place.duties).append(duty)
    for unread in review.unread:
        row(unread.clause, unread.quote, unread.section).unread.append(unread.quote)
    flags = sp.compiler.flag_review(review)
    flagged: dict[str, list[str]] = defaultdict(list)
    for flag in flags:
        for id in flag.duties if flag.kind != "empty_group" else ():
            flagged[id].append(flag.kind)
    return Sheet(review, rows, flags, dict(flagged))


@router.get("/plans/{id}")
def review(v: User, id: str) -> Response:
    document = v.sp.desk.document(id)
    failed = [job for job in v.sp.desk.jobs(document=id, unfinished=True) if job.ended]
    if not document.version:
        return v.page("reading", document=document, failed=failed)
    shown = sheet(v.sp, document, document.version)
    words = v.usual("q", document)
    rows = [row for row in shown.rows if row.mentions(words)] if words else shown.rows
    doubtful = [row for row in rows if any(duty.id in shown.flagged for duty in row.duties)]
    views = {
        "check": [row for row in rows if row.unread] + [row for row in doubtful if not row.unread],
        "duties": [row for row in rows if row.duties],
        "all": rows,
        "deleted": [row for row in rows if row.deleted],
    }
    view = v.choice("show", list(views)) if v["show"] or views["check"] else "duties"
    return v.page(
        "review",
        document=document,
        failed=failed,
        sheet=shown,
        views=views,
        view=view,
        rows=v.paged(views[view], 30),
        edited={duty.id for duty in shown.review.edited},
        undo=_before(v.sp.desk.reviews(id)),
        bulk_cells=BULK_CELLS,
    )


@router.get("/plans/{id}/table")
def table(v: User, id: str) -> Response:
    shown = sheet(v.sp, document := v.sp.desk.document(id), document.version)
    values = {"duties": shown.review.duties, "flagged": shown.flagged, "bulk_cells": BULK_CELLS}
    return v.page("table", 200, document=document, **values)


def _before(versions: list[ReviewVersion]) -> int:
    """Return the version that an undo restores; undoing again goes further back."""
    notes, version = {one.version: one.note for one in versions}, versions[-1].version
    while (undone := _RESTORED.fullmatch(notes[version])) and 0 < int(undone[1]) < version:
        version = int(undone[1])
    return version - 1


def _cells(review: Review, id: str) -> dict[str, str]:
    duty = next((duty for duty in review.duties if duty.id == id), None)
    if duty is None:
        raise NotFound("That is no longer in the plan. Reload the page.")
    detail = next((one for one in review.details if one.duty == id), Detail(duty=id))
    minutes = detail.duration and f"{detail.duration.total_seconds() / 60:g} min"
    lists = {
        "level": duty.levels or filter(None, [duty.level]),
        "after": [one.before for one in review.orders if one.after == id and not one.struck],
        "uses": detail.uses,
        "timing": duty.timing,
    }
    cells = {name: getattr(duty, name, "") or "" for name in c.CELLS}
    return (
        cells | {name: "; ".join(row) for name, row in lists.items()} | {"duration": minutes or ""}
    )


def _opened(v: Visit, id: str) -> tuple[Sheet, int]:
    document = v.sp.desk.document(id)
    version = v.number("version") or document.version
    return sheet(v.sp, document, version), version


@router.get("/plans/{id}/duty")
def duty_form(v: User, id: str) -> Response:
    shown, version = _opened(v, id)
    if v["duty"]:
        cells = _cells(shown.review, v["duty"])
    elif row := next((row for row in shown.rows if row.number == v.number("row")), None):
        quote = next((quote for quote in row.unread if v["words"] in quote), row.clause.text)
        cells = {"quote": quote, "section": row.clause.section, "action": v["words"]}
    else:
        raise NotFound("That is no longer in the plan. Reload the page.")
    return v.page(
        "duty",
        id=id,
        version=version,
        document=v.sp.desk.document(id),
        cells=defaultdict(str, cells),
        review=shown.review,
        choices={"modality": get_args(Modality), "phase": get_args(Phase)},
    )


@router.post("/plans/{id}/duty")
def save_duty(v: User, id: str) -> Response:
    plan = v.sp.desk.document(id)
    given = {name: v.usual(name, plan) for name in c.CELLS if name in v.form}
    if v["duty"]:
        old = _cells(_opened(v, id)[0].review, v["duty"])
        changed = {name: text for name, text in given.items() if text != old[name]}
        return _correct(v, id, [c.EditDuty(duty=v["duty"], cells=changed)])
    return _correct(v, id, [c.AddDuty(cells={name: text for name, text in given.items() if text})])


@router.post("/plans/{id}/correct")
def correct(v: User, id: str) -> Response:
    act, duties = v.choice("act", ("confirm", "delete", "restore", "merge", "set")), v.every("duty")
    if not duties:
        raise BadInput("Select at least one row first.")
    if act == "merge":
        return _correct(v, id, [c.MergeDuties(duties=tuple(duties))])
    if act in ("delete", "restore"):
        kind = c.DeleteDuty if act == "delete" else c.RestoreDuty
        return _correct(v, id, [kind(duty=duty) for duty in duties])
    value = v.usual("value", v.sp.desk.document(id))
    cells = {v.choice("cell", BULK_CELLS): value} if act == "set" else {}
    return _correct(v, id, [c.EditDuty(duty=duty, cells=cells) for duty in duties])


@router.post("/plans/{id}/dismiss")
def dismiss(v: User, id: str) -> Response:
    return _correct(v, id, [c.DismissClause(quote=v.raw("quote").replace("\r\n", "\n"))])


@router.post("/plans/{id}/group")
def name_members(v: User, id: str) -> Response:
    names = re.split(r"[;；、\n]", v.usual("members", v.sp.desk.document(id)))
    members = tuple(filter(None, map(str.strip, names)))
    return _correct(v, id, [Group(name=v["name"], members=members)])


@router.post("/plans/{id}/restore")
def restore(v: User, id: str) -> Response:
    old, number = v.sp.desk.review(id, v.number("to"))
    note = f"back to version {number}"
    v.sp.desk.save_review(id, old, version=v.number("version"), note=note, key=v.key)
    return v.done(f"/plans/{id}", stay=True)


def _correct(v: Visit, id: str, corrections: list[c.Correction]) -> Response:
    v.sp.desk.correct(id, corrections, version=v.number("version"), key=v.key)
    return v.done(f"/plans/{id}", stay=True)
