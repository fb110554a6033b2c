import pytest

import stormplan
from stormplan.errors import BadInput, Conflict
from stormplan.model.desk.incidents import Amendment
from stormplan.model.situation import Declaration, Directive
from tests.desk.harbour import Night


def give(sp, night, text):
    task = night.settle().desk.plan(night.id).task
    followed = sp.planner.follow(task.domain, task.problem, text, finish=False)
    assert not followed.refusals
    night.amend(Amendment(directive=followed.directive(text, task)))
    return night.settle().items()


def test_an_accepted_order_sequences_every_later_plan(sp):
    night = Night.open(sp.desk, "II")
    items = give(sp, night, "Check the sea walls after shutting the bridge.")
    assert items["inspect"].after == (items["close"].step,)
    assert items["inspect"].start > items["close"].start
    night.amend(Amendment(out=("Fire Brigade",)))
    assert night.settle().items()["inspect"].after == (items["close"].step,)
    assert "ordered" in [entry.act for entry in sp.desk.audit(incident=night.id)]


def test_a_forbidden_step_is_blocked_with_those_after_it_until_the_order_is_lifted(local):
    night, text = Night.open(local.desk), "Do not repair the sluices."
    items = give(local, night, text)
    assert [items[duty].state for duty in ("repair", "sign")] == ["blocked", "blocked"]
    assert text in items["sign"].causes[0].text
    night.amend(Amendment(lifted=(text,)))
    assert night.settle().states()["sign"] == "planned"
    with pytest.raises(BadInput, match="not an order that stands"):
        night.amend(Amendment(lifted=(text,)))


def test_an_order_on_a_duty_that_has_been_restated_is_flagged(local):
    night = Night.open(local.desk)
    give(local, night, "Do not report the wind.")
    (warning,) = local.desk.preview(night.id, Declaration(level="II")).warnings
    assert "Do not report the wind." in warning


def test_an_order_given_without_seeing_another_is_a_conflict(local):
    night = Night.open(local.desk)
    seen = night.revision
    give(local, night, "Do not repair the sluices.")
    with pytest.raises(Conflict):
        night.amend(Amendment(directive=Directive(text="Repair the sluices.")), seen=seen)


def test_the_command_records_only_an_order_that_is_wholly_understood(cli, tmp_path):
    with stormplan.connect(data=tmp_path) as sp:
        Night.open(sp.desk).settle()
    flags = "--data", tmp_path, "--yes"
    done = cli("desk", "order", "Fix the sluices, then bake a cake.", *flags)
    assert (done.returncode, "bake a cake" in done.stderr) == (3, True)
    assert cli("desk", "order", "sluices", "--lift", *flags).returncode == 2
    assert "sea walls (filled in)" in cli("desk", "order", "Fix the sluices.", *flags).stdout
    assert cli("desk", "order", "sluices", "--lift", *flags).returncode == 0
