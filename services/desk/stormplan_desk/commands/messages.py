"""`stormplan desk messages`, `sort`, `proposals`, `confirm`, `reject`, `erase` and `feeds`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, cast, get_args

import typer

from stormplan.errors import BadInput
from stormplan.model.desk.messages import (
    Cluster,
    ClusterFilter,
    ClusterState,
    Proposal,
    QueueOrder,
    StoredMessage,
)
from stormplan.model.messages import FeedHealth
from stormplan.model.triage import Category
from stormplan_desk.commands.session import IncidentName, Key, Note, Session, Yes, among, command
from stormplan_desk.commands.showing import clock

Numbers = Annotated[list[int], typer.Argument(help="Numbers from `desk proposals`.")]
Categories = Annotated[list[str] | None, typer.Option("--category", help="Any part of its name.")]
Search = Annotated[str, typer.Option(help="Words that one of a cluster's messages holds.")]
Source = Annotated[str, typer.Option(help="Only clusters with a message from this source.")]
Informative = Annotated[
    bool | None, typer.Option("--informative/--uninformative", help="By default both.")
]


@command
def messages(
    session: Session,
    cluster: Annotated[int, typer.Argument(help="Show this cluster's messages instead.")] = 0,
    state: Annotated[list[str] | None, typer.Option(help="By default new and taken.")] = None,
    category: Categories = None,
    search: Search = "",
    source: Source = "",
    informative: Informative = None,
    order: Annotated[QueueOrder, typer.Option(help="What comes first.")] = "urgency",
    offset: Annotated[int, typer.Option(help="Leave out so many.")] = 0,
    limit: Annotated[int, typer.Option(help="Show at most so many.")] = 30,
) -> None:
    if cluster:
        found = session.sp.desk.messages(cluster)
        session.show({"messages": found}, (line for one in found for line in _message(one)))
        return
    states = [among(one, get_args(ClusterState), "state") for one in state or ("new", "taken")]
    chosen = replace(
        _filter(category, search, source, informative), states=cast(Any, tuple(states))
    )
    page = session.sp.desk.clusters(chosen, order=order, offset=offset, limit=limit)
    last = f"{len(page.clusters):,} of {page.total:,} clusters, up to message {page.newest}"
    session.show(page, [*(line for one in page.clusters for line in _cluster(one)), last])


@command
def sort(
    session: Session,
    state: Annotated[ClusterState, typer.Argument(help="What the clusters become.")],
    clusters: Annotated[list[int] | None, typer.Argument(help="Their numbers.")] = None,
    up_to: Annotated[
        int | None, typer.Option(help="Instead, all up to this message that the filters select.")
    ] = None,
    category: Categories = None,
    search: Search = "",
    source: Source = "",
    informative: Informative = None,
    note: Note = "",
    key: Key = "",
) -> None:
    if not clusters and up_to is None:
        raise BadInput("name the clusters, or give --up-to as `desk messages` prints it")
    chosen = _filter(category, search, source, informative)
    chosen = replace(chosen, numbers=tuple(clusters or ()), up_to=up_to)
    if not clusters and state != "new":
        chosen = replace(chosen, states=("new", "taken"))
    changed = session.sp.desk.decide_clusters(chosen, state, note=note, key=key)
    session.show({"clusters": changed}, [f"Now {state}: {len(changed):,}"])


@command
def proposals(
    session: Session,
    incident: IncidentName = "",
    decided: Annotated[bool, typer.Option("--all", help="The decided ones too.")] = False,
) -> None:
    id = session.incident(incident, reading=True).id if incident else ""
    found = session.sp.desk.proposals(id, states=() if decided else ("proposed",))
    session.show({"proposals": found}, [*_proposals(session, found)] or ["Nothing is proposed."])


@command
def confirm(
    session: Session,
    numbers: Numbers,
    name: Annotated[str, typer.Option(help="The plan's own name for what is out.")] = "",
    note: Note = "",
    key: Key = "",
    yes: Yes = False,
) -> None:
    desk = session.sp.desk
    chosen = desk.proposals(numbers=numbers, states=())
    session.confirm("Change the plan?", _proposals(session, chosen), yes)
    desk.decide_proposals(numbers, "confirmed", name=name, note=note, key=key)
    found = desk.proposals(numbers=numbers, states=())
    session.show({"proposals": found}, _proposals(session, found))


@command
def reject(session: Session, numbers: Numbers, note: Note = "", key: Key = "") -> None:
    changed = session.sp.desk.decide_proposals(numbers, "dismissed", note=note, key=key)
    session.show({"proposals": changed}, [f"Now dismissed: {len(changed):,}"])


@command
def erase(
    session: Session,
    message: Annotated[list[int] | None, typer.Option(help="A message's number.")] = None,
    cluster: Annotated[list[int] | None, typer.Option(help="With all its copies.")] = None,
    author: Annotated[list[str] | None, typer.Option(help="A pseudonym.")] = None,
    key: Key = "",
    yes: Yes = False,
) -> None:
    session.confirm("Erase for good?", [], yes)
    count = session.sp.desk.erase(
        messages=message or (), clusters=cluster or (), authors=author or (), key=key
    )
    session.show({"erased": count}, [f"Messages erased: {count:,}"])


@command
def feeds(session: Session) -> None:
    found = session.sp.desk.feeds()
    lines = [line for one in found for line in _feed(one)]
    session.show({"feeds": found}, lines or ["No source is set; see docs/feeds.md."])


def _filter(
    categories: list[str] | None, search: str, source: str, informative: bool | None
) -> ClusterFilter:
    named: Any = tuple(among(one, get_args(Category), "category") for one in categories or ())
    return ClusterFilter(categories=named, text=search, source=source, informative=informative)


def _cluster(one: Cluster) -> Iterator[str]:
    triage = one.head.triage
    parts = [
        f"{one.number}  urgency {triage.urgency:.2f}",
        triage.category.replace("_", " ") if triage.informative else "not informative",
        f"{one.count:,} messages" * (one.count > 1),
        ", ".join(place.text for place in triage.places),
        f"{one.state} by {one.by}" * (one.state != "new"),
        f"proposals {', '.join(map(str, one.proposals))}" * bool(one.proposals),
    ]
    yield "  ".join(filter(None, parts))
    yield f"    > {one.head.text}"


def _message(one: StoredMessage) -> Iterator[str]:
    yield f"{one.number}  {clock(one.time, 'UTC')} UTC  {one.source}  {one.author}".rstrip()
    yield f"    > {one.text}"
    yield from (
        f"    ({t.subject}; {'not ' * t.negated}{t.predicate}; {t.object})" for t in one.triples
    )


def _proposals(session: Session, found: list[Proposal]) -> Iterator[str]:
    names = {one.id: "DRILL " * one.drill + one.name for one in session.sp.desk.incidents()}
    for one in found:
        state = f"{one.state} by {one.by}" if one.by else one.state
        clusters = ", ".join(map(str, one.clusters[:5])) or "none"
        yield f"{one.number}  {one.kind}  {one.statement}  ({state})"
        incident = names.get(one.incident, "no incident")
        yield f"    {incident}; messages: {one.count:,}; clusters: {clusters}"


def _feed(one: FeedHealth) -> Iterator[str]:
    times = {"contact": one.last_contact, "item": one.last_item}
    last = ", ".join(f"last {n} {clock(t, 'UTC') if t else 'never'}" for n, t in times.items())
    state = one.state.upper() if one.alarm else one.state
    yield f"{state}  {one.name} ({one.kind})  {last} (UTC)"
    yield f"    seen {one.seen:,}, accepted {one.accepted:,}, unreadable {one.unreadable:,}"
    yield from (f"    {n}: {t}" for n, t in (("last error", one.error), ("gap", one.gap)) if t)
