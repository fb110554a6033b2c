"""The ingest service's calls and subjects."""

from stormplan_ingest.service.messages import MessageCalls


class IngestService(MessageCalls):
    pass
