"""Files as people save or type them give the clean file's result."""

import gzip
import json

import pytest

from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile
from stormplan_cloner.traces import read_traces
from tests.files.readers import READERS, SAMPLES


def samples(kind):
    return [text for other, text in SAMPLES if other == kind]


@pytest.mark.parametrize("text", [samples("track")[0], samples("track")[3]], ids=["atcf", "hurdat"])
@pytest.mark.parametrize("separator", ['";"', '"\t"', '","'])
def test_a_track_that_a_spreadsheet_saved_is_read(text, separator):
    saved = "".join(f'"{line.replace(",", separator)}"\r\n' for line in text.splitlines())
    assert READERS["track"](saved.encode()) == READERS["track"](text.encode())


@pytest.mark.parametrize(("declared", "saved"), [("UTF-8", "gbk"), ("GB2312", "utf-8")])
def test_a_log_is_read_though_an_editor_changed_its_encoding(declared, saved):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + samples("log")[1]
    (case,) = READERS["log"](text.replace("flee", "转移低洼地区居民").encode(saved))
    assert case.goal == "转移低洼地区居民"


def test_yaml_may_be_typed_with_tabs_and_chinese_punctuation():
    (clean,) = samples("review")
    typed = clean.replace("  actor: ", "\tactor：").replace("id: ", "id:\xa0")
    assert READERS["review"](typed.encode()) == READERS["review"](clean.encode())


def test_json_lines_may_have_remarks_and_commas():
    (clean,) = samples("messages")
    typed = "// Exported on Friday\n" + clean.replace("}\n", "},\n")
    assert READERS["messages"](typed.encode()) == READERS["messages"](clean.encode())


def test_triage_reads_what_replay_reads(cli, tmp_path):
    (file := tmp_path / "posts").write_bytes(
        gzip.compress("编号;内容\nm7;桥已封闭\n".encode("gbk"))
    )
    assert json.loads(cli("triage", file, "--json").stdout)["id"] == "m7"


def trace(outcome):
    rows = "".join(f"{n};1\xa0{n:03},5;{outcome if n else 'OK'}\n" for n in range(30))
    return read_traces(ClonerFile(f"force;speed;success\n{rows}".encode()), ["force"])


def test_a_trace_keeps_a_column_with_spaced_thousands_and_knows_a_failure():
    assert trace("Failed").values[1].tolist() == [1, 1001.5]
    assert trace("Failed").success.sum() == 1
    with pytest.raises(BadInput, match='row 3, success: "partly" is neither 1 nor 0'):
        trace("partly")
