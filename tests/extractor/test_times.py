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
