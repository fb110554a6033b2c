"""What the service remembers: digests of what it has passed on, and its sources' cursors.

It holds no text. Without it a network's deletions are not recognised, so backups hold it.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from stormplan.errors import Unavailable, require_known
from stormplan.model.messages import ORIGIN_DIGITS

FORMAT = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS messages (number INTEGER PRIMARY KEY, key BLOB UNIQUE);
CREATE TABLE IF NOT EXISTS deleted (origin TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS authors (pseudonym TEXT PRIMARY KEY, at REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cursors (source TEXT PRIMARY KEY, cursor TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS statuses (
    source TEXT, id TEXT, origin TEXT, at REAL, checked REAL, PRIMARY KEY (source, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS milestones (messages INTEGER PRIMARY KEY, at REAL);
PRAGMA user_version = {FORMAT};
"""


class Ledger:
    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._path = path
        self._db = sqlite3.connect(path, timeout=20, check_same_thread=False)
        self._lock = Lock()
        with self._open() as db:
            require_known(db.execute("PRAGMA user_version").fetchone()[0], FORMAT, path)
            db.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def accepted(self) -> int:
        return self._column("SELECT max(number) FROM messages")[0] or 0

    def add(self, keys: Iterable[str], authors: Iterable[str]) -> int:
        """Note messages that are on the bus, and return how many are new."""
        now = time.time()
        with self._open() as db:
            rows = [(author, now) for author in authors]
            db.executemany("INSERT OR REPLACE INTO authors VALUES (?, ?)", rows)
            packed = [(bytes.fromhex(key),) for key in keys]
            return db.executemany("INSERT OR IGNORE INTO messages(key) VALUES (?)", packed).rowcount

    def known(self, keys: Collection[str]) -> set[str]:
        query = "SELECT lower(hex(key)) FROM messages WHERE key IN ({})"
        return self._among(query, [bytes.fromhex(key) for key in keys])

    def known_authors(self, pseudonyms: Collection[str]) -> set[str]:
        return self._among("SELECT pseudonym FROM authors WHERE pseudonym IN ({})", pseudonyms)

    def versions(self, origin: str) -> list[str]:
        """Return the keys of a post's texts."""
        low = bytes.fromhex(origin)
        query = "SELECT lower(hex(key)) FROM messages WHERE key BETWEEN ? AND ?"
        return self._column(query, low, low + b"\xff" * ORIGIN_DIGITS)

    def deleted(self, origins: Collection[str]) -> set[str]:
        return self._among("SELECT origin FROM deleted WHERE origin IN ({})", origins)

    def delete(self, origins: Iterable[str]) -> None:
        with self._open() as db:
            db.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(origins))

    def cursor(self, source: str) -> Any:
        found = self._column("SELECT cursor FROM cursors WHERE source = ?", source)
        return json.loads(found[0]) if found else None

    def advance(self, source: str, cursor: object) -> None:
        self._column("INSERT OR REPLACE INTO cursors VALUES (?, ?)", source, json.dumps(cursor))

    def watch(self, source: str, origins: dict[str, str]) -> None:
        """Keep the ids that one Mastodon server has for posts, since its deletions bear no more."""
        now = time.time()
        rows = [(source, id, origin, now, now) for id, origin in origins.items()]
        with self._open() as db:
            db.executemany("INSERT OR IGNORE INTO statuses VALUES (?, ?, ?, ?, ?)", rows)

    def watched(self, source: str, id: str) -> list[str]:
        return self._column("SELECT origin FROM statuses WHERE source = ? AND id = ?", source, id)

    def unwatch(self, source: str, id: str) -> None:
        self._column("DELETE FROM statuses WHERE source = ? AND id = ?", source, id)

    def to_check(self, source: str, count: int) -> list[str]:
        """Return the ids that have gone unchecked longest, and count them as checked."""
        query = (
            "UPDATE statuses SET checked = ?1 WHERE source = ?2 AND id IN"
            " (SELECT id FROM statuses WHERE source = ?2 ORDER BY checked LIMIT ?3) RETURNING id"
        )
        return self._column(query, time.time(), source, count)

    def forget(self, before: float) -> None:
        """Drop what is known of messages that the desk has dropped. The last keeps the count."""
        last = self.accepted()
        with self._open() as db:
            db.execute("INSERT OR IGNORE INTO milestones VALUES (?, ?)", (last, time.time()))
            passed = "SELECT max(messages) FROM milestones WHERE at < ?"
            db.execute(
                f"DELETE FROM messages WHERE number <= min(({passed}), ?)", (before, last - 1)
            )
            db.execute("DELETE FROM milestones WHERE at < ?", (before,))
            db.execute("DELETE FROM authors WHERE at < ?", (before,))
            db.execute("DELETE FROM statuses WHERE at < ?", (before,))

    def copy_to(self, path: Path) -> None:
        """A connection of its own, so that messages come in meanwhile."""
        try:
            with closing(sqlite3.connect(self._path, timeout=20)) as db:
                db.execute("VACUUM INTO ?", (str(path),))
        except sqlite3.OperationalError as error:
            raise Unavailable(f"the ingest service's ledger cannot be copied: {error}") from error

    def replace_with(self, path: Path) -> list[str]:
        """Go back to a copy, so that what came after it is taken again; but keep all deletions.

        Return those that the copy lacks.
        """
        Ledger(path).close()
        self._column("ATTACH ? AS copy", str(path))
        try:
            later = self._column(
                "SELECT origin FROM main.deleted EXCEPT SELECT * FROM copy.deleted"
            )
            with self._open() as db:
                db.execute("INSERT OR IGNORE INTO main.deleted SELECT * FROM copy.deleted")
                for table in ("messages", "authors", "cursors", "statuses", "milestones"):
                    db.execute(f"DELETE FROM main.{table}")
                    db.execute(f"INSERT INTO main.{table} SELECT * FROM copy.{table}")
        finally:
            self._column("DETACH copy")
        return later

    def _among(self, query: str, values: Collection[object]) -> set[str]:
        if not values:
            return set()
        return set(self._column(query.format(",".join("?" * len(values))), *values))

    def _column(self, query: str, *values: object) -> list[Any]:
        with self._open() as db:
            return [row[0] for row in db.execute(query, values)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.OperationalError as error:
            raise Unavailable(f"the ingest service's ledger is unavailable: {error}") from error
