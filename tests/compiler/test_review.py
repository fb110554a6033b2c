"""Corrections, flags and editions."""

from dataclasses import replace
from datetime import timedelta

import pytest

from stormplan.errors import BadInput
from stormplan.model.correction import (
    AddDuty,
    DeleteDuty,
    DismissClause,
    EditDuty,
    MergeDuties,
    RestoreDuty,
    SplitDuty,
)
from stormplan.model.reading import Group, Trigger
from stormplan.model.review import Merge, Order, Review, Term
from stormplan_compiler.reviewing.carrying import carry
from stormplan_compiler.reviewing.correcting import correct
from stormplan_compiler.reviewing.editions import diff
from tests.compiler.made import clause, compiled, duty, ids, pairs, reading
from tests.compiler.reviewed import PLAN, UNREAD, by_id


def edit(name, **cells):
    return EditDuty(duty=name, cells=cells)


def test_corrections_reach_the_compiled_task(sp):
    review = sp.compiler.correct_review(
        PLAN,
        [
            edit("boats", actor="Harbour Master", effects="boats are in", duration="90 min"),
            edit("gates", preconditions="boats are in", level="4"),
            AddDuty(id="count", cells={"actor": "Police", "action": "count", "level": "IV"}),
            Order(before="gates", after="count"),
            DeleteDuty(duty="report"),
        ],
    )
    assert review.reading == PLAN.reading
    assert review.details[0].duration == timedelta(minutes=90)
    task = compiled(review, "IV")
    assert {"boats", "gates", "count"} <= set(ids(task.steps))
    assert "report" not in ids(task.steps)
    assert {("boats", "gates"), ("gates", "count")} <= pairs(task).keys()


@pytest.mark.parametrize(
    ("typed", "period"),
    [
        ("6 h", "PT6H"), ("pt90m", "PT90M"), ("每六小时一次", "PT6H"), ("半小时内", "PT30M"),
        ("1,5 hours", "PT90M"), ("01:30:00", "PT90M"), ("1 day 6 hours", "PT30H"),
        ("twice a day", "PT12H"), ("每天", "PT24H"), ("every hour", "PT1H"), ("P1Y", "P1Y"),
        ("n/a", None),
    ],
)  # fmt: skip
def test_a_length_of_time_is_read_as_people_type_it(typed, period):
    assert by_id(correct(PLAN, [edit("report", every=typed)]))["report"].every == period


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (edit("boats", every="6"), "not a length of time"),
        (edit("boats", within="2-3 h"), "not a length of time"),
        (edit("boats", within="-2 h"), "not a length of time"),
        (edit("boats", duration="0 h"), "more than nothing"),
        (edit("boats", level="V"), "use one of IV, III, II, I"),
        (edit("boats", hazard="typhon"), "hazard"),
        (edit("boats", modality="perhaps"), "must, may, must_not"),
        (edit("boats", action=" "), "action is empty"),
        (edit("boats", after="boats"), "after itself"),
        (edit("boats", colour="red"), 'cell "colour"'),
        (edit("bots", actor="x"), 'duty "bots"'),
        (AddDuty(id="Boats", cells={"action": "x"}), "already"),
        (MergeDuties(duties=("boats", "gates")), "differ in level"),
        (Group(name="a", members=("a",)), "member of itself"),
        (Merge(term="a", into="a"), "into itself"),
        (DismissClause(quote="other"), "no unread clause"),
    ],
)
def test_a_correction_that_cannot_be_meant_is_refused(correction, cause):
    with pytest.raises(BadInput, match=cause):
        correct(PLAN, [correction])


def test_an_accent_typed_as_a_separate_character_is_the_same_letter():
    assert correct(PLAN, [edit("boats", actor="Pre\u0301fet")]).edited[0].actor == "Pr\u00e9fet"


def test_restoring_undoes_a_deletion_and_then_an_edit():
    review = correct(PLAN, [edit("boats", actor="X"), DeleteDuty(duty="boats")])
    review = correct(review, [RestoreDuty(duty="boats")])
    assert by_id(review)["boats"].actor == "X"
    assert correct(review, [RestoreDuty(duty="boats")]) == PLAN


def test_the_parts_of_a_split_keep_its_orders_and_a_merge_gathers_them_again():
    parts = ({"object": "ferries"}, {"object": "trawlers"})
    split = correct(PLAN, [edit("gates", after="boats"), SplitDuty(duty="boats", parts=parts)])
    second = split.duties[-1]
    assert (second.actor, second.object, second.level) == ("Port Office", "trawlers", "IV")
    assert {order.before for order in split.orders} == {"boats", second.id}
    merged = correct(split, [MergeDuties(duties=("boats", second.id))])
    assert [d.object for d in merged.duties if d.action == "recall"] == ["ferries and trawlers"]
    assert merged.orders == (Order(before="boats", after="gates"),)


def test_a_duty_added_to_an_unread_clause_takes_its_place_and_settles_it():
    review = correct(PLAN, [AddDuty(cells={"action": "lower", "quote": UNREAD})])
    assert (review.duties[-1].level, review.duties[-1].phase) == ("II", "level")
    assert review.unread == []


