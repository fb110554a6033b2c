from dataclasses import replace
from datetime import timedelta

import pytest

from stormplan.client.compiler import Compiler
from stormplan.errors import BadInput, Conflict, Unavailable
from stormplan.model.desk.incidents import Amendment
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Review
from stormplan.model.situation import Capacity, Declaration, Fact
from tests.desk.harbour import READING, REVIEW, Night, duty, now

FLOODED = Amendment(facts=(Fact(condition="if the tunnel floods"),))


def test_preparedness_applies_before_any_level_and_recovery_after_the_end(office):
    night = Night.open(office.desk, level=None).settle()
    assert night.states() == {"stock": "planned"}
    night.amend(Declaration(level="III"))
    with pytest.raises(Conflict, match="end the response first"):
        night.desk.close_incident(night.id, seen=night.revision)
    assert night.amend(Declaration(ends=True)).standings[0].phase == "recovery"
    assert night.settle().states()["count"] == "planned"


def test_a_preview_shows_what_a_declaration_changes_and_records_nothing(night):
    before = night.desk.incident(night.id)
    preview = night.desk.preview(night.id, Declaration(level="二级"))
    kinds = {change.step.duty.id: change.kind for change in preview.changes}
    assert kinds == {"close": "new", "sail": "new", "hourly": "changed"}
    assert (preview.standings[0].level, preview.seen) == ("II", before.revision)
    assert night.desk.incident(night.id) == before
    [change] = night.desk.preview(night.id, FLOODED).changes
    assert (change.kind, change.step.duty.id) == ("new", "pump")


def test_a_level_is_recorded_in_the_documents_spelling_and_an_unknown_one_not_at_all(night):
    with pytest.raises(BadInput, match="III, II"):
        night.amend(Declaration(level="ZULU"))
    with pytest.raises(Conflict, match="III is in force already"):
        night.amend(Declaration(level="3"))
    declared = night.amend(Declaration(level="2"), note="signed by the mayor")
    assert [(d.hazard, d.level) for d in declared.situation.declarations] == [
        ("typhoon", "III"),
        ("typhoon", "II"),
    ]
    entry = night.desk.audit(incident=night.id)[-1]
    assert (entry.subject, entry.details["was"]) == ("typhoon II", "III")
    assert entry.note == "signed by the mayor"


def test_each_hazard_has_its_own_level_and_one_converts_to_another(office):
    reading = replace(
        READING,
        ladders=(*READING.ladders, Ladder(hazard="flood", levels=("III", "II"))),
        duties=(
            *READING.duties,
            replace(duty("bag", "II", "Army", "fill", "sandbags"), hazard="flood"),
        ),
    )
    night = Night.open(office.desk, review=replace(REVIEW, reading=reading))
    both = night.amend(Declaration(level="III", hazard="flood"))
    assert [(s.hazard, s.level) for s in both.standings] == [("flood", "III"), ("typhoon", "III")]
    converted = night.amend(Declaration(level="II", hazard="flood", converts="typhoon"))
    assert [(s.hazard, s.level) for s in converted.standings if s.phase == "response"] == [
        ("flood", "II")
    ]
    assert night.settle().states()["bag"] == "planned"


def test_a_plan_without_levels_is_in_force_from_the_opening(office):
    plain = Reading(duties=(duty("lash", None, "Crew", "lash", "the cranes", within="PT1H"),))
    night = Night.open(office.desk, level=None, review=Review(reading=plain)).settle()
    opened = night.desk.incident(night.id).opened
    assert abs(night.items()["lash"].due - opened - timedelta(hours=1)) < timedelta(seconds=2)
    night.mark("lash")
    with pytest.raises(Conflict, match="in force already"):
        night.amend(Declaration())
    assert night.settle().states() == {"lash": "done"}
    assert len(night.desk.level_plan(night.document).plan.actions) == 1


