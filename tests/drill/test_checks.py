"""The drill's checks must fail when something is lost, doubled or different."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace

import pytest

import stormplan
from drill import faults
from drill.caller import Caller, Stuck
from drill.night import Night
from drill.outcome import mistakes
from drill.play import Play
from drill.snapshot import differences, snapshot
from stormplan import catalog
from stormplan.bus.local import LocalBus
from stormplan.client.desk import Desk
from stormplan.client.ingest import Ingest

pytestmark = pytest.mark.slow
NIGHT = Night(messages=60, scenes=2)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Play the night in process, and give the mistakes and the record."""

    def play():
        with stormplan.connect(data=tmp_path_factory.mktemp("night")) as sp:
            (night := Play(sp, NIGHT)).whole()
            return mistakes(night), snapshot(sp)

    return play


@pytest.fixture(scope="module")
def record(played):
    wrong, record = played()
    assert wrong == []
    return record


def test_the_record_is_the_same_in_whatever_order_messages_come(played, record, monkeypatch):
    submit = Ingest.submit
    monkeypatch.setattr(Ingest, "submit", lambda sp, batch, name: submit(sp, batch[::-1], name))
    wrong, again = played()
    assert (wrong, list(differences(record, again))) == ([], [])


def test_a_doubled_effect_and_an_altered_message_fail_both_checks(played, record, monkeypatch):
    submit, file = Ingest.submit, Desk.file_report

    def altering(sp, batch, source):
        def altered(item):
            return replace(item, text=f"{item.text}!") if getattr(item, "id", "") == "35" else item

        return submit(sp, [*map(altered, batch)], source)

    def doubling(desk, *report, key):
        if key == "report 1":
            file(desk, *report)
        return file(desk, *report, key=key)

    monkeypatch.setattr(Ingest, "submit", altering)
    monkeypatch.setattr(Desk, "file_report", doubling)
    wrong, again = played()
    assert {"acts", "reports", "messages"} <= {line.split("/")[0] for line in wrong}
    differing = {line.split("/")[1] for line in differences(record, again)}
    assert {"audit", "incidents", "messages"} <= differing


@pytest.mark.parametrize(("subject", "missed"), [("triaged", "triage"), ("advice", "advice")])
def test_work_that_the_bus_loses_is_missed(tmp_path, monkeypatch, subject, missed):
    publish, until = LocalBus.publish, Caller.until

    def losing(bus, messages):
        publish(bus, [message for message in messages if message.subject != subject])

    def impatient_only_for_it(caller, what, look):
        return until(Caller(1) if what.startswith(f"the {missed}") else caller, what, look)

    monkeypatch.setattr(Caller, "until", impatient_only_for_it)
    with stormplan.connect(data=tmp_path) as sp:
        (play := Play(sp, NIGHT)).open()
        monkeypatch.setattr(LocalBus, "publish", losing)
        play.wave(0)
        with pytest.raises(Stuck, match=f"in vain for the {missed}"):
            play.settle(0)


def test_a_change_to_any_part_of_the_record_is_a_difference(record):
    def leaves(value, path=()):
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                yield from leaves(value[key], (*path, key))
        else:
            yield path

    by_part = {path[:2]: path for path in leaves(record)}
    assert {"audit", "messages", "clusters", "incidents", "gauges"} <= {p for p, _ in by_part}
    for part, *path, last in by_part.values():
        holder = changed = deepcopy(record[part])
        for key in path:
            holder = holder[key]
        holder[last] = "changed"
        assert len(list(differences(record[part], changed))) == 1
        del holder[last]
        assert list(differences(record[part], changed))
        assert list(differences(changed, record[part]))


def test_the_full_drill_kills_every_process_and_follows_from_its_seed():
    listed = faults.on_cluster()
    killed = {fault.victim for fault in listed if fault.kind == "kill"}
    assert {*catalog.manifests(), *faults.SERVERS} <= killed
    assert len(listed) >= 50
    assert faults.seeded(listed, 1) == faults.seeded(listed, 1) != faults.seeded(listed, 2)
    assert Counter((f.kind, f.victim) for f in faults.seeded(listed, 1)) == Counter(
        (f.kind, f.victim) for f in listed
    )
