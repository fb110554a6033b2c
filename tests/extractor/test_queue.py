import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stormplan.errors import Cancelled
from stormplan_extractor.queue import BATCH_BYTES, Queue


class Gate:
    """Work that records its batches, and holds the first until it is opened."""

    def __init__(self):
        self.batches, self.entered, self.opened = [], threading.Event(), threading.Event()

    def __call__(self, texts):
        self.batches.append(texts)
        self.entered.set()
        self.opened.wait(30)
        if "poison" in texts:
            raise ValueError("poison")
        return [text.upper() for text in texts]


def behind_the_gate(requests):
    queue, gate = Queue(1), Gate()
    with ThreadPoolExecutor(len(requests) + 1) as pool:
        pool.submit(queue.map, gate, ["first"])
        gate.entered.wait(30)
        futures = []
        for texts, bulk in requests:
            futures.append(pool.submit(queue.map, gate, texts, bulk))
            while sum(map(len, queue._turns)) < len(futures):
                time.sleep(0.001)
        gate.opened.set()
    queue.close()
    return gate.batches[1:], futures


@given(st.lists(st.text(max_size=3000), max_size=12))
def test_results_come_back_in_the_order_asked(texts):
    queue = Queue(2)
    assert queue.map(lambda batch: [text[::-1] for text in batch], texts) == [
        t[::-1] for t in texts
    ]
    queue.close()


def test_waiting_callers_share_one_batch():
    batches, futures = behind_the_gate([([name], False) for name in "abc"])
    assert batches == [["a", "b", "c"]]
    assert [future.result() for future in futures] == [["A"], ["B"], ["C"]]


def test_a_short_request_does_not_wait_for_a_long_one_to_end():
    batches, _ = behind_the_gate([(["x" * BATCH_BYTES] * 5, False), (["short"], False)])
    assert batches[1] == ["short"]


def test_bulk_work_gives_way():
    batches, _ = behind_the_gate([(["message"], True), (["plan"], False)])
    assert batches == [["plan"], ["message"]]


def test_one_callers_failure_spares_the_others():
    _, (good, bad) = behind_the_gate([(["fine"], False), (["poison"], False)])
    assert good.result() == ["FINE"]
    assert isinstance(bad.exception(), ValueError)


def test_a_caller_who_has_gone_leaves_no_work_behind():
    queue, gate = Queue(1), Gate()

    def check():
        gate.entered.wait(30)
        raise Cancelled("gone")

    with pytest.raises(Cancelled):
        queue.map(gate, ["x" * BATCH_BYTES] * 5, check=check)
    gate.opened.set()
    queue.close()
    assert len(gate.batches) == 1


def test_a_crowd_of_callers_is_shared_evenly_between_the_workers():
    queue, gate = Queue(2), Gate()
    with ThreadPoolExecutor(10) as pool:
        for n in range(10):
            pool.submit(queue.map, gate, [str(n)])
            while sum(map(len, gate.batches)) + len(queue._turns[0]) <= n:
                time.sleep(0.001)
        gate.opened.set()
    queue.close()
    assert sorted(text for batch in gate.batches for text in batch) == list("0123456789")
    assert max(map(len, gate.batches)) <= 5
