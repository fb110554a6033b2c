import json
import runpy

import pytest

from stormplan.cli import to_json
from stormplan.model.reading import Clause, Reading
from stormplan_extractor.duties.assembly import with_duties
from stormplan_extractor.tagging.tagger import Tagged
from stormplan_extractor.training import notation

SIGNS = {"must": "", "may": "?", "must_not": "!"}


def assembled(*clauses):
    """Assemble duties from frames given in the labelling notation, with no tagger."""
    reading = Reading(clauses=tuple(Clause(text=text, **place) for text, _, place in clauses))
    tagged = [Tagged(notation.frames(text, lines), []) for text, lines, _ in clauses]
    return with_duties(reading, tagged, lambda frame: 1.0, "test")


def brief(reading):
    return [(d.actor, SIGNS[d.modality] + d.action, d.object) for d in reading.duties]


def read(client, text):
    return client.extractor.read(text.encode(), "plan.txt")


def test_a_list_takes_the_actor_and_the_deadline_of_its_lead_in():
    reading = assembled(
        ("Within two hours the Chief shall:", ["the Chief | :shall | - | T Within two hours"], {}),
        ("Open the depot.", ["- | Open | the depot"], {"lead_in": 0, "actors": ("Fire",)}),
    )
    (duty,) = reading.duties
    assert (duty.actor, duty.actor_from, duty.within) == ("the Chief", "lead-in", "PT2H")
    assert not reading.unread


@pytest.mark.parametrize(("words", "modality"), [("shall not", "must_not"), ("may", "may")])
def test_a_list_takes_the_modality_of_its_lead_in(words, modality):
    reading = assembled(
        (f"Drivers {words}:", [f"Drivers | :{words.split()[0]}"], {}),
        ("Cross the ford.", ["- | Cross | the ford"], {"lead_in": 0}),
    )
    assert reading.duties[0].modality == modality


def test_each_body_of_a_table_row_has_the_duty_and_the_rows_interval():
    row = {"actors": ("Police", "Ports"), "in_table": True, "when": "Daily"}
    reading = assembled(("Patrol the quay", ["- | Patrol | the quay"], row))
    assert [(d.actor, d.actor_from, d.every) for d in reading.duties] == [
        ("Police", "table", "PT24H"),
        ("Ports", "table", "PT24H"),
    ]


def test_a_list_of_names_completes_the_duty_that_introduces_it():
    reading = assembled(
        ("Send reports to:", ["- | Send | reports"], {}),
        ("the Mayor", [], {"lead_in": 0}),
        ("the Sheriff", [], {"lead_in": 0}),
    )
    assert reading.duties[0].recipient == "the Mayor; the Sheriff"


def test_a_negation_before_the_verb_overrules_the_tagger():
    reading = assembled(("Boats must not leave port.", ["Boats | leave | port"], {}))
    assert brief(reading) == [("Boats", "!leave", "port")]


def test_those_who_attend_a_meeting_do_not_take_over_its_chairs_duties():
    lines = ["局长 | 主持 | 会商", "水务、海事 | 参加 | -", "水务 | 部署 | 防御工作"]
    reading = assembled(("局长主持会商，水务、海事参加，部署防御工作。", lines, {}))
    assert [(d.actor, d.action) for d in reading.duties] == [
        ("局长", "主持"),
        ("水务", "参加"),
        ("海事", "参加"),
        ("局长", "部署"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "within"),
    [
        ("各镇在雨停后6小时内，向县里报告灾情。", "各镇 | 报告 | 灾情", "PT6H"),
        ("Within two days, towns send returns.", "towns | send | returns", "PT48H"),
        ("预计6小时内有暴雨，各镇巡查堤防。", "各镇 | 巡查 | 堤防", None),
    ],
)
def test_a_deadline_in_a_clause_of_its_own_is_the_next_verbs(text, line, within):
    assert assembled((text, [line], {})).duties[0].within == within


def test_these_ships_are_the_ships_named_before():
    lines = ["Large ships | take | on fuel", "These ships | sail | at dawn"]
    reading = assembled(("Large ships take on fuel. These ships sail at dawn.", lines, {}))
    assert [duty.actor for duty in reading.duties] == ["Large ships"] * 2


@pytest.mark.parametrize(
    ("text", "line", "duty"),
    [
        ("水位不得超过汛限。", "- | !超过 | 水位 + 汛限", (None, "!超过", "汛限（水位）")),
        (
            "港务局对船只实行管制。",
            "港务局 | 实行 | 对船只 + 管制",
            ("港务局", "实行", "对船只管制"),
        ),
        ("局长或副局长主持会商。", "局长或 | 主持 | 会商", ("局长", "主持", "会商")),
    ],
)
def test_the_pieces_of_a_duty_read_sensibly(text, line, duty):
    assert brief(assembled((text, [line], {}))) == [duty]


