import json
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.errors import BadInput
from stormplan_extractor.triage.gazetteer import chinese_names, placed

SHENZHEN, COSTA_RICA = (22.5, 114.1), (9.9, -84.1)


@pytest.mark.parametrize(
    ("plea", "chatter"),
    [
        (
            "Please help, four of us are trapped upstairs and need water",
            "lol this movie is so good",
        ),
        ("我们五个人被困在楼顶，急需救援", "这家面馆真好吃哈哈"),
    ],
)
def test_a_call_for_help_is_urgent_and_chatter_is_not_informative(sp, plea, chatter):
    urgent, idle = sp.extractor.triage([plea, chatter])
    assert (urgent.informative, urgent.category) == (True, "requests_or_urgent_needs")
    assert urgent.urgency > 0.5 > idle.urgency
    assert not idle.informative


def test_a_terse_report_from_the_scene_is_informative(local):
    texts = ["bridge down in Cebu", "wall collapsed on the coast road", "our street is under water"]
    assert all(one.informative for one in local.extractor.triage([*texts, "桥断了"]))


def test_danger_to_life_outranks_damage_though_no_one_asks_for_help(local):
    texts = [
        "一艘货船失联，船上有七名船员",
        "Six people are trapped in a flooded house",
        "Fence down",
    ]
    missing, trapped, damage = (one.urgency for one in local.extractor.triage(texts))
    assert min(missing, trapped) > 0.25 > damage


def test_a_storms_name_is_no_place(local):
    (one,) = local.extractor.triage(["Hurricane Florence has destroyed homes in North Carolina"])
    assert one.category == "infrastructure_and_utility_damage"
    assert [(place.text, round(place.lat / 5)) for place in one.places] == [("North Carolina", 7)]


def test_an_ambiguous_name_is_settled_by_the_area_or_left_unplaced():
    assert placed(["南山区"], None)[0].lat is None
    assert placed(["南山区"], SHENZHEN)[0].lon == pytest.approx(113.9, abs=0.2)
    assert placed(["深圳", "南山区"], None)[1].lon == pytest.approx(113.9, abs=0.2)
    assert placed(["San Jose"], None)[0].lat is None
    assert placed(["SAN JOSÉ"], COSTA_RICA)[0].lon == pytest.approx(-84.1, abs=0.2)


def test_a_street_named_after_a_city_is_not_that_city():
    text = "珠海市南京路积水，注意安全"
    names = [text[start:end] for start, end in chinese_names(text)]
    assert [(p.text, p.lat is None) for p in placed(names, None)] == [
        ("珠海市", False),
        ("南京路", True),
    ]


@settings(max_examples=30)
@given(st.lists(st.text(max_size=50), max_size=3))
def test_any_text_is_triaged_and_its_places_are_its_own_words(local, texts):
    for text, one in zip(texts, local.extractor.triage(texts), strict=True):
        assert 0 <= one.urgency <= 1
        assert all(place.text in normalize("NFC", text) for place in one.places)


def test_decomposed_accents_read_like_composed_ones(local):
    text = "Flooding in São Paulo"
    first, second = local.extractor.triage([text, normalize("NFD", text)])
    assert first == second


def test_an_impossible_area_is_refused(sp):
    with pytest.raises(BadInput, match="latitude"):
        sp.extractor.triage(["flood"], (114.1, 22.5))


def test_the_command_keeps_each_id_and_names_a_bad_line(cli, tmp_path):
    file = tmp_path / "messages.jsonl"
    file.write_text('{"id": "a", "text": "Bridge down"}\n\n{"ID": 7, "Text": ""}\n', "utf-8")
    rows = [json.loads(line) for line in cli("triage", file, "--json").stdout.splitlines()]
    assert [row["id"] for row in rows] == ["a", 7]
    assert rows[0].keys() == {"id", "informative", "category", "urgency", "places"}
    file.write_text('{"id": 1, "text": "x"}\nnot json\n', "utf-8")
    done = cli("triage", file)
    assert (done.returncode, "line 2" in done.stderr) == (2, True)


def test_danger_that_is_only_implied_outranks_the_same_words_in_jest(local):
    danger = ["the water is at his chin and he can't stand up", "堤垮了，水往学校那边冲"]
    jest = ["drowning in laundry again", "周一的我彻底垮了"]
    urgencies = [one.urgency for one in local.extractor.triage([*danger, *jest])]
    assert min(urgencies[:2]) > 0.25 > max(urgencies[2:])
