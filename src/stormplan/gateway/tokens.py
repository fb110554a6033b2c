"""The tokens of a data folder, kept as hashes in one file that its servers all read."""

import dataclasses
import hashlib
import json
import math
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from stormplan.caller import ROLES
from stormplan.contract import MAX_MESSAGE_BYTES
from stormplan.errors import BadInput, Conflict, NotFound, StormplanError
from stormplan.folder import ADMIN_TOKEN, locked, write_private
from stormplan.model.deployment import NewToken, Token

FORMAT = 1
MAX_MEGABYTES = MAX_MESSAGE_BYTES / 2**20
_LIMITS = {
    "viewer": (200.0, 64.0),
    "agency": (200.0, 64.0),
    "officer": (1000.0, MAX_MEGABYTES),
    "admin": (10_000.0, MAX_MEGABYTES),
}
# No colon, so that a token cannot pass for a service in the audit log.
_NAME = re.compile(r"\w[\w .@()（）&/'-]{0,99}")


def digest(secret: str) -> str:
    """A secret is 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass
class _Entry:
    token: Token
    hash: str
    key: str


class Tokens:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._path = root / "gateway/tokens.json"
        self._seen: tuple[object, dict[str, Token]] = (None, {})

    def valid(self) -> dict[str, Token]:
        """Return the tokens in force by their hashes, reading the file only if it changed."""
        try:
            stat = self._path.stat()
        except FileNotFoundError:
            return {}
        version = (stat.st_ino, stat.st_mtime_ns, stat.st_size)
        seen, tokens = self._seen
        if version != seen:
            tokens = {entry.hash: entry.token for entry in self._read() if not entry.token.revoked}
            self._seen = (version, tokens)
        return tokens

    def all(self) -> list[Token]:
        return [entry.token for entry in self._read()]

    def create(
        self,
        name: str,
        role: str,
        actors: Sequence[str] = (),
        rate: float | None = None,
        megabytes: float | None = None,
        key: str = "",
    ) -> NewToken:
        token = _checked(name.strip(), role.lower(), actors, rate, megabytes)
        secret = f"sp_{secrets.token_hex(32)}"
        with self._editing() as entries:
            for entry in entries:
                old = entry.token
                if key and entry.key == key:
                    if old != dataclasses.replace(token, created=old.created):
                        raise Conflict("this idempotency key made another token, or a revoked one")
                    entry.hash = digest(secret)
                    return NewToken(old, secret)
                if old.name == token.name and not old.revoked:
                    raise Conflict(f"a token named {name} exists; revoke it, or use another name")
            entries.append(_Entry(token, digest(secret), key))
        return NewToken(token, secret)

    def revoke(self, name: str) -> Token:
        with self._editing() as entries:
            entry = next((entry for entry in reversed(entries) if entry.token.name == name), None)
            if entry is None:
                raise NotFound(f"there is no token named {name!r}; see: stormplan token list")
            when = entry.token.revoked or datetime.now(UTC)
            entry.token = dataclasses.replace(entry.token, revoked=when)
            return entry.token

    def admin(self) -> str:
        """Return the secret of the folder's own admin token, making one if none is in force."""
        path = self._root / ADMIN_TOKEN
        with locked(self._root / "run/admin.lock"):
            secret = path.read_text(encoding="utf-8").strip() if path.exists() else ""
            if digest(secret) not in self.valid():
                taken = {token.name for token in self.valid().values()}
                names = ["admin", *(f"admin-{number}" for number in range(2, len(taken) + 2))]
                secret = self.create(next(n for n in names if n not in taken), "admin").secret
                write_private(path, secret)
            return secret

    @contextmanager
    def _editing(self) -> Iterator[list[_Entry]]:
        with locked(self._path.with_suffix(".lock")):
            entries = self._read()
            yield entries
            rows = [dataclasses.asdict(entry) for entry in entries]
            stored = {"format": FORMAT, "tokens": rows}
            write_private(self._path, json.dumps(stored, default=datetime.isoformat, indent=1))

    def _read(self) -> list[_Entry]:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
            return [
                _Entry(_token(row["token"]), row["hash"], row["key"]) for row in stored["tokens"]
            ]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise StormplanError(f"{self._path}: cannot be read: {error}") from error


def _token(row: dict[str, Any]) -> Token:
    times = {
        name: datetime.fromisoformat(row[name]) for name in ("created", "revoked") if row[name]
    }
    values: dict[str, Any] = row | times | {"actors": tuple(row["actors"])}
    return Token(**values)


def _checked(
    name: str, role: str, actors: Sequence[str], rate: float | None, megabytes: float | None
) -> Token:
    if not _NAME.fullmatch(name):
        raise BadInput(f"{name!r} cannot name a token; use up to 100 letters, digits and spaces")
    if role not in ROLES:
        raise BadInput(f"there is no role {role!r}; use one of {', '.join(ROLES)}")
    if role == "agency" and not actors:
        raise BadInput("an agency's token needs the actors that it speaks for; add --actor")
    if role != "agency" and actors:
        raise BadInput(f"actors bind only an agency's token, and this one's role is {role}")
    rate = _LIMITS[role][0] if rate is None else rate
    megabytes = _LIMITS[role][1] if megabytes is None else megabytes
    if not 0 < rate < math.inf:
        raise BadInput(f"the rate is {rate:g}; give calls a second, above 0")
    if not 0 < megabytes <= MAX_MEGABYTES:
        raise BadInput(f"the size is {megabytes:g} MB; give more than 0, up to {MAX_MEGABYTES:g}")
    return Token(
        name=name,
        role=role,
        actors=tuple(dict.fromkeys(actors)),
        rate=rate,
        megabytes=megabytes,
        created=datetime.now(UTC),
    )
