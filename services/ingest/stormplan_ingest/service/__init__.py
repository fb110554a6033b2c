"""The ingest service's calls and subjects."""

from stormplan_ingest.service.storms import StormCalls


class IngestService(StormCalls):
    pass
