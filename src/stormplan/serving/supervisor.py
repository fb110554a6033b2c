"""Child processes that are restarted when they die, and never outlive their parent."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

MAX_LOG_BYTES = 20 << 20
_STEADY_SECONDS = 5
_MAX_DELAY = 4.0
# A guard leads each child's process group. However the parent ends, the guard's input closes.
_GUARD = 'trap "" TERM; read line; kill -TERM 0; sleep 1; kill -KILL 0'


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str],
        log: Path,
        lock: IO[bytes],
        folder: Path | None = None,
    ) -> None:
        """`lock` stays held until the child is gone, even if its parent goes first."""
        self.name = name
        self.log = log
        self._command = command
        self._environment = environment
        self._lock = lock
        self._folder = folder
        self._delay = 0.0
        self._due: float | None = None
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def status(self) -> int | None:
        return self._process.poll()

    def tend(self) -> str:
        """Restart the child if it died, later each time that it dies young; if it was, say why."""
        now = time.monotonic()
        if self._due is None and self.status is not None:
            self._kill_group()
            young = now - self._started < _STEADY_SECONDS
            self._delay = min(max(0.1, 2 * self._delay), _MAX_DELAY) if young else 0.0
            self._due = now + self._delay
        with suppress(OSError):
            if self.log.stat().st_size > MAX_LOG_BYTES:
                shutil.copy(self.log, self.log.with_suffix(".1.log"))
                os.truncate(self.log, 0)
        if self._due is None or now < self._due:
            return ""
        reason = self._killed or f"ended with status {self.status}"
        try:
            self._start()
        except OSError:
            # The host may be out of memory for a moment, which must not end the other children.
            self._kill_group()
            self._due = now + _MAX_DELAY
            return ""
        return reason

    def last_words(self) -> str:
        lines = self.log.read_text(encoding="utf-8", errors="replace").strip().splitlines() or [""]
        with suppress(ValueError, LookupError, TypeError):
            lines[-1] = json.loads(lines[-1])["message"]
        return f"{lines[-1].removeprefix('stormplan: ')} (see {self.log})"

    def send(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def kill(self, reason: str) -> None:
        self._killed = reason
        self.send(signal.SIGKILL)

    def finish(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0.0, deadline - time.monotonic()))
        self._kill_group()

    def _start(self) -> None:
        quiet = subprocess.DEVNULL
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
            process_group=0,
            pass_fds=[self._lock.fileno()],
        )
        with os.fdopen(
            os.open(self.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab"
        ) as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=quiet,
                stdout=log,
                stderr=log,
                cwd=self._folder,
                env=self._environment,
                process_group=self._guard.pid,
                umask=0o077,
            )
        self._started, self._due, self._killed = time.monotonic(), None, ""

    def _kill_group(self) -> None:
        """End what the child left running, such as a solver."""
        if self._guard.returncode is None:
            with self._guard, suppress(ProcessLookupError):
                os.killpg(self._guard.pid, signal.SIGKILL)
        self._process.wait()


def stop(children: Sequence[Child], grace: float) -> None:
    deadline = time.monotonic() + grace
    for child in children:
        child.send(signal.SIGTERM)
    for child in children:
        child.finish(deadline)
