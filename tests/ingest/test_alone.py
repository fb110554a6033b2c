from contextlib import closing
from threading import Event, Thread

import pytest

from stormplan.errors import BadInput
from stormplan.service import Context
from stormplan_ingest import alone
from stormplan_ingest.alone import Alone


@pytest.fixture
def start(tmp_path, redis_server):
    return lambda name: Alone(Context("ingest", None, None, tmp_path / name, redis_server.url))


def test_a_second_server_on_the_same_folder_is_refused_and_a_restart_is_not(start):
    with closing(start("one")), pytest.raises(BadInput, match="run only one"):
        start("one")
    start("one").close()


def test_a_second_server_on_another_machine_is_refused_while_the_first_lives(start):
    first, stop = start("one"), Event()

    def live():
        while not stop.wait(0.5):
            first.renew()

    (thread := Thread(target=live)).start()
    try:
        with pytest.raises(BadInput, match="run only one"):
            start("two")
    finally:
        stop.set()
        thread.join()
        first.close()


def test_a_new_machine_takes_over_from_a_lost_one_and_needs_no_redis(
    start, redis_server, monkeypatch, caplog
):
    monkeypatch.setattr(alone, "LEASE_SECONDS", 1)
    start("one").close()
    start("two").close()
    assert not [record for record in caplog.records if record.name == alone.log.name]
    redis_server.kill()
    start("three").close()
