"""PDF: words and rules on pages, put back into paragraphs and tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan_extractor.documents.blocks import (
    PICTURE_AREA,
    Aside,
    Block,
    Document,
    Paragraph,
    Table,
    tidy,
)
from stormplan_extractor.documents.pdf.furniture import without_furniture
from stormplan_extractor.documents.pdf.grids import Grid, continue_grid, lay_out, lines_in
from stormplan_extractor.documents.pdf.lines import Line, Typography, paragraphs
from stormplan_extractor.documents.pdf.pages import Box, Page, load_pages
from stormplan_extractor.documents.site import without_site


def read_pdf(data: bytes, name: str) -> Document:
    pages = load_pages(data, name)
    unread = [page.number for page in pages if page.unread]
    if unread and not any(page.words and not page.unread for page in pages):
        raise BadInput(
            f"{name}: {_ranges(unread)} with no text; run OCR first (for example ocrmypdf)"
        )
    pages = [page for page in pages if not page.unread]
    laid_out = list(lay_out(pages))
    typography = Typography.of([line for page in laid_out for line in lines_in(page)])
    flow, asides = without_furniture(laid_out, typography)
    asides += [Aside("page", page=number) for number in unread]
    asides += [Aside("struck", tidy(p.struck[:80]), p.number) for p in pages if p.struck.strip()]
    asides += _pictures(pages, flow)
    asides.sort(key=lambda aside: aside.page or 0)
    document = without_site(Document(list(_blocks(flow, typography)), asides=asides))
    blocks = document.blocks
    opening = [b for b in blocks if isinstance(b, Paragraph) and b.page == 1 and b.rank]
    title = min(opening, key=lambda paragraph: paragraph.rank or 0).text if opening else ""
    return replace(document, title=title)


def _pictures(pages: list[Page], flow: list[Line | Grid]) -> Iterator[Aside]:
    """Yield one aside for each page with a large picture, hung on the line above that."""
    places = Counter(place for page in pages for place in set(map(_place, page.pictures)))
    lines = list(lines_in(flow))
    for page in pages:
        # A letterhead stands on every page, and a background has the text on top of it.
        own = [box for box in page.pictures if places[_place(box)] < max(3, len(pages) / 2)]
        large = [box for box in own if (box[2] - box[0]) * (box[3] - box[1]) >= PICTURE_AREA]
        if bare := [box for box in large[:20] if not _is_written_over(box, page)]:
            aside, top = Aside("picture", page=page.number), (page.number, bare[0][1])
            if above := [line for line in lines if (line.page, line.y) <= top]:
                max(above, key=lambda line: (line.page, line.y)).asides.append(aside)
            yield aside


def _place(box: Box) -> tuple[int, ...]:
    return tuple(map(round, box))


def _is_written_over(box: Box, page: Page) -> bool:
    inside = (w for w in page.words if box[0] < w.left < box[2] and box[1] < w.y < box[3])
    return sum(len(word.text) for word in inside) > 40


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


def _ranges(pages: list[int]) -> str:
    if len(pages) == 1:
        return f"page {pages[0]} is a scan"
    known = set(pages)
    starts = [page for page in pages if page - 1 not in known]
    ends = [page for page in pages if page + 1 not in known]
    spans = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    return f"pages {', '.join(spans[:10])} are scans"
