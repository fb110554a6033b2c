from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.desk.incidents import Amendment
from stormplan.model.situation import Declaration, Fact
from tests.desk.harbour import READING, REVIEW, Night, duty, now


def since(office, hours):
    return Night.open(office.desk, at=now() - timedelta(hours=hours)).settle()


def test_a_tick_shows_at_once_and_the_same_after_replanning(office, night):
    with office.bus_is("down"):
        mark = night.mark("inspect")
        at_once = night.items()
    for items in (at_once, night.settle().items()):
        assert (items["inspect"].state, items["inspect"].mark) == ("done", mark)
        assert items["repair"].after == ()


def test_a_block_holds_up_what_comes_after_until_it_is_lifted(night):
    with pytest.raises(BadInput, match="say in a note why"):
        night.mark("inspect", "blocked")
    night.mark("inspect", "blocked", note="road washed out")
    items = night.settle().items()
    [cause] = items["sign"].causes
    assert (items["sign"].state, items["report"].state) == ("blocked", "planned")
    assert (cause.text, cause.through) == (items["inspect"].step, items["repair"].step)
    night.mark("inspect", "open", note="road cleared")
    assert "blocked" not in night.states().values()


def test_a_skip_frees_what_comes_after_and_is_never_called_done(night):
    night.mark("inspect", "skipped", note="inspected yesterday")
    items = night.settle().items()
    assert (items["inspect"].state, items["repair"].after) == ("skipped", ())
    steps = {step.duty.id: step for step in night.desk.plan(night.id).task.steps}
    assert steps["inspect"].ticks[0].skipped


def test_a_mark_is_never_overwritten_unseen(office, night):
    seen = night.revision
    night.mark("inspect", "blocked", by=office.desk_of("ann"), note="too windy")
    with pytest.raises(Conflict, match=r"ann marked step .* blocked .* not seen"):
        night.mark("inspect", seen=seen)
    night.mark("repair", seen=seen)
    assert night.desk.audit(incident=night.id)[-1].details["unfinished"]
    with pytest.raises(Conflict, match="reopen it first"):
        night.mark("repair", "skipped", note="no need")
    night.settle().mark("repair", "open", note="wrong sluice")
    assert night.items()["repair"].mark is None
    assert len(night.settle().desk.plan(night.id).plan.actions) == 4


def test_of_many_who_tick_one_step_through_two_desks_one_succeeds(each_office, new_office):
    night = Night.open(each_office.desk).settle()
    desks = [each_office.desk, new_office(like=each_office).desk] * 4
    step, seen = night.items()["report"].step, night.revision

    def tick(desk):
        with suppress(Conflict):
            return desk.mark(night.id, step, seen=seen)

    with ThreadPoolExecutor(len(desks)) as pool:
        assert len([mark for mark in pool.map(tick, desks) if mark]) == 1
    assert night.revision == seen + 1


def test_a_second_tick_in_one_period_does_not_use_up_the_next_report(night):
    due = night.items()["report"].due
    assert night.mark("report").occurrence == 0
    for _ in range(2):
        item = night.items()["report"]
        assert (item.state, item.occurrence, item.due - due) == ("planned", 1, timedelta(hours=6))
        with pytest.raises(Conflict, match="marked step"):
            night.mark("report")
        night.settle()


@pytest.mark.parametrize(("hours", "covered", "following"), [(7, 0, 1), (11, 1, 2), (19, 2, 3)])
def test_a_late_report_covers_the_nearest_deadline(office, hours, covered, following):
    night = since(office, hours)
    assert night.states()["report"] == "overdue"
    assert night.mark("report").occurrence == covered
    item = night.settle().items()["report"]
    assert (item.state, item.occurrence, item.lapsed) == ("planned", following, covered)
    [planned] = [s for s in night.desk.plan(night.id).plan.steps if s.id == item.step]
    assert (planned.state, planned.occurrences[0].number) == ("planned", following)


def test_overdue_work_comes_first_and_a_tick_can_say_when_it_was_done(office):
    night = since(office, 3)
    first = night.desk.board(night.id).items[0]
    assert (first.duty, first.state) == ("inspect", "overdue")
    with pytest.raises(BadInput, match="came into force"):
        night.mark("inspect", at=now() - timedelta(hours=4))
    with pytest.raises(BadInput, match="in the future"):
        night.mark("inspect", at=now() + timedelta(hours=1))
    with pytest.raises(BadInput, match="no occurrence 1"):
        night.mark("inspect", occurrence=1)
    at = now() - timedelta(hours=2)
    night.mark("inspect", at=at)
    assert night.settle().items()["inspect"].mark.at == at


def test_escalation_keeps_ticks_and_opens_a_restated_duty_again(office):
    again = duty("again", "II", "Water Bureau", "inspect", "the sea walls")
    reading = replace(READING, duties=(*READING.duties, again))
    night = Night.open(office.desk, review=replace(REVIEW, reading=reading))
    night.mark("inspect")
    night.mark("sign")
    old = night.items()["report"].step
    night.amend(Declaration(level="II"))
    states = night.settle().states()
    assert (states["again"], states["sign"], states["sail"]) == ("planned", "done", "forbidden")
    with pytest.raises(Conflict, match="prohibition"):
        night.mark("sail")
    with pytest.raises(NotFound, match="no step"):
        night.desk.mark(night.id, old, seen=night.revision)


def test_an_agencys_board_has_its_duties_the_restrictions_and_everyones_tallies(night):
    night.amend(Declaration(level="II"))
    night.mark("sign")
    board = night.desk.board(night.id, actors=["Police"])
    assert [item.duty for item in board.items] == ["close", "sail", "sign"]
    tallies = {tally.actor: tally.states for tally in board.tallies}
    assert (tallies["Police"], tallies["Fire Brigade"]) == (
        {"done": 1, "planned": 1},
        {"waiting": 1},
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_board_is_the_same_before_and_after_replanning_whatever_was_done(office, night, seed):
    random = Random(seed)
    flooded = [
        Amendment(facts=(Fact(condition="if the tunnel floods", holds=h),)) for h in (True, False)
    ]

    def board():
        items = night.items().values()
        return {item.duty: (item.state, item.occurrence, item.after, item.mark) for item in items}

    for _ in range(4):
        with office.bus_is("down"):
            for _ in range(8):
                with suppress(Conflict):
                    if random.random() < 0.25:
                        night.amend(
                            random.choice(
                                [*flooded, Declaration(level="II"), Declaration(level="III")]
                            )
                        )
                    else:
                        state = random.choice(["done", "done", "blocked", "skipped", "open"])
                        night.mark(random.choice(sorted(night.items())), state, note="so")
            before = board()
        night.settle()
        assert board() == before