def test_another_bodys_interval_is_not_the_supervisors():
    lines = ["市防办 | 督促 | 各区每2小时报告"]
    assert assembled(("市防办督促各区每2小时报告。", lines, {})).duties[0].every is None


def test_a_binding_sentence_without_a_duty_is_unread_and_a_description_is_not():
    reading = assembled(("The bay is shallow. Lines shall be as per the annex.", [], {}))
    assert [one.quote for one in reading.unread] == ["Lines shall be as per the annex."]


def test_a_missed_prohibition_is_unread_though_its_sentence_gave_a_duty():
    reading = assembled(("各镇加固堤防，人员不得滞留。", ["各镇 | 加固 | 堤防"], {}))
    assert len(reading.duties) == len(reading.unread) == 1


def test_a_repeated_duty_has_an_id_of_its_own():
    clause = ("Close the gate.", ["- | Close | the gate"], {})
    assert len({duty.id for duty in assembled(clause, clause).duties}) == 2


def test_an_english_paragraph_gives_each_actor_each_verb(sp):
    reading = read(
        sp,
        "The Sheriff and the Fire Chief shall inspect and close the bridge within two hours. "
        "The coast is low and sandy. The Mayor may order a curfew. Residents must not use lifts.",
    )
    assert set(brief(reading)) == {
        ("The Sheriff", "inspect", "the bridge"),
        ("the Fire Chief", "inspect", "the bridge"),
        ("The Sheriff", "close", "the bridge"),
        ("the Fire Chief", "close", "the bridge"),
        ("The Mayor", "?order", "a curfew"),
        ("Residents", "!use", "lifts"),
    }
    assert reading.duties[2].within == "PT2H"
    assert all(duty.model and 0 < duty.confidence < 1 for duty in reading.duties)


def test_a_pronoun_is_the_last_actor(local):
    reading = read(local, "The Collector shall open the shelters. She shall also hire boats.")
    assert brief(reading)[1] == ("The Collector", "hire", "boats")


def test_a_chinese_subject_carries_over_and_supervising_is_not_doing(local):
    reading = read(local, "区水务局每2小时向区防办报告水情；督促各镇加固堤防。视情关闭沿江闸门。")
    assert brief(reading) == [
        ("区水务局", "报告", "水情"),
        ("区水务局", "督促", "各镇加固堤防"),
        ("区水务局", "?关闭", "沿江闸门"),
    ]
    assert (reading.duties[0].every, reading.duties[0].recipient) == ("PT2H", "区防办")


def test_the_command_prints_levels_duties_and_unread(cli, request):
    example = request.config.rootpath / "examples" / "uscg_165_781.md"
    printed = json.loads(cli("duties", example, "--json").stdout)
    assert printed["levels"] == ["WHISKEY", "X-RAY", "YANKEE", "ZULU"]
    assert {"id", "actor", "action", "object", "every", "quote"} <= printed["duties"][0].keys()
    assert isinstance(printed["unread"], list)
    assert "must not" in cli("duties", example).stdout


def test_a_model_cannot_be_chosen_for_a_server(cli, tmp_path):
    done = cli("duties", tmp_path, "--model", tmp_path, "--server", "127.0.0.1:1")
    assert done.returncode == 2
    assert "STORMPLAN_MODEL" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en_gujarat", "en_uscg", "zh_guangdong", "zh_hainan"])
def test_the_duties_of_a_real_plan_match_its_key(local, shared, name):
    score = runpy.run_path(str(shared / "tools" / "score_duties.py"))["score"]
    key = json.loads((shared / "data" / "keys" / f"{name}.json").read_bytes())
    document = shared / "data" / key["document"]
    reading = local.extractor.read(document.read_bytes(), document.name)
    assert score(key, json.loads(to_json({"duties": reading.duties})), document)["f1"] > 0.85


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("低洼区人员未及时撤离，被洪水围困。", "低洼区人员 | !撤离 | -"),
        ("Owners need not launch their boats.", "Owners | !launch | their boats"),
        ("Staff are not required to attend.", "Staff | attend | -"),
        ("高层住户无需转移。", "高层住户 | 转移 | -"),
    ],
)
def test_a_release_or_a_ban_that_no_word_makes_is_unread_and_no_duty(text, line):
    reading = assembled((text, [line], {}))
    assert (brief(reading), [one.quote for one in reading.unread]) == ([], [text])


