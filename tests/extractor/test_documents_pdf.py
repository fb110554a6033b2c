"""PDFs, drawn here in the layouts that plans come in."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image as Picture
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.platypus import (
    BalancedColumns,
    Image,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from stormplan.errors import BadInput
from stormplan_extractor.structure import outline

registerFont(UnicodeCIDFont("STSong-Light"))
BODY = ParagraphStyle("body", fontSize=11, leading=14, spaceAfter=6)
CELL = ParagraphStyle("cell", fontSize=10, leading=12)
ITEM = ParagraphStyle("item", BODY, leftIndent=24, bulletIndent=10, spaceAfter=0)
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=14, spaceBefore=10)
CHINESE = ParagraphStyle(
    "chinese", fontName="STSong-Light", fontSize=16, leading=28, firstLineIndent=32, wordWrap="CJK"
)
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
TOP = [("VALIGN", (0, 0), (-1, -1), "TOP")]


def duty(number):
    return (
        f"Inspect pump station {number} on the eastern levee. Report its state to the District "
        "Control Room before the gates are closed for the night."
    )


def pdf(story, furniture=True, **options):
    def on_page(canvas, document):
        if furniture:
            canvas.setFont("Helvetica", 9)
            canvas.drawString(72, 810, "Arden Storm Plan")
            canvas.drawString(280, 30, f"Page {document.page} of 9")

    file = io.BytesIO()
    SimpleDocTemplate(file, pagesize=A4, **options).build(story, on_page, on_page)
    return file.getvalue()


def bodies(data):
    return [c for c in outline(data, "plan.pdf").clauses if c.kind == "body"]


def picture():
    file = io.BytesIO()
    Picture.new("L", (40, 60), 128).save(file, "PNG")
    return Image(file, 430, 660)


def test_paragraphs_are_mended_across_lines_and_pages_without_headers():
    texts = [
        " ".join(duty(n + k) for k in range(4)) + " Then rest a while." for n in range(0, 96, 4)
    ]
    clauses = bodies(pdf([Paragraph(text, BODY) for text in texts]))
    assert [clause.text for clause in clauses] == texts
    assert (clauses[0].page, clauses[-1].page) == (1, 4)


def test_headings_in_larger_type_give_levels_and_bullets_keep_their_lead_in():
    story = []
    for level in (1, 2, 3):
        story += [Paragraph(f"Phase {level}", HEADING), Paragraph("The Engineer shall:", BODY)]
        story += [Paragraph(duty(n), ITEM, bulletText="•") for n in (1, 2)] + [PageBreak()]
    reading = outline(pdf(story), "plan.pdf")
    items = [clause for clause in reading.clauses if clause.lead_in is not None]
    assert [(c.levels, c.text) for c in items] == [
        ((f"Phase {level}",), duty(n)) for level in (1, 2, 3) for n in (1, 2)
    ]


def test_two_columns_are_read_one_after_the_other():
    texts = [duty(n) for n in range(12)]
    story = [BalancedColumns([Paragraph(text, BODY) for text in texts], nCols=2)]
    assert [clause.text for clause in bodies(pdf(story, furniture=False))] == texts


def responsibilities(style, count=30, **options):
    rows = [[Paragraph(f"<b>{title}</b>", CELL) for title in ("Time", "Agency", "Action")]]
    for n in range(count):
        time = f"{72 - n // 10 * 24} hours before landfall" if n % 10 == 0 else ""
        cells = (time, "Municipal Engineering Department<br/>Coast Guard", duty(n))
        rows.append([Paragraph(text, CELL) for text in cells])
    return Table(rows, [90, 130, 220], style=TOP + style, **options)


RULES = {
    "grid": GRID,
    "level rules": [
        ("LINEABOVE", (0, 0), (-1, -1), 0.5, "black"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, "black"),
    ],
    "inner rules": [("INNERGRID", (0, 0), (-1, -1), 0.5, "black")],
    "no rules": [],
}


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("rules", RULES)
def test_a_table_over_several_pages_is_read_by_cell(rules, repeat):
    after = "The Mayor shall review this table after every storm and send it to all the agencies."
    table = responsibilities(RULES[rules], repeatRows=repeat)
    *clauses, last = bodies(pdf([table, Spacer(1, 14), Paragraph(after, BODY)]))
    assert [(c.levels, c.actors, c.text) for c in clauses] == [
        (
            (f"{72 - n // 10 * 24} hours before landfall",),
            ("Municipal Engineering Department", "Coast Guard"),
            duty(n),
        )
        for n in range(30)
    ]
    assert (last.text, last.levels, last.actors) == (after, (), ())


def test_a_wrapped_title_of_an_officer_is_one_actor():
    officers = Paragraph("Executive Engineer, Irrigation<br/>Superintendent of Police", CELL)
    rows = [["Who", "Action"], [officers, "Close the gates."]]
    (clause,) = bodies(pdf([Table(rows, [110, 200], style=GRID)], furniture=False))
    assert clause.actors == ("Executive Engineer, Irrigation", "Superintendent of Police")


def test_a_cell_that_runs_over_the_page_keeps_its_actor_and_its_sentence():
    long = " ".join(duty(n) for n in range(30))
    rows = [["Agency", "Action"], ["Police", Paragraph(long, CELL)], ["Navy", "Stand by."]]
    table = Table(rows, [100, 220], style=TOP + GRID, splitInRow=1, repeatRows=1)
    assert [(c.actors, c.text) for c in bodies(pdf([table]))] == [
        (("Police",), long),
        (("Navy",), "Stand by."),
    ]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_drawn_sideways_reads_the_same(degrees):
    upright = pdf([responsibilities(GRID, 4)], furniture=False)
    document = pypdfium2.PdfDocument(upright)
    page = document[0]
    for shape in list(page.get_objects()):
        shape.transform(
            pypdfium2.PdfMatrix()
            .translate(-300, -420)
            .rotate(degrees)
            .scale(0.7, 0.7)
            .translate(300, 420)
        )
    page.gen_content()
    document.save(file := io.BytesIO())
    assert bodies(file.getvalue()) == bodies(upright)


def test_a_chinese_pdf_reads_as_its_text_does():
    source = (Path(__file__).parents[2] / "examples/haibin.md").read_text("utf-8")
    lines = [line.lstrip("# ") for line in source.splitlines() if line]
    printed = outline(pdf([Paragraph(line, CHINESE) for line in lines]), "plan.pdf")
    typed = outline("\n".join(lines).encode(), "plan.txt")
    assert [(c.text, c.kind, c.section, c.levels) for c in printed.clauses] == [
        (c.text, c.kind, c.section, c.levels) for c in typed.clauses
    ]
    assert (printed.title, printed.triggers) == (typed.title, typed.triggers)


def test_a_page_without_text_is_reported():
    story = [Paragraph(duty(1), BODY), PageBreak(), picture()]
    assert [unread.page for unread in outline(pdf(story), "plan.pdf").unread] == [2]


def test_a_scan_is_refused_with_its_pages():
    with pytest.raises(BadInput, match=r"plan\.pdf: pages 1-2 are scans.*OCR"):
        outline(pdf([picture(), PageBreak(), picture()]), "plan.pdf")


def test_an_encrypted_pdf_is_refused():
    with pytest.raises(BadInput, match="password"):
        outline(pdf([Paragraph(duty(1), BODY)], encrypt="secret"), "plan.pdf")


def test_a_pdf_cut_short_is_refused():
    with pytest.raises(BadInput, match="damaged"):
        outline(pdf([Paragraph(duty(1), BODY)])[:400], "plan.pdf")


def test_several_threads_can_read_at_once():
    data = pdf([responsibilities(GRID, 6)])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bodies, [data] * 4)) == [bodies(data)] * 4


def test_a_damaged_pdf_is_read_or_refused():
    source = pdf([Paragraph("Phase 1", HEADING), responsibilities(GRID, 3)], pageCompression=0)
    dice, read = random.Random(7), 0
    for _ in range(12):
        data = bytearray(source)
        for _ in range(20):
            data[dice.randrange(len(data))] = dice.choice(b"0123456789-. ()\xff")
        with suppress(BadInput):
            read += bool(outline(bytes(data), "plan.pdf").clauses)
    assert read > 1


def test_a_large_picture_beside_text_is_unread_at_its_level():
    table = picture()
    table.drawHeight = 200
    story = [Paragraph("Phase 1", HEADING), Paragraph(duty(1), BODY), table]
    story += [Paragraph("Phase 2", HEADING), Paragraph(duty(2), BODY)]
    (unread,) = outline(pdf(story), "plan.pdf").unread
    assert (unread.page, unread.level, "picture" in unread.quote) == (1, "Phase 1", True)


def test_struck_out_words_are_left_out_and_reported():
    text = "Ships shall <strike>not </strike>leave the <u>inner</u> port."
    reading = outline(pdf([Paragraph(text, BODY)], furniture=False), "plan.pdf")
    assert [clause.text for clause in reading.clauses] == ["Ships shall leave the inner port."]
    assert reading.unread[0].quote.endswith('"not"')


def test_a_footnote_has_the_level_of_its_mark_and_not_of_the_pages_foot():
    small = ParagraphStyle("note", fontSize=9)
    story = [Paragraph("Phase 1", HEADING), Paragraph(f"{duty(1)}<super>1</super>", BODY)]
    story += [Paragraph("Phase 2", HEADING), Paragraph(duty(2), BODY), Spacer(0, 500)]
    story += [Paragraph("1 The Navy shall recall boats.", small)]
    assert [(c.text, *c.levels) for c in bodies(pdf(story, furniture=False))] == [
        (duty(1), "Phase 1"),
        ("The Navy shall recall boats.", "Phase 1"),
        (duty(2), "Phase 2"),
    ]


def test_the_menu_of_a_printed_web_page_is_dropped():
    links = [f'<a href="https://arden.example/{n}">Close road {n}</a>' for n in range(3)]
    story = [Paragraph(text, BODY) for text in (duty(1), *links, "© Arden. Do not copy it.")]
    assert [clause.text for clause in bodies(pdf(story))] == [duty(1)]
