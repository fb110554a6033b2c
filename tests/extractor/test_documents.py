"""Word, HTML, Markdown and text files, and those that cannot be read."""

import io
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.errors import BadInput
from stormplan_extractor.structure import outline

HAIBIN = (Path(__file__).parents[2] / "examples/haibin.md").read_text("utf-8")
LINES = [line for line in HAIBIN.splitlines() if line]
W = nsdecls("w")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_word():
    document = docx.Document()
    for line in LINES:
        if depth := line.count("#"):
            document.add_heading(line.lstrip("# "), depth - 1)
        else:
            document.add_paragraph(line)
    return saved(document)


def as_html():
    tags = [(f"h{line.count('#')}" if "#" in line else "p", line.lstrip("# ")) for line in LINES]
    body = "".join(f"<{tag}><span>{text}</span></{tag}>" for tag, text in tags)
    return f"<html><nav>首页</nav><script>x()</script><table><tr><td>{body}</table>".encode("gbk")


def texts(data, name):
    return [clause.text for clause in outline(data, name).clauses]


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (as_word(), "plan.docx"),
        (as_word(), "misnamed.doc"),
        (as_html(), "plan.html"),
        (as_html(), "exported.doc"),
        (HAIBIN.encode("utf-16"), "plan.md"),
        (HAIBIN.replace("#", "").replace("\n", "\r\n").encode("gbk"), "plan.txt"),
        ("\n".join("\u3000\u3000" + line.lstrip("# ") for line in LINES).encode(), "plan"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_reading(data, name):
    assert outline(data, name) == outline(HAIBIN.encode(), "plan.md")


def test_words_automatic_numbers_are_worked_out():
    document = docx.Document()
    shapes = [("chineseCounting", "%1、"), ("decimal", "（%2）")]
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (style, text) in enumerate(shapes)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    number = numbering.add_num(90).numId
    for depth, text in [
        (0, "Ⅱ级响应"),
        (1, "学校停课。"),
        (1, "景区关闭。"),
        (0, "Ⅰ级响应"),
        (1, "工厂停工。"),
    ]:
        properties = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = depth, number
    clauses = [c for c in outline(saved(document), "plan.docx").clauses if c.kind == "body"]
    assert [(c.section, c.item, c.levels) for c in clauses] == [
        ("一", "（1）", ("II",)),
        ("一", "（2）", ("II",)),
        ("二", "（1）", ("I",)),
    ]


def test_tracked_changes_are_read_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("The port shall ")._p
    paragraph.append(parse_xml(f"<w:del {W}><w:r><w:delText>open.</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {W}><w:r><w:t>close.</w:t></w:r></w:ins>"))
    assert texts(saved(document), "plan.docx") == ["The port shall close."]


def test_merged_cells_of_a_word_table_cover_their_rows():
    document = docx.Document()
    rows = [
        ("Phase", "Agency", "Action"),
        ("Phase 1", "Police", "Warn."),
        ("", "Navy", "Sail."),
        ("Phase 2", "Army", "Dig."),
    ]
    table = document.add_table(4, 3)
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    table.cell(1, 0).merge(table.cell(2, 0))
    sail = next(c for c in outline(saved(document), "plan.docx").clauses if c.text == "Sail.")
    assert (sail.levels, sail.actors, sail.in_table) == (("Phase 1",), ("Navy",), True)


def test_nested_lists_keep_their_numbers_and_lead_ins():
    text = (
        "The Mayor shall:\n\n3. Alert these teams:\n   - Rescue\n   - Medical\n4. Close the port.\n"
    )
    clauses = outline(text.encode(), "plan.md").clauses
    assert [(c.item, c.lead_in) for c in clauses] == [
        ("", None),
        ("3.", 0),
        ("", 1),
        ("", 1),
        ("4.", 0),
    ]


def test_a_page_wrapped_in_unclosed_tags_loses_no_text():
    page = "".join(f"<font><p>The Mayor shall close road {n}." for n in range(150))
    assert len(texts(page.encode(), "plan.html")) == 150


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "plan.txt", "empty"),
        (b" \r\n\t", "plan.md", "empty"),
        (b"<html><body></body></html>", "plan.html", "empty"),
        (saved(docx.Document()), "plan.docx", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "plan.doc", "save it as .docx"),
        (b"{\\rtf1 plan}", "plan.rtf", "save it as .docx"),
        (b"\x89PNG\r\n", "plan.png", "OCR"),
        (zipped("xl/workbook.xml", ""), "plan.xlsx", "not a Word document"),
        (zipped("word/document.xml", "<"), "plan.docx", "damaged"),
        (as_word()[:3000], "plan.docx", "damaged"),
        (b'<?xml version="1.0"?><w:wordDocument/>', "plan.xml", "save it as .docx"),
        (b"Not found", "plan.pdf", "not a PDF"),
        (b">" * 3000 + b" Close the port.", "plan.md", "nested"),
        (b"<div>" * 3000 + b"Close the port.", "plan.html", "nested"),
        (b"<table><tr><td colspan=99>a<td colspan=99>b</table>", "plan.html", "columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, name, cause):
    with pytest.raises(BadInput, match=f"^{name}: .*{cause}"):
        outline(data, name)


FRAGMENTS = [
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "\t",
        "\f",
        "| ",
        "## ",
        "**",
        "- ",
        "1. ",
        "4.2 ",
        "(a) ",
        "(i) ",
        ":",
        ".",
    ),
    *(
        "（1）",
        "一、",
        "第二章",
        "。",
        "：",
        "Ⅳ级应急响应",
        "启动条件",
        "出现下列情况之一时",
        "市水务局",
        "目录",
    ),
    *(
        "Level 2",
        "ZULU",
        "48 hours before",
        "Agency",
        "Action",
        "Police",
        "shall close",
        "Trigger",
        "(EOC)",
    ),
    *(
        "<table><tr><td>",
        "<td rowspan=2>",
        "<tr><td>",
        "</table>",
        "<li>",
        "<br>",
        "Lead: Police",
        "---",
    ),
]


@settings(max_examples=250)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=50), st.sampled_from(["txt", "md", "html"]))
def test_any_text_gives_a_consistent_reading_or_a_clear_refusal(fragments, suffix):
    try:
        reading = outline("".join(fragments).encode(), f"plan.{suffix}")
    except BadInput:
        return
    for index, clause in enumerate(reading.clauses):
        assert clause.text == " ".join(clause.text.split()) != ""
        assert clause.lead_in is None or clause.lead_in < index
        assert set(clause.levels) <= set(reading.levels)
        assert (clause.phase == "level") == bool(clause.levels)
    assert {trigger.level for trigger in reading.triggers} <= set(reading.levels)


def test_a_damaged_word_file_is_read_or_refused():
    source, dice, outcomes = as_word(), random.Random(7), []
    for _ in range(40):
        data = bytearray(source)
        data[dice.randrange(len(data))] ^= 0xFF
        with suppress(BadInput):
            outcomes.append(outline(bytes(data), "plan.docx").levels)
    assert len(outcomes) < 40
    assert all(levels == ["IV", "III", "II", "I"] for levels in outcomes)


def test_a_number_alone_on_its_line_belongs_to_the_text_after_it():
    clauses = outline(b"1.\nClose the port.\n2. \n\nOpen the halls.", "plan.txt").clauses
    assert [(c.item, c.text) for c in clauses] == [
        ("1.", "Close the port."),
        ("2.", "Open the halls."),
    ]
