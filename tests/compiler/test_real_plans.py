"""What must hold of published plans. No test hinges on one span, since the tagger is retrained."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest

from stormplan.model.review import Counterpart, Review
from stormplan.model.situation import Tick
from stormplan_compiler.compiling import compile_task
from stormplan_compiler.provisions import Model
from tests.compiler.made import declared, hour, ids, in_order, val_accepts

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = {"guangdong": "zh/guangdong.txt", "hainan": "zh/hainan.txt", "gujarat": "en/gujarat.pdf"}


@pytest.fixture(scope="module")
def model(local, request):
    @cache
    def read(name):
        file = EXAMPLES / name
        if name in FILES:
            file = request.getfixturevalue("shared") / "data/plans" / FILES[name]
        return Model(Review(reading=local.extractor.read(file.read_bytes(), file.name)))

    return read


@pytest.fixture(scope="module")
def task(model):
    return lambda name, *levels, **fields: compile_task(model(name), declared(*levels, **fields))


def shown(task):
    return [*task.steps, *task.restrictions, *(waiting.step for waiting in task.waiting)]


def saying(steps, words):
    return [step for step in steps if words in step.duty.quote]


def sections(task):
    return {step.duty.section for step in shown(task)}


def test_guangdongs_forecast_units_report_hourly_at_typhoon_level_two(task):
    two = task("guangdong", "II")
    reports = [step for step in two.steps if "监测预报单位" in (step.actor or "")]
    assert {step.duty.every for step in reports} - {None} == {"PT1H"}
    assert not saying(reports, "每3小时") + saying(reports, "每6小时")
    assert not [section for section in sections(two) if section[:3] in ("4.4", "4.6", "4.7")]


def test_guangdongs_reports_are_continuous_at_level_one(task):
    steps = task("guangdong", "I").steps
    assert not saying(steps, "小时向省三防办报送一次监测预报信息")
    assert saying(steps, "监测预报单位实时")[0].timing.continuous


def test_at_zulu_the_port_is_still_closed_and_stacks_are_still_limited(task):
    zulu = task("uscg_165_781.md", "ZULU")
    assert saying(shown(zulu), "closed to inbound vessel traffic")[0].basis == "carried"
    assert saying(zulu.restrictions, "must not exceed four tiers")
    assert not saying(shown(task("uscg_165_781.md", "X-RAY")), "closed to inbound")


@pytest.mark.parametrize(
    ("name", "level"), [("guangdong", "II"), ("gujarat", "0-24"), ("haibin.md", "II")]
)
def test_links_are_stated_and_inferred_and_val_rejects_a_swapped_pair(task, tmp_path, name, level):
    compiled = task(name, level)
    steps = in_order(compiled)
    assert val_accepts(tmp_path, compiled.domain, compiled.problem, [s.atom for s in steps])
    for reason in ("stated", "inferred"):
        link = next(link for link in compiled.links if link.reason == reason)
        atoms = [step.atom for step in steps]
        first, second = ids(steps).index(link.before), ids(steps).index(link.after)
        atoms[first], atoms[second] = atoms[second], atoms[first]
        assert not val_accepts(tmp_path, compiled.domain, compiled.problem, atoms)


@pytest.mark.parametrize(("name", "level"), [("guangdong", "II"), ("gujarat", "0-24")])
def test_a_provider_that_is_out_blocks_its_dependants(task, local, name, level):
    whole = task(name, level)
    actors = {step.id: step.actor for step in whole.steps}
    link = next(k for k in whole.links if actors[k.before] not in (None, actors[k.after]))
    # Another body may be able to stand in, so take the providers out one after another.
    out = []
    while link and actors[link.before] not in out:
        out.append(actors[link.before])
        short = task(name, level, unavailable=tuple(out))
        link = next(k for k in short.links if (k.after, k.words) == (link.after, link.words))
    plan = local.planner.schedule(short, declared(level, now=hour(0)))
    (dependant,) = (step for step in plan.steps if step.id == link.after)
    assert (dependant.state, dependant.causes[0].text in out) == ("blocked", True)


@pytest.mark.parametrize("name", [*FILES, "uscg_165_781.md"])
def test_the_domain_names_no_agency_and_is_the_same_at_every_level(model, task, name):
    levels = model(name).reading.ladders[0].levels
    domain = task(name, levels[-1]).domain
    assert (domain.isascii(), domain) == (True, task(name, levels[0]).domain)
    words = " ".join(re.findall("[a-z]+", domain))
    names = {duty.actor.lower() for duty in model(name).reading.duties if duty.actor}
    assert not [name for name in names if " " in name and f" {name} " in words]


@pytest.mark.parametrize("name", [*FILES, "uscg_165_781.md"])
def test_every_duty_of_the_levels_in_force_is_accounted_for(model, task, name):
    reading = model(name).reading
    top = task(name, reading.ladders[0].levels[-1])
    listed = {step.duty.id for step in shown(top)}
    aside = {each.duty.id: each.by for each in top.set_aside}
    written = [d for d in reading.duties if d.level and d.hazard in (None, "typhoon")]
    assert {duty.id for duty in written} <= listed | aside.keys()
    assert set(aside.values()) <= listed | {""}


def test_hainan_stops_classes_at_level_one_by_citation_and_not_at_level_four(task):
    one, four = task("hainan", "I"), task("hainan", "IV")
    assert {(s.basis, s.cited_by) for s in saying(one.steps, "停止上课")} == {
        ("cited", "4.5.5.2.4")
    }
    assert not saying(shown(four), "停止上课")
    assert "4.5.5.2.1" in sections(four)
    assert "4.5.5.2.5" not in sections(one) | sections(four)


def test_hainans_loss_report_is_due_ten_hours_after_the_storm_has_passed(task):
    reports = saying(task("hainan", "I", passed=hour(30)).steps, "10个小时内")
    due = {step.timing.opens + step.timing.within for step in reports if step.timing.within}
    assert due == {hour(30) + timedelta(hours=10)}


def test_guangdong_converts_from_typhoon_to_flood_response(task):
    flood = task("guangdong", "II", {"level": "III", "hazard": "flood", "converts": "typhoon"})
    assert {section[:5] for section in sections(flood) if section[:3] in ("4.4", "4.5")} == {
        "4.4.1",
        "4.4.2",
    }
    ended = [change.step for change in flood.changes if change.kind == "ended"]
    assert saying(ended, "海上作业渔船")
    assert {change.kind for change in flood.changes} == {"new", "changed", "restated", "ended"}


def test_boats_in_and_people_ashore_is_open_again_at_level_two(task):
    ticks = tuple(
        Tick(step=step.id, at=hour(1)) for step in saying(task("guangdong", "IV").steps, "上岸")
    )
    assert all(step.done for step in saying(task("guangdong", "IV", ticks=ticks).steps, "上岸"))
    again = saying(task("guangdong", "IV", "II", ticks=ticks).steps, "海上作业渔船")
    assert any(step.level == "II" and "回港" in step.duty.object for step in again)
    assert not [step for step in again if step.done]


def test_guangdongs_domain_solves_hainans_problems(model, task, local, tmp_path):
    guangdong, domain = model("guangdong").review, task("guangdong", "II").domain
    names = model("hainan").terms.glossary().terms
    suggested = {p.name: p.suggestions for p in local.compiler.transfer(guangdong, names).mapping}
    assert "省水务厅" in suggested["省水利厅"]
    mapping = [Counterpart(name=name, counterpart=s[0]) for name, s in suggested.items() if s]
    mapping = [replace(p, counterpart="省水务厅") if p.name == "省水利厅" else p for p in mapping]
    mapped = compile_task(local.compiler.transfer(guangdong, (), mapping).review, declared("II"))
    assert {"省水务厅", "省水利厅"} & {step.actor for step in mapped.steps} == {"省水务厅"}
    for hainan in (mapped, task("hainan", "II")):
        actions = local.planner.solve(domain, hainan.problem).actions
        assert len(actions) == len(hainan.steps)
        assert val_accepts(tmp_path, domain, hainan.problem, actions)
