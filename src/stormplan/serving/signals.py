"""How a command that runs for ever is told to end."""

import signal
from threading import Event, Thread


def stop_on_signals() -> Event:
    stop = Event()
    # Setting an event in a handler could deadlock with the wait that the signal interrupted.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: Thread(target=stop.set).start())
    return stop