def test_two_officers_conflict_only_over_the_same_thing(each_office):
    night = Night.open(each_office.desk)
    ann, bo, seen = each_office.desk_of("ann"), each_office.desk_of("bo"), night.revision
    night.mark("inspect")
    ann.amend(night.id, Amendment(landfall=now() + timedelta(hours=30)), seen=seen)
    bo.amend(night.id, Declaration(level="II"), seen=seen)
    with pytest.raises(Conflict, match="bo changed the level"):
        ann.amend(night.id, Declaration(ends=True), seen=seen)
    with pytest.raises(Conflict, match="ann changed landfall"):
        bo.amend(night.id, Amendment(withdrawn=("landfall",)), seen=seen)
    with pytest.raises(Conflict, match="has changed since"):
        ann.close_incident(night.id, seen=seen)
    with pytest.raises(Conflict, match="not 99"):
        ann.amend(night.id, Declaration(ends=True), seen=99)


def test_a_fact_brings_its_duty_in_and_saying_it_again_changes_nothing(night):
    with pytest.raises(Conflict, match="first confirm the fact"):
        night.mark("pump")
    night.amend(FLOODED)
    revision = night.mark("pump").revision
    assert night.amend(FLOODED).revision == revision
    assert night.settle().states()["pump"] == "done"
    night.amend(Amendment(withdrawn=("if the tunnel floods",)))
    assert night.states()["pump"] == "waiting"


def test_an_agency_that_is_out_blocks_its_duties_and_those_after_them(night):
    night.amend(Amendment(out=("Water Bureau",)))
    items = night.settle().items()
    assert {duty for duty in items if items[duty].state == "blocked"} == {
        "inspect",
        "repair",
        "sign",
    }
    assert items["sign"].causes[0].text == "Water Bureau"
    night.amend(Amendment(back=("Water Bureau",)))
    assert "blocked" not in night.settle().states().values()


def test_work_due_before_landfall_is_missed_once_it_has_come_with_or_without_a_new_plan(office):
    haul = duty("haul", "III", "Port", "haul", "the boats", timing=("6 hours before landfall",))
    reading = replace(READING, duties=(*READING.duties, haul))
    night, landfall = Night.open(office.desk, review=replace(REVIEW, reading=reading)), now()
    with office.bus_is("down"):
        night.amend(Amendment(landfall=landfall + timedelta(hours=30)))
        assert night.items()["haul"].due == landfall + timedelta(hours=24)
        night.amend(Amendment(landfall=landfall - timedelta(minutes=1)))
        assert night.states()["haul"] == "missed"
    steps = night.settle().desk.plan(night.id).plan.steps
    assert [step.id for step in steps if step.state == "missed"] == [night.items()["haul"].step]


def test_with_the_compiler_down_a_fact_is_kept_and_the_board_says_it_is_stale(
    office, night, monkeypatch
):
    def down(*_):
        raise Unavailable("the compiler is down")

    monkeypatch.setattr(Compiler, "compile", down)
    with office.bus_is("down"):
        night.amend(FLOODED)
        assert night.desk.board(night.id).stale
        with pytest.raises(Unavailable):
            night.amend(Declaration(level="II"))
    assert night.settle().states()["pump"] == "planned"
    assert not night.desk.board(night.id).stale


def test_amendments_that_cannot_be_right_are_refused(night):
    for amendment, message in [
        (Amendment(), "is empty"),
        (Declaration(level="II", at=now() + timedelta(hours=8)), "in the future"),
        (Declaration(level="II", at=now() - timedelta(hours=8)), "before the last one"),
        (Amendment(back=("Police",)), "is not out"),
        (Amendment(withdrawn=("the moon",)), "neither landfall"),
        (Amendment(capacities=(Capacity(name="Police", teams=0),)), "at least one team"),
    ]:
        with pytest.raises(BadInput, match=message):
            night.amend(amendment)
    assert night.revision == 2
    with pytest.raises(BadInput, match="Mars"):
        night.desk.open_incident(night.document, "Haiyan", zone="Mars/Olympus")
    with pytest.raises(Conflict, match="already"):
        night.desk.open_incident(night.document, night.desk.incident(night.id).name.upper())