def test_flags_name_empty_groups_and_missing_actors_until_they_are_settled(sp):
    looped = correct(PLAN, [edit("boats", after="gates"), edit("gates", after="boats")])
    assert [(flag.kind, set(flag.duties)) for flag in sp.compiler.flag_review(looped)] == [
        ("cycle", {"boats", "gates"}),
        ("empty_group", {"report"}),
        ("no_actor", {"cranes"}),
        ("unread", set()),
        ("doubtful", {"gates"}),
    ]
    settled = [
        Group(name="member units", members=("Police", "Fire Service")),
        edit("cranes", actor="Port Office"),
        DismissClause(quote=UNREAD),
        edit("gates"),
    ]
    assert sp.compiler.flag_review(sp.compiler.correct_review(PLAN, settled)) == []


def edition(*duties, **fields):
    """The plan with other ids and section numbers, and `duties` in place of their namesakes."""
    written = {
        "boats": ("IV", "Port Office | recall | fishing boats", {}),
        "report": ("IV", "member units | report | readiness", {"every": "PT6H"}),
        "gates": ("III", "Water Bureau | close | the sluice gates", {}),
        "cranes": ("III", " | secure | cranes", {}),
    } | {name: rest for name, *rest in duties}
    clauses = [
        clause(level, duty(f"new-{name}", words, **more), section="9")
        for name, (level, words, more) in written.items()
        if words
    ]
    return reading(*clauses, **fields)


def test_a_diff_shows_what_changed_and_ignores_renumbering(sp):
    new = edition(
        ("report", "IV", "member units | report | readiness", {"every": "PT3H"}),
        ("boats", "IV", "Port Office | recall | all fishing boats", {}),
        ("cranes", "III", "", {}),
        ("schools", "II", "Education Bureau | close | schools", {}),
        triggers=(Trigger(hazard=None, level="IV", quote="Gales within 48 hours"),),
    )
    found = sp.compiler.diff_editions(PLAN, Review(reading=new))
    assert [(c.old and c.old.id, c.new and c.new.id, c.fields) for c in found.duties] == [
        ("boats", "new-boats", ("object", "quote")),
        ("report", "new-report", ("every",)),
        ("cranes", None, ()),
        (None, "new-schools", ()),
    ]
    assert found.unchanged == 1
    assert [(t.old, t.new) for t in found.texts if t.kind == "trigger"] == [
        ("Gales within 72 hours", "Gales within 48 hours")
    ]


def test_a_clause_that_several_levels_repeat_is_matched_within_its_level():
    old, new = (
        reading(*(clause(level, duty(f"{n}{level}", "A | patrol | dykes")) for level in levels))
        for n, levels in (("a", ("IV", "III")), ("b", ("III",)))
    )
    assert [c.old.id for c in diff(Review(reading=old), Review(reading=new)).duties] == ["aIV"]


def test_corrections_survive_a_new_edition(sp):
    review = correct(
        PLAN,
        [
            edit("cranes", actor="Port Office", duration="2 h", after="boats"),
            DeleteDuty(duty="gates"),
            AddDuty(id="mine", cells={"actor": "Police", "action": "patrol", "after": "cranes"}),
            Group(name="member units", members=("Police",)),
            Term(text="cranes", type="resource"),
        ],
    )
    carried = sp.compiler.carry_review(review, edition())
    duties = by_id(carried.review)
    assert carried.notes == ()
    assert duties.keys() == {"new-boats", "new-report", "new-cranes", "mine"}
    assert (duties["new-cranes"].actor, duties["new-cranes"].section) == ("Port Office", "9")
    assert {(o.before, o.after) for o in carried.review.orders} == {
        ("new-boats", "new-cranes"),
        ("new-cranes", "mine"),
    }
    assert carried.review.details == (replace(review.details[0], duty="new-cranes"),)
    assert (carried.review.groups, carried.review.types) == (review.groups, review.types)


def test_where_the_edition_changed_the_same_thing_it_wins_with_a_note():
    review = correct(
        PLAN,
        [
            edit("report", every="4 h", recipient="the Mayor"),
            DeleteDuty(duty="boats"),
            edit("cranes", actor="Port Office"),
        ],
    )
    carried = carry(
        review,
        edition(
            ("report", "IV", "member units | report | readiness", {"every": "PT1H"}),
            ("boats", "IV", "Port Office | recall | all fishing boats", {}),
            ("cranes", "III", "", {}),
        ),
    )
    duties = by_id(carried.review)
    assert (duties["new-report"].every, duties["new-report"].recipient) == ("PT1H", "the Mayor")
    assert "new-boats" in duties
    for news in ("in place of yours", "is back because it changed", "not in the new edition"):
        assert any(news in note for note in carried.notes)


def test_an_officer_can_give_a_duty_a_time_of_day_or_of_landfall():
    edits = [
        EditDuty(duty="boats", cells={"timing": "12 hours before landfall"}),
        EditDuty(duty="gates", cells={"timing": "daily by 07:00"}),
    ]
    timings = {step.id: step.timing for step in compiled(correct(PLAN, edits), "III").steps}
    assert timings["boats"].latest == -timedelta(hours=12)
    assert (timings["gates"].clock, timings["gates"].every) == (("07:00",), timedelta(days=1))
