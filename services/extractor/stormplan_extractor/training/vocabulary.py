"""Prune the multilingual vocabulary to Chinese and English, which shrinks the model threefold."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer

from stormplan.model.language import HAN
from stormplan_extractor.training.corpora import Example

SIZE = 38_000
_CHINESE = re.compile(f"▁?[{HAN}]+")


def prune(
    full: Tokenizer, examples: Sequence[Example], texts: Sequence[str]
) -> tuple[Tokenizer, list[int]]:
    """Return a smaller tokenizer, and the id that each of its pieces had."""
    full.no_padding()
    full.no_truncation()
    spec = json.loads(full.to_str())
    pieces = spec["model"]["vocab"]
    used = Counter(i for encoding in full.encode_batch_fast(list(texts)) for i in encoding.ids)
    straddling = _straddling(full, examples)

    def worth(index: int) -> tuple[int, float]:
        piece, score = pieces[index]
        letters = piece.lstrip("▁")
        if _CHINESE.fullmatch(piece):
            simplified = len(letters.encode("gb2312", "ignore")) == 2 * len(letters)
            joined = piece[0] == "▁" or index in straddling or (letters[0] == "的" != letters)
            return (0 if joined else 3 if simplified or len(letters) == 1 else 0), score
        if index < 4 or used[index] > 1 or (len(letters) < 2 and letters < "\u0250"):
            return 3, score
        return 2 if used[index] else int(letters.isascii()), score

    kept = sorted(sorted(range(len(pieces)), key=worth, reverse=True)[:SIZE])
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    # With no added tokens, "<s>" typed in a text stays text.
    spec["added_tokens"], spec["post_processor"] = [], None
    for special in spec["model"]["vocab"][:3]:
        special[1] = -1000.0
    return Tokenizer.from_str(json.dumps(spec)), kept


def _straddling(full: Tokenizer, examples: Sequence[Example]) -> set[int]:
    """Return the pieces that often lie across the edge of a span, which no tag could then mark."""
    seen: Counter[int] = Counter()
    across: Counter[int] = Counter()
    for example, encoding in zip(
        examples, full.encode_batch([e.text for e in examples]), strict=True
    ):
        edges = {at for f in example.frames for m in (f.predicate, *f.arguments) for at in m[1:]}
        for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            seen[piece] += 1
            across[piece] += any(at in edges for at in range(start + 1, end))
    return {piece for piece, count in across.items() if count > 0.25 * seen[piece]}
