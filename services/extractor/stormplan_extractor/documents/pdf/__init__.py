"""PDF: words and rules on pages, put back into paragraphs and tables."""

from collections.abc import Iterator

from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import Block, Document, Paragraph, Table
from stormplan_extractor.documents.pdf.furniture import without_furniture
from stormplan_extractor.documents.pdf.grids import Grid, continue_grid, lay_out
from stormplan_extractor.documents.pdf.lines import Line, Typography, paragraphs
from stormplan_extractor.documents.pdf.pages import load_pages


def read_pdf(data: bytes, name: str) -> Document:
    pages = load_pages(data, name)
    unread = [page.number for page in pages if page.unread]
    if unread and not any(page.words and not page.unread for page in pages):
        raise BadInput(
            f"{name}: {_ranges(unread)} with no text; run OCR first (for example ocrmypdf)"
        )
    laid_out = list(lay_out([page for page in pages if not page.unread]))
    typography = Typography.of([line for page in laid_out for line in _lines(page)])
    flow, footnotes = without_furniture(laid_out, typography)
    blocks = _with_footnotes(list(_blocks(flow, typography)), paragraphs(footnotes, typography))
    opening = [b for b in blocks if isinstance(b, Paragraph) and b.page == 1 and b.rank]
    title = min(opening, key=lambda paragraph: paragraph.rank or 0).text if opening else ""
    return Document(list(blocks), title, unread)


def _lines(page: list[Line | Grid]) -> Iterator[Line]:
    for item in page:
        if isinstance(item, Line):
            yield item
        else:
            yield from (line for row in item.rows for cell in row for line in cell)


def _blocks(flow: list[Line | Grid], typography: Typography) -> Iterator[Block]:
    runs: list[list[Line] | Grid] = []
    for item in flow:
        last = runs[-1] if runs else None
        if isinstance(item, Grid):
            if not (isinstance(last, Grid) and continue_grid(last, item)):
                runs.append(item)
        elif isinstance(last, list):
            last.append(item)
        else:
            runs.append([item])
    for run in runs:
        if isinstance(run, Grid):
            cells = {id(c): paragraphs(c, typography) for row in run.rows for c in row}
            yield Table([[cells[id(cell)] for cell in row] for row in run.rows])
        else:
            yield from paragraphs(run, typography)


def _with_footnotes(blocks: list[Block], footnotes: list[Paragraph]) -> list[Block]:
    """Put each footnote before the first heading of a later page, where it breaks no list."""
    merged: list[Block] = []
    waiting = footnotes[::-1]
    for block in blocks:
        if isinstance(block, Paragraph) and block.rank:
            while waiting and (waiting[-1].page or 0) < (block.page or 0):
                merged.append(waiting.pop())
        merged.append(block)
    return merged + waiting[::-1]


def _ranges(pages: list[int]) -> str:
    if len(pages) == 1:
        return f"page {pages[0]} is a scan"
    known = set(pages)
    starts = [page for page in pages if page - 1 not in known]
    ends = [page for page in pages if page + 1 not in known]
    spans = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    return f"pages {', '.join(spans[:10])} are scans"
