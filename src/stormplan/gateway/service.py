"""The gateway's own calls."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from stormplan import catalog
from stormplan.bus.local import LocalBus
from stormplan.convert import to_proto
from stormplan.errors import BadInput, NotFound, Unavailable
from stormplan.gateway.tokens import Tokens
from stormplan.model.deployment import SERVING
from stormplan.service import Call, Context, Service, background, rpc
from stormplan.v1 import backup_pb2, bus_pb2
from stormplan.v1 import gateway_pb2 as pb

if TYPE_CHECKING:
    from redis import Redis

    from stormplan.bus.dead import DeadLetters, Filed
    from stormplan.bus.jetstream import JetStreamBus


class GatewayService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._tokens = Tokens(context.root)
        self._bus: JetStreamBus | None = None
        if not isinstance(context.bus, LocalBus):
            self._bus = context.bus  # type: ignore[assignment]

    @rpc("viewer")
    def status(self, request: pb.DeploymentStatusRequest, call: Call) -> pb.DeploymentStatus:
        """Everything is asked at once, so the answer takes no longer if much is down."""
        status = pb.DeploymentStatus(services={self.context.name: SERVING})
        counts = Counter({"messages.accepted": 0, "messages.processed": 0, "messages.dead": 0})
        with ThreadPoolExecutor(2) as beside:
            nats = self._bus and beside.submit(self._bus_counts, self._bus)
            redis = self.context.redis and beside.submit(_ping, self.context.redis)
            for name, report in self.context.client.transport.reports().items():
                status.services[name] = report.state
                counts.update(report.counts)
                if call.caller.has("admin"):
                    status.links.update(report.links)
        if nats:
            try:
                counts.update(nats.result())
                status.services["nats"] = SERVING
            except Unavailable as error:
                status.services["nats"] = str(error)
        if redis:
            status.services["redis"] = redis.result()
        status.counts.update(counts)
        return status

    @rpc("admin")
    def create_token(self, request: pb.CreateTokenRequest, call: Call) -> pb.NewToken:
        if request.actors and request.role.lower() == "agency":
            _require_reviewed(request.actors, self.context.client.desk.actors())
        made = self._tokens.create(
            request.name,
            request.role,
            request.actors,
            request.rate if request.HasField("rate") else None,
            request.megabytes if request.HasField("megabytes") else None,
            call.key and f"{call.caller.name}:{call.key}",
        )
        return to_proto(pb.NewToken, made)

    @rpc("admin")
    def list_tokens(self, request: pb.ListTokensRequest, call: Call) -> pb.ListTokensResponse:
        return pb.ListTokensResponse(tokens=[to_proto(pb.Token, t) for t in self._tokens.all()])

    @rpc("admin")
    def revoke_token(self, request: pb.RevokeTokenRequest, call: Call) -> pb.Token:
        return to_proto(pb.Token, self._tokens.revoke(request.name))

    @rpc("admin")
    def admit_tokens(self, request: pb.AdmitTokensRequest, call: Call) -> pb.ListTokensResponse:
        admitted = self._tokens.admit(request.names[:])
        return pb.ListTokensResponse(tokens=[to_proto(pb.Token, token) for token in admitted])

    @rpc("admin")
    def pack(self, _: backup_pb2.PackRequest, call: Call) -> Iterator[backup_pb2.Parcel]:
        yield backup_pb2.Parcel(name="tokens.json", data=self._tokens.pack())

    @rpc("admin")
    def unpack(self, request: Iterator[backup_pb2.Parcel], call: Call) -> backup_pb2.UnpackResponse:
        self._tokens.unpack(b"".join(parcel.data for parcel in request))
        return backup_pb2.UnpackResponse()

    @rpc("officer")
    def list_dead(
        self, request: pb.DeadLetterSelection, call: Call
    ) -> Iterator[bus_pb2.DeadLetter]:
        for filed in self._select(request):
            filed.letter.ClearField("payload")
            yield filed.letter

    @rpc("admin")
    def retry_dead(self, request: pb.DeadLetterSelection, call: Call) -> pb.DeadLetterCount:
        return pb.DeadLetterCount(count=len([*map(self._dead.retry, self._select(request))]))

    @rpc("admin")
    def drop_dead(self, request: pb.DeadLetterSelection, call: Call) -> pb.DeadLetterCount:
        return pb.DeadLetterCount(count=len([*map(self._dead.drop, self._select(request))]))

    @background(every=10)
    def measure_lag(self) -> None:
        if self._bus and self._bus.connection.connected:
            with suppress(Unavailable):
                self._bus_counts(self._bus)

    @background(every=300)
    def sweep(self) -> None:
        if self._bus and self._bus.connection.connected:
            self._bus.sweep()

    def _bus_counts(self, bus: "JetStreamBus") -> Counter[str]:
        """Count what waits and what is dead, for the status and for Prometheus."""
        from stormplan import telemetry

        counts: Counter[str] = Counter()
        for (subject, service), lag in bus.lags().items():
            telemetry.LAG.labels(subject, service).set(lag)
            counts[f"waiting.{service}/{subject}"] = lag
        dead = bus.dead.counts()
        telemetry.DEAD_LETTERS.set(dead.total())
        counts.update({f"dead.{subject}": count for subject, count in dead.items()})
        counts["messages.dead"] = dead["messages"]
        return counts

    @property
    def _dead(self) -> "DeadLetters":
        if self._bus is None:
            raise BadInput("only a deployment keeps dead messages; run `up`, or give --server")
        return self._bus.dead

    def _select(self, selection: pb.DeadLetterSelection) -> Iterable["Filed"]:
        subjects = catalog.consumers()
        if selection.subject and selection.subject not in subjects:
            raise BadInput(f"{selection.subject!r} is no subject; use one of {', '.join(subjects)}")
        if selection.all == bool(selection.ids):
            raise BadInput("name the dead messages by id, or ask for all of them")
        if selection.all:
            return self._dead.find(selection.subject)
        found = {id: list(self._dead.find(selection.subject, id)) for id in selection.ids}
        if missing := [id for id, letters in found.items() if not letters]:
            raise NotFound(f"no dead message has the id {missing[0]!r}; see: stormplan dead list")
        return [filed for letters in found.values() for filed in letters]


def _ping(redis: "Redis") -> str:
    from redis import RedisError

    try:
        redis.ping()
    except RedisError as error:
        return f"Redis cannot be used: {error}"
    return SERVING


def _require_reviewed(actors: Iterable[str], reviewed: Iterable[str]) -> None:
    known = list(reviewed)
    for actor in actors:
        if actor not in known:
            alike = difflib.get_close_matches(actor, known, cutoff=0.4)
            hint = f"the nearest are {', '.join(alike)}" if alike else "approve its plan first"
            raise BadInput(f"no approved review names the actor {actor!r}; {hint}")
