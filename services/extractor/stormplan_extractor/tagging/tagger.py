"""Tag texts: encode each once, find its predicates, then run the head for each predicate."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from stormplan_extractor.tagging.crf import FORBIDDEN, Crf
from stormplan_extractor.tagging.scheme import (
    ARGUMENTS,
    LAYERS,
    PREDICATES,
    Flags,
    Floats,
    Frame,
    Integers,
    Mark,
    Task,
    distances,
)
from stormplan_extractor.tagging.windows import Cutter, Window

TOKEN_BUDGET = 512
"""Tokens in one pass of the encoder; more would fall out of a core's cache."""
DECODE_BUDGET = 8192
"""Tokens decoded together, since a step of Viterbi costs much the same for few as for many."""
PAD = 1


class Encoded(NamedTuple):
    states: Floats
    predicates: Floats


class Lower(NamedTuple):
    """What the encoder's lower layers give."""

    hidden: Floats
    pooled: Floats


class Network(Protocol):
    """The network's parts, on ONNX Runtime or in torch."""

    def lower(self, ids: Integers, lengths: Integers) -> Lower: ...

    def encode(self, task: Task, ids: Integers, lengths: Integers) -> Encoded: ...

    def arguments(
        self, task: Task, states: Floats, anchors: Floats, distance: Integers, lengths: Integers
    ) -> Floats: ...

    def transitions(self, layer: str) -> Floats: ...


class Tagged(NamedTuple):
    frames: list[Frame]
    doubts: list[tuple[int, float]]
    """Where no duty's verb was tagged but one might start: the character and the probability."""


class _Found(NamedTuple):
    row: int
    predicate: Mark
    presence: float


