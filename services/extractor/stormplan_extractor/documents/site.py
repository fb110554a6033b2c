"""What a web site puts around a plan: menus, lists of news, and its small print.

A sentence is never dropped for where it stands, only for being a link or a site's stock phrase.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from stormplan_extractor.documents.blocks import Aside, Block, Document, Paragraph, paragraphs_of
from stormplan_extractor.documents.contents import says

MENU = 3
"""So many links in a row are a menu, before or after the plan; inside it, one more."""
_SENTENCE = re.compile(r"[。；]|[a-z)][.;]$")


def links_alone(parts: Sequence[tuple[str, object]]) -> int:
    """Count the links in a text whose parts each come with their link, if it has no other words.

    A date beside a link, or a bar between two, is no word.
    """
    worded = any(re.search(r"[^\W\d年月日]", text) for text, link in parts if not link)
    return 0 if worded else len({link for _, link in parts if link})


def without_site(document: Document) -> Document:
    blocks = document.blocks

    prose = [at for at, block in enumerate(blocks) if _is_prose(block) and not _links(block)]
    if not prose:
        return document
    plan, dropped = range(prose[0], prose[-1] + 1), set[int]()
    cut: list[Aside] = []
    for is_link, group in groupby(range(len(blocks)), lambda at: bool(_links(blocks[at]))):
        run = list(group)
        listed = run[0] and _introduces(blocks[run[0] - 1])
        count = sum(_links(blocks[at]) for at in run)
        if is_link and not listed and count >= MENU + (run[0] in plan):
            dropped.update(run)
            if run[0] in plan:
                cut.append(_left_out(blocks, run))
    if not dropped:
        return document
    around = [at for at in range(len(blocks)) if at not in plan]
    dropped.update(at for at in around if _is_small_print(blocks[at]))
    # A site has its own pictures and hidden boxes; a file beside the plan may be its annex.
    theirs = {aside for at in dropped for p in paragraphs_of(blocks[at]) for aside in p.asides}
    own = [a for a in document.asides if a not in theirs or a.kind in ("attachment", "note")]
    kept = [block for at, block in enumerate(blocks) if at not in dropped]
    return replace(document, blocks=kept, asides=own + cut)


def _left_out(blocks: list[Block], run: list[int]) -> Aside:
    """Between two sentences of the plan, a menu may be a checklist after all."""
    first = paragraphs_of(blocks[run[0]])[0]
    aside = Aside("links", first.text[:80], first.page)
    paragraphs_of(blocks[run[0] - 1])[-1].asides.append(aside)
    return aside


def _links(block: Block) -> int:
    return block.links if isinstance(block, Paragraph) and not _SENTENCE.search(block.text) else 0


def _is_prose(block: Block) -> bool:
    paragraphs = paragraphs_of(block)
    return any(_SENTENCE.search(p.text) for p in paragraphs) and not _is_small_print(block)


def _is_small_print(block: Block) -> bool:
    text = " ".join(paragraph.text for paragraph in paragraphs_of(block))
    return len(text) < 400 and says("site", text, whole=False)


def _introduces(block: Block) -> bool:
    worded = isinstance(block, Paragraph) and block.text.endswith((":", "："))
    return worded and not _is_small_print(block)
