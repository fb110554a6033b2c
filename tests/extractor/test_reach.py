"""How far a time reaches, and which duties belong to no storm or to no one."""

import pytest

from tests.extractor.test_duties import assembled, brief


def test_each_report_of_a_chain_keeps_its_own_deadline():
    text = "各镇20分钟内电话报告、2小时内书面报送县防指。"
    frames = ["各镇 | 报告 | - | T 20分钟内", "各镇 | 报送 | - | T 20分钟内 | T 小时内"]
    first, second = assembled((text, frames, {})).duties
    assert (first.within, second.within, second.timing) == ("PT20M", "PT2H", ("2小时内",))


def test_a_year_reaches_no_further_than_its_sentence():
    text = "2026年底前，建成避风锚地。督促渔船回港。"
    frames = ["- | 建成 | 避风锚地 | T 2026年底前", "- | 督促 | 渔船回港 | T 2026年底前"]
    built, recalled = assembled((text, frames, {})).duties
    assert (built.phase, recalled.phase, recalled.timing) == ("preparedness", "response", ())


@pytest.mark.parametrize(
    ("text", "frame", "place", "phase"),
    [
        ("水务局汛前检查水库。", "水务局 | 检查 | 水库 | T 汛前", {}, "preparedness"),
        ("水务局建立物资调拨制度。", "水务局 | 建立 | 物资调拨制度", {}, "preparedness"),
        ("水务局推进海塘建设。", "水务局 | 推进 | 海塘建设", {}, "preparedness"),
        (
            "The port builds a wall by 2029.",
            "The port | builds | a wall | T by 2029",
            {},
            "preparedness",
        ),
        (
            "The port closes the gate by 2030.",
            "The port | closes | the gate | T by 2030",
            {},
            "response",
        ),
        (
            "水务局建立会商机制。",
            "水务局 | 建立 | 会商机制",
            {"headings": ("应急响应",)},
            "response",
        ),
        (
            "水务局建立会商机制。",
            "水务局 | 建立 | 会商机制",
            {"levels": ("II",), "phase": "level"},
            "level",
        ),
        ("台风影响期间，各镇建立日报制度。", "各镇 | 建立 | 日报制度", {}, "response"),
        ("各镇建立24小时值班制度。", "各镇 | 建立 | 24小时值班制度", {}, "response"),
        ("各镇制定转移方案。", "各镇 | 制定 | 转移方案", {}, "response"),
    ],
)
def test_work_for_a_year_a_season_or_an_institution_is_preparedness(text, frame, place, phase):
    assert [duty.phase for duty in assembled((text, [frame], place)).duties] == [phase]


@pytest.mark.parametrize("season", ["每年汛期", "每年4月15日至10月15日"])
def test_a_watch_that_is_kept_all_season_is_no_yearly_work(season):
    text = f"{season}，各镇实行24小时值班。"
    (duty,) = assembled((text, [f"各镇 | 实行 | 24小时值班 | T {season}"], {})).duties
    assert (duty.phase, duty.every) == ("response", None)


TOLD = [
    ("The Ministry is currently drafting a law.", "The Ministry | drafting | a law"),
    ("Several towns have built shelters.", "Several towns | built | shelters"),
    ("In 2019, the Board, with donors, set up a fund.", "the Board | set up | a fund"),
    ("This framework guides the partners.", "This framework | guides | the partners"),
    ("Maps can be found in the annex.", "- | found | Maps"),
    ("Restoring lifelines is the first aim.", "- | Restoring | lifelines"),
]


@pytest.mark.parametrize(("text", "frame"), TOLD)
def test_prose_that_only_tells_gives_no_duty_and_is_shown_as_unread(text, frame):
    reading = assembled((text, [frame], {}))
    assert (reading.duties, [one.quote for one in reading.unread]) == ((), [text])


@pytest.mark.parametrize("place", [{"levels": ("II",)}, {"in_table": True}])
def test_under_a_level_or_in_a_table_a_state_may_be_an_order(place):
    assert assembled(("Boats have been secured.", ["- | secured | Boats"], place)).duties


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("The team sends a bulletin.", "The team | sends | a bulletin"),
        ("All boats shall have secured their gear.", "All boats | secured | their gear"),
        ("The shelters will be opened.", "- | opened | The shelters"),
        ("Ensuring staff are trained.", "- | Ensuring | staff are trained"),
    ],
)
def test_a_procedure_in_prose_stays_a_duty(text, frame):
    assert assembled((text, [frame], {})).duties


def test_a_passive_with_no_doer_in_a_summary_binds_no_one():
    place = {"headings": ("Executive Summary",)}
    assert not assembled(("A study will be made.", ["- | made | A study"], place)).duties


def test_a_task_that_a_bodys_cell_only_names_is_its_duty():
    row = {"actors": ("Met Office",), "in_table": True}
    reading = assembled(("Preparation of surge maps", [], row), ("Department of Works", [], row))
    assert brief(reading) == [("Met Office", "Preparation", "surge maps")]
