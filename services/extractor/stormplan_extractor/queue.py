"""Batching across callers: whatever waits when a worker comes free is run together."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any, TypeVar

from stormplan.errors import Busy

T = TypeVar("T")
Work = Callable[[list[str]], Sequence[Any]]

BATCH_BYTES = 12_000
"""Text in one batch: about half a second of a core, and so the longest wait for a worker."""
LINGER = 0.03
"""Seconds that a worker waits for its share of the recent callers; small batches are slow."""
MAX_WAITING_BYTES = 400 << 20
BULK_NICENESS = 7
"""A flood then gets a fifth of a core that a replan, in another process, wants too."""


@dataclass
class _Piece:
    work: Work
    texts: list[str]
    size: int
    result: "Future[Sequence[Any]]" = field(default_factory=Future)


class Queue:
    """Callers take turns, a batch each, so a long document never holds up a short request."""

    def __init__(self, workers: int) -> None:
        self._turns: tuple[deque[deque[_Piece]], ...] = (deque(), deque())
        self._waiting = 0
        self._changed = Condition()
        self._closed = False
        self._urgent = 0
        """Callers in the batches that are being run, and are not bulk."""
        self._present = self._crowd = 0
        """Callers who are here with such work, and the most that lately were."""
        self._count = workers
        # A thread cannot take its priority back, so bulk work has threads of its own.
        kinds = (False, True) * workers
        self._workers = [Thread(target=self._serve, args=(bulk,), daemon=True) for bulk in kinds]
        for worker in self._workers:
            worker.start()

    def map(
        self,
        work: Callable[[list[str]], Sequence[T]],
        texts: Sequence[str],
        bulk: bool = False,
        check: Callable[[], object] = lambda: None,
    ) -> list[T]:
        """Return `work`'s result for each text. `check` raises when the caller has gone.

        Bulk work runs only when no other is waiting.
        """
        order = sorted(range(len(texts)), key=lambda at: -len(texts[at]))
        pieces = _pieces(work, [texts[at] for at in order], self._count)
        size = sum(piece.size for piece in pieces)
        with self._changed:
            if self._closed or self._waiting + size > MAX_WAITING_BYTES:
                raise Busy("the extractor's queue is full; try again shortly")
            self._present += not bulk
            self._crowd = max(self._crowd, self._present)
            if pieces:
                self._waiting += size
                self._turns[bulk].append(deque(pieces))
                self._changed.notify_all()
        results: list[T] = []
        try:
            for piece in pieces:
                while not wait([piece.result], 0.25).done:
                    check()
                results += piece.result.result()
                check()
        finally:
            for piece in pieces:
                piece.result.cancel()
            with self._changed:
                self._present -= not bulk
        placed = dict(zip(order, results, strict=True))
        return [placed[at] for at in range(len(texts))]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _serve(self, bulk: bool) -> None:
        # Elsewhere it would lower the whole process.
        if bulk and sys.platform == "linux":
            os.nice(BULK_NICENESS)
        while (batch := self._take(bulk)) is not None:
            self._run([piece for piece in batch if piece.result.set_running_or_notify_cancel()])
            if not bulk:
                with self._changed:
                    self._urgent -= len(batch)
                    self._changed.notify_all()

    def _run(self, batch: list[_Piece]) -> None:
        if not batch:
            return
        try:
            results = batch[0].work([text for piece in batch for text in piece.texts])
        except Exception as error:
            # One caller's text must not fail the others'.
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            for piece in batch if len(batch) > 1 else ():
                self._run([piece])
            return
        at = 0
        for piece in batch:
            piece.result.set_result(results[at : at + len(piece.texts)])
            at += len(piece.texts)

    def _take(self, bulk: bool) -> list[_Piece] | None:
        turns = self._turns[bulk]

        def is_due() -> bool:
            return self._closed or bool(turns and not (bulk and (self._turns[0] or self._urgent)))

        def is_gathered() -> bool:
            is_large = sum(pieces[0].size for pieces in turns) >= BATCH_BYTES // 2
            expected = min(share(), self._crowd - self._urgent)
            return bulk or self._closed or is_large or len(turns) >= expected

        def share() -> int:
            """Equal batches end in turn, so one worker runs while the other's callers return."""
            return len(turns) if bulk else max(1, math.ceil(self._crowd / self._count))

        with self._changed:
            while not self._closed:
                self._changed.wait_for(is_due)
                if not self._changed.wait_for(is_gathered, LINGER):
                    self._crowd = self._present
                if turns:
                    break
            if not turns:
                return None
            batch: list[_Piece] = []
            size = 0
            served = []
            for _ in range(min(len(turns), share())):
                pieces = turns.popleft()
                head = pieces[0]
                if batch and (head.work != batch[0].work or size + head.size > BATCH_BYTES):
                    turns.append(pieces)
                    continue
                batch.append(pieces.popleft())
                size += head.size
                served.append(pieces)
            turns.extend(filter(None, served))
            self._waiting -= size
            if not bulk:
                self._urgent += len(batch)
            return batch


def _pieces(work: Work, texts: list[str], workers: int) -> list[_Piece]:
    """Cut a request into batches, and into enough of them to keep every worker busy."""
    sizes = [len(text.encode(errors="replace")) + 8 for text in texts]
    limit = min(BATCH_BYTES, max(sum(sizes) // workers + 200, BATCH_BYTES // 8))
    pieces: list[_Piece] = []
    for text, size in zip(texts, sizes, strict=True):
        if not pieces or pieces[-1].size + size > limit:
            pieces.append(_Piece(work, [], 0))
        pieces[-1].texts.append(text)
        pieces[-1].size += size
    return pieces
