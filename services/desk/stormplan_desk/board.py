"""An incident's board, and the handover to the next shift."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from stormplan.model.desk.incidents import Board, Handover
from stormplan_desk import documents, incidents, marks, plans
from stormplan_desk.checklist import View, tallies
from stormplan_desk.record import audit, feed, jobs
from stormplan_desk.record.database import now


def board(
    db: sa.Connection, id: str, actors: Collection[str] = (), steps: Collection[str] = ()
) -> Board:
    incident, checklist = incidents.get(db, id), plans.checklist(db, id)
    at, task = incident.closed or now(), checklist.task
    items = View(checklist, incident, marks.by_step(db, id), at).items()
    return Board(
        incident=incident,
        language=documents.get(db, incident.document).language,
        items=tuple(
            item
            for item in items
            if (not actors or item.actor in actors or item.state == "forbidden")
            and (not steps or item.step in steps)
        ),
        tallies=tallies(items),
        later=task.later,
        unread=task.unread,
        warnings=task.warnings,
        stale=plans.is_stale(db, id),
        job=jobs.find(db, target=id),
        cursor=feed.head(db),
        at=at,
    )


def handover(db: sa.Connection, id: str, since: datetime | None) -> Handover:
    whole = board(db, id)
    incident = whole.incident
    return Handover(
        board=whole,
        document=documents.get(db, incident.document),
        entries=tuple(audit.since(db, incident, since or incident.opened)),
    )
