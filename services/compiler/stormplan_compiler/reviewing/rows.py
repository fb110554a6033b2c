"""A review as the rows of one table, and edited rows as corrections."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

from stormplan.errors import BadInput
from stormplan.model.correction import (
    CELLS,
    AddDuty,
    DeleteDuty,
    DismissClause,
    EditDuty,
    MergeDuties,
    RestoreDuty,
)
from stormplan.model.reading import Group
from stormplan.model.review import Glossary, Merge, Review, Term, TermType
from stormplan_compiler.reviewing import cells as cell
from stormplan_compiler.reviewing.correcting import ORDERS, Draft
from stormplan_compiler.reviewing.flags import empty_groups
from stormplan_compiler.terms import Terms

Row = Mapping[str, str]
Placed = tuple[str, Row]
"""A row, after where it stands: "row 12"."""

_FIRST = ("kind", "id", "status", "level", "actor", "modality", "action", "object", "quote")
"""A duty is checked against its clause, so the two stand side by side."""
COLUMNS = tuple(dict.fromkeys((*_FIRST, "section", *CELLS, "page", "confidence")))
RELATIONS = {"group": "includes", "term": "is of type", "merge": "means"}
"""These rows read as sentences across the columns actor, action and object."""
INFERRED = "inferred"
_MERGE_INTO = re.compile(
    r"(?:merged?(?: into| with)?|合并[到至入]?|并入)[\s:：]*(.+)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """What a file held when it was written; whatever differs from it is an edit."""

    review: Review
    glossary: Glossary


def rows_of(source: Source, *, doubtful_first: bool = False) -> list[Row]:
    review = source.review
    duties, unread = list(_duty_rows(review)), list(_unread_rows(review))
    others = [*_group_rows(review), *_term_rows(source.glossary)]
    if not doubtful_first:
        return [*duties, *unread, *others]
    duties.sort(key=lambda row: (bool(row["status"]), bool(row["actor"]), float(row["confidence"])))
    return [*unread, *duties, *others]


def _duty_rows(review: Review) -> Iterator[Row]:
    draft = Draft(review)
    for name, duty in (draft.read | draft.edited).items():
        yield draft.cells(duty) | {
            "kind": "duty",
            "id": name,
            "status": "delete" if name in draft.deleted else "checked" * (name in draft.edited),
            "page": str(duty.page or ""),
            "confidence": f"{duty.confidence:.2f}",
        }


def _unread_rows(review: Review) -> Iterator[Row]:
    dismissed, unsettled = set(review.dismissed), set(review.unread)
    for number, clause in enumerate(review.reading.unread, 1):
        if clause in unsettled or clause.quote in dismissed:
            yield {
                "kind": "unread",
                "id": f"unread-{number}",
                "status": "delete" * (clause.quote in dismissed),
                "hazard": clause.hazard or "",
                "level": cell.shown(clause.level),
                "quote": cell.shown(clause.quote),
                "section": cell.shown(clause.section),
                "page": str(clause.page or ""),
            }


def _group_rows(review: Review) -> Iterator[Row]:
    terms = Terms(review)
    groups = {name: Group(name=name) for name in empty_groups(review, terms)}
    presumed = terms.presumed
    groups |= {name: Group(name=name, members=tuple(bodies)) for name, bodies in presumed.items()}
    for group in (groups | {group.name: group for group in review.all_groups}).values():
        members = cell.joined(group.members)
        # The mark keeps a lone name that holds a comma in one piece.
        members += ";" * (len(cell.listed(members, commas=True)) > len(group.members))
        source = {"quote": cell.shown(group.quote), "section": INFERRED * (group.name in presumed)}
        yield _sentence("group", group.name, members) | source


def _term_rows(glossary: Glossary) -> Iterator[Row]:
    for merge in glossary.merges:
        status = {"status": "undo" * merge.undone, "section": merge.why}
        yield _sentence("merge", merge.term, merge.into) | status
    for term in glossary.terms:
        yield _sentence("term", term.text, term.type)


def _sentence(kind: str, name: str, value: str) -> dict[str, str]:
    texts = {"actor": cell.shown(name), "action": RELATIONS[kind], "object": cell.shown(value)}
    return {"kind": kind, **texts}


def kind_of(row: Row) -> str:
    if text := cell.typed(row.get("kind", "")):
        return cell.choice("kind", text)
    return "unread" if cell.key(row.get("id", "")).startswith("unread") else "duty"


def review_of(source: Source, rows: Sequence[Placed], name: str) -> Review:
    """Return the review with the edits that `rows` hold. A row that is gone is deleted."""
    editing = _Editing(source, name)
    kinds: defaultdict[str, list[Placed]] = defaultdict(list)
    for place, row in rows:
        with editing.at(place):
            kinds[kind_of(row)].append((place, row))
    editing.duties(kinds["duty"], kinds["unread"])
    editing.groups(kinds["group"])
    editing.merges(kinds["merge"])
    editing.terms(kinds["term"])
    return editing.draft.review()


class _Editing:
    def __init__(self, source: Source, name: str) -> None:
        self.source, self.name = source, name
        self.draft = Draft(source.review)
        self.later: list[tuple[str, EditDuty | MergeDuties]] = []
        """What names other duties, and so waits until all have been added."""

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            raise BadInput(f"{self.name}: {place}: {error}") from None

    def duties(self, duties: list[Placed], unread: list[Placed]) -> None:
        review = self.source.review
        written = {cell.key(row["id"]): row for row in (*_duty_rows(review), *_unread_rows(review))}
        copies: defaultdict[str, list[Placed]] = defaultdict(list)
        for place, row in (*duties, *unread):
            copies[cell.key(cell.typed(row.get("id", "")))].append((place, row))
        _rejoin(written, copies)
        for name, old in written.items():
            if old["kind"] == "unread":
                self._unread(old, copies.pop(name, []))
            else:
                self._duty(old, copies.pop(name, []))
        for rows in copies.values():
            for number, (place, row) in enumerate(_distinct(rows)):
                with self.at(place):
                    self._add(place, row, "" if number else cell.typed(row.get("id", "")))
        for place, correction in sorted(self.later, key=lambda p: isinstance(p[1], MergeDuties)):
            with self.at(place):
                self.draft.apply(correction)

    def _duty(self, old: Row, rows: list[Placed]) -> None:
        """Apply the rows that bear one id; a copied row splits the duty."""
        name, kept = old["id"], []
        for place, row in _distinct(rows):
            with self.at(place):
                kept.append((place, _changes(old, row), *_status(row, old["status"])))
        kept.sort(key=lambda row: (row[2] == "delete", len(row[1])))
        if not kept:
            self.draft.apply(DeleteDuty(duty=name))
        for number, (place, changes, status, into) in reversed(list(enumerate(kept))):
            with self.at(place):
                own = {column: text for column, text in changes.items() if column not in ORDERS}
                if number == 0:
                    self._restate(old, own, status)
                    self._defer(place, name, changes, into)
                elif status != "delete" and changes:
                    self._defer(place, self.draft.add(AddDuty(cells=own, like=name)), changes, into)

    def _restate(self, old: Row, changes: Row, status: str) -> None:
        name = old["id"]
        if changes:
            self.draft.apply(EditDuty(duty=name, cells=changes))
        if status == "delete":
            self.draft.apply(DeleteDuty(duty=name))
        elif old["status"] == "delete":
            self.draft.apply(RestoreDuty(duty=name))
        if status == "checked":
            self.draft.apply(EditDuty(duty=name))

    def _unread(self, old: Row, rows: list[Placed]) -> None:
        clause = self.source.review.reading.unread[int(old["id"].removeprefix("unread-")) - 1]
        settled = not rows
        for place, row in _distinct(rows):
            with self.at(place):
                status, _ = _status(row, old["status"])
                if cell.typed(row.get("action", "")) or _changes(old, row):
                    self._add(place, {**old, **row, "section": old["section"]}, "")
                elif status == "checked":
                    raise BadInput("give this clause an actor and an action, or the status delete")
                settled |= status == "delete"
        if settled != bool(old["status"]):
            self.draft.apply(DismissClause(quote=clause.quote, undone=not settled))

    def _add(self, place: str, row: Row, name: str) -> None:
        status, into = _status(row, "")
        cells = {column: row[column] for column in CELLS if cell.typed(row.get(column, ""))}
        _changes({}, cells)
        if status != "delete" and cells:
            own = {column: text for column, text in cells.items() if column not in ORDERS}
            self._defer(place, self.draft.add(AddDuty(cells=own, id=name)), cells, into)

    def _defer(self, place: str, name: str, cells: Row, into: str) -> None:
        if orders := {column: cells[column] for column in ORDERS if column in cells}:
            self.later.append((place, EditDuty(duty=name, cells=orders)))
        if into:
            self.later.append((place, MergeDuties(duties=(into, name))))

    def groups(self, rows: list[Placed]) -> None:
        exported = list(_group_rows(self.source.review))
        written = {row["actor"]: row["object"] for row in exported}
        names = {cell.shown(group.name): group.name for group in self.source.review.all_groups}
        # A file from another version may lack a row that is inferred, so only a change counts.
        members: dict[str, list[str]] = {r["actor"]: [] for r in exported if not r["section"]}
        places: dict[str, str] = {}
        for place, row in rows:
            with self.at(place):
                name, value, struck = _parts(row)
                places[name] = place
                members.setdefault(name, []).extend(cell.listed(value * (not struck), commas=True))
        for name, listed in members.items():
            before = cell.listed(written.get(name, ""), commas=True)
            if name not in written or tuple(dict.fromkeys(listed)) != before:
                with self.at(places.get(name, "groups")):
                    self.draft.apply(Group(name=names.get(name, name), members=tuple(listed)))

    def merges(self, rows: list[Placed]) -> None:
        written = {(cell.shown(m.term), cell.shown(m.into)): m for m in self.source.glossary.merges}
        wanted = dict.fromkeys(written, ("merges", True))
        for place, row in rows:
            with self.at(place):
                term, into, undone = _parts(row)
                wanted[term, cell.shown(into)] = place, undone
        for (term, into), (place, undone) in wanted.items():
            old = written.get((term, into))
            if old is None or old.undone != undone:
                with self.at(place):
                    self.draft.apply(replace(old or Merge(term=term, into=into), undone=undone))

    def terms(self, rows: list[Placed]) -> None:
        written = {(cell.shown(term.text), term.type) for term in self.source.glossary.terms}
        names = {cell.shown(term.text): term.text for term in self.source.glossary.terms}
        for place, row in rows:
            with self.at(place):
                name, value, struck = _parts(row)
                kind = cast(TermType, cell.choice("type", value))
                if struck:
                    self.draft.types.pop(names.get(name, name), None)
                elif (name, kind) not in written:
                    self.draft.apply(Term(text=names.get(name, name), type=kind))


def _rejoin(written: Mapping[str, Row], copies: dict[str, list[Placed]]) -> None:
    """Give a row whose id was mistyped or cleared back to the duty that it still describes."""

    def wording(row: Row) -> tuple[str, ...]:
        return tuple(cell.shown(row.get(c, "")) for c in ("level", "action", "object", "quote"))

    gone = {wording(old): name for name, old in written.items() if name not in copies}
    for stray in [name for name in copies if name not in written]:
        for placed in copies.pop(stray):
            copies.setdefault(gone.pop(wording(placed[1]), stray), []).append(placed)


def _parts(row: Row) -> tuple[str, str, bool]:
    """Return a sentence row's name and value, and whether it is struck out."""
    return cell.shown(row["actor"]), row["object"], _status(row, "")[0] == "delete"


