"""A negation that forbids nothing never turns an order into a ban."""

import pytest


def read(client, sentence):
    return client.extractor.read(sentence.encode(), "plan.txt")


@pytest.mark.parametrize(
    ("sentence", "action", "modality"),
    [
        ("省交通运输厅不得晚于台风登陆前12小时关闭跨海大桥。", "关闭", "must"),
        ("各市防指最迟不得超过2小时上报灾情。", "上报", "must"),
        ("省海事局不能不核查船只动态。", "核查", "must"),
        ("省防办不定期抽查值班情况。", "抽查", "must"),
        ("省林业局不得早于警报解除后2小时开放景区。", "开放", "must_not"),
        ("各水库不得不经批准开闸。", "开闸", "must_not"),
        ("The Police shall not only close the bridge but also patrol it.", "close", "must"),
        ("Terminal operators shall not fail to secure their cranes.", "secure", "must"),
        ("Nobody shall remain on the pier.", "remain", "must_not"),
        ("No fewer than two tugs shall stand by at the pier.", "stand", "must"),
        ("No vessel shall enter the port whether or not it is laden.", "enter", "must_not"),
    ],
)
def test_a_duty_keeps_its_sense(local, sentence, action, modality):
    reading = read(local, sentence)
    assert {duty.modality for duty in reading.duties if action in duty.action} == {modality}


@pytest.mark.parametrize(
    ("sentence", "timing", "every", "within"),
    [
        ("省水利厅巡查堤防每天不得少于2次。", "每天不得少于2次", "PT12H", None),
        ("省防办不应晚于启动响应后1小时通知成员单位。", "不应晚于启动响应后1小时", None, "PT1H"),
        ("省民政厅应不迟于登陆前6小时完成人员转移。", "不迟于登陆前6小时", None, None),
    ],
)
def test_a_limit_is_the_time_of_the_duty_beside_it(local, sentence, timing, every, within):
    (duty,) = read(local, sentence).duties
    assert duty.modality == "must"
    assert (duty.timing, duty.every, duty.within) == ((timing,), every, within)


def test_a_case_that_makes_no_difference_is_no_condition(local):
    sentence = "The Engineer shall, whether or not power is lost, test the generators."
    (duty,) = read(local, sentence).duties
    assert (duty.action, duty.condition) == ("test", None)


def test_a_cap_that_gives_no_duty_is_shown_as_unread(local):
    reading = read(local, "No more than two barges may moor at each berth.")
    assert len(reading.duties) + len(reading.unread) == 1


def test_what_is_done_otherwise_does_not_wait_for_the_first_case(local):
    reading = read(local, "如海堤出现险情，市水利局应立即组织抢险；否则继续巡查。")
    assert [duty.condition for duty in reading.duties] == ["如海堤出现险情", None]


def test_a_ban_on_everyone_is_not_given_to_the_last_body_named(local):
    text = "The Director may hire contractors. It is prohibited to launch boats from the ramp."
    ban = read(local, text).duties[-1]
    assert (ban.actor, ban.modality) == (None, "must_not")
