"""Warning colours beside the response level."""

from dataclasses import replace

import pytest

import stormplan
from stormplan.errors import BadInput, Conflict
from stormplan.model.reading import Trigger
from stormplan.model.situation import Declaration
from tests.desk.harbour import WARNED, Night


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with stormplan.connect(data=tmp_path_factory.mktemp("signals")) as sp:
        yield sp.desk


@pytest.fixture
def night(desk):
    return Night.open(desk, None, review=WARNED)


def warn(night, level, **more):
    incident = night.amend(Declaration(level=level, **more))
    return incident.situation.warning(WARNED.reading.scales[0].levels)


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
