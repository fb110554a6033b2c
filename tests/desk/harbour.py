"""A small plan with one duty of each kind, and an office that runs on it."""

import os
import signal
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from uuid import uuid4

from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.errors import Unavailable
from stormplan.model.duty import Duty
from stormplan.model.reading import Ladder, Reading, Unread
from stormplan.model.review import Order, Review
from stormplan.model.situation import Declaration


def duty(id, level, actor, action, object, **more):
    phase = more.pop("phase", "level" if level else "response")
    quote = f"The {actor} shall {action} {object}."
    return Duty(
        id=id,
        hazard="typhoon",
        level=level,
        actor=actor,
        action=action,
        object=object,
        quote=quote,
        section=level or "1",
        phase=phase,
        **more,
    )


READING = Reading(
    title="Harbour plan",
    ladders=(Ladder(hazard="typhoon", levels=("III", "II")),),
    duties=(
        duty("stock", None, "Welfare Office", "stock", "blankets", phase="preparedness"),
        duty("inspect", "III", "Water Bureau", "inspect", "the sea walls", within="PT2H"),
        duty("repair", "III", "Water Bureau", "repair", "the sluices"),
        duty("sign", "III", "Police", "sign", "the certificate"),
        duty("report", "III", "Weather Bureau", "report", "the wind", every="PT6H"),
        duty("pump", "III", "Fire Brigade", "pump", "the tunnel", condition="if the tunnel floods"),
        duty("sail", "II", "Ferry Company", "sail", "ferries", modality="must_not"),
        duty("hourly", "II", "Weather Bureau", "report", "the wind", every="PT1H"),
        duty("close", "II", "Police", "close", "the bridge"),
        duty("count", None, "Welfare Office", "count", "the losses", phase="recovery"),
    ),
    unread=(Unread(quote="All due care is to be taken.", section="2"),),
)
REVIEW = Review(
    reading=READING,
    orders=(Order(before="inspect", after="repair"), Order(before="repair", after="sign")),
)
WARNED = replace(
    REVIEW,
    reading=replace(
        READING,
        scales=(
            Ladder(hazard="typhoon", levels=("Yellow Warning", "Orange Warning", "Red Warning")),
        ),
        duties=(
            *READING.duties,
            duty("boats", "Yellow Warning", "Harbour Master", "recall", "the boats"),
            duty("schools", "Orange Warning", "Education Bureau", "close", "the schools"),
        ),
    ),
)


def now():
    return datetime.now(UTC)


@dataclass
class Night:
    """One incident, with steps named by their duties' ids."""

    desk: object
    document: str
    id: str

    @classmethod
    def open(cls, desk, level="III", at=None, review=REVIEW, **options):
        document = desk.upload(review, "harbour.md")
        desk.approve(document.id, version=1)
        night = cls(desk, document.id, desk.open_incident(document.id, uuid4().hex, **options).id)
        if level:
            night.amend(Declaration(level=level, at=at))
        return night

    @property
    def revision(self):
        return self.desk.incident(self.id).revision

    def settle(self):
        assert self.desk.wait(document=self.document) == []
        return self

    def amend(self, amendment, **options):
        return self.desk.amend(self.id, amendment, **{"seen": self.revision} | options)

    def items(self):
        return {item.duty: item for item in self.desk.board(self.id).items}

    def states(self):
        return {duty: item.state for duty, item in self.items().items()}

    def mark(self, duty, state="done", by=None, **options):
        options = {"seen": self.revision} | options
        return (by or self.desk).mark(self.id, self.items()[duty].step, state, **options)


@dataclass
class Gate:
    """Stands between the desk and the bus, to hold or refuse what it sends."""

    bus: object
    mode: str = "open"
    sent: list = field(default_factory=list)

    def publish(self, messages):
        messages, mode = list(messages), self.mode
        if mode == "down":
            raise Unavailable("the bus is down")
        self.sent += messages
        if mode == "open":
            self.bus.publish(one for one in messages if one.subject not in ("events", "logs"))

    def unfinished(self, subject):
        return self.bus.unfinished(subject)

    def on(self, subject):
        return [message for message in self.sent if message.subject == subject]


class Office:
    """A record of its own, in process."""

    def __init__(self, sp):
        self.sp, self.desk, self.bus = sp, sp.desk, sp.transport.bus
        loaded = sp.transport.service("desk")
        self.service, self.record = loaded.service, loaded.service.record
        self.gate = loaded.context.bus = Gate(self.bus)

    def desk_of(self, name, role="officer", actors=()):
        caller = Caller(name=name, role=role, actors=tuple(actors))
        return Client(self.sp.transport.acting_for(caller)).desk

    @contextmanager
    def bus_is(self, mode):
        self.gate.mode = mode
        yield
        self.gate.mode = "open"
        self.service.context.wake()


@contextmanager
def paused(deployment, *names):
    """Stop processes from answering. Killed, they would be started again at once."""
    pids = deployment.pause(*names).values()
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)