@pytest.mark.parametrize(
    ("text", "line", "modality"),
    [
        ("Guests may stay at the hall.", "Guests | !stay | at the hall", "may"),
        ("根据核定情况，财政局下拨资金。", "财政局 | ?下拨 | 资金", "must"),
        ("必要时，财政局及时下拨资金。", "财政局 | ?下拨 | 资金", "may"),
    ],
)
def test_a_modality_needs_a_word_that_bears_it_out(text, line, modality):
    assert [duty.modality for duty in assembled((text, [line], {})).duties] == [modality]


def test_a_verb_inside_a_condition_is_no_duty():
    lines = ["各组 | 启动 | 二级响应", "= | 进驻 | 指挥中心 | C 启动二级响应时"]
    reading = assembled(("各组在启动二级响应时进驻指挥中心。", lines, {}))
    assert brief(reading) == [("各组", "进驻", "指挥中心")]


def test_a_verb_does_not_take_the_subject_before_last_too():
    lines = ["水务局 | 巡查 | 堤防", "水务局 + 公安局 | 封闭 | 道路"]
    reading = assembled(("水务局巡查堤防，公安局封闭道路。", lines, {}))
    assert brief(reading) == [("水务局", "巡查", "堤防"), ("公安局", "封闭", "道路")]


@pytest.mark.parametrize(
    ("subject", "tagged", "actors"),
    [
        ("气象、农业、海事局等部门", "气象 + 农业 + 海事局", ["气象部门", "农业部门", "海事局"]),
        ("公安、交通部门", "公安 + 交通部门", ["公安部门", "交通部门"]),
        ("电网、移动等单位", "电网 + 移动", ["电网", "移动"]),
    ],
)
def test_the_bodies_of_a_list_share_its_last_word(subject, tagged, actors):
    reading = assembled((f"{subject}加强值班。", [f"{tagged} | 加强 | 值班"], {}))
    assert [duty.actor for duty in reading.duties] == actors


def test_a_prohibition_is_not_negated_twice():
    reading = assembled(("No tug may enter the basin.", ["No tug | !enter | the basin"], {}))
    assert brief(reading) == [("tug", "!enter", "the basin")]


def test_what_is_reported_at_once_keeps_no_interval_of_the_clause_before():
    lines = ["各县 | 报送 | 动态 | T 每6小时", "= | 报告 | 险情 | T 每6小时"]
    reading = assembled(("各县每6小时报送动态，险情随时报告。", lines, {}))
    assert [duty.every for duty in reading.duties] == ["PT6H", None]


def test_an_object_ends_before_the_next_duty():
    lines = ["队员 | 进入 | 岗位、全力投入抢险", "= | 投入 | 抢险"]
    assert brief(assembled(("队员进入岗位、全力投入抢险。", lines, {})))[0][2] == "岗位"


@pytest.mark.parametrize(("word", "listed"), [("筹备", True), ("堤防", False)])
def test_a_likely_second_verb_that_gave_no_duty_makes_its_sentence_unread(word, listed):
    text = "水务局巡查堤防，筹备会议。"
    tagged = Tagged(notation.frames(text, ["水务局 | 巡查 | 堤防"]), [(text.index(word), 0.3)])
    reading = with_duties(Reading(clauses=(Clause(text=text),)), [tagged], lambda _: 1.0, "test")
    assert (len(reading.duties), bool(reading.unread)) == (1, listed)


def test_a_name_is_not_cut_inside_its_brackets():
    lines = ["各县（市 + 区）政府 | 转移 | 群众"]
    reading = assembled(("各县（市、区）政府转移群众。", lines, {}))
    assert [duty.actor for duty in reading.duties] == ["各县（市、区）政府"]


def test_a_name_does_not_keep_half_of_the_next_word():
    reading = assembled(("市防指定期发布汛情。", ["市防指定 | 发布 | 汛情"], {}))
    assert reading.duties[0].actor == "市防指"


def test_a_plain_order_that_the_tagger_missed_in_a_chain_is_a_doubtful_duty():
    text = "各镇巡查堤防，果断采取停工措施，封闭道路。"
    tagged = Tagged(notation.frames(text, ["各镇 | 巡查 | 堤防", "= | 封闭 | 道路"]), [])
    plan = Reading(clauses=(Clause(text=text),))
    reading = with_duties(plan, [tagged], lambda frame: frame.presence, "test")
    assert brief(reading)[1] == ("各镇", "采取", "停工措施")
    assert [duty.confidence for duty in reading.duties] == [1, 0.5, 1]


