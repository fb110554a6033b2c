import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from stormplan.errors import BadInput
from stormplan_desk.commands.session import moment
from tests.desk.harbour import REVIEW, Night, now


@pytest.fixture
def desk(cli, tmp_path, monkeypatch):
    """Run a desk command on a new data folder, and give what it printed."""
    monkeypatch.setenv("STORMPLAN_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        done = cli("desk", *words)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if "--json" in words else done.stdout + done.stderr

    return run


@pytest.fixture
def uploaded(desk, local, tmp_path):
    (tmp_path / "harbour.yaml").write_bytes(local.compiler.export_review(REVIEW, "yaml"))
    return desk("upload", "harbour.yaml", "--json")["id"]


def test_the_whole_night_runs_from_the_terminal(desk, uploaded, cli, tmp_path):
    assert "Unsettled" in desk("approve")
    assert "DRILL" in desk("open", "Haiyan", "--drill", "--zone", "+08:00")
    assert "Nothing was recorded" in desk("declare", "3", "--preview")
    assert "typhoon III: 4 new" in desk("declare", "3")
    assert "1 new" in desk("fact", "tunnel")
    desk("set", "--landfall", "+30h", "--teams", "Police=2")
    steps = {item["duty"]: item["step"] for item in desk("board", "--json")["items"]}
    desk("tick", steps["inspect"], "-m", "no \x1b[2Jcracks")
    assert "reopen it first" in desk("tick", steps["inspect"], status=1)
    desk("block", steps["repair"], "-m", "no crane")
    desk("skip", steps["pump"], "-m", "drained")
    assert "every PT1H (was PT6H)" in desk("declare", "II")

    police = desk("board", "--actor", "police")
    assert "close the bridge" in police and "sail ferries" in police and "sluices" not in police
    handover = desk("handover", "--quotes")
    for said in ("DRILL", "cracks", "no crane", "declared typhoon II", "All due care", "Landfall"):
        assert said in handover
    assert "\x1b" not in handover
    desk("plan", "--out", "out")
    assert "(define (problem" in (tmp_path / "out/problem.pddl").read_text()
    desk("declare", "--end")
    assert re.search("in force are unfinished.*advise incident", desk("close"), re.DOTALL)
    assert "no incident is open" in desk("tick", steps["sign"], status=2)
    assert desk("jobs", "--json") == []

    assert cli("backup", "night.backup").returncode == 0
    assert (tmp_path / "night.backup").stat().st_mode & 0o777 == 0o600
    assert "exists" in cli("backup", "night.backup").stderr
    assert cli("restore", "night.backup", "--data", "new").returncode == 0
    assert desk("log", "--data", "new", "--json")[:-1] == desk("log", "--json")
    old, new = (re.sub("As of .*", "", desk("handover", "--data", at)) for at in ("data", "new"))
    assert new == old


def test_an_edited_file_does_not_undo_corrections_made_since_its_export(desk, uploaded, tmp_path):
    assert "--version 1" in desk("export", "--out", "duties.csv")
    assert "version 2" in desk("correct", "close", "actor=Coast Guard")
    file = tmp_path / "duties.csv"
    file.write_bytes(file.read_bytes().replace(b",Fire Brigade,", b",Army,"))
    assert "--version" in desk("save", "duties.csv", status=2)
    assert "version 3" in desk("save", "duties.csv", "--version", "1")
    assert "may hold edits" in desk("export", "--out", "duties.csv", status=2)
    desk("export", "--out", "duties.csv", "--force")
    assert b",Army," in file.read_bytes() and b",Coast Guard," in file.read_bytes()


def test_commands_give_the_same_against_a_server(cli, server, remote):
    night = Night.open(remote.desk).settle()
    options = ("--server", server, "--incident", night.id, "--json")
    step = night.items()["sign"].step
    assert json.loads(cli("desk", "tick", step, *options).stdout)["state"] == "done"
    assert json.loads(cli("desk", "board", *options).stdout)["items"][-1]["step"] == step


def test_what_is_missing_or_unclear_is_said_in_one_line(desk, cli, tmp_path):
    assert "stormplan desk upload" in desk("approve", status=2)
    assert "stormplan desk open" in desk("board", status=2)
    assert "record is empty" in cli("backup", "empty.backup").stderr
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.7 cut short")
    for _ in range(2):
        assert desk("upload", "torn.pdf", status=2).count("\n") == 1
    assert "say which document" in desk("remove", "torn.pdf", status=2)
    assert "torn.pdf: is not a stormplan backup" in cli("restore", "torn.pdf").stderr


@pytest.mark.parametrize(
    "text",
    [
        "2027-09-08 14:05",
        "2027/9/8 14:05",
        "2027年9月8日 14：05",
        "2027-09-08t06:05z",
        "2027-09-08T15:05:00+09:00",
    ],
)
def test_a_time_is_read_in_the_incidents_zone_however_it_is_typed(text):
    assert moment(text, "Asia/Shanghai") == datetime(2027, 9, 8, 6, 5, tzinfo=UTC)


def test_a_time_of_day_is_the_last_one_or_for_a_landfall_the_next():
    last, following = moment("8:05", "+08:00"), moment("8:05", "+08:00", ahead=True)
    assert last <= now() and following - last == timedelta(days=1)


@pytest.mark.parametrize("text", ["01/02/2027 14:05", "2027-09-08", "25:00", "+9999999999d", ""])
def test_an_unclear_time_is_refused(text):
    with pytest.raises(BadInput, match="is not a time"):
        moment(text, "UTC")


def test_corrections_are_carried_to_a_new_edition(desk, uploaded):
    desk("correct", "close", "actor=Coast Guard")
    desk("correct", "sign", "--delete")
    edition = desk("upload", "harbour.yaml", "--json")["id"]
    assert "version 2" in desk("carry", uploaded, edition)
    assert [version["version"] for version in desk("versions", edition, "--json")] == [1, 2]
    assert {document["duties"] for document in desk("documents", "--json")} == {9}
