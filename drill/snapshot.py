"""The record as the client shows it, without what two right runs need not share.

That is the clock's times, generated ids, and the order in which messages arrived. Times that the
night itself gives (a message's, a fix's, a reading's, the landfall) are kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from hashlib import blake2b
from typing import Any

from stormplan.client import Client
from stormplan.model.desk.documents import Document, StoredPlan
from stormplan.model.desk.incidents import Board, Incident
from stormplan.model.desk.messages import Cluster, StoredMessage
from stormplan.model.desk.record import AuditEntry

Snapshot = dict[str, Any]
PAGE = 2000

_GIVEN = {
    *("StoredMessage.time", "Fix.time", "Storm.issued", "ListedStorm.until", "ControlAdvice.time"),
    *("Situation.landfall", "Situation.passed", "Plan.landfall", "Alert.sent"),
}
_GENERATED = {"Job.id", "Board.cursor", "StoredMessage.number", "StoredMessage.cluster"}
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+]\d\d:\d\d)")
_ID = re.compile(r"\b[0-9a-f]{10,16}\b|\b(?:proposal|clusters) \d+\b")


def snapshot(sp: Client) -> Snapshot:
    """Return the whole record. Nothing may be writing to it."""
    desk, messages = sp.desk, all_messages(sp)
    documents, incidents = desk.documents(), desk.incidents()
    names = _names(sp, documents, incidents)
    members = defaultdict(list)
    for message in sorted(messages, key=_name):
        members[message.cluster].append(_name(message))
        if message.author:
            names.setdefault(message.author, f"<author of {_name(message)}>")
    names |= {f"clusters {number}": f"<cluster of {some[0]}>" for number, some in members.items()}
    proposals = [p for one in incidents for p in desk.proposals(one.id, states=())]
    names |= {f"proposal {p.number}": f"<proposal {p.kind} {p.subject}>" for p in proposals}
    record = {
        "documents": {one.name: _document(sp, one) for one in documents},
        "incidents": {one.name: _incident(sp, one) for one in incidents},
        "jobs": sorted(_Plain(names)(desk.jobs()), key=repr),
        "audit": [_entry(entry) for entry in desk.whole_audit()],
        "messages": {_name(message): message for message in messages},
        "clusters": {
            names[f"clusters {one.number}"]: _cluster(one, members[one.number], names)
            for one in all_clusters(sp)
        },
        "proposals": {
            names[f"proposal {p.number}"]: {
                **_fields(p, "number"),
                "clusters": sorted(names[f"clusters {number}"] for number in p.clusters),
            }
            for p in proposals
        },
        "storms": {one.key: (one, desk.storm(one.key)) for one in desk.storms(past=True)},
        "alerts": desk.alerts(past=True, tests=True),
        "gauges": {one.gauge: one for one in desk.gauge_clones(models=True)},
        "drift": sorted(desk.drift_notices(), key=lambda n: (n.model, n.feedback, n.kind)),
        "feeds": desk.feeds(),
        "actors": desk.actors(),
    }
    plain: Snapshot = _Plain(names)(record)
    return plain


def glance(sp: Client, incident: str) -> Snapshot:
    """Return the parts of the record that later work overwrites."""
    desk, board = sp.desk, sp.desk.board(incident)
    names = {incident: "<incident>", board.incident.document: "<plan>"}
    record = {
        "board": _board(board),
        "plan": _plan(desk.plan(incident)),
        "goals": desk.goals(incident),
        "gauges": desk.gauge_clones(),
        "storms": [desk.storm(one.key) for one in desk.storms()],
    }
    plain: Snapshot = _Plain(names)(record)
    return plain


def differences(want: Any, got: Any, path: str = "") -> Iterator[str]:
    """Yield each place where two snapshots differ."""
    if isinstance(want, list) and isinstance(got, list):
        want, got = dict(enumerate(want)), dict(enumerate(got))
    if isinstance(want, dict) and isinstance(got, dict):
        for key in want | got:
            if key in want and key in got:
                yield from differences(want[key], got[key], f"{path}/{key}")
            else:
                yield f"{path}/{key}: {'missing' if key in want else f'extra: {got[key]!r:.200}'}"
    elif want != got:
        yield f"{path}: {got!r:.200}, not {want!r:.200}"


def all_messages(sp: Client) -> list[StoredMessage]:
    messages: list[StoredMessage] = []
    while page := sp.desk.messages(after=messages[-1].number if messages else 0, limit=PAGE):
        messages += page
    return messages


def all_clusters(sp: Client) -> list[Cluster]:
    clusters: list[Cluster] = []
    while page := sp.desk.clusters(offset=len(clusters), limit=PAGE).clusters:
        clusters += page
    return clusters


def _names(sp: Client, documents: list[Document], incidents: list[Incident]) -> dict[str, str]:
    reports = [report for one in incidents for report in reversed(sp.desk.reports(one.id))]
    names = {report.id: f"<report {number}>" for number, report in enumerate(reports)}
    names |= {document.id: f"<{document.name}>" for document in documents}
    return names | {incident.id: f"<{incident.name}>" for incident in incidents}


def _name(message: StoredMessage) -> str:
    return f"{message.source} {message.time.isoformat()}"


def _document(sp: Client, document: Document) -> dict[str, object]:
    desk, id = sp.desk, document.id
    versions = desk.reviews(id)
    levels = [job for job in desk.jobs(document=id) if job.kind == "level" and job.state == "done"]
    return {
        "document": document,
        "file": desk.file(id),
        "versions": [(one, desk.review(id, one.version)[0]) for one in versions],
        "plans": {
            f"{job.hazard} {job.level}": _plan(desk.level_plan(id, job.level, job.hazard))
            for job in levels
        },
    }


def _incident(sp: Client, incident: Incident) -> dict[str, object]:
    desk, id = sp.desk, incident.id
    goals = desk.goals(id)
    events = desk.case_events(answer.case for answer in goals)
    models = desk.goal_models({event.model: 0 for event in events})
    return {
        "board": _board(desk.board(id)),
        "plan": _plan(desk.plan(id)),
        "reports": desk.reports(id)[::-1],
        "goals": goals,
        "events": events,
        # A model's file holds the generated ids of the feedback that it has had.
        "models": {m.name: (m.revision, sp.recognizer.export(m.name)) for m in models},
    }


def _board(board: Board) -> dict[str, object]:
    """Items and agencies are listed by the times at which they start."""
    items, tallies = {i.step: i for i in board.items}, {t.actor: t.states for t in board.tallies}
    return {**_fields(board), "items": items, "tallies": tallies}


def _plan(stored: StoredPlan) -> dict[str, object]:
    """The clock orders the steps, ends their recurrences, and brings about plans in between."""
    plan = stored.plan
    return {
        **_fields(plan, "critical_path", "differences"),
        "revision": stored.revision,
        "task": stored.task,
        "steps": {one.id: replace(one, occurrences=one.occurrences[:1]) for one in plan.steps},
        "actions": sorted(plan.actions),
    }


def _cluster(cluster: Cluster, members: list[str], names: Mapping[str, str]) -> dict[str, object]:
    """Of equally urgent copies, the first to arrive is the head."""
    triage = cluster.head.triage
    return {
        **_fields(cluster, "number"),
        "head": (triage.informative, triage.urgency, _name(cluster.head) in members),
        "members": members,
        "proposals": sorted(names.get(f"proposal {n}", "") for n in cluster.proposals),
    }


def _entry(entry: AuditEntry) -> AuditEntry:
    if entry.subject in ("landfall", "passed"):
        return entry
    details = {name: _ISO_TIME.sub("<time>", value) for name, value in entry.details.items()}
    return replace(entry, details=details)


def _fields(value: Any, *but: str) -> dict[str, object]:
    """Return a dataclass's fields, with the clock's times and generated ids blanked."""
    found: dict[str, object] = {}
    for name in (field.name for field in fields(value) if field.name not in but):
        part, full = getattr(value, name), f"{type(value).__name__}.{name}"
        if isinstance(part, datetime):
            part = part.isoformat() if full in _GIVEN else "<time>"
        if full not in _GENERATED:
            found[name] = part
    return found


class _Plain:
    """Turns values into what JSON holds, with names in place of ids."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            return _ID.sub(lambda id: self._names.get(id[0], id[0]), value)
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, bytes):
            return blake2b(value, digest_size=16).hexdigest()
        if isinstance(value, list | tuple):
            return [self(part) for part in value]
        if is_dataclass(value):
            value = _fields(value)
        if isinstance(value, Mapping):
            return {self(str(key)): self(part) for key, part in value.items()}
        return str(value)
