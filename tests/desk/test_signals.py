"""Warning colours beside the response level."""

from dataclasses import replace

import pytest

import stormplan
from stormplan.errors import BadInput, Conflict
from stormplan.model.reading import Trigger
from stormplan.model.signals import grade_in_force
from stormplan.model.situation import Declaration
from stormplan_desk.service.incidents import IncidentCalls
from tests.desk.harbour import WARNED, Night, duty


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with stormplan.connect(data=tmp_path_factory.mktemp("signals")) as sp:
        yield sp.desk


@pytest.fixture
def night(desk):
    return Night.open(desk, None, review=WARNED)


def warn(night, level, **more):
    incident = night.amend(Declaration(level=level, **more))
    return grade_in_force(incident.situation, WARNED.reading.scales[0], WARNED.reading.scales)


def test_a_warning_brings_in_its_duties_and_those_below_it_before_any_response(night):
    assert warn(night, "orange") == "Orange Warning"
    assert night.states() == {"stock": "planned", "boats": "planned", "schools": "planned"}
    assert night.desk.incident(night.id).standings == ()
    with pytest.raises(BadInput, match="no level has been declared"):
        night.desk.export_alert(night.id, sender="office@example.org", area="Harbour")


def test_a_tick_outlasts_the_raising_and_lowering_of_a_warning(night):
    warn(night, "Orange Warning")
    night.mark("boats")
    for level in ("Red Warning", "Yellow Warning", "Orange Warning"):
        assert warn(night, level) == level
        states = night.states()
        assert (states["boats"], "schools" in states) == ("done", level != "Yellow Warning")


def test_a_warning_and_a_response_end_apart(night):
    night.amend(Declaration(level="III"))
    warn(night, "Red Warning")
    with pytest.raises(Conflict, match="III is in force already"):
        night.amend(Declaration(level="III"))
    assert warn(night, "red", ends=True) is None
    assert (night.states()["schools"], night.states()["sign"]) == ("waiting", "planned")
    warn(night, "Orange Warning")
    night.amend(Declaration(ends=True))
    assert (night.states()["schools"], night.states()["count"]) == ("planned", "planned")


def test_a_warning_counts_towards_the_recommended_level(desk):
    trigger = Trigger(hazard="typhoon", level="II", quote="An orange typhoon warning is issued.")
    review = replace(WARNED, reading=replace(WARNED.reading, triggers=(trigger,)))
    night = Night.open(desk, None, review=review)
    for warning, level in (("Yellow Warning", None), ("Orange Warning", "II")):
        warn(night, warning)
        assert desk.storm_watch(night.id).assessment.level == level


def test_a_warning_is_not_given_twice_lifted_unissued_or_lowered_unseen(night):
    seen = night.revision
    warn(night, "Orange Warning")
    said = Declaration(level="Orange Warning")
    for declaration, options, words in (
        (said, {}, "in force already"),
        (replace(said, level="Red Warning", ends=True), {}, "not in force"),
        (replace(said, level="Yellow Warning"), {"seen": seen}, "you have not seen"),
    ):
        with pytest.raises(Conflict, match=words):
            night.amend(declaration, **options)


def test_two_hazards_warnings_of_one_name_are_raised_and_lifted_apart(desk):
    plan, (scale,) = WARNED.reading, WARNED.reading.scales
    pumps = duty("pumps", "Orange Warning", "Water Bureau", "start", "the pumps")
    plan = replace(
        plan,
        ladders=(*plan.ladders, replace(plan.ladders[0], hazard="flood")),
        scales=(scale, replace(scale, hazard="flood")),
        duties=(*plan.duties, replace(pumps, hazard="flood")),
    )
    night = Night.open(desk, "III", review=replace(WARNED, reading=plan))
    night.amend(Declaration(level="III", hazard="flood"))

    def after(**declaration):
        night.amend(Declaration(**declaration))
        return night.states()["schools"], night.states()["pumps"]

    assert after(level="Orange Warning", hazard="typhoon") == ("planned", "waiting")
    assert after(level="orange", hazard="flood") == ("planned", "planned")
    assert after(level="Orange Warning", hazard="typhoon", ends=True) == ("waiting", "planned")


@pytest.mark.parametrize("level", ["3", "Orange Warning"])
def test_a_level_or_a_warning_is_compiled_once(night, level, monkeypatch):
    tried, compile = [], IncidentCalls._try
    monkeypatch.setattr(IncidentCalls, "_try", lambda *given: tried.append(1) or compile(*given))
    night.amend(Declaration(level=level, hazard="typhoon"))
    assert len(tried) == 1
