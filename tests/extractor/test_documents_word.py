"""Word files as offices make them, written here part by part."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from stormplan.errors import BadInput
from stormplan_extractor.structure import outline

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = (
    f'xmlns:w="{MAIN}" xmlns:r="{LINKS}" xmlns:a="urn:a" xmlns:v="urn:v" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def word(body, broken="", chunk=None, **parts):
    files = {f"{kind}.xml": f"<w:{kind} {SPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()}
    files |= {"aFChunk.mht": chunk} if chunk else {}
    link = '<Relationship Id="{0}" Type="' + LINKS + '/{0}" Target="{1}"/>'
    links = "".join(link.format(file.split(".")[0], file) for file in files)
    files["_rels/document.xml.rels"] = f"<Relationships>{links}{broken}</Relationships>"
    files["document.xml"] = f"<w:document {SPACES}><w:body>{body}</w:body></w:document>"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"word/{name}", content)
    return file.getvalue()


def r(text, marks=""):
    return f'<w:r><w:rPr>{marks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs, style=""):
    content = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{style}</w:pPr>{content}</w:p>"


def h(text):
    return p(text, style='<w:outlineLvl w:val="0"/>')


def item(text, number, depth=0):
    return p(text, style=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>')


def table(*rows):
    cells = (["<w:tc>" + (c if c[:1] == "<" else p(c)) + "</w:tc>" for c in row] for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in cells) + "</w:tbl>"


def picture(centimetres):
    size = centimetres * 360_000
    return f'<w:r><w:drawing><a:extent cx="{size}" cy="{size}"/><a:blip/></w:drawing></w:r>'


def bodies(data):
    return [clause for clause in outline(data, "plan.docx").clauses if clause.kind == "body"]


def texts(*body, **parts):
    return [clause.text for clause in bodies(word("".join(body), **parts))]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_keeps_the_level_of_its_mark_and_breaks_no_list(kind):
    mark = f'<w:r><w:{kind}Reference w:id="2"/></w:r>'
    body = [h("Phase 1"), p("The Mayor shall:", mark), p("• Close the port.")]
    body += [h("Phase 2"), p("Police shall patrol.")]
    note = f'<w:{kind} w:id="2">{p("The Navy shall recall boats.", mark)}</w:{kind}>'
    clauses = bodies(word("".join(body), **{f"{kind}s": note}))
    assert [(c.text, c.levels, c.lead_in) for c in clauses[1:3]] == [
        ("Close the port.", ("Phase 1",), 1),
        ("The Navy shall recall boats.", ("Phase 1",), None),
    ]


def test_a_picture_and_an_embedded_file_are_unread_at_their_level_but_a_seal_is_not():
    sheet = '<w:r><w:object><v:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>'
    body = [h("Ⅱ级响应"), p("各单位职责见下表。"), p(picture(12))]
    body += [h("Ⅰ级响应"), p("全市停课。", picture(4), sheet)]
    first, second = outline(word("".join(body)), "plan.docx").unread
    assert (first.level, second.level) == ("II", "I")
    assert "“各单位职责见下表。”之后的图片未能读取" in first.quote
    assert "嵌入的文件" in second.quote


def test_a_file_of_pictures_alone_is_refused():
    with pytest.raises(BadInput, match="only pictures; run OCR"):
        outline(word(p(picture(20))), "plan.docx")


def test_signs_formulas_and_annotated_characters_stay_in_their_sentence():
    sign = '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>'
    formula = "<m:oMath><m:r><m:t>10</m:t></m:r></m:oMath>"
    ruby = f"<w:r><w:ruby><w:rt>{r('xùn')}</w:rt><w:rubyBase>{r('汛')}</w:rubyBase></w:ruby></w:r>"
    assert texts(p("风力", sign, formula, "级时，防", ruby, "人员到岗。")) == [
        "风力≥10级时，防汛人员到岗。"
    ]


def test_what_word_does_not_show_is_not_read():
    box = f"<w:pict><w:txbxContent>{p('Open the gates.')}</w:txbxContent></w:pict>"
    prompt = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{r('Click here.')}</w:sdt>"
    hidden = [r("not ", "<w:dstrike/>"), r("never ", '<w:rStyle w:val="Draft"/>')]
    body = p("Ships shall ", *hidden, "sail.", prompt, f"<w:del><w:r>{box}</w:r></w:del>")
    draft = '<w:style w:styleId="Draft"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert texts(body, styles=draft) == ["Ships shall sail."]


def test_a_paragraph_whose_end_was_deleted_runs_on():
    first = p("The Mayor shall not ", style="<w:rPr><w:del/></w:rPr>")
    assert texts(first, p("open the port.")) == ["The Mayor shall not open the port."]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{p('Close the port.')}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    assert texts(p(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")) == [
        "Close the port."
    ]


def test_a_list_takes_its_numbers_from_a_list_style():
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="decimalEnclosedParen"/><w:lvlText w:val="%1"/>'
    numbering = (
        '<w:abstractNum w:abstractNumId="1"><w:styleLink w:val="S"/>'
        f"{level}</w:lvl></w:abstractNum>"
        '<w:abstractNum w:abstractNumId="2"><w:numStyleLink w:val="S"/></w:abstractNum>'
        '<w:num w:numId="7"><w:abstractNumId w:val="2"/></w:num>'
    )
    data = word(item("学校停课。", 7) + item("景区关闭。", 7), numbering=numbering)
    assert [clause.item for clause in bodies(data)] == ["⑴", "⑵"]


def test_a_table_in_a_cell_gives_its_actors_and_takes_the_rows_level():
    inner = table(["Agency", "Action"], ["Navy", "Recall boats."], ["Army", "Clear roads."])
    outer = table(["Phase", "Actions"], ["Phase 1", inner], ["Phase 2", "Police shall patrol."])
    framed = table([outer])
    assert [(c.text, c.actors, c.levels) for c in bodies(word(framed))][:2] == [
        ("Recall boats.", ("Navy",), ("Phase 1",)),
        ("Clear roads.", ("Army",), ("Phase 1",)),
    ]


def test_a_link_to_a_part_that_is_not_there_does_no_harm():
    broken = f'<Relationship Id="x" Type="{LINKS}/image" Target="../NULL"/>'
    assert texts(p("Close the port."), broken=broken) == ["Close the port."]


def test_a_plan_with_a_workbook_inside_is_not_taken_for_a_review(local):
    Workbook().save(book := io.BytesIO())
    with zipfile.ZipFile(file := io.BytesIO(word(p("The Navy shall recall boats."))), "a") as plan:
        plan.writestr("word/embeddings/chart.xlsx", book.getvalue())
    (duty,) = local.compiler.open_review(file.getvalue(), "plan.docx").duties
    assert duty.action == "recall"


def test_a_strict_file_is_read():
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    xml = f'<w:document xmlns:w="{strict}"><w:body>{p("Close the port.")}</w:body></w:document>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", xml)
    assert [clause.text for clause in bodies(file.getvalue())] == ["Close the port."]


def test_a_web_page_exported_to_word_is_read():
    page = (
        "MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n"
        '\n<p class=3D"a">Close the=\n port.</p>'
    )
    assert texts('<w:altChunk r:id="aFChunk"/>', chunk=page) == ["Close the port."]


def test_a_reports_text_has_its_insertions_and_a_line_for_each_row(sp):
    body = p("We ", f"<w:ins>{r('closed')}</w:ins>", " the port.")
    data = word(body + table(["Navy", "Boats recalled."]))
    assert sp.extractor.text(data, "report.docx") == "We closed the port.\nNavy Boats recalled."
    assert sp.extractor.text("一\r\n\r\n二".encode("utf-16"), "report.txt") == "一\n\n二"
