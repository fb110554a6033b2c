"""Pages saved from government sites, and plans in other forms of the Chinese script."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from opencc import OpenCC

from stormplan_extractor.structure import outline

HAIBIN = (Path(__file__).parents[2] / "examples/haibin.md").read_text("utf-8")
TITLE, *LINES = [line.lstrip("# ") for line in HAIBIN.splitlines() if line]
PLAN = f"<h1>{TITLE}</h1>" + "".join(f"<p>\u3000\u3000{line}</p>" for line in LINES)
CLEAN = outline(HAIBIN.encode(), "plan.md")


def menu(*titles):
    items = (f'<li><a href="/{n}">{title}</a> 2024-09-06</li>' for n, title in enumerate(titles))
    return f"<ul>{''.join(items)}</ul>"


TOP = '<h1><a href="/">海滨市人民政府</a></h1>' + menu("首页", "政务公开", "办事服务")
NEWS = menu("市防指启动防台风II级应急响应", "全市学校停课", "关于结束IV级应急响应的通知")
FOOT = "<p>承办单位：市信息中心</p><img src=qr.png><p>版权所有，未经许可不得转载。</p>"


def texts(page, name="plan.html"):
    return [clause.text for clause in outline(page.encode(), name).clauses]


@pytest.mark.parametrize(
    "page",
    [
        f'<meta charset="gb2312">{TOP}<div>当前位置：应急管理</div><div>{PLAN}</div>{NEWS}{FOOT}',
        f"<table><tr><td>{TOP}{NEWS}</td><td><html><body>{PLAN}</body></html></td></tr></table>",
    ],
    ids=["divs", "table"],
)
def test_a_sites_menus_news_and_small_print_are_no_part_of_the_plan(page):
    assert outline(page.encode("gbk"), "plan.html") == CLEAN


def test_links_that_a_clause_introduces_are_kept():
    agencies = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("Navy", "Army", "Police"))
    page = f"{menu('Home', 'News', 'Jobs')}<p>Close it.<p>The Mayor shall alert:<ul>{agencies}</ul>"
    assert texts(page) == ["Close it.", "The Mayor shall alert:", "Navy", "Army", "Police"]


def test_a_menu_between_two_sentences_is_unread():
    page = f"<p>Close the port.{menu('Send form A', 'News', 'Jobs', 'Maps')}<p>Open the halls."
    (unread,) = outline(page.encode(), "plan.html").unread
    assert "Send form A" in unread.quote


def test_what_a_page_holds_and_does_not_show_is_unread():
    page = (
        '<p>Close the port. See <a href="annex.pdf">the annex</a>.<img src="icon.png" width=16>'
        '<p><img src="table.png"><iframe src="viewer"></iframe>'
        '<div style="display: none">The Navy shall recall all boats.</div>'
    )
    quotes = [unread.quote for unread in outline(page.encode(), "plan.html").unread]
    wanted = ['file "the annex"', "A picture after", "embedded", '"The Navy shall recall all']
    assert all(part in quote for part, quote in zip(wanted, quotes, strict=True))


def test_a_folded_section_is_read_under_its_title():
    panel = '<h2><button>Phase {}</button></h2><div class="accordion__content" hidden>{}</div>'
    page = panel.format(1, "Close the port.") + panel.format(2, "Open the halls.")
    clauses = outline(page.encode(), "plan.html").clauses
    assert (clauses[-1].text, clauses[-1].levels) == ("Open the halls.", ("Phase 2",))


def test_a_tag_that_is_not_known_breaks_no_sentence():
    page = "<p>Ships shall leave <st1:place>Manila</st1:place> in 6<sup>[2]</sup> hours."
    assert texts(page) == ["Ships shall leave Manila in 6 hours."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plan.md", "# Ⅱ级响应\n\n学校停课[^1]。\n\n# Ⅰ级响应\n\n工厂停工。\n\n[^1]: 景区关闭。\n"),
        (
            "plan.html",
            '<h2>Ⅱ级响应</h2><p>学校停课<a href="#_ftn1" name="_ftnref1">[1]</a>。<h2>Ⅰ级响应</h2>'
            '<p>工厂停工。<div><p><a href="#_ftnref1" name="_ftn1">[1]</a> 景区关闭。</div>',
        ),
    ],
    ids=["markdown", "html"],
)
def test_a_footnote_has_the_level_of_its_mark(name, text):
    clauses = [c for c in outline(text.encode(), name).clauses if c.kind == "body"]
    assert [(c.text, *c.levels) for c in clauses] == [
        ("学校停课。", "II"),
        ("景区关闭。", "II"),
        ("工厂停工。", "I"),
    ]


def test_a_page_saved_as_one_file_is_read():
    body = "".join(f"={byte:02X}=\r\n" for byte in PLAN.encode())
    archive = (
        "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
        f"Content-Transfer-Encoding: quoted-printable\r\n\r\n{body}\r\n--b--\r\n"
    )
    assert outline(archive.encode(), "plan.doc") == CLEAN


@pytest.mark.parametrize(
    "data",
    [
        OpenCC("s2tw").convert(HAIBIN).encode("big5hkscs"),
        OpenCC("s2hk").convert(HAIBIN).encode(),
        re.sub("[0-9A-Z.]", lambda one: chr(ord(one[0]) + 0xFEE0), HAIBIN).encode(),
        HAIBIN.translate(str.maketrans("水风民门人", "⽔⻛⺠⻔⼈")).encode(),
    ],
    ids=["taiwan", "hong kong", "full width", "radicals"],
)
def test_other_forms_of_the_characters_give_the_same_reading(data):
    assert replace(outline(data, "plan.md"), script=None) == CLEAN


def test_duties_are_printed_in_the_plans_own_characters(cli, tmp_path):
    sentence = "市氣象局每６小時向市防辦報告風力。"
    (plan := tmp_path / "plan.txt").write_text(f"Ⅱ級應急響應\n{sentence}\n", "utf-8")
    (duty,) = json.loads(cli("duties", plan, "--json").stdout)["duties"]
    assert (duty["actor"], duty["level"], duty["every"]) == ("市氣象局", "II", "PT6H")
    assert duty["quote"] == sentence
