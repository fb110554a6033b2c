"""The queue of public messages, what they propose, their erasure, and the feeds' health."""

from collections.abc import Iterable

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.desk.messages import (
    ClusterFilter,
    ClusterQueue,
    ClusterState,
    Proposal,
    ProposalState,
    QueueOrder,
    StoredMessage,
)
from stormplan.model.messages import FeedHealth
from stormplan.v1 import desk_messages_pb2 as pb


class Messages(Stub):
    def clusters(
        self,
        filter: ClusterFilter | None = None,
        *,
        order: QueueOrder = "urgency",
        offset: int = 0,
        limit: int = 50,
    ) -> ClusterQueue:
        """Return a page of the queue, of at most 2,000 clusters."""
        chosen = to_proto(pb.ClusterFilter, filter or ClusterFilter())
        request = pb.ListClustersRequest(filter=chosen, order=order, offset=offset, limit=limit)
        return from_proto(ClusterQueue, self._call("ListClusters", request))

    def messages(
        self, cluster: int = 0, *, after: int = 0, limit: int = 2000
    ) -> list[StoredMessage]:
        """Return a cluster's messages, or everyone's, in the order in which they were stored."""
        request = pb.ListMessagesRequest(cluster=cluster, after=after, limit=limit)
        found = self._call("ListMessages", request).messages
        return [from_proto(StoredMessage, message) for message in found]

    def decide_clusters(
        self,
        which: ClusterFilter | Iterable[int],
        state: ClusterState,
        *,
        note: str = "",
        key: str = "",
    ) -> list[int]:
        """Take, confirm or dismiss clusters, or make them new again. Return those that changed.

        A filter needs its `up_to`. None of this changes a plan: `decide_proposals` does.
        """
        if not isinstance(which, ClusterFilter):
            which = ClusterFilter(numbers=tuple(which))
        chosen = to_proto(pb.ClusterFilter, which)
        request = pb.DecideClustersRequest(filter=chosen, state=state, note=note)
        return list(self._call("DecideClusters", request, key).numbers)

    def proposals(
        self,
        incident: str = "",
        *,
        states: Iterable[ProposalState] = ("proposed",),
        numbers: Iterable[int] = (),
    ) -> list[Proposal]:
        """Return up to 2,000 proposals, the most urgent first; by default the open incidents'."""
        request = pb.ListProposalsRequest(incident=incident, states=states, numbers=numbers)
        return [from_proto(Proposal, p) for p in self._call("ListProposals", request).proposals]

    def decide_proposals(
        self,
        numbers: Iterable[int],
        state: ProposalState,
        *,
        name: str = "",
        note: str = "",
        key: str = "",
    ) -> list[int]:
        """Confirm proposals, which replans, or dismiss them: all or none."""
        request = pb.DecideProposalsRequest(numbers=numbers, state=state, name=name, note=note)
        return list(self._call("DecideProposals", request, key).numbers)

    def erase(
        self,
        *,
        messages: Iterable[int] = (),
        clusters: Iterable[int] = (),
        authors: Iterable[str] = (),
        key: str = "",
    ) -> int:
        """Erase messages for good, and return how many. `authors` are pseudonyms."""
        request = pb.EraseRequest(messages=messages, clusters=clusters, authors=authors)
        return int(self._call("Erase", request, key).erased)

    def feeds(self) -> list[FeedHealth]:
        """Return each source's health; all are down while the ingest service is silent."""
        report = self._call("ListFeeds", pb.ListFeedsRequest())
        return [from_proto(FeedHealth, feed) for feed in report.feeds]
