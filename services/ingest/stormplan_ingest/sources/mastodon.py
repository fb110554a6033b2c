"""Mastodon: tag timelines, which leave no gap, and with a token the stream, which is quicker."""

import json
import time
from datetime import datetime
from typing import Any
from urllib.parse import quote, urlencode

from stormplan.errors import BadInput, Unavailable
from stormplan.model.messages import Post
from stormplan_ingest.feeds import Mastodon
from stormplan_ingest.intake import origin
from stormplan_ingest.sources.follower import MISSHAPEN, Follower
from stormplan_ingest.sources.markup import plain

PAGE = 40
PAGES = 25
"""Of one tag in one round, so that a busy tag does not hold up the others."""
CHECKS = 10
"""Posts read again in each round, since a timeline does not show deletions."""


class MastodonFollower(Follower[Mastodon]):
    def follow(self) -> None:
        self._poll()
        if self.source.token():
            self._stream()
        else:
            self.rest(self.source.every)

    @property
    def _tags(self) -> list[str]:
        return [tag.lstrip("#") for tag in self.source.tags]

    def _poll(self) -> None:
        cursors = self.cursor or {}
        for tag in self._tags:
            for _ in range(PAGES):
                # `since_id` would skip the middle of a burst.
                query = {"limit": PAGE} | ({"min_id": cursors[tag]} if tag in cursors else {})
                page = self._get(f"v1/timelines/tag/{quote(tag, '')}?{urlencode(query)}") or []
                self._take(page[::-1])
                ids = [cursors.get(tag, "0"), *(str(status["id"]) for status in page)]
                was, cursors[tag] = cursors.get(tag), max(ids, key=lambda id: (len(id), id))
                if cursors[tag] == was:
                    break
                self.advance(cursors)
        for id in self.intake.ledger.to_check(self.place, CHECKS):
            if (status := self._get(f"v1/statuses/{quote(id, '')}")) is None:
                self._delete(id)
            elif status.get("edited_at"):
                self._take([status])

    def _stream(self) -> None:
        urls = (self._get("v2/instance") or {}).get("configuration", {}).get("urls", {})
        server = urls.get("streaming") or "ws" + self.source.url.removeprefix("http")
        with self.web.socket(f"{server.rstrip('/')}/api/v1/streaming") as socket:
            for tag in self._tags:
                socket.send(json.dumps({"type": "subscribe", "stream": "hashtag", "tag": tag}))
            self._poll()
            due = time.monotonic() + self.source.every
            while not self.stopping.is_set():
                try:
                    self._on_frame(json.loads(socket.recv(0.25)))
                except TimeoutError:
                    self.health.works()
                except MISSHAPEN as error:
                    self.health.unreadable(f"a frame cannot be read ({type(error).__name__})")
                if time.monotonic() > due:
                    self._poll()
                    self.health.works()
                    due = time.monotonic() + self.source.every

    def _on_frame(self, frame: Any) -> None:
        if "error" in frame:
            raise Unavailable(f"the stream says: {frame['error']}")
        if frame.get("event") in ("update", "status.update"):
            self._take([json.loads(frame["payload"])])
        elif frame.get("event") == "delete":
            self._delete(str(frame["payload"]))

    def _take(self, statuses: list[Any]) -> None:
        posts = {}
        for status in statuses:
            try:
                status = status.get("reblog") or status
                if status.get("visibility", "public") in ("public", "unlisted"):
                    posts[str(status["id"])] = post(status)
            except MISSHAPEN as error:
                self.health.unreadable(f"a status cannot be read ({type(error).__name__})")
        origins = {id: origin(self.channel.network, post.id) for id, post in posts.items()}
        self.intake.ledger.watch(self.place, origins)
        self.take(list(posts.values()), len(statuses))

    def _delete(self, id: str) -> None:
        self.intake.erase(self.intake.ledger.watched(self.place, id))
        self.intake.ledger.unwatch(self.place, id)

    def _get(self, path: str) -> Any:
        """Return None for what Mastodon says is not there; a proxy's page does not say that."""
        answer = self.web.get(f"{self.source.url.rstrip('/')}/api/{path}", also=(404, 410))
        try:
            found = json.loads(answer.body)
        except (ValueError, RecursionError):
            raise BadInput(f"the answer (HTTP {answer.status}) is not Mastodon's") from None
        return found if answer.status == 200 else None


def post(status: Any) -> Post:
    """Two servers give a post different ids, and the same `uri`."""
    account = status["account"]
    text = "\n".join(filter(None, (status.get("spoiler_text"), plain(status["content"]))))
    return Post(
        id=str(status["uri"]),
        text=text,
        time=datetime.fromisoformat(status["created_at"]).astimezone(),
        author=str(account.get("url") or account["acct"]),
        edited=bool(status.get("edited_at")),
    )
