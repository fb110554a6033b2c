"""The one file that sets the sources. Without it nothing connects outward."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from stormplan.errors import BadInput, require_known
from stormplan.folder import read_setting
from stormplan.model.messages import Point
from stormplan.model.plan import machine_zone, zone_named
from stormplan.text import decode
from stormplan_ingest.rows import Reader

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _url(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError(f"must start with {schemes[0]}:// and a host")
        if "@" in parts.netloc:
            raise ValueError("must hold no password; use token_file or token_env")
        return url

    return AfterValidator(check)


def _zone(name: str) -> str:
    try:
        zone_named(name)
    except BadInput as error:
        raise ValueError(str(error)) from None
    return name


WebUrl = Annotated[str, _url("https", "http")]
Seconds = Annotated[float, Field(gt=0, le=30 * 86_400)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Location = tuple[Annotated[float, Field(ge=-90, le=90)], Annotated[float, Field(ge=-180, le=180)]]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(_Table):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]{0,59}$")]
    kind: str
    near: Location | None = None
    quiet_after: Seconds = 3600
    """How long it may bring nothing before that is an alarm."""
    token_file: Path | None = None
    token_env: str | None = None

    @property
    def network(self) -> str:
        """Where its posts' ids and authors are unique."""
        return self.kind if self.kind in ("bluesky", "mastodon") else self.name

    def token(self) -> str | None:
        if self.token_file:
            token = decode(read_setting(self.token_file, "token_file"), str(self.token_file))
        elif self.token_env:
            token = os.environ.get(self.token_env, "")
        else:
            return None
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise BadInput(f"{self.token_file or self.token_env} holds no token")
        return token


class Remote(Source):
    url: WebUrl
    hosts: tuple[Word, ...] = ()
    """Where its redirects, alerts and stream may be, besides its own server."""

    @model_validator(mode="after")
    def _token_travels_encrypted(self) -> Self:
        parts = urlsplit(self.url)
        plain = parts.scheme in ("http", "ws") and parts.hostname not in LOOPBACK
        if plain and (self.token_file or self.token_env):
            raise ValueError("a token is sent only over TLS; use https")
        return self


class Polled(Remote):
    every: Seconds = 60


class Rows(_Table):
    """How a source's rows are read."""

    fields: dict[str, str] = {}
    """Its own name for each of ours, where they differ."""
    zone: Annotated[str, AfterValidator(_zone)] = Field(default_factory=machine_zone)
    """Of times that name none."""
    gauge: str = ""
    """The gauge of rows that name none."""
    within: str = ""
    """Where in a JSON object the list of rows is: "data.items"."""

    def reader(self, name: str, *, gauges: bool) -> Reader:
        return Reader(name, gauges, self.fields, zone_named(self.zone), self.gauge, self.within)


class Bluesky(Remote):
    kind: Literal["bluesky"]
    url: Annotated[str, _url("wss", "ws")]
    keywords: tuple[Word, ...] = ()
    accounts: tuple[Annotated[str, Field(pattern="^did:")], ...] = ()
    languages: tuple[Word, ...] = ()

    @model_validator(mode="after")
    def _is_filtered(self) -> Self:
        if not (self.keywords or self.accounts):
            raise ValueError("needs keywords or accounts, or it would keep all of Bluesky")
        return self


class Mastodon(Polled):
    kind: Literal["mastodon"]
    tags: Annotated[tuple[Word, ...], Field(min_length=1, max_length=40)]


class Feed(Polled):
    kind: Literal["feed"]
    carries: Literal["messages", "alerts"] = "messages"
    quiet_after: Seconds = 7 * 86_400


class Track(Polled):
    kind: Literal["track"]
    every: Seconds = 600
    quiet_after: Seconds = 12 * 3600


class Gauges(Polled, Rows):
    kind: Literal["gauges"]
    every: Seconds = 300
    quiet_after: Seconds = 3 * 3600


class Webhook(Source, Rows):
    kind: Literal["webhook"]
    carries: Literal["messages", "gauges", "alerts"] = "messages"


AnySource = Bluesky | Mastodon | Feed | Track | Gauges | Webhook


class Feeds(_Table):
    format: Literal[1] = 1
    location: Location | None = None
    """The office's, which settles ambiguous place names."""
    webhook_port: Annotated[int, Field(ge=0, le=65_535)] = 0
    source: tuple[Annotated[AnySource, Field(discriminator="kind")], ...] = ()

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [source.name for source in self.source]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two sources are named {twice[0]}")
        return self

    def origin(self, name: str) -> tuple[str, Point | None]:
        """Return the network and the area of what is submitted under a source's name."""
        source = next((source for source in self.source if source.name == name), None)
        return (source.network, source.near or self.location) if source else (name, self.location)


def read_feeds(path: Path) -> Feeds:
    try:
        table = tomllib.loads(decode(read_setting(path, "the feeds file"), str(path)))
        require_known(table.get("format"), 1, path)
        return Feeds.model_validate(table)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: not TOML: {error}") from None
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = [str(part + 1 if isinstance(part, int) else part) for part in fault["loc"]]
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "there is no such setting"
        raise BadInput(": ".join(filter(None, (str(path), " ".join(place), cause)))) from None
