"""Keeps running the sources that the feeds file sets, as that file changes."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from stormplan.errors import BadInput
from stormplan.model.messages import FeedHealth
from stormplan.service import Listener
from stormplan_ingest.feeds import Feeds, Remote, Webhook
from stormplan_ingest.intake import Channel, Intake
from stormplan_ingest.sources.bluesky import BlueskyFollower
from stormplan_ingest.sources.follower import Follower
from stormplan_ingest.sources.health import Health
from stormplan_ingest.sources.mastodon import MastodonFollower
from stormplan_ingest.sources.pollers import FeedPoller, GaugePoller, TrackPoller
from stormplan_ingest.sources.webhook import SHORTEST_TOKEN, Hook, WebhookServer

FOLLOWERS: dict[str, type[Follower[Any]]] = {
    "bluesky": BlueskyFollower,
    "mastodon": MastodonFollower,
    "feed": FeedPoller,
    "track": TrackPoller,
    "gauges": GaugePoller,
}


class Running:
    def __init__(self, intake: Intake, web: Listener, secret: Callable[[str], str]) -> None:
        """`secret` gives the deployment's secret of a name, for a webhook that sets no token."""
        self._intake, self._web, self._secret = intake, web, secret
        self._followers: dict[str, Follower[Any]] = {}
        self._hooks: dict[str, Hook] = {}
        self._fault: FeedHealth | None = None
        self.server: WebhookServer | None = None

    def set_to(self, feeds: Feeds) -> None:
        """Start and stop sources, leaving alone those that are unchanged. All or nothing."""
        channels = {s.name: Channel(s.name, *feeds.origin(s.name)) for s in feeds.source}
        hooks = {
            source.name: self._hook(source, channels[source.name])
            for source in feeds.source
            if isinstance(source, Webhook)
        }
        if hooks and not self.server:
            at = replace(self._web, port=feeds.webhook_port or self._web.port)
            self.server = WebhookServer(at, lambda: self._hooks)
        self._hooks, self._fault = hooks, None
        wanted = {source.name: source for source in feeds.source if isinstance(source, Remote)}
        kept = {
            name: old
            for name, old in self._followers.items()
            if (old.source, old.channel) == (wanted.get(name), channels.get(name))
        }
        _stop([old for name, old in self._followers.items() if name not in kept])
        for name, source in wanted.items():
            if name not in kept:
                kept[name] = FOLLOWERS[source.kind](source, channels[name], self._intake)
                kept[name].thread.start()
        self._followers = kept

    def refuse(self, path: Path, error: BadInput) -> None:
        """Go on as before, and show the file as a source that is down."""
        now = datetime.now(UTC)
        self._fault = FeedHealth(
            name=path.name, kind="file", state="down", since=now, error=str(error), last_error=now
        )

    def health(self) -> list[FeedHealth]:
        parts: list[Follower[Any] | Hook] = [*self._followers.values(), *self._hooks.values()]
        return [part.health.read() for part in parts] + ([self._fault] if self._fault else [])

    def stop_following(self) -> None:
        stopped, self._followers = self._followers, {}
        _stop(list(stopped.values()))

    def close(self) -> None:
        if self.server:
            self.server.close()
        self.stop_following()

    def _hook(self, source: Webhook, channel: Channel) -> Hook:
        token = source.token() or self._secret(f"webhook-{source.name}")
        if len(token) < SHORTEST_TOKEN:
            raise BadInput(f"the token of {source.name} needs {SHORTEST_TOKEN} characters or more")
        old = self._hooks.get(source.name)
        health = old.health if old and old.source == source else Health(source)
        return Hook(source, channel, self._intake, token, health)


def _stop(followers: list[Follower[Any]]) -> None:
    for follower in followers:
        follower.stopping.set()
    for follower in followers:
        # One that waits for a server ends by itself, and stores nothing twice.
        follower.thread.join(1.5)
