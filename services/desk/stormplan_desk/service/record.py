"""Calls on jobs, the audit log and the feed."""

from collections.abc import Iterator

from stormplan.convert import to_proto
from stormplan.model.desk.record import Notice
from stormplan.service import Call, rpc
from stormplan.v1 import desk_record_pb2 as pb
from stormplan_desk.record import audit, feed, jobs
from stormplan_desk.service.part import Part


class RecordCalls(Part):
    @rpc("viewer")
    def list_jobs(self, request: pb.ListJobsRequest, call: Call) -> pb.ListJobsResponse:
        about = {"document": request.document, "incident": request.incident}
        with self.record.read() as db:
            listed = jobs.listed(db, unfinished=request.unfinished, **about)
        return pb.ListJobsResponse(jobs=[to_proto(pb.Job, job) for job in listed])

    @rpc("officer")
    def retry_job(self, request: pb.RetryJobRequest, call: Call) -> pb.Job:
        return self.once(call, request, pb.Job, lambda write: jobs.retry(write, request.job))

    @rpc("viewer")
    def list_audit(self, request: pb.ListAuditRequest, call: Call) -> pb.ListAuditResponse:
        about = {name: getattr(request, name) for name in ("document", "incident", "actor")}
        before = request.before if request.HasField("before") else None
        with self.record.read() as db:
            page = audit.page(db, request.after, before, request.limit, **about)
        return pb.ListAuditResponse(entries=[to_proto(pb.AuditEntry, entry) for entry in page])

    @rpc("viewer")
    def watch(self, request: pb.WatchRequest, call: Call) -> Iterator[pb.Notice]:
        def wanted(notice: Notice) -> bool:
            return (
                request.document in ("", notice.document)
                and request.incident in ("", notice.incident)
                and (not request.topics or notice.topic in request.topics)
            )

        cursor = request.cursor if request.HasField("cursor") else None
        for notice in feed.follow(self.record, cursor, wanted, call):
            yield to_proto(pb.Notice, notice)
