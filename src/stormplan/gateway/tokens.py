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
from stormplan.errors import BadInput, Conflict, NotFound, StormplanError, require_known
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
            tokens = {
                e.hash: e.token for e in self._read() if not (e.token.revoked or e.token.held)
            }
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

    def pack(self) -> bytes:
        """Return the tokens for a backup; not the folder's own admin's, which each folder makes."""
        path = self._root / ADMIN_TOKEN
        own = digest(path.read_text(encoding="utf-8").strip()) if path.exists() else ""
        return _dump([e for e in self._read() if not e.token.revoked and e.hash != own]).encode()

    def unpack(self, data: bytes) -> None:
        """Hold a backup's tokens, since any of them may have been revoked after it was taken."""
        with self._editing() as entries:
            known = {e.hash for e in entries} | {
                e.token.name for e in entries if not e.token.revoked
            }
            entries += [
                _Entry(dataclasses.replace(entry.token, held=True), entry.hash, "")
                for entry in _load(data, "the backup's tokens")
                if known.isdisjoint((entry.hash, entry.token.name))
            ]

    def admit(self, names: Sequence[str]) -> list[Token]:
        """Put the named held tokens in force, or all of them."""
        with self._editing() as entries:
            held = {e.token.name: e for e in entries if e.token.held and not e.token.revoked}
            if unknown := [name for name in names if name not in held]:
                raise NotFound(f"no token named {unknown[0]!r} is held; see: stormplan token list")
            for name in names or held:
                held[name].token = dataclasses.replace(held[name].token, held=False)
            return [held[name].token for name in names or held]

    def admin(self) -> str:
        """Return the secret of the folder's own admin token, making one if none is in force."""
        path = self._root / ADMIN_TOKEN
        with locked(self._root / "run/admin.lock"):
            secret = path.read_text(encoding="utf-8").strip() if path.exists() else ""
            if digest(secret) not in self.valid():
                taken = {token.name for token in self.all() if not token.revoked}
                names = ["admin", *(f"admin-{number}" for number in range(2, len(taken) + 2))]
                secret = self.create(next(n for n in names if n not in taken), "admin").secret
                write_private(path, secret)
            return secret

    @contextmanager
    def _editing(self) -> Iterator[list[_Entry]]:
        with locked(self._path.with_suffix(".lock")):
            entries = self._read()
            yield entries
            write_private(self._path, _dump(entries))

    def _read(self) -> list[_Entry]:
        try:
            return _load(self._path.read_bytes(), self._path)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise StormplanError(f"{self._path}: cannot be read: {error}") from error


def _dump(entries: Sequence[_Entry]) -> str:
    stored = {"format": FORMAT, "tokens": [dataclasses.asdict(entry) for entry in entries]}
    return json.dumps(stored, default=datetime.isoformat, indent=1)


def _load(data: bytes, name: object) -> list[_Entry]:
    try:
        stored = json.loads(data)
        require_known(stored["format"], FORMAT, name)
        return [_Entry(_token(row["token"]), row["hash"], row["key"]) for row in stored["tokens"]]
    except (ValueError, LookupError, TypeError) as error:
        raise StormplanError(f"{name}: cannot be read: {error}") from error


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
