"""The ingest service's calls and subjects."""

from stormplan_ingest.service.backup import BackupCalls
from stormplan_ingest.service.storms import StormCalls


class IngestService(BackupCalls, StormCalls):
    pass
