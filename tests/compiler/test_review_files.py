"""Review files, as they are exported and as people edit and save them."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from stormplan.errors import BadInput
from stormplan.model.correction import AddDuty, DeleteDuty, DismissClause, EditDuty
from stormplan.model.reading import Abbreviation, Group
from stormplan.model.review import Merge, Order, Review, Term
from stormplan_compiler.reviewing.correcting import correct
from tests.compiler.made import clause, duty, reading
from tests.compiler.reviewed import PLAN, UNREAD, by_id

FORMATS = ["csv", "xlsx", "yaml"]
FORMULAS = ["=1+1", '=HYPERLINK("x")', "+1", "-2", "@SUM(A1)", "'=quoted"]


def rows_of(sp, review=PLAN, **options):
    text = sp.compiler.export_review(review, "csv", **options).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def saved(rows, encoding="utf-8", delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding, "replace")


def row(rows, name):
    return next(row for row in rows if name in (row.get("id"), row.get("actor")))


def opened(sp, rows):
    return sp.compiler.open_review(saved(rows), "review.csv")


@pytest.mark.parametrize("format", FORMATS)
def test_a_review_comes_back_from_its_file_unchanged(sp, format):
    review = correct(
        PLAN,
        [
            EditDuty(duty="gates", cells={"after": "boats", "duration": "45 min", "uses": "A; B"}),
            EditDuty(duty="cranes", cells={"actor": "no", "not_after": "report"}),
            AddDuty(cells={"action": "巡查", "object": "海堤", "level": "III; II"}),
            DeleteDuty(duty="boats"),
            DismissClause(quote=UNREAD),
            Group(name="member units", members=("Farms, Forests and Fisheries",)),
            Term(text="cranes", type="place"),
            Merge(term="Port Office", into="Water Bureau", undone=True),
        ],
    )
    data = sp.compiler.export_review(review, format)
    assert sp.compiler.open_review(data, f"review.{format}") == review
    assert sp.compiler.open_review(data, "-") == review


@settings(max_examples=15)
@given(st.text(min_size=1), st.text(), st.sampled_from(FORMATS))
def test_any_wording_survives_the_round_trip(local, actor, what, format):
    parts = {"id": "d", "actor": actor, "action": "do", "object": what}
    review = Review(reading=reading(clause("IV", parts)))
    assert local.compiler.open_review(local.compiler.export_review(review, format), "-") == review


def test_edits_in_a_spreadsheet_become_corrections(local):
    rows = rows_of(local)
    row(rows, "boats").update(modality="MAY", effects="boats are in")
    row(rows, "cranes").update(status="删除", section="4.1")
    rows.append(row(rows, "gates") | {"object": "the tide gates", "after": "count"})
    rows.append({"id": "count", "actor": "Police", "action": "count", "level": "level 3"})
    row(rows, "unread-1").update(actor="Port Office", action="lower", object="masts")
    next(r for r in rows if r["kind"] == "group")["object"] = "Police, Fire Service"
    next(r for r in rows if r["kind"] == "term" and r["actor"] == "fishing boats")["object"] = (
        "地点"
    )
    rows.append({"kind": "merge", "actor": "Police", "object": "City Police"})
    rows.remove(row(rows, "report"))
    review = opened(local, rows)
    assert [(d.action, d.object, d.level, d.modality) for d in review.duties] == [
        ("recall", "fishing boats", "IV", "may"),
        ("close", "the sluice gates", "III", "must"),
        ("close", "the tide gates", "III", "must"),
        ("lower", "masts", "II", "must"),
        ("count", "", "III", "must"),
    ]
    assert review.orders == (Order(before="count", after=review.duties[2].id),)
    assert review.all_groups[0].members == ("Police", "Fire Service")
    assert review.types == (Term(text="fishing boats", type="place"),)
    assert review.merges == (Merge(term="Police", into="City Police"),)
    assert review.unread == []


@pytest.mark.parametrize("mistyped", ["boats.", ""])
def test_a_row_whose_id_is_mistyped_is_still_the_same_duty(local, mistyped):
    rows = rows_of(local)
    row(rows, "boats")["id"] = mistyped
    assert opened(local, rows) == PLAN


def test_a_status_merges_two_duties(local):
    rows = rows_of(local)
    row(rows, "cranes")["status"] = "merge into GATES"
    duties = by_id(opened(local, rows))
    assert "cranes" not in duties
    assert duties["gates"].object == "the sluice gates and cranes"


def test_a_merge_of_terms_can_be_undone(local):
    plan = reading(
        clause("IV", duty("a", "COTP | close | the port")),
        clause("IV", duty("b", "Captain of the Port | warn | ships")),
        abbreviations=(Abbreviation(short="COTP", full="Captain of the Port"),),
    )
    rows = rows_of(local, Review(reading=plan))
    next(r for r in rows if r["kind"] == "merge")["status"] = "undo"
    names = {term.text for term in local.compiler.list_terms(opened(local, rows)).terms}
    assert {"COTP", "Captain of the Port"} <= names


def test_doubtful_first_starts_with_unread_clauses_and_missing_actors(local):
    assert [r["id"] for r in rows_of(local, doubtful_first=True)[:3]] == [
        "unread-1",
        "cranes",
        "gates",
    ]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_a_sorted_file_in_another_encoding_reads_the_same(local, encoding, delimiter):
    rows = rows_of(local)
    row(rows, "cranes")["actor"] = "市住房城乡建设局"
    data = saved(rows[::-1], encoding, delimiter)
    assert local.compiler.open_review(data, "review.txt") == opened(local, rows)


@pytest.mark.parametrize("format", FORMATS)
def test_a_cell_that_looks_like_a_formula_stays_text(local, format):
    duties = [duty(f"d{n}", f"{text} | do | {text}") for n, text in enumerate(FORMULAS)]
    review = Review(reading=reading(clause("IV", *duties)))
    data = local.compiler.export_review(review, format)
    assert local.compiler.open_review(data, f"review.{format}") == review
    if format == "csv":
        cells = [cell for row in csv.reader(io.StringIO(data.decode())) for cell in row]
        assert not [cell for cell in cells if cell[:1] in set("=+-@")]
    if format == "xlsx":
        cells = [c for row in load_workbook(io.BytesIO(data)).active for c in row if c.value]
        assert {cell.data_type for cell in cells} == {"s"}
        assert set(FORMULAS) <= {cell.value for cell in cells}


def test_a_formula_without_a_result_is_read_as_its_text(local):
    book = load_workbook(io.BytesIO(local.compiler.export_review(PLAN, "xlsx")))
    columns = [cell.value for cell in book.active[1]]
    book.active.cell(2, columns.index("object") + 1, "=2+3")
    book.save(data := io.BytesIO())
    review = local.compiler.open_review(data.getvalue(), "review.xlsx")
    assert [(duty.id, duty.object) for duty in review.edited] == [("boats", "=2+3")]


def test_yaml_values_are_text_and_lists_may_be_lists(local):
    text = local.compiler.export_review(PLAN, "yaml").decode()
    text = text.replace("  object: cranes\n", "  object: 1.10\n  uses: [Pier 1, 'yes']\n", 1)
    review = local.compiler.open_review(text.encode(), "review.yml")
    assert (review.edited[0].object, review.details[0].uses) == ("1.10", ("Pier 1", "yes"))


@pytest.mark.parametrize(
    ("format", "old", "new", "cause"),
    [
        ("csv", ",6 h,", ",6,", 'review.csv: row 3: every "6" is not a length of time'),
        ("csv", "duty,boats,,", "duty,boats,maybe,", 'row 2: status "maybe"'),
        ("csv", "duty,boats", "dutty,boats", 'row 2: kind "dutty"'),
        ("csv", ",recipient,", ",recipent,", '"recipent" is unknown and recipient is missing'),
        ("csv", "stormplan-review 1", "stormplan-review 2", "format 2"),
        ("csv", "part 1 of 1", "part 1 of 2", "cut short"),
        ("csv", ",z", ",za", "damaged"),
        ("csv", ",Port Office,must", ",????,must", "lost its letters"),
        ("yaml", "  every: 6 h", "  evry: 6 h", r'line \d+: key "evry"'),
        ("yaml", "  every: 6 h", "  every: 6 h\n  every: 3 h", "given twice"),
        ("yaml", "  every: 6 h", "  every: " + "[" * 50_000, r"line \d+"),
        ("yaml", "  every: 6 h", "  every: a: b", r"line \d+: mapping values"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_place(local, format, old, new, cause):
    text = local.compiler.export_review(PLAN, format).decode()
    assert old in text
    with pytest.raises(BadInput, match=cause):
        local.compiler.open_review(text.replace(old, new, 1).encode(), f"review.{format}")


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_is_cut_short_never_deletes_duties(local, format):
    data = local.compiler.export_review(PLAN, format)
    for length in range(0, len(data) - 30, len(data) // 25):
        with pytest.raises(BadInput):
            local.compiler.open_review(data[:length], f"review.{format}")


def test_the_commands_export_check_plan_carry_and_diff(cli, local, tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.yaml"
    rows = rows_of(local)
    row(rows, "boats")["actor"] = "Harbour Master"
    old.write_bytes(saved(rows))
    assert "actor: Port Office -> Harbour Master" in cli("review", "check", old).stdout
    assert cli("plan", old, "--level", "IV", "--out", tmp_path / "plan").returncode == 0
    steps = json.loads((tmp_path / "plan/plan.json").read_text("utf-8"))["steps"]
    assert "Harbour Master" in {step["actor"] for step in steps}

    edition = replace(PLAN.reading, duties=PLAN.reading.duties[:-1])
    new.write_bytes(local.compiler.export_review(Review(reading=edition), "yaml"))
    assert "0 added, 1 removed, 0 changed" in cli("diff", old, new).stdout
    assert cli("review", "carry", old, new, "--out", tmp_path / "both.xlsx").returncode == 0
    checked = json.loads(cli("review", "check", tmp_path / "both.xlsx", "--json").stdout)
    assert [duty["actor"] for duty in checked["duties"]][:1] == ["Harbour Master"]


def test_export_never_overwrites_a_file_unasked(cli, tmp_path):
    example, out = Path(__file__).parents[2] / "examples/haibin.md", tmp_path / "review.csv"
    assert cli("review", "export", example, "--out", out).returncode == 0
    assert "回港" in out.read_text("utf-8-sig")
    again = cli("review", "export", example, "--out", out)
    assert (again.returncode, "--force" in again.stderr) == (2, True)
