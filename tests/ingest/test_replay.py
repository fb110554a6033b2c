"""Reading files of messages, pacing them, and the feeds file."""

import gzip
import io
import json
import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from stormplan.errors import BadInput
from stormplan.model.messages import Post
from stormplan.tables import rows
from stormplan_ingest import pacing
from stormplan_ingest.feeds import read_feeds
from stormplan_ingest.intake import Channel
from stormplan_ingest.rows import Reader

AT = datetime(2025, 9, 17, 0, 30, tzinfo=UTC)
POSTS = [
    Post(id="1", text="滨海大道积水严重，请市民绕行", time=AT),
    Post(id="2", text='Line one\u2028and "two", too'),
]
ROWS = [
    {"id": 1, "text": POSTS[0].text, "time": "2025-09-17T00:30:00Z", "places": None},
    {"id": "2", "text": POSTS[1].text, "time": None, "event": "x"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
TABLE = f"Export\n\nID;Body;Created At\n1;{POSTS[0].text};17/09/2025 00:30\n2;{POSTS[1].text};\n"


def read(data, **options):
    return list(Reader("in", **options).read(io.BytesIO(data)))


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("gb18030"),
        LINES.replace("2025-09-17T00:30:00Z", "1758069000000").encode(),
        gzip.compress(LINES.encode()),
        json.dumps(ROWS, indent=2).encode(),
        TABLE.encode(),
        TABLE.encode("utf-16"),
    ],
    ids=range(9),
)
def test_a_file_gives_the_same_posts_however_it_was_saved(data):
    assert read(data) == POSTS


def test_lines_keep_their_numbers_across_blocks(monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_BYTES", 50)
    with pytest.raises(BadInput, match="in: line 21, column 2: not JSON"):
        read((LINES * 10 + "{").encode())


def test_a_short_text_with_emoji_is_not_taken_for_gbk():
    text = "Stay safe in Bohol and Cebu🙏🙏 GO★NOW★"
    assert read(json.dumps({"text": text}, ensure_ascii=False).encode())[0].text == text


def test_half_an_emoji_and_nul_do_not_cost_the_message():
    assert read(rb'{"text": "help \ud83d\u0000"}')[0].text == "help \ufffd\ufffd"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n", "the file is empty"),
        (b'{"text": "a"}\n[1]\n', "row 2 is not a JSON object"),
        (b'{"id": 1, "words": "a"}', "row 1 has no text; its keys are id, words"),
        (b'{"text": "a", "time": "01/02/2025"}', "could be day/month or month/day"),
        (b'{"text": "a", "lat": 113.6, "lon": 22.3}', "row 1: 113.6, 22.3 is no latitude"),
        (b'{"id": 1, "deleted": "maybe"}', "neither true nor false"),
        (b'{"deleted": true}', "needs an id or an author"),
        (b'{"text": "' + b"a" * 20_001 + b'"}', "limit of 20,000 characters"),
        (b"[" * 100_000, "nested"),
        (gzip.compress(LINES.encode())[:-20], "cannot be read to its end"),
        (b"id,words\n1,a\n", "no column named text"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_with_its_place(data, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        read(data)


def test_a_file_with_a_fault_sends_nothing(cli, tmp_path):
    (file := tmp_path / "a.jsonl").write_text(LINES * 600 + "oops\n", encoding="utf-8")
    done = cli("ingest", "replay", file, "--data", tmp_path / "data")
    assert (done.returncode, "a.jsonl: line 1201" in done.stderr) == (2, True)
    assert not (tmp_path / "data").exists()


def test_a_trace_is_replayed_as_a_gauges_readings(cli, tmp_path):
    trace = b"Date,Inflow,Storage\n2025-09-01,3,\n2025-09-02,NA,40.5\n"
    assert [r.values for r in read(trace, gauges=True, gauge="dam")] == [
        {"inflow": 3},
        {"storage": 40.5},
    ]
    (file := tmp_path / "dam.csv").write_bytes(trace)
    done = cli("ingest", "replay", file, "--gauge", "dam", "--data", tmp_path, "--json")
    assert json.loads(done.stdout)["readings"] == 2


def paced(seconds, speed=0, rate=0):
    now = [0.0]
    posts = [Post(time=AT + timedelta(seconds=s)) for s in seconds]
    sleep = lambda pause: now.append(now[-1] + pause)  # noqa: E731
    batches = pacing.batches(pacing.schedule(posts, speed, rate, 60), lambda: now[-1], sleep)
    return [(round(now[-1], 3), len(batch)) for batch in batches]


def test_a_replay_keeps_the_files_own_pace_scaled():
    assert paced([0, 0, 20, 10, 30, 86_400], speed=10) == [(0, 2), (2, 2), (3, 1), (63, 1)]
    assert paced([9000, 0, 10], speed=10) == [(0, 2), (1, 1)]
    assert paced([0, 0, 0], rate=2) == [(0, 1), (0.5, 1), (1, 1)]
    assert paced(range(1200)) == [(0, 500), (0, 500), (0, 200)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('kind = "bluesky"\nurl = "wss://a.example"', "needs keywords or accounts"),
        ('kind = "feed"\nurl = "file:///etc/x"', "source 1 feed url: must start with https://"),
        ('kind = "feed"\nurl = "https://u:p@a.example"', "must hold no password"),
        ('kind = "feed"\nurl = "http://a.example"\ntoken_env = "T"', "only over TLS"),
        ('kind = "webhook"\nevry = 1', "evry: there is no such setting"),
        ('kind = "webhook"\nzone = "Mars"', "zone"),
        ('kind = "twitter"', "'bluesky', 'mastodon'"),
        ('kind = "webhook"\n[[source]]\nname = "a"\nkind = "webhook"', "two sources are named a"),
        ("kind = feed", "not TOML"),
    ],
)
def test_a_slip_in_the_feeds_file_is_named(tmp_path, text, cause):
    (file := tmp_path / "feeds.toml").write_text(f'[[source]]\nname = "a"\n{text}\n')
    with pytest.raises(BadInput, match=re.escape(cause)):
        read_feeds(file)


def test_the_manuals_feeds_file_is_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/feeds.md").read_text(encoding="utf-8")
    (file := tmp_path / "feeds.toml").write_bytes(
        re.search(r"(?s)```toml(.*?)```", manual)[1].encode()
    )
    assert len({source.kind for source in read_feeds(file).source}) == 6


def test_the_same_plea_in_the_same_row_of_another_file_is_no_repeat(intake):
    files = (
        b"id,from,text\n1,ann,help",
        b"id,from,text\n1,bo,help",
        b"time,text\n2025-09-17 08:00,help",
        b"time,text\n2025-09-18 08:00,help",
    )
    for accepted in (1, 0):
        for data in files:
            posts = read(data, numbered=True)
            assert intake.submit(Channel("replay", "replay"), posts).accepted == accepted


def test_a_time_without_a_zone_is_the_machines(cli, tmp_path, monkeypatch):
    (file := tmp_path / "sms.csv").write_text("time,text\n2025-09-17 08:30,help")
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "CST-8")
            time.tzset()
            assert cli("ingest", "replay", file, "--data", tmp_path).returncode == 0
    finally:
        time.tzset()
    listed = cli("desk", "messages", 1, "--data", tmp_path, "--json").stdout
    (message,) = json.loads(listed)["messages"]
    assert datetime.fromisoformat(message["time"]) == AT
