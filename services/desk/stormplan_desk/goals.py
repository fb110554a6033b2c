"""What the recognizer makes of each case, and the models that it has deployed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from stormplan.errors import Conflict
from stormplan.model.goals import DriftNotice, StoredModel
from stormplan_desk import limits
from stormplan_desk.record import feed
from stormplan_desk.record.database import Moment, Write, column, matching, metadata

answers = sa.Table(
    "goals",
    metadata,
    column("case", key=True),
    column("incident"),
    column("sequence", sa.BigInteger),
    column("events", sa.BigInteger),
    column("data", sa.LargeBinary),
    sa.Index("goals_incident", "incident"),
)
drifts = sa.Table(
    "drifts",
    metadata,
    column("model", key=True),
    column("feedback", sa.BigInteger, key=True),
    column("kind", key=True),
    column("text"),
    column("at", Moment),
)
models = sa.Table(
    "goal_models",
    metadata,
    column("name", key=True),
    column("revision", sa.BigInteger),
    column("data", sa.LargeBinary),
)


class Answer(NamedTuple):
    case: str
    incident: str
    sequence: int
    events: int
    data: bytes


def store(write: Write, news: Iterable[Answer], notices: Iterable[DriftNotice]) -> None:
    """Keep each case's newest answer; of two that are as new, the later."""
    by_age = sorted(news, key=lambda answer: (answer.sequence, answer.events))
    if newest := {answer.case: answer for answer in by_age}:
        insert = (sqlite if write.db.dialect.name == "sqlite" else postgresql).insert(answers)
        new, age = insert.excluded, ("sequence", "events")
        upsert = insert.on_conflict_do_update(
            index_elements=["case"],
            set_={name: new[name] for name in (*age, "data")},
            where=sa.tuple_(*new[age]) >= sa.tuple_(*answers.c[age]),
        )
        write.db.execute(upsert, [answer._asdict() for answer in newest.values()])
    for incident in sorted({answer.incident for answer in newest.values()}):
        feed.announce(write, "goals", incident=incident)
    for notice in notices:
        write.put(drifts, at=write.at, **asdict(notice))
        feed.announce(write, "goals", notice.model)


def packed(db: sa.Connection, incident: str, cases: Collection[str]) -> Sequence[bytes]:
    query = matching(answers, incident=incident).with_only_columns(answers.c.data)
    if cases:
        query = query.where(answers.c.case.in_(cases))
    return db.scalars(query.order_by(answers.c.case)).all()


def notices(db: sa.Connection, most: int = 100) -> list[DriftNotice]:
    query = sa.select(*drifts.c["model", "feedback", "kind", "text"]).order_by(drifts.c.at.desc())
    return [DriftNotice(**row) for row in db.execute(query.limit(most)).mappings()]


def newer_models(db: sa.Connection, known: Mapping[str, int]) -> list[StoredModel]:
    """Return the named models whose revision is not the one given."""
    query = sa.select(models.c.name, models.c.revision).where(models.c.name.in_(list(known)))
    names = [name for name, revision in db.execute(query) if revision != known[name]]
    query = models.select().where(models.c.name.in_(names)).order_by(models.c.name)
    return [StoredModel(**row) for row in db.execute(query).mappings()] if names else []


def save_models(write: Write, saved: Iterable[StoredModel]) -> None:
    for model in saved:
        limits.text(model.name, "a model's name", 2 * limits.NAME)
        stored = write.db.scalar(sa.select(models.c.revision).filter_by(name=model.name)) or 0
        if model.revision != stored + 1:
            raise Conflict(f"the goal model {model.name} is at revision {stored}; read it again")
        write.put(models, **asdict(model))
