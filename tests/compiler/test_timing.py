"""A time from landfall or of the day is the same in words as in digits."""

from datetime import timedelta

import pytest

from stormplan.model.duty import Duty
from stormplan.model.language import language_of
from stormplan_compiler.timing import timing_of


def timed(words):
    duty = Duty(id="d", action="close", timing=(words,))
    return timing_of(duty, "close", "", None, language_of(words))


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("台风登陆前6小时", 6),
        ("在台风登陆前六小时", 6),
        ("登陆前至少二十四小时", 24),
        ("登陆前两天", 48),
        ("登陆前3至5日", 72),
        ("登陆前半小时", 0.5),
        ("登陆前30分钟", 0.5),
        ("不得晚于台风登陆前12小时", 12),
        ("台风登陆前", 0),
        ("twenty-four (24) hours before landfall", 24),
        ("a day before landfall", 24),
        ("one week prior to landfall", 168),
        ("no later than 12 hours before gales arrive", 12),
    ],
)
def test_work_is_due_by_its_time_before_landfall(words, hours):
    assert timed(words).latest == -timedelta(hours=hours)


@pytest.mark.parametrize(
    ("words", "clock"),
    [("每天晚上八点半", "20:30"), ("每日下午五点前", "17:00"), ("daily by six pm", "18:00")],
)
def test_a_time_of_day_may_be_in_words(words, clock):
    assert timed(words).clock == (clock,)


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("24 hours after landfall", 24),
        ("within 24 hours after landfall", 0),
        ("no later than 36 hours after landfall", 0),
        ("登陆后六小时", 6),
        ("登陆后24小时内", 0),
        ("不得晚于台风登陆后12小时", 0),
    ],
)
def test_a_deadline_after_landfall_does_not_put_off_the_start(words, hours):
    assert timed(words).earliest == timedelta(hours=hours)
