"""Jobs on the bus: sending them, and taking their results unless these are stale."""

import logging
from collections.abc import Sequence

import sqlalchemy as sa
from google.protobuf.message import DecodeError, Message

from stormplan.convert import from_proto, to_proto
from stormplan.errors import StormplanError, Unavailable
from stormplan.model.desk.record import Job
from stormplan.model.reading import Reading
from stormplan.model.review import Review
from stormplan.model.situation import Declaration, Situation
from stormplan.service import Delivery, Outgoing, background, consumes
from stormplan.v1 import bus_pb2, compiler_pb2, flow_pb2, planner_pb2, situation_pb2
from stormplan_desk import amendments, documents, incidents, packing, plans, reviews
from stormplan_desk.record import answers, feed, jobs, outbox
from stormplan_desk.record.database import Write, now
from stormplan_desk.service.documents import review_message
from stormplan_desk.service.part import Part
from stormplan_desk.service.reports import fail_report

log = logging.getLogger(__name__)


def _read(db: sa.Connection, job: Job, ticket: flow_pb2.Ticket) -> Message:
    name, data = documents.file(db, job.document)
    return flow_pb2.ReadJob(ticket=ticket, name=name, data=data)


def _level(db: sa.Connection, job: Job, ticket: flow_pb2.Ticket) -> Message:
    situation = Situation(declarations=(Declaration(level=job.level, hazard=job.hazard),))
    return compiler_pb2.CompileJob(
        ticket=ticket,
        review=review_message(db, job.document, job.revision),
        situation=to_proto(situation_pb2.Situation, situation),
    )


def _replan(db: sa.Connection, job: Job, ticket: flow_pb2.Ticket) -> Message:
    """Ask from the incident as it is now, so that one job covers every tick made so far."""
    incident = incidents.get(db, job.incident)
    ticket.revision, ticket.drill = incident.revision, incident.drill
    situation = amendments.for_planning(db, incident, now())
    message = compiler_pb2.CompileJob(
        ticket=ticket,
        review=review_message(db, job.document, incident.version),
        situation=to_proto(situation_pb2.Situation, situation),
        zone=incident.zone,
    )
    if previous := plans.previous(db, incident.id):
        message.previous.ParseFromString(previous)
    return message


KINDS = {
    "read": ("documents", "extractor", _read),
    "level": ("reviews", "compiler", _level),
    "replan": ("reviews", "compiler", _replan),
}
"""For each kind of job: its subject, the service that takes it, and what makes its message."""

WORKERS = {
    "documents": "extractor",
    "triples": "desk",
    "reviews": "compiler",
    "domains": "planner",
    "plans": "desk",
}
"""For each subject whose messages bear a ticket, the service whose failure fails the job."""


