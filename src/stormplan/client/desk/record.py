"""Jobs, the audit log, the feed of changes, and backups."""

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import BinaryIO

from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.errors import Cancelled
from stormplan.model.desk.record import AuditEntry, Job, Notice
from stormplan.v1 import desk_record_pb2 as pb

CHUNK_BYTES = 1 << 20


class Record(Stub):
    def jobs(
        self, *, document: str = "", incident: str = "", unfinished: bool = False
    ) -> list[Job]:
        """Return the latest job for each document, level and incident."""
        request = pb.ListJobsRequest(document=document, incident=incident, unfinished=unfinished)
        return [from_proto(Job, job) for job in self._call("ListJobs", request).jobs]

    def retry(self, job: str, *, key: str = "") -> Job:
        return from_proto(Job, self._call("RetryJob", pb.RetryJobRequest(job=job), key))

    def wait(self, *, document: str = "", incident: str = "", timeout: float = 600) -> list[Job]:
        """Wait until the jobs have ended, and return those that failed."""
        deadline = time.monotonic() + timeout
        with closing(self.watch(document=document, incident=incident, topics=["job"])) as notices:
            for _ in notices:
                jobs = self.jobs(document=document, incident=incident, unfinished=True)
                if not (left := [job for job in jobs if not job.ended]):
                    return jobs
                if time.monotonic() > deadline:
                    why = left[0].reason or f"the {left[0].service or 'desk'} has not answered"
                    raise Cancelled(f"still at work after {timeout:g} s: {why}")
        raise Cancelled("the desk stopped before its jobs ended; they resume when it starts")

    def audit(
        self,
        *,
        document: str = "",
        incident: str = "",
        actor: str = "",
        after: int = 0,
        before: int | None = None,
        limit: int = 0,
    ) -> list[AuditEntry]:
        """Return up to 5,000 entries: the oldest after `after`, or the newest before `before`."""
        request = pb.ListAuditRequest(
            document=document,
            incident=incident,
            actor=actor,
            after=after,
            before=before,
            limit=limit,
        )
        return [from_proto(AuditEntry, entry) for entry in self._call("ListAudit", request).entries]

    def whole_audit(
        self, *, document: str = "", incident: str = "", actor: str = ""
    ) -> Iterator[AuditEntry]:
        after = 0
        while page := self.audit(document=document, incident=incident, actor=actor, after=after):
            yield from page
            after = page[-1].number

    def watch(
        self,
        cursor: int | None = None,
        *,
        document: str = "",
        incident: str = "",
        topics: Iterable[str] = (),
    ) -> Generator[Notice, None, None]:
        """Yield a notice of each change after `cursor`, or from now on, until closed."""
        request = pb.WatchRequest(
            cursor=cursor, document=document, incident=incident, topics=topics
        )
        with closing(self._stream("Watch", request)) as notices:
            for notice in notices:
                yield from_proto(Notice, notice)

    def backup(self, file: BinaryIO) -> list[str]:
        """Write a backup, and return what it lacks because a service could not be reached."""
        missing: list[str] = []
        for chunk in self._stream("Backup", pb.BackupRequest()):
            file.write(chunk.data)
            missing += chunk.missing
        return missing

    def restore(self, file: BinaryIO) -> dict[str, int]:
        """Fill an empty record from a backup, and return how many rows each table got."""
        chunks = (pb.BackupChunk(data=data) for data in iter(lambda: file.read(CHUNK_BYTES), b""))
        return dict(sorted(self._call("Restore", chunks).rows.items()))
