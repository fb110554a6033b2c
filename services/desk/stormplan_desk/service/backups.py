"""Taking a backup, restoring one, and resuming what was in flight when it was taken."""

from collections.abc import Iterator
from contextlib import suppress
from threading import Lock

from stormplan.errors import Unavailable
from stormplan.service import Call, Context, background, rpc
from stormplan.v1 import desk_record_pb2 as pb
from stormplan_desk import cases, reports
from stormplan_desk.record import backup, jobs, outbox, outside
from stormplan_desk.record.database import Write
from stormplan_desk.service.part import Part


class BackupCalls(Part):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._handing = Lock()

    @rpc("admin")
    def backup(self, _: pb.BackupRequest, call: Call) -> Iterator[pb.BackupChunk]:
        missing: list[str] = []

        def gather(copy: Write) -> None:
            missing.extend(outside.gather(copy, self.record, self.context.client, self.context.bus))

        for data in backup.take(self.record, gather):
            call.check()
            yield pb.BackupChunk(data=data)
        yield pb.BackupChunk(missing=missing)

    @rpc("admin")
    def restore(self, request: Iterator[pb.BackupChunk], call: Call) -> pb.RestoreResponse:
        chunks = (chunk.data for chunk in request)
        rows = backup.restore(self.record, chunks, call.caller.name, _resume)
        # At once if possible, so that the next message already gets the old pseudonym.
        with suppress(Unavailable):
            self.hand_back()
        self.context.wake()
        return pb.RestoreResponse(rows=rows)

    @background(every=2.0)
    def hand_back(self) -> None:
        # A command in a service's container sees no other service's folder.
        if self.serving or not self.context.setting("nats_url"):
            with self._handing:
                outside.deliver(self.record, self.context.client)

    @background(every=2.0)
    def relay_backlog(self) -> bool:
        return self.serving and outbox.relay(self.record, self.context.bus, outbox.backlog)


def _resume(write: Write) -> None:
    for job in jobs.listed(write.db, unfinished=True):
        if not job.ended:
            jobs.renew(write, job)
    reports.resume(write)
    cases.resume(write)