class Flows(Part):
    def warm(self) -> None:
        """Send again what was in flight, in case the bus lost it; it drops a recent repeat."""
        super().warm()
        with self.writing() as write:
            for job in jobs.listed(write.db, state="running"):
                jobs.move(write, job, state="queued")

    def counts(self) -> dict[str, int]:
        with self.record.read() as db:
            tally = jobs.tally(db)
        return super().counts() | {f"jobs.{state}": count for state, count in tally.items()}

    @background(every=1.0)
    def send_job(self) -> bool:
        with self.record.read() as db:
            if (found := jobs.next_to_send(db)) is None:
                return False
        job, trace = found
        subject, service, build = KINDS[job.kind]
        about = {name: getattr(job, name) for name in ("document", "incident", "hazard", "level")}
        ticket = flow_pb2.Ticket(job=job.id, revision=job.revision, **about)
        try:
            with self.record.read() as db:
                message = build(db, job, ticket)
            id = f"{job.id}-{ticket.revision}"
            self.context.bus.publish([Outgoing(subject, message, id, trace=trace)])
        except Unavailable as error:
            if job.reason != str(error):
                with self.record.write("desk") as write:
                    if _queued(write, job):
                        jobs.move(write, job, reason=str(error), since=job.since)
            raise
        except Exception as error:
            log.exception("job %s could not be sent", job.id)
            with self.record.write("desk") as write:
                if _queued(write, job):
                    reason = str(error) if isinstance(error, StormplanError) else repr(error)
                    jobs.fail(write, job, "desk", reason)
            return True
        with self.record.write("desk") as write:
            if _queued(write, job):
                jobs.move(write, job, state="running", service=service)
        return True

    @background(every=1.0)
    def relay(self) -> bool:
        return outbox.relay(self.record, self.context.bus)

    @background(every=30, woken=False)
    def tidy(self) -> None:
        with self.writing() as write:
            for job in jobs.unanswered(write):
                minutes = jobs.PATIENCE.seconds // 60
                reason = f"no answer in {minutes} minutes; one that comes later is still taken"
                _fail(write, job, job.revision, job.service, reason)
            if self.serving:
                incidents.refresh(write)
            feed.prune(write)
            answers.prune(write)

    @consumes("triples", flow_pb2.ReadResult)
    def on_triples(self, batch: Sequence[Delivery[flow_pb2.ReadResult]]) -> None:
        for result in (delivery.message for delivery in batch):
            review = Review(reading=from_proto(Reading, result.reading))
            with self.writing("extractor") as write:
                if job := jobs.awaited(write.db, result.ticket.job):
                    reviews.start(write, job.document, review)
                    jobs.move(write, job, state="done", service="")

    @consumes("domains", planner_pb2.CompiledTask)
    def on_domains(self, batch: Sequence[Delivery[planner_pb2.CompiledTask]]) -> None:
        for result in (delivery.message for delivery in batch):
            with self.writing() as write:
                if job := jobs.awaited(write.db, result.ticket.job):
                    _store_checklist(write, job, result)
                    if job.state != "failed" or job.service == "compiler":
                        jobs.move(write, job, state="running", service="planner")

    @consumes("plans", planner_pb2.SolvedTask)
    def on_plans(self, batch: Sequence[Delivery[planner_pb2.SolvedTask]]) -> None:
        for result in (delivery.message for delivery in batch):
            task, revision = result.task, result.ticket.revision
            actors = [step.actor for step in (*task.steps, *(w.step for w in task.waiting))]
            packed = task.SerializeToString(), result.plan.SerializeToString()
            with self.writing() as write:
                if job := jobs.awaited(write.db, result.ticket.job):
                    plans.store(write, job, revision, *packed, actors)
                    _store_checklist(write, job, result)
                    jobs.move(write, job, state="done", service="", revision=revision)
                    if job.incident:
                        incidents.catch_up(write, job.incident, revision)

    @consumes("dead", bus_pb2.DeadLetter)
    def on_dead(self, batch: Sequence[Delivery[bus_pb2.DeadLetter]]) -> None:
        for letter in (delivery.message for delivery in batch):
            if letter.subject == "reports":
                with self.writing() as write:
                    fail_report(write, letter)
            if WORKERS.get(letter.subject) != letter.service:
                continue
            try:
                ticket = flow_pb2.Ticketed.FromString(letter.payload).ticket
            except DecodeError:
                continue
            reason = letter.reason.replace("\0", "")
            with self.writing() as write:
                job = jobs.awaited(write.db, ticket.job)
                if job and (job.state, job.reason) != ("failed", reason):
                    _fail(write, job, ticket.revision, letter.service, reason)


def _queued(write: Write, job: Job) -> bool:
    """Whether nothing has replaced or answered the job while it was being sent."""
    return jobs.find(write.db, id=job.id, state="queued") is not None


def _fail(write: Write, job: Job, revision: int, service: str, reason: str) -> None:
    jobs.fail(write, job, service, reason)
    if job.incident:
        incidents.catch_up(write, job.incident, revision)
    elif job.kind == "read":
        feed.announce(write, "document", job.document, document=job.document)


def _store_checklist(
    write: Write, job: Job, result: planner_pb2.CompiledTask | planner_pb2.SolvedTask
) -> None:
    if job.incident:
        incident, task = incidents.get(write.db, job.incident), packing.pack_checklist(result.task)
        plans.store_checklist(write, incident, result.ticket.revision, task)