class Tagger:
    def __init__(self, tokenizer: Tokenizer, network: Network, budget: int = TOKEN_BUDGET) -> None:
        self._cutter = Cutter(tokenizer)
        self._network = network
        self._budget = budget
        self.crfs = {layer: Crf(layer, network.transitions(layer.name)) for layer in LAYERS}

    def tag(
        self,
        texts: Sequence[str],
        task: Task,
        bare: Collection[str] = (),
        given: Sequence[Sequence[Mark]] | None = None,
    ) -> list[Tagged]:
        """Return each text's frames in order.

        Predicates of a kind in `bare` get no arguments. With `given`, those are the predicates.
        """
        tagged = [Tagged([], []) for _ in texts]
        for group in batches(self._windows(texts), max(DECODE_BUDGET, self._budget)):
            lengths = np.array([len(window.ids) for window in group])
            states, emissions = self._encode(task, group)
            bound = _padded([window.bound for window in group], False)
            if given is None:
                found = self._predicates(task, group, emissions, lengths, bound, tagged)
            else:
                found = [
                    _Found(row, mark, 1.0)
                    for row, window in enumerate(group)
                    for mark in in_tokens(window, given[window.text])
                    if mark.start >= window.first
                ]
            wanted = [one for one in found if one.predicate.label not in bare]
            arguments = dict(
                zip(wanted, self._arguments(task, wanted, states, lengths, bound), strict=True)
            )
            for one in found:
                window = group[one.row]
                marks, certainty = arguments.get(one, ([], 1.0))
                predicate, *spans = _in_characters(window, [one.predicate, *marks])
                frame = Frame(predicate, tuple(spans), one.presence, certainty)
                tagged[window.text].frames.append(frame)
        for frames, _ in tagged:
            frames.sort(key=lambda frame: frame.predicate.start)
        return tagged

    def lower(self, texts: Sequence[str]) -> Iterator[tuple[Window, Floats, Floats]]:
        """Yield each window with its tokens' states in the lower layers, and their means."""
        for batch in _snug(self._windows(texts), self._budget):
            for window, hidden, pooled in zip(
                batch, *self._network.lower(*_inputs(batch)), strict=True
            ):
                yield window, hidden[: len(window.ids)], pooled

    def pool(self, texts: Sequence[str]) -> Floats:
        """Return the lower layers' mean states for each text."""
        return means([(window, pooled) for window, _, pooled in self.lower(texts)], len(texts))

    def _windows(self, texts: Sequence[str]) -> list[Window]:
        return sorted(self._cutter.windows(texts), key=lambda window: -len(window.ids))

    def _encode(self, task: Task, group: list[Window]) -> Encoded:
        parts = [self._network.encode(task, *_inputs(b)) for b in _snug(group, self._budget)]
        return Encoded(*map(_stacked, zip(*parts, strict=True)))

    def _predicates(
        self,
        task: Task,
        group: list[Window],
        emissions: Floats,
        lengths: Integers,
        bound: Flags,
        tagged: list[Tagged],
    ) -> list[_Found]:
        layer = PREDICATES[task]
        emissions[_padded([window.inert for window in group], False), 1::2] = FORBIDDEN
        tags, _ = self.crfs[layer].viterbi(emissions, lengths, bound)
        presence = self.crfs[layer].marginals(emissions, lengths)[..., 1::2].sum(2)
        real = np.arange(tags.shape[1]) < lengths[:, None] - 1
        doubtful = (presence > 0.02) & (tags == 0) & real & (task == "duties")
        for row, at in np.argwhere(doubtful).tolist():
            window = group[row]
            tagged[window.text].doubts.append((window.offsets[at][0], float(presence[row, at])))
        return [
            _Found(row, mark, float(presence[row, mark.start]))
            for row, (window, sequence) in enumerate(zip(group, tags.tolist(), strict=True))
            for mark in layer.marks(sequence[: len(window.ids) - 1])
            if mark.start >= window.first
        ]

    def _arguments(
        self, task: Task, found: list[_Found], states: Floats, lengths: Integers, bound: Flags
    ) -> Iterator[tuple[list[Mark], float]]:
        layer = ARGUMENTS[task]
        step = max(1, 4 * DECODE_BUDGET // states.shape[1])
        for at in range(0, len(found), step):
            places = [(one.row, *one.predicate[1:]) for one in found[at : at + step]]
            rows, starts, ends = np.array(places).T
            parts = []
            size = max(1, self._budget // int(lengths[rows[0]]))
            for part in (slice(n, n + size) for n in range(0, len(rows), size)):
                own, width = rows[part], int(lengths[rows[part][0]])
                near = distances(starts[part], ends[part], width)
                anchors = states[own, starts[part]]
                parts.append(
                    self._network.arguments(task, states[own, :width], anchors, near, lengths[own])
                )
            emissions = _stacked(parts)
            emissions[:, 0, 1:] = FORBIDDEN
            tags, scores = self.crfs[layer].viterbi(emissions, lengths[rows], bound[rows])
            certainty = np.exp(scores - self.crfs[layer].log_partition(emissions, lengths[rows]))
            rest = zip(tags.tolist(), lengths[rows].tolist(), certainty.tolist(), strict=True)
            for sequence, length, probability in rest:
                yield layer.marks(sequence[: length - 1]), min(probability, 1.0)


def batches(windows: list[Window], budget: int) -> Iterator[list[Window]]:
    """Split windows, sorted longest first, so that no batch with its padding passes the budget."""
    at = 0
    while at < len(windows):
        count = max(1, budget // len(windows[at].ids))
        yield windows[at : at + count]
        at += count


def _snug(windows: list[Window], budget: int) -> Iterator[list[Window]]:
    """Like `batches`, but start another where that is cheaper than padding."""
    batch: list[Window] = []
    padding = 0
    for window in windows:
        width = len(batch[0].ids) if batch else 0
        padding += max(0, width - len(window.ids))
        if batch and (padding > budget // 64 or width * (len(batch) + 1) > budget):
            yield batch
            batch, padding = [], 0
        batch.append(window)
    if batch:
        yield batch


def means(pooled: Sequence[tuple[Window, Floats]], count: int) -> Floats:
    """Return each text's mean over its windows."""
    sums = np.zeros((count, len(pooled[0][1]) if pooled else 0), np.float32)
    weights = np.zeros((count, 1), np.float32)
    for window, vector in pooled:
        sums[window.text] += len(window.ids) * vector
        weights[window.text] += len(window.ids)
    return sums / weights


def in_tokens(window: Window, marks: Sequence[Mark]) -> list[Mark]:
    """Return those of `marks` that lie in the window, each over the tokens mostly inside it."""
    found = []
    for label, start, end in marks:
        spans = list(enumerate(window.offsets))[1:-1]
        inside = [at for at, (a, b) in spans if start <= (a + b - 0.5) / 2 < end]
        if inside := inside or [at for at, (a, b) in spans if a < end and start < b]:
            found.append(Mark(label, inside[0], inside[-1] + 1))
    return found


def _in_characters(window: Window, marks: list[Mark]) -> list[Mark]:
    offsets = window.offsets
    return [Mark(label, offsets[start][0], offsets[end - 1][1]) for label, start, end in marks]


def _inputs(batch: list[Window]) -> tuple[Integers, Integers]:
    return _padded([w.ids for w in batch], PAD), np.array([len(w.ids) for w in batch])


def _padded(rows: Sequence[Sequence[int]], filler: int) -> NDArray[Any]:
    return np.array([[*row, *[filler] * (len(rows[0]) - len(row))] for row in rows])


def _stacked(parts: Sequence[Floats]) -> Floats:
    """Join batches of falling width, padding with zeros."""
    if len(parts) == 1:
        return parts[0]
    whole = np.zeros((sum(map(len, parts)), *parts[0].shape[1:]), np.float32)
    at = 0
    for part in parts:
        whole[at : at + len(part), : part.shape[1]] = part
        at += len(part)
    return whole
