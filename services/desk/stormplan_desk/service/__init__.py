"""The desk's calls and subjects: a module for each part of the record."""

from stormplan_desk.service.backups import BackupCalls
from stormplan_desk.service.console import ConsoleHost
from stormplan_desk.service.documents import DocumentCalls
from stormplan_desk.service.flows import Flows
from stormplan_desk.service.gauges import GaugeCalls
from stormplan_desk.service.goals import GoalCalls
from stormplan_desk.service.incidents import IncidentCalls
from stormplan_desk.service.messages import MessageCalls
from stormplan_desk.service.record import RecordCalls
from stormplan_desk.service.reports import ReportCalls
from stormplan_desk.service.storms import StormCalls


class DeskService(
    ConsoleHost,
    MessageCalls,
    DocumentCalls,
    IncidentCalls,
    Flows,
    GaugeCalls,
    GoalCalls,
    ReportCalls,
    StormCalls,
    RecordCalls,
    BackupCalls,
):
    pass
