"""Files of any supported format, read into headings, paragraphs and tables."""

import re
from pathlib import PurePath

from stormplan.errors import BadInput
from stormplan.text import decode
from stormplan_extractor.documents.blocks import MAX_BYTES, Document, check_length, paragraphs_of

_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old .doc or .wps file, or one with a password; "
    "save it as .docx without a password",
    b"{\\rtf": "an RTF file; save it as .docx",
    b"\x89PNG": "a picture with no text; run OCR first (for example ocrmypdf)",
    b"\xff\xd8\xff": "a picture with no text; run OCR first (for example ocrmypdf)",
    b"II*\0": "a picture with no text; run OCR first (for example ocrmypdf)",
    b"\x1f\x8b": "a compressed file; unpack it first",
}
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|div|p|h\d)\b", re.I)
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
    length = sum(len(p.text) for block in document.blocks for p in paragraphs_of(block))
    if not length:
        raise BadInput(f"{name}: the file is empty; it holds no text to read")
    check_length(length, name)
    return document


def _read(data: bytes, name: str) -> Document:
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"PK\3\4"):
        from stormplan_extractor.documents.word import read_word

        return read_word(data, name)
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from stormplan_extractor.documents.pdf import read_pdf

        return read_pdf(data, name)
    if suffix in (".pdf", ".docx") and data.strip():
        kind = "a PDF" if suffix == ".pdf" else "a Word document"
        raise BadInput(f"{name}: not {kind}, whatever its name; download or save it again")
    text = decode(data, name)
    if suffix in (".html", ".htm", ".xhtml") or (suffix != ".md" and _HTML.match(text)):
        from stormplan_extractor.documents.markup import read_html

        return read_html(text, name)
    check_length(len(text), name)
    if suffix in (".md", ".markdown") or _MARKDOWN.search(text):
        from stormplan_extractor.documents.markup import read_markdown

        return read_markdown(text, name)
    from stormplan_extractor.documents.plain import read_plain

    return read_plain(text, name)
