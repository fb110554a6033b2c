from stormplan.v1 import cloning_pb2 as _cloning_pb2
from stormplan.v1 import desk_documents_pb2 as _desk_documents_pb2
from stormplan.v1 import desk_goals_pb2 as _desk_goals_pb2
from stormplan.v1 import desk_incidents_pb2 as _desk_incidents_pb2
from stormplan.v1 import desk_messages_pb2 as _desk_messages_pb2
from stormplan.v1 import desk_record_pb2 as _desk_record_pb2
from stormplan.v1 import desk_reports_pb2 as _desk_reports_pb2
from stormplan.v1 import desk_storms_pb2 as _desk_storms_pb2
from stormplan.v1 import event_pb2 as _event_pb2
from stormplan.v1 import message_pb2 as _message_pb2
from stormplan.v1 import recognizer_pb2 as _recognizer_pb2
from stormplan.v1 import storm_pb2 as _storm_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
