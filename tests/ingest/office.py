"""Stand-ins for the bus and for triage, so that a test can choose each message's scores."""

from dataclasses import dataclass, field

from stormplan.bus import Outgoing
from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.convert import from_proto, to_proto
from stormplan.errors import Unavailable
from stormplan.model.messages import Bulletin, Erasure, FeedMessage, Post, TriagedMessage
from stormplan.model.triage import NamedPlace, Triage
from stormplan.v1 import message_pb2


@dataclass
class Recorder:
    items: list = field(default_factory=list)
    down: bool = False

    def __call__(self, items):
        if self.down:
            raise Unavailable("the bus is down")
        self.items += items

    def of(self, kind):
        return [item for item in self.items if isinstance(item, kind)]

    @property
    def texts(self):
        return [message.text for message in self.of(FeedMessage)]

    @property
    def bulletins(self):
        return self.of(Bulletin)

    @property
    def erased(self):
        """The texts that an erasure covers."""
        keys = tuple(key for erasure in self.of(Erasure) for key in erasure.keys)
        authors = [author for erasure in self.of(Erasure) for author in erasure.authors]
        held = self.of(FeedMessage)
        return [m.text for m in held if m.key.startswith(keys) or m.author in authors]


class Office:
    """The real ingest service and desk, with the test in the extractor's place."""

    def __init__(self, sp):
        self.sp, self.desk, self.bus = sp, sp.desk, sp.transport.bus
        self.service = sp.transport.service("desk").service
        sp.transport.service("ingest").context.bus = self
        self.held = []
        self._ids = 0

    def publish(self, messages):
        for one in messages:
            if one.subject == "messages":
                self.held.append(from_proto(FeedMessage, one.message))
            else:
                self.bus.publish([one])

    def accept(self, *posts, **options):
        """Return the messages that ingest puts on the bus, and that have not arrived yet."""
        named = []
        for post in posts:
            self._ids += 1
            named.append(Post(id=f"t{self._ids}", text=post) if isinstance(post, str) else post)
        self.sp.ingest.submit(named, "test", **options)
        held, self.held = self.held, []
        return held

    def arrive(self, messages, *, complete=True, triples=(), places=(), **scores):
        scores = {"informative": True, "category": "caution_and_advice", "urgency": 0.5} | scores
        named = tuple(NamedPlace(text=p) if isinstance(p, str) else p for p in places)
        triage = Triage(places=named, **scores)
        triaged = [
            TriagedMessage(message=message, triage=triage, triples=triples, complete=complete)
            for message in messages
        ]
        packed = [to_proto(message_pb2.TriagedMessage, one) for one in triaged]
        self.bus.publish([Outgoing("triaged", message_pb2.TriagedMessages(messages=packed), "")])
        return messages

    def say(self, *posts, **options):
        return self.arrive(self.accept(*posts), **options)

    def desk_of(self, name, role="officer"):
        return Client(self.sp.transport.acting_for(Caller(name=name, role=role))).desk

    def queue(self, *chosen, **options):
        return [(c.head.text, c.count) for c in self.desk.clusters(*chosen, **options).clusters]

    @property
    def counts(self):
        return {name.partition(".")[2]: n for name, n in self.service.counts().items()}

    def files(self):
        """Every byte in the data folder."""
        paths = [path for path in self.sp.transport.root.rglob("*") if path.is_file()]
        return b"".join(path.read_bytes() for path in paths)
