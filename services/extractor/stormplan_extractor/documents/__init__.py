"""Files of any supported format, read into headings, paragraphs and tables."""

import re
from pathlib import PurePath

from stormplan.archives import GZIP, OLE, ZIP
from stormplan.errors import BadInput
from stormplan.text import decode
from stormplan_extractor.documents.blocks import MAX_BYTES, Document, Tally, lines_of, weight

_OCR = "run OCR first (for example ocrmypdf)"
_REFUSED = {
    (OLE,): "an old .doc or .wps file, or one with a password; save it as .docx without a password",
    (b"{\\rtf",): "an RTF file; save it as .docx",
    (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"): f"a picture with no text; {_OCR}",
    (GZIP, b"Rar!", b"7z\xbc\xaf"): "a compressed file; unpack it first",
}
_HTML = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|div|p|h\d)\b", re.I)
WEB_ARCHIVE = re.compile(rb"^MIME-Version: 1\.0", re.IGNORECASE | re.MULTILINE)
_WEB_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml", ".mht", ".mhtml")
_MARKDOWN = re.compile(r"^#{1,6} \S|^\|? *:?-{3,}:? *\||^\*\*\S", re.MULTILINE)


def read_document(data: bytes, name: str) -> Document:
    """Read a file by what it holds; its name only tells Markdown and HTML from plain text."""
    if len(data) > MAX_BYTES:
        raise BadInput(
            f"{name}: larger than {MAX_BYTES // 10**6} MB; split it or shrink its images"
        )
    for magic, advice in _REFUSED.items():
        if data.startswith(magic):
            raise BadInput(f"{name}: this is {advice}")
    document = _read(data, name)
    if not (length := sum(map(weight, document.blocks))):
        if any(aside.kind == "picture" for aside in document.asides):
            raise BadInput(f"{name}: it holds only pictures; {_OCR}")
        raise BadInput(f"{name}: the file is empty; it holds no text to read")
    Tally(name).add(len(document.blocks), length)
    return document


def _read(data: bytes, name: str) -> Document:
    suffix = PurePath(name).suffix.lower()
    if data.startswith(ZIP):
        from stormplan_extractor.documents.word import read_word

        return read_word(data, name)
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from stormplan_extractor.documents.pdf import read_pdf

        return read_pdf(data, name)
    if suffix in (".pdf", ".docx") and data.strip():
        kind = "a PDF" if suffix == ".pdf" else "a Word document"
        raise BadInput(f"{name}: not {kind}, whatever its name; download or save it again")
    opening = data[:2000].translate(None, b"\0\xef\xbb\xbf\xfe\xff")
    is_page = _HTML.match(opening) or WEB_ARCHIVE.search(opening)
    if suffix in _WEB_SUFFIXES or (suffix != ".md" and is_page):
        from stormplan_extractor.documents.web import read_html

        return read_html(data, name)
    if opening.lstrip().startswith(b"<?xml"):
        raise BadInput(f"{name}: this is XML; open it and save it as .docx")
    text = decode(data, name)
    Tally(name).add(0, len(text))
    if suffix in (".md", ".markdown") or _MARKDOWN.search(text):
        from stormplan_extractor.documents.web import read_markdown

        return read_markdown(text, name)
    from stormplan_extractor.documents.plain import read_plain

    return read_plain(text, name)


def plain_text(data: bytes, name: str) -> str:
    return "\n".join(line for block in read_document(data, name).blocks for line in lines_of(block))
