import io
import math
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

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


@pytest.mark.parametrize(
    "text",
    [
        "date,inflow\n-,m3/s\n2024-09-06,-1.5\n2024-09-17,1200\nTotal,1198.5\n",
        "```csv\ndate,inflow\n2024-09-06,1.5-\n2024-09-17,1200\0\n合计,1198.5\n```\n",
    ],
)
def test_units_totals_and_what_a_copy_leaves_behind_are_no_rows(text):
    assert read_table(text.encode(), "t.csv", COLUMNS).numbers("inflow") == [-1.5, 1200]


def test_a_first_message_is_never_taken_for_units():
    table = read_table(b"id,text\n,Help\n2,911\n3,Come now\n", "t.csv", ["text"])
    assert table.columns["text"] == ["Help", "911", "Come now"]


def test_a_quote_that_is_never_closed_swallows_no_rows():
    with pytest.raises(BadInput, match="row 2: a quote is never closed"):
        read_table(b'id,text\n1,"Help\n2,Flooded\n3,"Trapped"\n', "t.csv", ["text"])
    table = read_table(b'id,text\n1,"Help\nus"\n2,"Go" he said\n', "t.csv", ["text"])
    assert (table.rows, table.columns["text"]) == ([2, 4], ["Help\nus", "Go he said"])


def test_a_columns_own_name_comes_before_its_aliases():
    data, aliases = b"Body,Text,Words\na,b,c\n", {"text": ["body"], "id": ["words", "body"]}
    table = read_table(data, "t.csv", ["text", "id"], aliases=aliases, others=False)
    assert table.columns == {"text": ["b"], "id": ["c"]}


@pytest.mark.parametrize(
    ("cell", "hour"),
    [
        ("2024/9/16 下午 2:30", 14),
        ("2024年9月16日晚上8点30分", 20),
        ("2024/9/16 中午12:30", 12),
        ("9/16/2024 2:30 p.m.", 14),
        ("2024-09-16 22:30 UTC+8", 14),
    ],
)
def test_the_half_of_the_day_and_the_zone_count(cell, hour):
    assert column(cell).times("value") == [datetime(2024, 9, 16, hour, 30, tzinfo=UTC)]


def test_a_time_that_says_utc_is_not_moved_to_the_offices_zone():
    times = column("16 Sep 2024 14:30 UTC").times("value", ZoneInfo("Asia/Shanghai"))
    assert times == [datetime(2024, 9, 16, 14, 30, tzinfo=UTC)]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_cell_merged_down_holds_for_each_row_and_a_bare_formula_is_no_gap():
    book = Workbook()
    for row in (["gauge", "inflow"], ["dam", 1], [None, "=B2*2"], [None, 3]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    table = read_table(saved(book), "t.xlsx", ["gauge"])
    assert table.columns == {"gauge": ["dam", "dam", ""], "inflow": ["1", "=B2*2", "3"]}


def test_a_second_sheet_of_rows_is_never_passed_over_unless_it_is_hidden():
    book = Workbook()
    for year in (2023, 2024):
        sheet = book.create_sheet(str(year))
        sheet.append(COLUMNS)
        sheet.append([date(year, 9, 6), 1])
    with pytest.raises(BadInput, match="the sheets 2023 and 2024 both hold rows"):
        read_table(saved(book), "t.xlsx", COLUMNS)
    book["2023"].sheet_state = "hidden"
    assert read_table(saved(book), "t.xlsx", COLUMNS).dates("date") == [date(2024, 9, 6)]
