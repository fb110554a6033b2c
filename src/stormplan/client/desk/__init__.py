"""The desk's client. A write's `key` makes it safe to send again."""

from stormplan.client.desk.documents import Documents
from stormplan.client.desk.gauges import Gauges
from stormplan.client.desk.goals import Goals
from stormplan.client.desk.incidents import Incidents
from stormplan.client.desk.messages import Messages
from stormplan.client.desk.record import Record
from stormplan.client.desk.reports import Reports
from stormplan.client.desk.storms import Storms


class Desk(Documents, Incidents, Gauges, Goals, Messages, Record, Reports, Storms):
    pass
