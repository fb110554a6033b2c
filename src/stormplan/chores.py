"""The thread that runs a service's background tasks."""

import logging
import time
from collections.abc import Callable
from threading import Thread

from stormplan.errors import Unavailable
from stormplan.service import Loaded

log = logging.getLogger(__name__)


class Chores:
    def __init__(self, loaded: Loaded) -> None:
        self._context = loaded.context
        self._chores = loaded.chores
        self._thread = Thread(target=self._run, name="chores", daemon=True)
        if self._chores:
            self._thread.start()

    def stop(self, timeout: float | None = None) -> None:
        """End after the work already asked for, so that a short-lived process leaves none."""
        self._context.stopping.set()
        self._context.wake()
        if self._chores:
            self._thread.join(timeout)

    def _run(self) -> None:
        context = self._context
        due = [0.0] * len(self._chores)
        while True:
            woken = context.woken.wait(max(0.0, min(due) - time.monotonic()))
            if woken:
                context.woken.clear()
            more = False
            for index, (chore, run) in enumerate(self._chores):
                if (woken and chore.woken) or due[index] <= time.monotonic():
                    again = _attempt(run)
                    due[index] = 0.0 if again else time.monotonic() + chore.every
                    more |= again
            if context.stopping.is_set() and not more and not context.woken.is_set():
                return


def _attempt(run: Callable[[], object]) -> bool:
    try:
        return run() is True
    except Unavailable as error:
        log.warning("%s must wait: %s", run.__name__, error)
    except Exception:
        log.exception("%s failed", run.__name__)
    return False
