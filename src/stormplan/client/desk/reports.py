"""Agencies' reports, and the advice on them."""

from stormplan.client import Stub
from stormplan.convert import from_proto
from stormplan.model.advice import FiledReport
from stormplan.v1 import desk_reports_pb2 as pb


class Reports(Stub):
    def file_report(self, incident: str, actor: str, text: str, *, key: str = "") -> FiledReport:
        """Store an agency's report; the advice on it follows, with a notice on "reports"."""
        request = pb.FileReportRequest(incident=incident, actor=actor, text=text)
        return from_proto(FiledReport, self._call("FileReport", request, key))

    def reports(self, incident: str, actor: str = "") -> list[FiledReport]:
        """Return an incident's reports, the newest first."""
        response = self._call("ListReports", pb.ListReportsRequest(incident=incident, actor=actor))
        return [from_proto(FiledReport, report) for report in response.reports]
