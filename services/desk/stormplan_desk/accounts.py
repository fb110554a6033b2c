"""Who may sign in to the console, who has, and what the console shows to the public.

A backup holds the users, but no session and no admission. So restored users are held until an
admin lets them in, and a restore cannot revive someone who was removed since.
"""

import hmac
import re
import secrets
import unicodedata
from datetime import timedelta
from hashlib import sha256
from threading import BoundedSemaphore, Lock
from typing import Any

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from cachetools import TTLCache

from stormplan.caller import Caller
from stormplan.errors import BadInput, Busy, Conflict, Forbidden, NotFound
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Database, Moment, Write, column, metadata, now

SESSION_SECONDS = 7 * 86400
TRIES, PAUSE_SECONDS = 10, 300
# No colon, so that a person cannot pass for a service in the audit log.
_NAME = re.compile(r"\w[\w .@()&/'·-]{0,99}")
_PASSING = {"passing": True}

users = sa.Table(
    "users",
    metadata,
    column("login", key=True),
    column("name"),
    column("role"),
    column("actors", sa.JSON),
    column("hash"),
)
admissions = sa.Table("admissions", metadata, column("login", key=True), info=_PASSING)
sessions = sa.Table(
    "sessions",
    metadata,
    column("digest", key=True),
    column("login"),
    column("until", Moment),
    info=_PASSING,
)
settings = sa.Table(
    "console_settings", metadata, column("name", key=True), column("value"), info=_PASSING
)
_ADMITTED = users.c.login.in_(sa.select(admissions.c.login))