def _distinct(rows: list[Placed]) -> list[Placed]:
    return list({tuple(row.items()): (place, row) for place, row in rows}.values())


def _status(row: Row, default: str) -> tuple[str, str]:
    """Return the status, and the duty to merge into if it names one."""
    text = cell.typed(row.get("status", default))
    if merge := _MERGE_INTO.fullmatch(text):
        return "keep", merge[1]
    return cell.choice("status", text or "keep"), ""


def _changes(old: Row, row: Row) -> dict[str, str]:
    changes = {}
    # A spreadsheet turns section 4.10 into 4.1, so a duty keeps the section that it was read in.
    for column in (row.keys() & set(CELLS)) - {"section"}:
        before, text = old.get(column, ""), cell.shown(row[column])
        if text == before or not (before or cell.typed(text)):
            continue
        if _is_garbled(before, text):
            raise BadInput(
                f'{column} "{text[:40]}" lost its letters when the file was saved; '
                "save it as .xlsx or as CSV in UTF-8"
            )
        changes[column] = row[column]
    return changes


def _is_garbled(before: str, text: str) -> bool:
    if any(mark in text and mark not in before for mark in ("??", "\ufffd")):
        return True
    return len(before) == len(text) and all(
        old == new or (new == "?" and not old.isascii())
        for old, new in zip(before, text, strict=True)
    )