def test_another_bodys_work_inside_an_object_is_not_taken_for_a_missed_order():
    line = "防办 | 督促 | 各镇巡查堤防，及时转移群众"
    assert len(assembled(("防办督促各镇巡查堤防，及时转移群众。", [line], {})).duties) == 1


def test_whoever_must_approve_has_that_duty():
    lines = ["防办 | 提出 | 建议", "= | 报 | - | R 指挥长", "- | 通知 | 各镇"]
    reading = assembled(("防办提出建议，报指挥长批准，通知各镇。", lines, {}))
    assert [(d.actor, d.action) for d in reading.duties[1:]] == [
        ("防办", "报"),
        ("指挥长", "批准"),
        ("防办", "通知"),
    ]


def test_a_condition_that_opens_a_chain_governs_it_up_to_the_semicolon():
    lines = ["水务局 | 发出 | 预警 | C 雨量超标时", "各镇 | 转移 | 群众", "= | 值守 | -"]
    reading = assembled(("雨量超标时，水务局发出预警，各镇转移群众；全天值守。", lines, {}))
    assert [duty.condition for duty in reading.duties] == ["雨量超标时", "雨量超标时", None]


def test_what_is_done_on_request_waits_for_the_request():
    reading = assembled(("根据各区请求，应急局调拨物资。", ["应急局 | 调拨 | 物资"], {}))
    assert reading.duties[0].condition == "根据各区请求"


def test_if_necessary_before_a_subject_makes_a_choice():
    reading = assembled(("必要时各专项工作组进驻大厅。", ["各专项工作组 | 进驻 | 大厅"], {}))
    assert reading.duties[0].modality == "may"


@pytest.mark.parametrize(
    ("subject", "tagged"),
    [
        ("局长或副局长、办公室主任", "局长或副局长 + 办公室主任"),
        ("水库、涵闸、泵站等工程管理单位", "水库 + 涵闸 + 泵站等工程管理单位"),
    ],
)
def test_alternatives_and_kinds_of_one_body_are_one_actor(subject, tagged):
    reading = assembled((f"{subject}加强值班。", [f"{tagged} | 加强 | 值班"], {}))
    assert [duty.actor for duty in reading.duties] == [subject]


def test_one_field_before_its_shared_word_is_a_department():
    reading = assembled(("水利等相关部门发出预警。", ["水利 | 发出 | 预警"], {}))
    assert reading.duties[0].actor == "水利部门"


def test_one_of_those_who_are_told_is_not_who_tells():
    line = "banks | Inform | - | R mayors | R schools"
    reading = assembled(("Inform mayors, banks and schools.", [line], {"actors": ("Police",)}))
    assert [(d.actor, d.recipient) for d in reading.duties] == [
        ("Police", "mayors, banks, schools")
    ]


@pytest.mark.parametrize(
    ("text", "duties"),
    [("The towns stocked sandbags.", 0), ("The towns shall have stocked sandbags.", 1)],
)
def test_what_someone_once_did_is_no_duty(text, duties):
    assert len(assembled((text, ["The towns | stocked | sandbags"], {})).duties) == duties


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Update the map every 6-12 hours.", "- | Update | the map | T every 6-12 hours"),
        ("各镇每6至12小时报告水情。", "各镇 | 报告 | 水情 | T 每6至12小时"),
    ],
)
def test_a_range_of_intervals_is_due_by_its_longer_end(text, line):
    assert assembled((text, [line], {})).duties[0].every == "PT12H"


def test_a_condition_of_several_cases_is_kept_whole():
    cases = "水位回落、台风影响基本结束，旱情已经解除时"
    line = "防办 | 提出 | 建议 | C 旱情已经解除时"
    assert assembled((f"{cases}，防办提出建议。", [line], {})).duties[0].condition == cases


@pytest.mark.parametrize(
    ("text", "frames", "is_unread"),
    [
        ("Road crews placed on standby.", [], True),
        ("Non-essential staff released", [], True),
        ("Wardens notified and shelters opened.", ["- | notified | Wardens"], True),
        ("Shelters opened.", ["- | opened | Shelters"], False),
        ("Police deployed to the bridges.", ["Police | deployed | to the bridges"], False),
        ("The town was flooded in May.", [], False),
    ],
)
def test_a_terse_line_of_a_checklist_is_never_passed_over(text, frames, is_unread):
    reading = assembled((text, frames, {}))
    assert (len(reading.duties), bool(reading.unread)) == (len(frames), is_unread)
