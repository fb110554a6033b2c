"""The desk's client. A write's `key` makes it safe to send again."""

from stormplan.client.desk.documents import Documents
from stormplan.client.desk.goals import Goals
from stormplan.client.desk.incidents import Incidents
from stormplan.client.desk.messages import Messages
from stormplan.client.desk.record import Record
from stormplan.client.desk.storms import Storms


class Desk(Documents, Incidents, Goals, Messages, Record, Storms):
    pass
