"""The commands, their files and their pages."""

import json
from pathlib import Path

import docx
import pytest
from lxml import html

from stormplan.errors import BadInput
from stormplan_advisor.networks import store
from stormplan_advisor.networks.encoders import Embedder, Entailer

EXAMPLES = Path(__file__).parents[2] / "examples"
STORY = EXAMPLES / "nils.txt"


def rows(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_lines_are_numbered_from_zero_with_the_blank_ones(cli, server, tmp_path):
    (tmp_path / "e").write_text("Close the port.\n\nOpen the shelters.\n")
    (tmp_path / "r").write_text("\nWe opened the shelters.\n")
    (row,) = rows(
        cli("advise", tmp_path / "e", tmp_path / "r", "--lines", "--json", "--server", server)
    )
    assert (row["file"], row["present"], row["links"]) == (str(tmp_path / "r"), [2], [[1, 2]])
    assert row.keys() >= {"grade", "score", "advice", "alert"}


def test_a_folder_is_checked_against_a_plan_however_its_files_were_saved(cli, server, tmp_path):
    text = (EXAMPLES / "haibin-report.txt").read_text("utf-8")
    (tmp_path / "10.txt").write_bytes(text.encode("gbk"))
    (tmp_path / "2.TXT").write_bytes(text.encode("utf-16"))
    document = docx.Document()
    document.add_paragraph(text)
    document.save(tmp_path / "3.docx")
    options = "--actor", "海洋局", "--level", "III", "--json", "--server", server
    found = rows(cli("advise", EXAMPLES / "haibin.md", tmp_path, *options))
    assert [Path(row["file"]).name for row in found] == ["2.TXT", "3.docx", "10.txt"]
    assert len({(row["score"], *row["advice"]) for row in found}) == 1
    assert "尚未完成" in found[0]["advice"][1]
    assert "4.3.2" in found[0]["advice"][1]


def test_the_page_links_both_texts_and_keeps_markup_as_text(cli, server, tmp_path):
    (tmp_path / "r.txt").write_text("Nils refused the offer. <script>[/b]\x1b[2J</script>")
    result = cli("advise", STORY, tmp_path / "r.txt", "--out", tmp_path / "p", "--server", server)
    assert "\x1b[2J" not in result.stdout
    page = html.fromstring((tmp_path / "p").read_text("utf-8"))
    assert not page.xpath("//script")
    assert page.xpath("//li[@id='r1e4']//a/@href") == ["#r1t0"]
    assert page.xpath("//li[@id='r1t0']//a/@href") == ["#r1e4"]


def test_a_grader_is_trained_from_a_table_and_then_used(cli, server, tmp_path):
    sentences = STORY.read_text("utf-8").split(". ")
    table = ["File;Grade"]
    for count in range(1, 13):
        (tmp_path / f"{count}.txt").write_text(". ".join(sentences[:count]))
        table.append(f"{count}.txt;{'Poor' if count < 9 else '良好'}")
    (tmp_path / "grades.csv").write_text("\n".join(table), "utf-8")
    grader, remote = tmp_path / "grader.json", ("--server", server)
    result = cli("advise", "train", STORY, tmp_path / "grades.csv", "--out", grader, *remote)
    assert "LSA" in result.stdout
    (row,) = rows(cli("advise", STORY, tmp_path / "6.txt", "--grader", grader, "--json", *remote))
    assert row["grade"] == "poor"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "has no .txt"), (b"%PDF-1.4 x", "damaged"), (b"PK\x03\x04", "damaged")],
)
def test_an_unreadable_retelling_is_one_line_that_names_it(cli, tmp_path, content, cause):
    if content:
        (tmp_path / "r.txt").write_bytes(content)
    result = cli("advise", STORY, tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert str(tmp_path) in result.stderr


def test_models_that_were_copied_to_a_folder_load_from_there(cli, tmp_path):
    printed = cli("advise", "models", "--out", tmp_path).stdout
    folder = printed.splitlines()[1].removeprefix("STORMPLAN_ADVISOR_ENTAILER=")
    assert store.ready(folder) == tmp_path / "entailer"
    assert Entailer(folder).infer("We shut the harbour.", "The port was closed.").entailment > 0.9


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"lacks config\.json"):
        Embedder(str(tmp_path)).embed("x", [])
