"""The extractor's work, over one model: a queue in front of it, and a cache for repeated text."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np
from cachetools import LRUCache

from stormplan.errors import BadInput
from stormplan.model.reading import Reading
from stormplan.model.triple import Triple
from stormplan_extractor.duties.assembly import bodies, with_duties
from stormplan_extractor.duties.passages import tag_paragraphs
from stormplan_extractor.queue import Queue
from stormplan_extractor.tagging.runtime import SHIPPED, Model, cores
from stormplan_extractor.tagging.scheme import TASKS, Floats, Task
from stormplan_extractor.tagging.tagger import Tagged
from stormplan_extractor.triples import BARE, triples

CACHE = 5000
"""Texts, of some 1.5 KB each: a long plan's paragraphs, or the last minutes of a flood."""
MAX_CHARACTERS = 20_000_000
MAX_TEXTS = 200_000
MAX_WORKERS = 4
"""Decoding holds the interpreter's lock, so further cores go to ONNX Runtime's own threads."""

Check = Callable[[], object]


class Engine:
    def __init__(
        self, folder: Path = SHIPPED, device: str = "cpu", threads: int = 0, cache: int = CACHE
    ) -> None:
        threads = threads or cores()
        workers = min(threads, MAX_WORKERS)
        self.model = Model(folder, device, threads // workers)
        self.queue = Queue(workers)
        self._work = {task: partial(self.model.tagger.tag, task=task, bare=BARE) for task in TASKS}
        # Keys are digests and values offsets, so the cache keeps no one's words.
        self._cache: LRUCache[bytes, Tagged] = LRUCache(cache)
        self._lock = Lock()

    def duties(self, outline: Reading, check: Check = lambda: None) -> Reading:
        """Return the outline with its duties and unread clauses."""
        texts = [outline.clauses[at].text for at in bodies(outline)]
        tagged = tag_paragraphs(texts, lambda parts: self._tag("duties", parts, False, check))
        return with_duties(outline, tagged, self.model.confidence, self.model.version)

    def triples(
        self, texts: Sequence[str], bulk: bool = False, check: Check = lambda: None
    ) -> list[Triple]:
        texts = [text.replace("\xa0", " ") for text in texts]
        tagged = self._tag("roles", texts, bulk, check)
        ranking = self.model.ranking
        return [
            triple
            for line, (text, (frames, _)) in enumerate(zip(texts, tagged, strict=True), 1)
            for triple in triples(line, text, frames, ranking)
        ]

    def embed(
        self, texts: Sequence[str], bulk: bool = False, check: Check = lambda: None
    ) -> Floats:
        """Return a row of length 1 for each text."""
        limit(texts)
        rows = self.queue.map(self._embed, texts, bulk, check)
        return np.array(rows, np.float32).reshape(len(texts), self.model.dimensions)

    def close(self) -> None:
        self.queue.close()

    def _embed(self, texts: list[str]) -> list[Floats]:
        return list(self.model.embed(texts))

    def _tag(self, task: Task, texts: Sequence[str], bulk: bool, check: Check) -> list[Tagged]:
        limit(texts)
        if not self._cache.maxsize:
            return self.queue.map(self._work[task], texts, bulk, check)
        keys = {text: hashlib.sha256((task + text).encode()).digest() for text in texts}
        with self._lock:
            known = {text: self._cache[key] for text, key in keys.items() if key in self._cache}
        new = [text for text in keys if text not in known]
        known.update(zip(new, self.queue.map(self._work[task], new, bulk, check), strict=True))
        with self._lock:
            self._cache.update((keys[text], known[text]) for text in new)
        return [known[text] for text in texts]


def limit(texts: Sequence[str]) -> None:
    if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_CHARACTERS:
        raise BadInput(
            f"one request holds at most {MAX_TEXTS:,} texts and {MAX_CHARACTERS:,} characters; "
            "split it"
        )
