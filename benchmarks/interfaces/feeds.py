"""The features that take in messages, tracks and alerts."""

import json
from importlib import import_module

import httpx2

from benchmarks.interfaces import series, texts
from benchmarks.interfaces.feature import Case, Feature, Ways
from benchmarks.servers import eventually
from stormplan.model.messages import Post

FEEDS = '[[source]]\nname = "sms"\nkind = "webhook"\n'


def _posts(c: Case) -> list[dict[str, str]]:
    return [
        {"id": c.chance.randbytes(8).hex(), "text": text}
        for text in texts.messages(c.chance, c.size)
    ]


def triage(c: Case) -> Ways:
    posts = _posts(c)
    file = c.file("messages.jsonl", "\n".join(map(json.dumps, posts)))
    return Ways(
        call=lambda: c.sp.extractor.triage(post["text"] for post in posts),
        cli=("triage", file, "--json"),
    )


def replay(c: Case) -> Ways:
    """Until each message is in the record, triaged and with its triples."""
    posts, last = _posts(c), c.sp.desk.messages(limit=2000)
    while last and (later := c.sp.desk.messages(after=last[-1].number)):
        last = later
    file = c.file("messages.jsonl", "\n".join(map(json.dumps, posts)))

    def wait() -> None:
        for place in range(start := last[-1].number if last else 0, start + c.size, 20):

            def done(after: int = place) -> bool:
                wanted = min(20, start + c.size - after)
                found = c.sp.desk.messages(after=after, limit=wanted)
                return len(found) == wanted and all(
                    one.completed or not one.triage.informative for one in found
                )

            eventually(done)

    def flow() -> None:
        c.sp.ingest.submit([Post(id=one["id"], text=one["text"]) for one in posts], "replay")
        wait()

    def webhook() -> None:
        up = c.deployment()
        url = up.client.gateway.status().links["webhook"] + "sms"
        token = {"Authorization": f"Bearer {up.secret('webhook-sms')}"}
        httpx2.post(url, json=posts, headers=token, trust_env=False).raise_for_status()
        wait()

    return Ways(flow=flow, cli=("ingest", "replay", file), web=webhook)


def tracks(c: Case) -> Ways:
    file = c.file("ibtracs.csv", series.ibtracs(c.chance, c.size))
    return Ways(
        call=lambda: c.sp.ingest.read_tracks(file.read_bytes(), file.name),
        cli=("track", file, "--json"),
        peer=lambda: import_module("pandas").read_csv(
            file, na_values=" ", parse_dates=["ISO_TIME"]
        ),
    )


def track_map(c: Case) -> Ways:
    """Only the command draws."""
    file = c.file("ibtracs.csv", series.ibtracs(c.chance, 50 * c.size))
    return Ways(cli=("track", file, "--near", "20,130", "--out", c.folder / "map.png"))


def storms(c: Case) -> Ways:
    file = c.file("ibtracs.csv", series.ibtracs(c.chance, 50 * c.size))
    wanted = len(c.sp.desk.storms(past=True)) + c.size

    def wait() -> None:
        eventually(lambda: len(c.sp.desk.storms(past=True)) >= wanted)

    def flow() -> None:
        c.sp.ingest.post_bulletin("track", file.read_bytes(), file.name)
        wait()

    def web() -> None:
        c.console().post("bulletins", file, kind="track")
        wait()

    return Ways(flow=flow, cli=("ingest", "track", file), web=web)


def alerts(c: Case) -> Ways:
    files = [c.file(f"{number}.xml", series.alert(c.chance)) for number in range(c.size)]
    wanted = len(c.sp.desk.alerts()) + c.size

    def wait() -> None:
        eventually(lambda: len(c.sp.desk.alerts()) >= wanted)

    def flow() -> None:
        for file in files:
            c.sp.ingest.post_bulletin("alert", file.read_bytes(), file.name)
        wait()

    def web() -> None:
        for file in files:
            c.console().post("bulletins", file, kind="alert")
        wait()

    return Ways(
        call=lambda: [c.sp.ingest.read_alert(file.read_bytes(), file.name) for file in files],
        cli=("alert", *files, "--json"),
        flow=flow,
        web=web,
    )


FEATURES = (
    Feature("triage", 100, "messages", "extractor", triage),
    Feature("replay", 100, "messages", "ingest,extractor,desk", replay),
    Feature("track", 2000, "fixes", "ingest", tracks, peer="pandas, cells alone"),
    Feature("track map", 2, "storms", "ingest", track_map),
    Feature("ingest track", 3, "storms", "ingest,desk", storms),
    Feature("alert", 10, "CAP files", "ingest,desk", alerts),
)
