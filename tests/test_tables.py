import io
import math
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from stormplan.errors import BadInput
from stormplan.tables import read_table

COLUMNS = ["date", "inflow"]


def column(*cells, separator="\t"):
    text = "\n".join(f"x{separator}{cell}" for cell in ["value", *cells])
    return read_table(text.encode(), "t.csv", ["value"])


@pytest.mark.parametrize(
    "text",
    [
        "date,inflow\n2024-09-06,1.5\n2024-09-17,1200\n",
        "Date;INFLOW\r\n06.09.2024;1,5\r\n17.09.2024;1.200\r\n",
        "Daily inflow, 2024\n\n date \t Inflow \n9/6/2024\t1.5\n\t\n9/17/2024\t1,200\n",
        'sep=,\ndate, inflow,\r"Sep 6, 2024", 1.5,\r17-Sep-2024, "1,200.0",\r',
        "date|inflow\n2024年9月6日|１.５\ndate|inflow\n2024/9/17 0:00|1 200",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = read_table(text.encode("utf-16"), "t.csv", COLUMNS)
    assert table.dates("date") == [date(2024, 9, 6), date(2024, 9, 17)]
    assert table.numbers("inflow") == [1.5, 1200]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Reservoir"], [], ["日期", "Inflow", "Note"], [date(2024, 9, 6), 1.234]):
        sheet.append(row)
    book.save(file := io.BytesIO())
    table = read_table(file.getvalue(), "t.xlsx", COLUMNS, aliases={"date": ["日期"]})
    assert (table.dates("date"), table.numbers("inflow")) == ([date(2024, 9, 6)], [1.234])
    assert (table.rows, table.columns["Note"]) == ([4], [""])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("date,flow\n1,2", "no column named inflow; its columns are date, flow"),
        ("date,inflow\n", "no rows"),
        ("date,inflow,Inflow\n1,2,3", "two columns are named inflow"),
        ("date,inflow\n\n2024-09-06,1,5", "row 3 has 3 cells"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, message):
    with pytest.raises(BadInput, match=message):
        read_table(text.encode(), "t.csv", COLUMNS)


@pytest.mark.parametrize(
    "cells", [["7", "1,234"], ["1.5", "1,5"], ["1", "12 m3"], ["1", "inf"], ["1", ""]]
)
def test_a_doubtful_number_is_refused_with_its_row(cells):
    with pytest.raises(BadInput, match=r"t\.csv: row 3, value"):
        column(*cells).numbers("value")


def test_a_point_before_three_digits_is_ambiguous_between_semicolons():
    with pytest.raises(BadInput, match="thousands or a decimal"):
        column("1.234", separator=";").numbers("value")


def test_gaps_are_nan_where_they_are_allowed():
    assert math.isnan(column("1", "NA").numbers("value", gaps=True)[1])


@pytest.mark.parametrize("cell", ["01/02/2024", "1/2/24", "2024-02-30", "45000", "soon"])
def test_a_doubtful_date_is_refused(cell):
    with pytest.raises(BadInput, match="row 2, value"):
        column(cell).dates("value")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-09-16T22:30+08:00",
        "9/16/2024 2:30 PM",
        "2024年9月16日14时30分",
        "16 Sep 2024 14:30 UTC",
    ],
)
def test_times_are_in_utc(cell):
    assert column(cell).times("value") == [datetime(2024, 9, 16, 14, 30, tzinfo=UTC)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_grouped_numbers_keep_their_value(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert column(*cells).numbers("value") == [n / 100 for n in cents]
