import pytest

from stormplan.model.language import language_of
from stormplan_extractor.duties.times import stated


@pytest.mark.parametrize(
    ("kind", "text", "duration"),
    [
        ("every", "every six hours", "PT6H"),
        ("every", "every 30 minutes", "PT30M"),
        ("every", "every half an hour", "PT30M"),
        ("every", "at 3-hourly intervals", "PT3H"),
        ("every", "at intervals of four (4) hours", "PT4H"),
        ("every", "Twice a day", "PT12H"),
        ("every", "three times daily", "PT8H"),
        ("every", "twice a day in the morning and evening", "PT12H"),
        ("every", "daily at 0600 and 1800", "PT12H"),
        ("every", "once every two days", "PT48H"),
        ("every", "weekly", "P7D"),
        ("every", "every hour and a half", "PT90M"),
        ("every", "every twenty-five minutes", "PT25M"),
        ("every", "every four to six hours", "PT6H"),
        ("every", "at 0600, 1200 and 1800 daily", "PT8H"),
        ("every", "每两个半小时", "PT150M"),
        ("every", "每半个小时", "PT30M"),
        ("every", "每两三天", "PT72H"),
        ("within", "within one and a half hours", "PT90M"),
        ("within", "within a half hour", "PT30M"),
        ("within", "within 1 hour 30 minutes", "PT90M"),
        ("within", "within a quarter of an hour", "PT15M"),
        ("within", "within 24 to 48 hours after landfall", "PT48H"),
        ("within", "within fourteen days", "P14D"),
        ("within", "九十分钟内", "PT90M"),
        ("within", "二十五分钟内", "PT25M"),
        ("within", "一个半小时内", "PT90M"),
        ("within", "1小时30分钟内", "PT90M"),
        ("within", "一刻钟内", "PT15M"),
        ("within", "未来12-24小时内", None),
        ("within", "未来二十四小时内", None),
        ("within", "台风登陆前24小时内", None),
        ("every", "periodically", None),
        ("every", "24 hours a day", None),
        ("every", "每3小时", "PT3H"),
        ("every", "每隔２个小时", "PT2H"),
        ("every", "每半小时", "PT30M"),
        ("every", "每日7时、17时", "PT12H"),
        ("every", "每天8时前", "PT24H"),
        ("every", "每天不少于3次", "PT8H"),
        ("every", "一日两报", "PT12H"),
        ("every", "24小时", None),
        ("every", "实时", None),
        ("within", "within twenty-four hours of landfall", "PT24H"),
        ("within", "no later than 2 hours after the warning", "PT2H"),
        ("within", "no later than 24 hours before landfall", None),
        ("within", "within 500 yards", None),
        ("within", "灾害发生后2个小时内", "PT2H"),
        ("within", "十五分钟以内", "PT15M"),
        ("within", "未来24小时内", None),
        ("within", "台风登陆前12小时", None),
    ],
)
def test_only_a_stated_interval_or_deadline_gives_a_duration(kind, text, duration):
    found = stated(kind, text, language_of(text))
    assert (found and found[0]) == duration


@pytest.mark.parametrize(
    ("sentence", "object", "every"),
    [
        ("省水利厅每天巡查堤防3次。", "堤防", "PT8H"),
        ("省民政厅每日报送灾情信息不少于两次。", "灾情信息", "PT12H"),
        ("省海洋局每天至少发布四次海浪警报。", "海浪警报", "PT6H"),
        ("省气象局每3小时发布一次台风位置。", "台风位置", "PT3H"),
    ],
)
def test_a_count_after_the_verb_divides_the_period_before_it(local, sentence, object, every):
    (duty,) = local.extractor.read(sentence.encode(), "plan.txt").duties
    assert (duty.object, duty.every) == (object, every)
