"""What every part of the desk's service shares: the database, and writes that happen once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from hashlib import blake2b
from typing import TypeVar

from google.protobuf.message import Message

from stormplan.bus.local import LocalBus
from stormplan.client.compiler import Compiler
from stormplan.convert import to_proto
from stormplan.errors import Overdue, Unavailable
from stormplan.service import Call, Context, Service
from stormplan_desk import limits
from stormplan_desk.record import answers
from stormplan_desk.record.database import Database, Write

M = TypeVar("M", bound=Message)
COMPILE_SECONDS = 30


class Part(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.record = Database(context.setting("database_url") or context.data / "record.db")
        self.deployed = not isinstance(context.bus, LocalBus)
        self.serving = False
        """False in a command's own process, which leaves long work to a server."""

    def warm(self) -> None:
        self.serving = True

    def close(self) -> None:
        self.record.close()

    @contextmanager
    def writing(self, by: str = "desk") -> Iterator[Write]:
        """Give a transaction, and once it has committed, send what it left to be sent."""
        with self.record.write(by) as write:
            yield write
        if write.sends:
            self.context.wake()

    @contextmanager
    def compiler(self, seconds: float = COMPILE_SECONDS) -> Iterator[Compiler]:
        """Give the compiler. One that hangs counts as down, since the desk can do without it."""
        transport = copy(self.context.client.transport)
        if self.deployed:
            transport.timeout = seconds
        try:
            yield Compiler(transport)
        except Overdue:
            raise Unavailable(f"the compiler gave no answer in {seconds:g} s") from None

    def once(
        self, call: Call, request: Message, kind: type[M], act: Callable[[Write], object]
    ) -> M:
        """Answer with the dataclass that `act` returns, or as before if the call's key is known."""
        key, digest = _identity(call, request)
        with self.writing(call.caller.name) as write:
            if key and (answer := answers.find(write.db, write.by, key, digest)) is not None:
                return kind.FromString(answer)
            # A caller who has given up will try again, perhaps without a key.
            call.check()
            result = act(write)
            response = result if isinstance(result, kind) else to_proto(kind, result)
            if key:
                answers.keep(write, key, digest, response.SerializeToString())
        return response

    def answered(self, call: Call, request: Message, kind: type[M]) -> M | None:
        """Return the earlier answer, for a write that has work to do before `once`."""
        key, digest = _identity(call, request)
        with self.record.read() as db:
            answer = answers.find(db, call.caller.name, key, digest) if key else None
        return None if answer is None else kind.FromString(answer)


def _identity(call: Call, request: Message) -> tuple[str, bytes]:
    if not (key := limits.text(call.key, "the idempotency key", needed=False)):
        return "", b""
    digest = blake2b(request.DESCRIPTOR.name.encode(), digest_size=16)
    digest.update(request.SerializeToString(deterministic=True))
    return key, digest.digest()
