from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.correction import DeleteDuty, EditDuty
from stormplan.model.review import Detail, Order, Review
from stormplan_desk import merging
from tests.desk.harbour import READING, REVIEW, Night

DUTIES = {duty.id: duty for duty in READING.duties}


def edited(id, **changes):
    return replace(REVIEW, edited=(replace(DUTIES[id], **changes),))


def test_two_officers_correct_different_duties_and_both_are_kept(each_office):
    ann, bo = each_office.desk_of("ann"), each_office.desk_of("bo")
    id = ann.upload(REVIEW, "harbour.md").id
    ann.save_review(id, edited("sign", actor="Mayor"), version=1)
    assert bo.correct(id, [DeleteDuty(duty="close")], version=1, note="a ferry now").version == 3
    review, _ = ann.review(id)
    assert (review.edited[0].actor, review.deleted) == ("Mayor", ("close",))
    assert ann.review(id, 1) == (REVIEW, 1)
    assert [version.by for version in ann.reviews(id)] == ["ann", "ann", "bo"]
    assert ann.document(id).duties == len(DUTIES) - 1


@pytest.mark.parametrize(
    "second", [EditDuty(duty="sign", cells={"actor": "Judge"}), DeleteDuty(duty="sign")]
)
def test_two_officers_who_change_one_duty_get_a_conflict(office, second):
    ann, bo = office.desk_of("ann"), office.desk_of("bo")
    id = ann.upload(REVIEW, "harbour.md").id
    ann.save_review(id, edited("sign", actor="Mayor"), version=1)
    with pytest.raises(Conflict, match="ann changed duty sign after version 1"):
        bo.correct(id, [second], version=1)
    assert bo.review(id) == (edited("sign", actor="Mayor"), 2)


def test_saving_an_old_version_on_the_latest_undoes_what_came_between(office):
    desk = office.desk
    id = desk.upload(REVIEW, "harbour.md").id
    assert desk.save_review(id, REVIEW, version=1).version == 1
    desk.save_review(id, edited("sign", actor="Mayor"), version=1)
    desk.save_review(id, desk.review(id, 1)[0], version=2)
    assert desk.review(id) == (REVIEW, 3)


def test_only_the_version_that_was_read_can_be_approved(office):
    desk = office.desk
    id = desk.upload(REVIEW, "harbour.md").id
    with pytest.raises(Conflict, match="not approved"):
        desk.open_incident(id, "Haiyan")
    office.desk_of("bo").save_review(id, edited("sign", actor="Mayor"), version=1)
    with pytest.raises(Conflict, match=r"bo changed harbour.md after version 1"):
        desk.approve(id, version=1)
    assert desk.approve(id, version=2).state == "approved"


def test_a_correction_reaches_an_open_incident_on_approval_and_keeps_its_ticks(night):
    night.mark("inspect")
    night.desk.save_review(night.document, edited("sign", actor="Mayor"), version=1)
    assert night.desk.document(night.document).state == "draft"
    assert night.settle().items()["sign"].actor == "Police"
    night.desk.approve(night.document, version=2)
    items = night.settle().items()
    assert (items["sign"].actor, items["inspect"].state) == ("Mayor", "done")
    assert night.desk.level_plan(night.document, "III").revision == 2


def test_a_review_of_another_document_or_of_unknown_duties_is_refused(office):
    id = office.desk.upload(REVIEW, "harbour.md").id
    other = Review(reading=replace(READING, duties=READING.duties[1:]))
    with pytest.raises(BadInput, match="another document"):
        office.desk.save_review(id, other, version=1)
    with pytest.raises(BadInput, match="does not have: ghost"):
        office.desk.save_review(id, replace(REVIEW, deleted=("ghost",)), version=1)
    with pytest.raises(NotFound, match="no version 0"):
        office.desk.save_review(id, REVIEW, version=0)


def test_a_document_can_be_removed_until_an_incident_has_used_it(each_office):
    desk = each_office.desk
    id = desk.upload(REVIEW, "unused.md").id
    desk.approve(id, version=1)
    desk.wait(document=id)
    desk.remove(id)
    assert (desk.documents(), desk.jobs(), desk.actors()) == ([], [], [])
    assert desk.audit(document=id)[-1].act == "removed"
    with pytest.raises(Conflict, match="stays in the record"):
        desk.remove(Night.open(desk, level=None).document)


ids = st.sampled_from(["inspect", "repair", "sign", "close"])
corrections = st.builds(
    lambda actors, deleted, uses, orders: Review(
        reading=READING,
        edited=tuple(replace(DUTIES[id], actor=actor) for id, actor in actors.items()),
        deleted=tuple(sorted(deleted)),
        details=tuple(Detail(duty=id, uses=(use,)) for id, use in uses.items()),
        orders=tuple(Order(before=before, after=after) for before, after in sorted(orders)),
    ),
    st.dictionaries(ids, st.sampled_from("AB"), max_size=2),
    st.sets(ids, max_size=1),
    st.dictionaries(ids, st.sampled_from("XY"), max_size=1),
    st.sets(st.tuples(ids, ids), max_size=2),
)


@given(corrections, corrections, corrections)
def test_a_merge_without_a_clash_loses_no_ones_change(base, mine, theirs):
    assert not merging.changed(merging.merge(base, mine, base), mine)
    assert set(merging.clashes(base, mine, theirs)) == set(merging.clashes(base, theirs, mine))
    if not merging.clashes(base, mine, theirs):
        merged = merging.merge(base, mine, theirs)
        for own in (mine, theirs):
            assert set(merging.changed(base, own)).isdisjoint(merging.changed(own, merged))
