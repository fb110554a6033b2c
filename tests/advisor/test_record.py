"""Reports over the bus, and the after-action review."""

from datetime import timedelta

import pytest

from benchmarks.servers import eventually
from stormplan.errors import BadInput, Forbidden
from stormplan.model.situation import Declaration
from stormplan_advisor.output.pages import review_page
from tests.desk.harbour import Night, now


def answered(night):
    return [one for one in night.desk.reports(night.id) if one.marking or one.failure]


def outcomes(sp, night):
    return {duty.text: duty.outcome for duty in sp.advisor.after_action(night.id).duties}


def test_a_filed_report_comes_back_with_the_missing_duty_and_its_clause(sp):
    night = Night.open(sp.desk).settle()
    filed = sp.desk.file_report(night.id, "water", "We checked the sea walls.")
    eventually(lambda: answered(night))
    (report,) = answered(night)
    assert (report.id, report.actor) == (filed.id, "Water Bureau")
    assert "The Water Bureau shall repair the sluices" in report.marking.feedback[0].advice[1]


@pytest.mark.slow
def test_a_report_travels_by_jetstream(up):
    desk = up(None, "--only", "advisor,compiler,desk,extractor,planner").client.desk
    night = Night.open(desk).settle()
    desk.file_report(night.id, "Water Bureau", "We did not inspect the sea walls.")
    eventually(lambda: answered(night))
    assert answered(night)[0].marking.feedback[0].alert


def test_an_agency_files_only_its_own_report(sp, connect_as):
    night = Night.open(sp.desk).settle()
    with pytest.raises(Forbidden):
        connect_as("ann", "agency", ["Police"]).desk.file_report(night.id, "Water Bureau", "Done.")
    with pytest.raises(BadInput, match="Police"):
        sp.desk.file_report(night.id, "Navy", "Done.")
    assert sp.desk.reports(night.id) == []


def test_a_report_that_cannot_be_judged_is_kept_and_shown_as_failed(local, monkeypatch):
    def refuse(*_):
        raise BadInput("the model is damaged")

    monkeypatch.setattr("stormplan_advisor.marking.mark", refuse)
    night = Night.open(local.desk).settle()
    local.desk.file_report(night.id, "Police", "We signed.")
    eventually(lambda: answered(night))
    assert [(r.text, r.failure) for r in answered(night)] == [
        ("We signed.", "the model is damaged")
    ]


def test_the_review_tells_done_from_late_missed_and_out_of_order(sp):
    began = now() - timedelta(hours=7)
    night = Night.open(sp.desk, at=began).settle()
    night.mark("sign", at=began + timedelta(hours=1))
    night.mark("inspect", at=began + timedelta(hours=3))
    night.mark("repair", at=began + timedelta(hours=4))
    assert outcomes(sp, night) == {
        "sign the certificate": "out_of_order",
        "inspect the sea walls": "late",
        "repair the sluices": "done",
        "report the wind": "missed",
    }
    assert "ahead of: repair the sluices" in review_page(sp.advisor.after_action(night.id))


def test_the_review_keeps_the_duties_of_a_response_that_has_ended(local):
    night = Night.open(local.desk).settle()
    night.mark("inspect")
    night.mark("repair")
    night.mark("repair", "open", note="wrong sluice")
    night.mark("sign", "skipped", note="no form")
    night.amend(Declaration(ends=True))
    found = outcomes(local, night.settle())
    assert found["inspect the sea walls"] == "done"
    assert found["repair the sluices"] == "missed"
    assert found["sign the certificate"] == "skipped"
    assert found["count the losses"] == "open"


def test_a_duty_that_a_higher_level_replaced_in_time_is_not_missed(local):
    night = Night.open(local.desk).settle()
    night.amend(Declaration(level="II"))
    duties = local.advisor.after_action(night.settle().id).duties
    assert {one.outcome for one in duties if one.text == "report the wind"} == {"open", "replaced"}
