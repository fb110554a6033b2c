"""The database: SQLite or PostgreSQL, with one writer at a time and readers that never wait."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from threading import Condition, Lock
from typing import Any

import sqlalchemy as sa

from stormplan.errors import BadInput, Unavailable
from stormplan_desk.record.migrations import migrate

metadata = sa.MetaData()

# With one writer, a check and the write that follows it cannot be raced, and the numbers of the
# log and the feed are in the order of their commits, which a cursor relies on.
_BEGIN_WRITE = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT set_config('lock_timeout', '20s', true),"
    " set_config('idle_in_transaction_session_timeout', '15s', true),"
    " pg_advisory_xact_lock(hashtext('stormplan desk'))",
}
_BEGIN_READ = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}
_CONNECT: dict[str, dict[str, Any]] = {
    "sqlite": {"timeout": 20, "isolation_level": None},
    "postgresql": {"connect_timeout": 5, "tcp_user_timeout": 15_000},
}


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    return secrets.token_hex(5)


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, and PostgreSQL answers in the session's."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def column(name: str, kind: Any = sa.Text, *, key: bool = False, null: bool = False) -> Any:
    """Return a column that has no default and no sequence, so a plain copy restores it."""
    return sa.Column(name, kind, primary_key=key, nullable=null, autoincrement=False)


def matching(table: sa.Table, **values: str) -> sa.Select[*tuple[Any, ...]]:
    """Select the rows that have each of the values that is not empty."""
    return table.select().filter_by(**{name: value for name, value in values.items() if value})


@dataclass
class Write:
    """One transaction, in one person's or service's name."""

    db: sa.Connection
    by: str
    at: datetime = field(default_factory=now)
    sends: bool = False
    """Whether it left work for the relay."""

    def next(self, numbers: sa.Column[int]) -> int:
        return (self.db.scalar(sa.select(sa.func.max(numbers))) or 0) + 1

    def put(self, table: sa.Table, **row: Any) -> None:
        """Insert a row, or replace the given columns of the one that has its key."""
        key = {part.name: row[part.name] for part in table.primary_key}
        if not self.db.execute(table.update().filter_by(**key), row).rowcount:
            self.db.execute(table.insert(), row)


class Database:
    def __init__(self, where: str | Path) -> None:
        self._engine = _engine(where)
        self._dialect = self._engine.dialect.name
        self._writing = Lock()
        self._current = False
        self._committed = Condition()
        self.commits = 0
        """How many writes this process has made."""

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Give the record as it stands at one moment."""
        self._prepare()
        with self._transaction(_BEGIN_READ) as db:
            yield db

    @contextmanager
    def write(self, by: str) -> Iterator[Write]:
        self._prepare()
        # SQLite makes a second writer sleep and poll, where a lock hands over at once.
        with self._writing, self._transaction(_BEGIN_WRITE) as db:
            yield Write(db, by)
        self.signal()

    def scrub(self) -> bool:
        """Empty SQLite's log, which holds pages as they were. False if a reader is in the way."""
        if self._dialect != "sqlite":
            return True
        path = self._engine.url.database or ""
        with self._writing, closing(sqlite3.connect(path, timeout=0.25)) as db:
            try:
                return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            except sqlite3.OperationalError:
                return False

    def signal(self) -> None:
        with self._committed:
            self.commits += 1
            self._committed.notify_all()

    def wait(self, commits: int, timeout: float) -> None:
        """Return once there have been more than `commits`, or after `timeout` seconds."""
        with self._committed:
            self._committed.wait_for(lambda: self.commits > commits, timeout)

    def close(self) -> None:
        self._engine.dispose()

    def _prepare(self) -> None:
        if not self._current:
            with self._writing:
                if not self._current:
                    migrate(
                        lambda: self._transaction(_BEGIN_READ),
                        lambda: self._transaction(_BEGIN_WRITE),
                    )
                    self._current = True

    @contextmanager
    def _transaction(self, begin: dict[str, str]) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(begin[self._dialect])
                yield db
        except sa.exc.TimeoutError as error:
            raise Unavailable("the record's database has no free connection") from error
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            if isinstance(error, sa.exc.DataError):
                raise BadInput(f"the record cannot hold this: {cause}") from error
            if isinstance(error, sa.exc.OperationalError) or error.connection_invalidated:
                raise Unavailable(f"the record's database is unavailable: {cause}") from error
            raise


def _engine(where: str | Path) -> sa.Engine:
    hint = "STORMPLAN_DATABASE_URL must read postgresql://USER:PASSWORD@HOST/NAME"
    try:
        url = sa.URL.create("sqlite", database=str(where)) if isinstance(where, Path) else where
        url = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise BadInput(hint) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    elif not isinstance(where, Path):
        raise BadInput(hint)
    engine = sa.create_engine(
        url,
        connect_args=_CONNECT[url.get_backend_name()],
        hide_parameters=True,
        pool_pre_ping=not isinstance(where, Path),
        pool_size=8,
        max_overflow=24,
        # Each connection in use fills a cache of its own.
        pool_use_lifo=True,
    )
    if isinstance(where, Path):
        where.touch(mode=0o600)
        sa.event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: Any, _: object) -> None:
    # FULL makes a commit survive a power cut, and secure_delete overwrites what is erased.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
