"""The plan as a spreadsheet."""

import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.rows import Row

Cells = Mapping[str, object]

WIDTHS = {"actor": 24, "title": 44, "when": 24, "notes": 36, "quote": 80, "number": 6, "state": 12}
CHECKLIST = ("number", "actor", "title", "state", "when", "notes", "source", "quote", "id")
SCHEDULE = (
    *("number", "actor", "title", "state", "occurrence", "start", "end", "due", "latest_start"),
    *("minutes", "assumed", "critical", "id"),
)
MAX_CELL = 32_767


def workbook(briefing: Briefing) -> bytes:
    book = Workbook(write_only=True)
    wrapped, unwrapped = Alignment(wrap_text=True, vertical="top"), Alignment(vertical="top")

    def label(key: str) -> str:
        return briefing.printable(briefing.say(key))

    def add(key: str, columns: Iterable[str], rows: Iterable[Cells]) -> None:
        sheet = book.create_sheet(label(f"headings.{key}").split(":")[0])
        columns = list(columns)
        sheet.freeze_panes = "A2"
        header = []
        for place, column in enumerate(columns, 1):
            sheet.column_dimensions[get_column_letter(place)].width = WIDTHS.get(column, 17)
            header.append(WriteOnlyCell(sheet, label(f"columns.{column}")))
            header[-1].font = Font(bold=True, color="FFFFFF")
            header[-1].fill = PatternFill("solid", fgColor="17365D")
        sheet.append(header)

        # Styling a cell costs more than writing it, and a row is written as soon as it is appended.
        times, texts = ({column: WriteOnlyCell(sheet) for column in columns} for _ in range(2))
        for column in columns:
            times[column].number_format = "yyyy-mm-dd hh:mm"
            texts[column].alignment = unwrapped if key == "occurrences" else wrapped

        def cell(column: str, value: object) -> object:
            if isinstance(value, datetime):
                times[column].value = value.astimezone(zone).replace(tzinfo=None)
                return times[column]
            if not isinstance(value, str):
                return value
            made = texts[column]
            made.value = briefing.printable(value)[:MAX_CELL]
            # Text that begins with = would otherwise be stored as a formula.
            made.data_type = "s"
            return made

        count = 1
        for row in rows:
            sheet.append([cell(column, row.get(column)) for column in columns])
            count += 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{count}"

    zone = briefing.phrases.zone
    add("checklists", CHECKLIST, (_cells(briefing, r) for c in briefing.checklists for r in c.rows))
    add("occurrences", SCHEDULE, _occurrences(briefing))
    add("restrictions", CHECKLIST[1:], (_cells(briefing, row) for row in briefing.restrictions))
    unread = briefing.lists["unread"]
    add("unread", ("source", "quote"), ({"source": u.label, "quote": u.text} for u in unread))
    add("notes", ("source", "state", "title", "notes"), _notes(briefing))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _cells(briefing: Briefing, row: Row) -> dict[str, object]:
    join = briefing.phrases.join
    marks = [row.mark, "waiting" if row.condition else ""]
    return {
        "number": row.number,
        "actor": row.step.actor if row.mark == "must_not" else briefing.name(row.step.actor),
        "title": row.title,
        "state": join(briefing.say(f"states.{mark}") for mark in marks if mark),
        "when": join(row.when),
        "notes": join([*row.causes, *row.notes]),
        "source": join([row.place, row.basis]),
        "quote": row.quote,
        "id": row.step.id,
    }


def _occurrences(briefing: Briefing) -> Iterator[Cells]:
    critical = set(briefing.plan.critical_path)
    timed = [
        (occurrence, row, _cells(briefing, row))
        for row in briefing.rows
        if row.scheduled and not briefing.phrases.is_untimed(row.step)
        for occurrence in row.scheduled.occurrences
    ]
    for occurrence, row, cells in sorted(timed, key=lambda entry: entry[0].start):
        yield cells | {
            "occurrence": occurrence.number,
            "start": occurrence.start,
            "end": occurrence.end,
            "due": occurrence.due,
            "latest_start": occurrence.latest_start,
            "minutes": (occurrence.end - occurrence.start).total_seconds() / 60,
            "assumed": "✓" if row.step.timing.assumed else None,
            "critical": "✓" if row.step.id in critical else None,
        }


def _notes(briefing: Briefing) -> Iterator[Cells]:
    yield {"source": briefing.standing, "title": briefing.title}
    yield from ({"source": fact.label, "title": fact.text} for fact in briefing.facts)
    for key, lines in briefing.lists.items():
        for line in lines if key != "unread" else ():
            heading = briefing.say(f"headings.{key}")
            yield {"source": heading, "state": line.label, "title": line.text, "notes": line.detail}
