"""Rows as CSV and XLSX. No text that is written can run as a formula."""

import csv
import io
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from stormplan.archives import ZIP
from stormplan.errors import BadInput
from stormplan.model.language.figures import both
from stormplan.tables import read_table
from stormplan_compiler.reviewing.cells import words
from stormplan_compiler.reviewing.flags import DOUBTFUL
from stormplan_compiler.reviewing.rows import COLUMNS, Placed, Row

REQUIRED = ("kind", "id", "actor", "action", "object", "quote")
_WIDTHS = {"kind": 8, "id": 13, "actor": 22, "object": 34, "quote": 60, "condition": 22}
_FORMULA = re.compile(r"'*[-=+@＝＋－＠]")


def write_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for row in rows:
        writer.writerow(as_text(row.get(column, "")) for column in COLUMNS)
    # Excel takes a file without the mark to be in the machine's own encoding.
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Sequence[Row], guide: Sequence[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.formatting.rule import Rule
    from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
    from openpyxl.styles.differential import DifferentialStyle
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Review")
    letters = {column: get_column_letter(number) for number, column in enumerate(COLUMNS, 1)}
    top = Alignment(vertical="top", wrap_text=True)
    book.add_named_style(NamedStyle("text", Font(size=11), number_format="@", alignment=top))
    book.add_named_style(NamedStyle("header", Font(size=11, bold=True), number_format="@"))
    book.add_named_style(NamedStyle("source", Font(size=11, color="999999"), number_format="@"))
    for column, letter in letters.items():
        sheet.column_dimensions[letter].width = _WIDTHS.get(column, 12)
        sheet.column_dimensions[letter].number_format = "@"
    last = len(rows) + 1
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{letters[COLUMNS[-1]]}{last}"
    for column in ("status", "modality", "phase"):
        choices = ",".join(dict.fromkeys(words(column).values()))
        area = f"{letters[column]}2:{letters[column]}{last}"
        sheet.data_validations.append(DataValidation("list", f'"{choices}"', sqref=area))
    kind, status, actor, score = (
        f"${letters[name]}2" for name in ("kind", "status", "actor", "confidence")
    )
    doubt = f'IF({kind}="duty",OR({actor}="",IFERROR(VALUE({score}),1)<{DOUBTFUL}),{kind}="unread")'
    sheet.conditional_formatting.add(
        f"A2:C{last}",
        Rule(
            "expression",
            formula=[f'AND({status}="",{doubt})'],
            dxf=DifferentialStyle(fill=PatternFill(bgColor="FFE699")),
        ),
    )

    # Styling a cell costs more than writing it, and a row is written as soon as it is appended.
    @cache
    def styled(column: str, style: str) -> Any:
        cell = WriteOnlyCell(sheet)
        cell.style = style
        return cell

    def text_cell(column: str, text: str, style: str) -> object:
        cell = styled(column, style)
        cell.value, cell.data_type = text, "s"
        return cell

    sheet.append([text_cell(column, column, "header") for column in COLUMNS])
    for row in rows:
        style = "source" if row["kind"] == "source" else "text"
        sheet.append([text_cell(c, row[c], style) if row.get(c) else None for c in COLUMNS])
    title, *lines = guide
    help = book.create_sheet(title)
    for line in lines:
        help.append([line])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def read_sheet(data: bytes, name: str) -> list[Placed]:
    is_workbook = data.startswith(ZIP)
    aliases: dict[str, list[str]] = {column: [] for column in COLUMNS}
    for columns in both("review", "columns"):
        for column, spellings in columns.items():
            aliases[column] += spellings
    table = read_table(data, name, REQUIRED, COLUMNS, aliases)
    absent = [column for column in COLUMNS if column not in table.columns]
    if absent and (stray := [column for column in table.columns if column not in COLUMNS]):
        raise BadInput(
            f'{name}: the column "{stray[0][:40]}" is unknown and {absent[0]} is missing; '
            "give each column the name that it was exported with"
        )
    columns = {
        column: cells if is_workbook else [unquoted(cell) for cell in cells]
        for column, cells in table.columns.items()
        if column in COLUMNS
    }
    return [
        (f"row {number}", dict(zip(columns, cells, strict=True)))
        for number, *cells in zip(table.rows, *columns.values(), strict=True)
    ]


def as_text(cell: str) -> str:
    """Return a CSV cell that no spreadsheet takes for a formula; `unquoted` is the way back."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unquoted(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
