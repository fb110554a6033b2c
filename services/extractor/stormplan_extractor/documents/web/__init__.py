"""Web pages, also saved as one file, and Markdown by way of HTML."""

import re
from typing import Any

from lxml import etree, html

from stormplan import xml
from stormplan.errors import BadInput
from stormplan_extractor.documents import WEB_ARCHIVE
from stormplan_extractor.documents.blocks import MAX_DEPTH, Asides, Document, Tally, tidy
from stormplan_extractor.documents.plain import wrap_width
from stormplan_extractor.documents.site import without_site
from stormplan_extractor.documents.web.flow import Flow, Page
from stormplan_extractor.documents.web.notes import take_notes

MAX_MARKDOWN_DEPTH = 30
MAX_MARKS = 1_000_000
"""Of the signs that mean something in Markdown, each of which costs its parser far more."""

_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w -]*:.*\n)+---\n")


def read_html(data: bytes, name: str, tally: Tally | None = None) -> Document:
    data = _page_in(data, name) if WEB_ARCHIVE.search(data, 0, 2000) else data
    text = xml.markup_text(data, name)
    return without_site(_document(_parsed(text, name), tally or Tally(name), None))


def read_markdown(text: str, name: str) -> Document:
    from markdown_it import MarkdownIt

    Tally(name).add(text.count("\n") // 2)
    if sum(map(text.count, "*_[]<>|`~&\\!-+")) > MAX_MARKS:
        raise BadInput(f"{name}: more than {MAX_MARKS:,} Markdown signs; split it")
    text = _FRONT_MATTER.sub("", text).replace("\xa0", " ").replace("#\u3000", "# ")
    # The parser knows no footnotes, and would drop one as the address of a link.
    text = re.sub(r"(?m)^\[\^(\w{1,20})\]:", r'\n<a id="fn\1"></a>', text)
    text = re.sub(r"\[\^(\w{1,20})\]", r'<a href="#fn\1"></a>', text)
    # Indented paragraphs are prose in a plan, never code.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_MARKDOWN_DEPTH + 2})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(text)
    for token in tokens:
        # Past its own limit the parser drops text without a word.
        if token.level > MAX_MARKDOWN_DEPTH:
            raise BadInput(f"{name}: lists or quotes are nested too deep; flatten them")
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
    root = _parsed(parser.renderer.render(tokens, parser.options, {}), name)
    return _document(root, Tally(name), wrap_width(text.splitlines()))


def _page_in(archive: bytes, name: str) -> bytes:
    """Return the page of an MHTML file, which sites also hand out under the name .doc."""
    import email

    if archive.count(b"\n") > 2_000_000 or archive.lower().count(b"boundary") > 1000:
        raise BadInput(f"{name}: too large for a web page; save it as HTML only")
    try:
        parts = email.message_from_bytes(archive).walk()
        page = next(part for part in parts if part.get_content_type() == "text/html")
    except (StopIteration, RecursionError):
        raise BadInput(f"{name}: there is no web page in it; save the plan as PDF") from None
    content = page.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _parsed(text: str, name: str) -> Any:
    data = text.encode("utf-8", "replace")
    xml.check_nodes(xml.nodes(data), name)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # Old pages never close these, so they nest without end. Nor does a page end where a piece
    # that was pasted into it does.
    data = re.sub(rb"(?i)</?font\b[^<>]{0,300}>|</(?:body|html)>", b"", data)
    root = etree.fromstring(data, parser) if data.strip() else None
    if any("Excessive depth" in error.message for error in parser.error_log):
        raise BadInput(f"{name}: nested more than {MAX_DEPTH} deep; save it as .docx")
    return html.Element("html") if root is None else root


def _document(root: Any, tally: Tally, width: int | None) -> Document:
    page = Page(tally, Asides(), take_notes(root))
    flow = Flow(page, width)
    flow.read(root, 0)
    flow.end_paragraph()
    # A site's name, in its banner, is an h1 too: one that is a link. A chapter's has a number.
    titles = root.xpath("//h1[not(.//a[@href] or parent::a or parent::li)]")[:1]
    worded = (tidy(one.text_content()) for one in (*titles, *root.iter("title")))
    return Document(flow.blocks, next(filter(None, worded), ""), page.asides.all)
