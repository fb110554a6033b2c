"""Who may sign in, and who has. Like the tokens, they stay out of the record and its backups."""

import hmac
import json
import re
import secrets
import sqlite3
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from cachetools import TTLCache

from stormplan.caller import Caller
from stormplan.errors import BadInput, Busy, Conflict, Forbidden

SESSION_SECONDS = 7 * 86400
TRIES, PAUSE_SECONDS = 10, 300
# No colon, so that a person cannot pass for a service in the audit log.
_NAME = re.compile(r"\w[\w .@()&/'·-]{0,99}")
# The least that OWASP's Password Storage Cheat Sheet recommends for Argon2id.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_SCHEMA = """
create table if not exists users (name text primary key collate nocase, role, actors, hash);
create table if not exists sessions (digest text primary key, name text collate nocase, until);
create table if not exists settings (name text primary key, value);
pragma user_version = 1;
"""


class Accounts:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._tries: TTLCache[tuple[str, str], int] = TTLCache(100_000, PAUSE_SECONDS)
        self._counting = Lock()
        # A hash takes 19 MB, and anyone may ask for one.
        self._hashing = BoundedSemaphore(4)
        path.touch(mode=0o600)
        with self._open() as db:
            db.executescript(_SCHEMA)
            db.execute("insert or ignore into settings values ('setup', ?)", [new_secret()])

    def setting(self, name: str) -> str:
        with self._open() as db:
            row = db.execute("select value from settings where name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: str, value: str) -> None:
        with self._open() as db:
            db.execute("replace into settings values (?, ?)", [name, value])

    def check_setup(self, code: str) -> None:
        wanted = self.setting("setup")
        if not wanted or not hmac.compare_digest(code.encode(), wanted.encode()):
            raise Forbidden("This link is wrong or has been used. Sign in instead.")

    def set_up(self, code: str, name: str, password: str) -> None:
        """Make the first admin, which uses up the code."""
        self.check_setup(code)
        row = [_name(name), _hash(password)]
        with self._open() as db:
            spend = "update settings set value = '' where name = 'setup' and value = ?"
            if not db.execute(spend, [code]).rowcount:
                raise Forbidden("This link is wrong or has been used. Sign in instead.")
            db.execute("insert into users values (?, 'admin', '[]', ?)", row)

    def users(self) -> list[Caller]:
        with self._open() as db:
            rows = db.execute("select name, role, actors from users order by name")
            return [_caller(row) for row in rows]

    def add(self, user: Caller, password: str) -> None:
        if (user.role == "agency") != bool(user.actors):
            raise BadInput("Choose agencies for the role Agency, and for no other.")
        row = [_name(user.name), user.role, json.dumps(user.actors), _hash(password)]
        with self._open() as db:
            if not db.execute("insert or ignore into users values (?, ?, ?, ?)", row).rowcount:
                raise Conflict("That name is taken. Choose another.")

    def set_password(self, name: str, password: str) -> None:
        """Also sign the user out everywhere."""
        hashed = _hash(password)
        with self._open() as db:
            db.execute("update users set hash = ? where name = ?", [hashed, name])
            db.execute("delete from sessions where name = ?", [name])

    def remove(self, name: str, by: str) -> None:
        with self._open() as db:
            db.execute("delete from users where name = ?", [name])
            db.execute("delete from sessions where name = ?", [name])
            if not db.execute("select 1 from users where name = ?", [by]).fetchone():
                raise BadInput("You cannot remove yourself. Ask another admin.")

    def sign_in(self, name: str, password: str, address: str) -> str:
        """Return a new session's secret. Tries count by address, so none can lock others out."""
        name = _plain(name).strip()
        attempt = address, name.casefold()[:100]
        with self._counting:
            if (tries := self._tries.get(attempt, 0)) >= TRIES:
                raise Busy("Too many wrong passwords. Try again in five minutes.")
            self._tries[attempt] = tries + 1
        with self._open() as db:
            row = db.execute("select name, hash from users where name = ?", [name]).fetchone()
        if not self._hashing.acquire(timeout=1):
            raise Busy("Many people are signing in. Try again shortly.")
        try:
            # An unknown name costs one hash too, so the time taken does not tell it apart.
            if row is None:
                _HASHER.hash(password)
                raise VerificationError
            _HASHER.verify(row[1], _plain(password))
        except VerificationError:
            raise BadInput("The name or the password is wrong.") from None
        finally:
            self._hashing.release()
        with self._counting:
            self._tries.pop(attempt, None)
        secret, now = new_secret(), time.time()
        with self._open() as db:
            db.execute("delete from sessions where until < ?", [now])
            session = [_digest(secret), row[0], now + SESSION_SECONDS]
            db.execute("insert into sessions values (?, ?, ?)", session)
        return secret

    def signed_in(self, secret: str) -> Caller | None:
        query = "select name, role, actors from sessions join users using (name)"
        with self._open() as db:
            found = db.execute(
                f"{query} where digest = ? and until > ?", [_digest(secret), time.time()]
            ).fetchone()
        return _caller(found) if found else None

    def sign_out(self, secret: str) -> None:
        with self._open() as db:
            db.execute("delete from sessions where digest = ?", [_digest(secret)])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
            yield db


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _plain(text: str) -> str:
    """A Chinese keyboard may type full-width letters and digits."""
    return unicodedata.normalize("NFKC", text)


def _name(name: str) -> str:
    if not _NAME.fullmatch(name := _plain(name).strip()):
        raise BadInput("A name has up to 100 letters, digits and spaces.")
    return name


def _hash(password: str) -> str:
    if not 10 <= len(password) <= 1000:
        raise BadInput("A password has 10 to 1,000 characters.")
    return _HASHER.hash(_plain(password))


def _caller(row: Sequence[Any]) -> Caller:
    return Caller(name=row[0], role=row[1], actors=tuple(json.loads(row[2])))
