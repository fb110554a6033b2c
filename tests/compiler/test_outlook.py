"""Words that deny, lift or weaken lower a storm only where they are said of it, and of now."""

import pytest

from stormplan.model.assessment import Weather
from stormplan.model.passage import BEAUFORT, LANDFALL
from stormplan_compiler.assessing.estimates import Home
from stormplan_compiler.assessing.outlook import outlook

NONE, BLUE, YELLOW, ORANGE, RED = range(5)


def read(situation):
    return outlook(situation, Weather(), Home("广东省防汛预案", frozenset(["广东"])))


@pytest.mark.parametrize(
    ("situation", "colour"),
    [
        ("台风红色预警尚未解除", RED),
        ("台风红色预警明天解除", RED),
        ("气象台计划解除台风红色预警", RED),
        ("台风红色预警生效中，预计明天降为蓝色预警", RED),
        ("解除暴雨预警并发布台风红色预警", RED),
        ("发布台风红色预警同时解除暴雨黄色预警", RED),
        ("因台风红色预警航班全部取消", RED),
        ("无锡发布台风红色预警", RED),
        ("不少地区发布台风红色预警", RED),
        ("解除台风黄色预警发布台风橙色预警", ORANGE),
        ("气象台将台风红色预警信号降级为黄色", YELLOW),
        ("台风橙色预警信号已更新为台风蓝色预警信号", BLUE),
        ("08时发布台风红色预警，20时解除台风红色预警", NONE),
        ("台风红色预警和暴雨橙色预警均已解除", NONE),
        ("气象台尚未发布台风红色预警", NONE),
        ("The red typhoon warning has not been lifted.", RED),
        ("The red typhoon warning will be lifted tomorrow.", RED),
        ("A red typhoon warning is in force and flights are cancelled.", RED),
        ("Schools are not open because of the red typhoon warning.", RED),
        ("The red typhoon warning may be lowered to a yellow typhoon warning.", RED),
        ("The red typhoon warning has been replaced by a yellow typhoon warning.", YELLOW),
        ("The red typhoon warning for the county was lifted as winds are expected to ease.", NONE),
    ],
)
def test_a_warning_stands_until_it_has_been_lifted_or_replaced(situation, colour):
    assert read(situation).values["typhoon warning"].likely == colour


@pytest.mark.parametrize(
    ("situation", "lands"),
    [
        ("超强台风无疑将在12小时后登陆我省", True),
        ("强台风强度不减12小时后登陆我省", True),
        ("强台风预计不晚于12小时后登陆我省", True),
        ("不能排除强台风登陆我省", True),
        ("目前对我省无影响，超强台风20小时后登陆", True),
        ("台风不会在广东至海南一带登陆", False),
        ("台风不大可能登陆我省", False),
        ("目前对我省无影响，超强台风20小时后登陆日本", False),
        ("There is no doubt that the hurricane will make landfall here in 12 hours.", True),
        ("The hurricane is not expected to weaken before landfall in 20 hours.", True),
        ("The hurricane has not made landfall yet; it is 10 hours out.", True),
        ("No impact so far, but a hurricane makes landfall in 20 hours.", True),
        ("The hurricane is not expected to make landfall here.", False),
        ("Landfall is unlikely.", False),
    ],
)
def test_a_negation_denies_a_landfall_only_if_it_governs_it(situation, lands):
    assert (read(situation).values["impact"].likely >= LANDFALL) == lands


@pytest.mark.parametrize(
    ("situation", "force"),
    [
        ("超强台风10小时后登陆我省，随后减弱为热带风暴", 16),
        ("15级强台风将于今晚登陆湛江，进入北部湾后减弱为强热带风暴", 15),
        ("超强台风不会减弱为热带风暴，10小时后登陆我省", 16),
        ("强台风10小时后登陆我省，届时减弱为强热带风暴", 10),
        ("强台风登陆台湾，随后减弱为热带风暴，20小时后登陆我省", 8),
        ("热带低压将加强为今年第4号台风，并于48小时内登陆我省", 8),
        ("The hurricane, of 100 mph, lands here in 10 hours, then weakens to a depression.", 14),
        ("A major hurricane makes landfall in 20 hours, but weakens to a tropical storm first.", 8),
        ("Do not go out: hurricane force winds arrive in 6 hours.", 12),
        ("No ships may leave as gale force winds arrive in 10 hours.", 8),
    ],
)
def test_a_storm_is_judged_at_the_strength_that_it_arrives_with(situation, force):
    assert BEAUFORT[force] <= read(situation).values["centre"].likely < BEAUFORT[force + 1]


def test_light_winds_now_put_no_bound_on_later_gusts():
    known = read("Winds are below 20 knots now, but 60 knot winds will reach the port in 10 hours.")
    assert "gust" not in known.values


@pytest.mark.parametrize(
    ("situation", "is_over"),
    [
        ("The all clear has been given.", True),
        ("The all clear has not been given.", False),
        ("The all clear is expected tomorrow.", False),
        ("We are waiting for the all clear.", False),
        ("Stay inside until the storm has passed.", False),
        ("The eye has passed, and the worst is still to come.", False),
        ("台风影响已结束", True),
        ("预计明天台风影响结束", False),
        ("强台风已经离开台湾向我省逼近", False),
    ],
)
def test_the_danger_is_over_only_once_it_is_said_to_be(situation, is_over):
    assert read(situation).is_over == is_over
