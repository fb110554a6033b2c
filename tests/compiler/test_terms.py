import numpy as np
import pytest

from stormplan.model.reading import Abbreviation, Group
from stormplan.model.review import Merge, Review, Term
from stormplan_compiler.terms import Terms, type_of
from tests.compiler.made import clause, compiled, duty, reading


def review_of(*wordings, merges=(), types=(), groups=(), **fields):
    clauses = (clause("IV", duty(f"d{n}", words)) for n, words in enumerate(wordings))
    return Review(reading=reading(*clauses, **fields), merges=merges, types=types, groups=groups)


def by_actors(*names, **fields):
    work = "| 检查 | 堤防" if not names[0].isascii() else "| check | dikes"
    return review_of(*(f"{name} {work}" for name in names), **fields)


@pytest.mark.parametrize(
    "names",
    [
        ("District Collector", "Dist. Collectors", "the District Collector/s"),
        ("Health Dept.", "Department of Health", "health department"),
        ("省“三防”总指挥部", "省三防总指挥部"),
        ("市防指办公室", "市防指办公室（以下简称市防办）"),
        ("省住房城乡建设厅", "省住建厅"),
    ],
)
def test_the_spellings_of_a_name_are_merged(names):
    terms = Terms(by_actors(*names))
    assert {terms.name(name) for name in names} == {names[0]}


@pytest.mark.parametrize(
    "names",
    [
        ("省水利厅", "市水利局"),
        ("省防总", "省防总办公室"),
        ("省住房城乡建设局", "市住建局"),
        ("市公安局", "市公安交管局"),
        ("State EOC", "District EOC"),
        ("Ward 1", "Ward 11"),
    ],
)
def test_different_agencies_are_not_merged(names):
    assert Terms(by_actors(*names)).merges == []


def test_a_defined_abbreviation_is_merged_and_can_be_undone():
    names = ("The Captain of the Port", "COTP")
    defined = {"abbreviations": (Abbreviation(short="COTP", full="Captain of the Port"),)}
    review = by_actors(*names, **defined)
    assert [step.actor for step in compiled(review, "IV").steps] == ["COTP"]
    (merge,) = (merge for merge in Terms(review).merges if merge.why == "abbreviation")
    undone = Merge(term=merge.term, into=merge.into, undone=True)
    task = compiled(by_actors(*names, merges=(undone,), **defined), "IV")
    assert tuple(step.actor for step in task.steps) == names
    assert undone in task.merges


def test_synonyms_are_merged_until_undone_and_opposites_never():
    wordings = ("Port | close | the gate", "Port | shut | the gate", "Port | open | the gate")
    assert Terms(review_of(*wordings)).merges == [Merge(term="shut", into="close", why="synonym")]
    assert len(compiled(review_of(*wordings), "IV").steps) == 2
    apart = review_of(*wordings, merges=(Merge(term="shut", into="close", undone=True),))
    assert len(compiled(apart, "IV").steps) == 3


def test_an_officers_merges_apply_even_if_they_loop():
    merges = (Merge(term="Met", into="Weather"), Merge(term="Weather", into="Met"))
    task = compiled(by_actors("Met", "Weather", merges=merges), "IV")
    assert [step.actor for step in task.steps] == ["Weather"]


def test_an_embedding_proposes_neither_opposites_nor_other_agencies_and_merges_nothing():
    def proposed(*wordings):
        terms = Terms(review_of(*wordings))
        merges = terms.proposals(lambda texts: np.ones((len(texts), 4), np.float32))
        assert all(merge.undone and merge.why == "embedding" for merge in merges)
        return [(merge.term, merge.into) for merge in merges]

    assert proposed("Port | lash | cranes", "Port | tie | cranes") == [("tie", "lash")]
    assert proposed("Port | open | gate 1", "Port | close | gate 2") == []
    assert (
        proposed("省水利厅 | 检查 | 堤防", "市水利厅 | 检查 | 堤防", "省教育厅 | 检查 | 堤防") == []
    )


@pytest.mark.parametrize(
    ("phrase", "language", "kind"),
    [
        ("监测预报信息", "zh", "information"),
        ("应急避难场所", "zh", "place"),
        ("低洼地区居民", "zh", "people"),
        ("抢险救援力量、装备和物资", "zh", "resource"),
        ("各项防御措施", "zh", "matter"),
        ("the latest weather report from the ports", "en", "information"),
        ("people in low areas", "en", "people"),
        ("search and rescue teams", "en", "resource"),
    ],
)
def test_an_object_has_the_type_of_its_head(phrase, language, kind):
    assert type_of(phrase, language) == kind


def test_an_officers_type_reaches_the_pddl():
    wording = "Met | send | the red flag"
    assert compiled(review_of(wording), "IV").steps[0].schema == "dispatch"
    retyped = review_of(wording, types=(Term(text="the red flag", type="information"),))
    task = compiled(retyped, "IV")
    assert task.steps[0].schema == "report"
    assert "information-the-red-flag - information" in task.problem


def test_groups_nest_and_some_members_are_not_all():
    groups = (
        Group(name="成员单位", members=("省教育厅", "预报单位")),
        Group(name="预报单位", members=("省气象局", "成员单位")),
    )
    terms = Terms(by_actors("省防总", groups=groups))
    assert terms.members("省防总各成员单位") == ["省教育厅", "省气象局"]
    assert terms.members("相关成员单位") == []


def test_a_name_given_with_its_acronym_and_the_acronym_are_one_body():
    duties = duty("a", "Maritime Board (MB) | inspect | piers"), duty("b", "MB | close | the port")
    assert {step.actor for step in compiled(reading(clause("IV", *duties)), "IV").steps} == {"MB"}
