"""Reports out to the advisor, and its advice in."""

from collections.abc import Sequence

from google.protobuf.message import DecodeError

from stormplan.convert import to_proto
from stormplan.model.advice import FiledReport
from stormplan.service import Call, Delivery, consumes, rpc
from stormplan.v1 import advisor_pb2, bus_pb2
from stormplan.v1 import desk_reports_pb2 as pb
from stormplan_desk import reports
from stormplan_desk.record.database import Write
from stormplan_desk.service.gauges import keep_advice
from stormplan_desk.service.part import Part


class ReportCalls(Part):
    def warm(self) -> None:
        super().warm()
        with self.writing() as write:
            reports.resume(write)

    @rpc("agency")
    def file_report(self, request: pb.FileReportRequest, call: Call) -> pb.FiledReport:
        def file(write: Write) -> FiledReport:
            report, exemplar = reports.file(
                write, call.caller, request.incident, request.actor, request.text
            )
            asking = advisor_pb2.AdviseRequest(
                exemplar=to_proto(advisor_pb2.Exemplar, exemplar),
                retellings=[advisor_pb2.Retelling(name=report.actor, text=report.text)],
            )
            job = advisor_pb2.ReportJob(report=report.id, request=asking)
            reports.ask(write, report.id, job.SerializeToString())
            return report

        return self.once(call, request, pb.FiledReport, file)

    @rpc("viewer")
    def list_reports(self, request: pb.ListReportsRequest, call: Call) -> pb.ListReportsResponse:
        with self.record.read() as db:
            rows = reports.listed(db, request.incident, request.actor)
        response = pb.ListReportsResponse()
        for row in rows:
            report = response.reports.add(**{**row, "marking": None})
            if row["marking"]:
                report.marking.ParseFromString(row["marking"])
        return response

    @consumes("advice", advisor_pb2.Advice, batch=256)
    def on_advice(self, batch: Sequence[Delivery[advisor_pb2.Advice]]) -> None:
        keep_advice(self, [one.message.control for one in batch if one.message.control.gauge])
        if answers := [delivery.message for delivery in batch if delivery.message.report]:
            with self.writing() as write:
                for advice in answers:
                    reports.answer(write, advice.report, advice.marking.SerializeToString())


def fail_report(write: Write, letter: bus_pb2.DeadLetter) -> None:
    try:
        report = advisor_pb2.ReportJob.FromString(letter.payload).report
    except DecodeError:
        return
    reports.answer(write, report, failure=letter.reason.replace("\0", ""))
