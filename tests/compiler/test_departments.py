"""General names, such as 水利部门, and the plan's own bodies."""

import pytest

from stormplan.model.reading import Group
from stormplan.model.review import Review
from stormplan_compiler.departments import Departments
from tests.compiler.made import clause, compiled, duty, reading

BODIES = [
    *("省防指", "省防办", "省防指常务副指挥长", "省水利厅", "省住房城乡建设厅", "省委宣传部"),
    *("省交通运输厅", "省交通集团", "省电力公司", "江北海事局", "市民政局"),
]
PLAN = reading(
    clause(None, duty("own", "省水利厅 | 调度 | 水库")),
    clause("IV", duty("watch", "水利部门 | 巡查 | 堤防")),
    clause("IV", duty("warn", "各级水利部门 | 发布 | 洪水预警")),
)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("水利部门", ["省水利厅"]),
        ("水行政主管部门", ["省水利厅"]),
        ("水利厅", ["省水利厅"]),
        ("住建部门", ["省住房城乡建设厅"]),
        ("宣传部门", ["省委宣传部"]),
        ("海事部门", ["江北海事局"]),
        ("常务副指挥长", ["省防指常务副指挥长"]),
        ("各级防汛抗旱指挥机构", ["省防指", "各级防汛抗旱指挥机构"]),
        ("各级防办", ["省防办", "各级防办"]),
        ("水利和交通运输(公路)", ["省水利厅", "省交通运输厅", "水利和交通运输(公路)"]),
        ("电力部门", ["省电力公司", "电力部门"]),
        ("建设部门", ["省住房城乡建设厅", "建设部门"]),
    ],
)
def test_a_general_name_means_the_plans_own_body_and_stays_where_in_doubt(name, meant):
    assert Departments([*BODIES, name], "zh").meant_by(name) == meant


@pytest.mark.parametrize(
    "name",
    [
        "县水利局",
        "当地水利部门",
        "市、县水利部门",
        "民政部门",
        "电力主管部门",
        "有关部门",
        "省水利厅",
    ],
)
def test_another_tiers_body_or_an_overseer_is_not_taken_for_the_plans_own(name):
    assert Departments([*BODIES, name], "zh").meant_by(name) == []


def test_a_departments_duties_are_on_its_own_checklist_and_marked_as_inferred():
    steps = [(s.duty.id, s.actor, s.group, s.presumed) for s in compiled(PLAN, "IV").steps]
    assert steps == [
        ("own", "省水利厅", None, False),
        ("watch", "省水利厅", "水利部门", True),
        ("warn", "省水利厅", "各级水利部门", True),
        ("warn", "各级水利部门", None, False),
    ]


def test_an_officers_group_overrules_the_inference():
    review = Review(reading=PLAN, groups=(Group(name="水利部门", members=("省水文局",)),))
    (step,) = (step for step in compiled(review, "IV").steps if step.duty.id == "watch")
    assert (step.actor, step.presumed) == ("省水文局", False)


@pytest.mark.parametrize("format", ["csv", "yaml"])
def test_the_inference_is_a_row_of_the_review_file_that_can_be_changed(local, format):
    text = local.compiler.export_review(Review(reading=PLAN), format).decode("utf-8-sig")
    name = f"review.{format}"
    assert local.compiler.open_review(text.encode(), name).groups == ()
    edited = text.replace("省水利厅; 各级水利部门", "省水文局; 各级水利部门")
    steps = compiled(local.compiler.open_review(edited.encode(), name), "IV").steps
    assert [step.actor for step in steps if step.duty.id == "warn"] == ["省水文局", "各级水利部门"]