class Accounts:
    def __init__(self, record: Database, *, new_admin: bool = False) -> None:
        """There is a setup code while nobody may sign in, or if a `new_admin` is asked for."""
        self._record = record
        self._tries: TTLCache[tuple[str, str], int] = TTLCache(100_000, PAUSE_SECONDS)
        self._counting = Lock()
        # The least that OWASP's Password Storage Cheat Sheet recommends for Argon2id.
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
        # A hash takes 19 MB, and anyone may ask for one.
        self._hashing = BoundedSemaphore(4)
        with record.read() as db:
            wanted = new_admin or not db.scalar(sa.select(sa.exists().select_from(admissions)))
            code = _setting(db, "setup")
        # Most starts write nothing, so a full disk does not keep the console from being read.
        if wanted != bool(code):
            with record.write("desk") as write:
                code = (_setting(write.db, "setup") or new_secret()) if wanted else ""
                write.put(settings, name="setup", value=code)

    def setting(self, name: str) -> str:
        with self._record.read() as db:
            return _setting(db, name)

    def publish(self, incident: str, name: str, guidance: str, by: str) -> None:
        """Choose the public page's incident, or none, and its guidance."""
        with self._record.write(by) as write:
            write.put(settings, name="public", value=incident)
            write.put(settings, name="guidance", value=guidance)
            audit.log(write, "published" if incident else "unpublished", name, note=guidance)
            feed.announce(write, "public")

    def check_setup(self, code: str) -> None:
        with self._record.read() as db:
            _check_setup(db, code)

    def set_up(self, code: str, name: str, password: str) -> None:
        """Make an admin, in place of any user of that name, which uses up the code."""
        self.check_setup(code)
        admin, hashed = Caller(name=_name(name), role="admin"), self._hash(password)
        with self._record.write(admin.name) as write:
            _check_setup(write.db, code)
            write.put(settings, name="setup", value="")
            _store(write, admin, hashed)

    def users(self, *, held: bool = False) -> list[Caller]:
        """Return those who may sign in, or else those who came from a backup and may not yet."""
        query = users.select().where(~_ADMITTED if held else _ADMITTED).order_by(users.c.login)
        with self._record.read() as db:
            return [_caller(row) for row in db.execute(query)]

    def add(self, user: Caller, password: str, by: str) -> None:
        if (user.role == "agency") != bool(user.actors):
            raise BadInput("Choose at least one agency for the role Agency.")
        user = Caller(name=_name(user.name), role=user.role, actors=user.actors)
        hashed = self._hash(password)
        with self._record.write(by) as write:
            if _find(write.db, user.name):
                raise Conflict("That name is taken. Choose another.")
            _store(write, user, hashed)

    def admit(self, names: list[str], by: str) -> None:
        with self._record.write(by) as write:
            for user in [_get(write.db, name) for name in names]:
                write.put(admissions, login=user.login)
                audit.log(write, "admitted", user.name)

    def set_password(self, name: str, password: str, by: str) -> None:
        """Also sign the user out everywhere."""
        hashed = self._hash(password)
        with self._record.write(by) as write:
            user = _get(write.db, name)
            write.put(users, login=user.login, hash=hashed)
            write.db.execute(sessions.delete().filter_by(login=user.login))
            audit.log(write, "set password", user.name)

    def remove(self, name: str, by: str) -> None:
        with self._record.write(by) as write:
            user = _get(write.db, name)
            for table in (users, admissions, sessions):
                write.db.execute(table.delete().filter_by(login=user.login))
            if not _find(write.db, by):
                raise BadInput("You cannot remove yourself. Ask another admin.")
            audit.log(write, "removed user", user.name)

    def sign_in(self, name: str, password: str, address: str) -> str:
        """Return a new session's secret. Tries count by address, so none can lock others out."""
        attempt = address, _login(name)[:100]
        with self._counting:
            if (tries := self._tries.get(attempt, 0)) >= TRIES:
                raise Busy("Too many wrong passwords. Try again in five minutes.")
            self._tries[attempt] = tries + 1
        with self._record.read() as db:
            user = _find(db, name)
        self._verify(user.hash if user else "", password)
        with self._counting:
            self._tries.pop(attempt, None)
        secret = new_secret()
        with self._record.write(name) as write:
            # The password may have been changed while it was being checked.
            still = users.select().filter_by(login=user.login, hash=user.hash).where(_ADMITTED)
            if not write.db.execute(still).first():
                raise Forbidden("This account came from a backup. Ask an admin to let it in.")
            write.db.execute(sessions.delete().where(sessions.c.until < write.at))
            until = write.at + timedelta(seconds=SESSION_SECONDS)
            write.put(sessions, digest=_digest(secret), login=user.login, until=until)
        return secret

    def signed_in(self, secret: str) -> Caller | None:
        query = users.select().join(sessions, sessions.c.login == users.c.login)
        query = query.where(sessions.c.digest == _digest(secret), sessions.c.until > now())
        with self._record.read() as db:
            row = db.execute(query).first()
        return _caller(row) if row else None

    def sign_out(self, secret: str) -> None:
        with self._record.write("desk") as write:
            write.db.execute(sessions.delete().filter_by(digest=_digest(secret)))

    def _hash(self, password: str) -> str:
        if not 10 <= len(password) <= 1000:
            raise BadInput("A password has 10 to 1,000 characters.")
        return self._hasher.hash(_plain(password))

    def _verify(self, hashed: str, password: str) -> None:
        if not self._hashing.acquire(timeout=1):
            raise Busy("Many people are signing in. Try again shortly.")
        try:
            # An unknown name costs one hash too, so the time taken does not tell it apart.
            if not hashed:
                self._hasher.hash(password)
                raise VerificationError
            self._hasher.verify(hashed, _plain(password))
        except VerificationError:
            raise BadInput("The name or the password is wrong.") from None
        finally:
            self._hashing.release()


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def _setting(db: sa.Connection, name: str) -> str:
    return db.scalar(sa.select(settings.c.value).filter_by(name=name)) or ""


def _check_setup(db: sa.Connection, code: str) -> None:
    wanted = _setting(db, "setup")
    if not wanted or not hmac.compare_digest(code.encode(), wanted.encode()):
        raise Forbidden("This link is wrong or has been used. Sign in instead.")


def _store(write: Write, user: Caller, hashed: str) -> None:
    login = _login(user.name)
    write.put(users, login=login, name=user.name, role=user.role, actors=user.actors, hash=hashed)
    write.put(admissions, login=login)
    write.db.execute(sessions.delete().filter_by(login=login))
    details = {"role": user.role, "actors": "; ".join(user.actors)}
    audit.log(write, "added user", user.name, details=details)


def _find(db: sa.Connection, name: str) -> Any:
    login = _login(name)
    return "\0" not in login and db.execute(users.select().filter_by(login=login)).first()


def _get(db: sa.Connection, name: str) -> Any:
    if not (user := _find(db, name)):
        raise NotFound("There is no such user any more. Reload the page.")
    return user


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _plain(text: str) -> str:
    """A Chinese keyboard may type full-width letters and digits."""
    return unicodedata.normalize("NFKC", text)


def _login(name: str) -> str:
    return _plain(name).strip().casefold()


def _name(name: str) -> str:
    if not _NAME.fullmatch(name := _plain(name).strip()):
        raise BadInput("A name has up to 100 letters, digits and spaces.")
    return name


def _caller(row: Any) -> Caller:
    return Caller(name=row.name, role=row.role, actors=tuple(row.actors))
