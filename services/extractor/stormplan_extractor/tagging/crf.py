"""Decoding of a linear-chain CRF, over a whole batch at once."""

import numpy as np

from stormplan_extractor.tagging.scheme import Flags, Floats, Integers, Layer

FORBIDDEN = -1e4


class Crf:
    """A layer's transitions, constrained to legal tag order.

    Emissions are [sequence, token, tag], with the sequences sorted longest first, so that those
    still running at any token are a prefix of the batch.
    """

    def __init__(self, layer: Layer, transitions: Floats) -> None:
        self._free = np.where(layer.legal(), transitions, FORBIDDEN).astype(np.float32)
        self._bound = np.where(layer.continuing(), transitions, FORBIDDEN).astype(np.float32)
        self._into = np.stack([self._free.T, self._bound.T])
        self._odds = np.exp(self._free, dtype=np.float64)
        inner = np.arange(2, layer.size, 2)
        self._from_first = self._free[inner - 1, inner, None]
        self._from_inner = self._free[inner, inner, None]
        self._to_opening = np.ascontiguousarray(self._free[:, np.r_[0, inner - 1], None])
        """To the tags that may follow any: outside, and each label's first."""

    def viterbi(
        self, emissions: Floats, lengths: Integers, bound: Flags
    ) -> tuple[Integers, Floats]:
        """Return the best tags and their scores; no span begins or ends before a `bound` token."""
        count, width, _ = emissions.shape
        running = _running(lengths, width)
        best = emissions.transpose(1, 2, 0).copy()
        best[0] += self._free[0, :, None]
        outside, first, inner = best[:, 0], best[:, 1::2], best[:, 2::2]
        first[1:] += np.float32(FORBIDDEN) * bound.T[1:width, None]
        for at in range(1, width):
            n, last = running[at], at - 1
            opened = np.maximum.reduce(best[last, :, None, :n] + self._to_opening)
            np.add(outside[last, :n], self._free[0, 0], out=opened[0], where=bound[:n, at])
            outside[at, :n] += opened[0]
            first[at, :, :n] += opened[1:]
            inner[at, :, :n] += np.maximum(
                first[last, :, :n] + self._from_first, inner[last, :, :n] + self._from_inner
            )
        rows = np.arange(count)
        final = best[lengths - 1, :, rows]
        tags = np.zeros((count, width), np.int64)
        tags[rows, lengths - 1] = final.argmax(1)
        which = bound.astype(np.int64)
        for at in range(width - 1, 0, -1):
            n = running[at]
            into = self._into[which[:n, at], tags[:n, at]]
            tags[:n, at - 1] = (best[at - 1, :, :n].T + into).argmax(1)
        return tags, final.max(1)

    def log_partition(self, emissions: Floats, lengths: Integers) -> Floats:
        """Return the log of the summed scores of all legal tag sequences."""
        return self._forward(emissions, lengths)[2]

    def marginals(self, emissions: Floats, lengths: Integers) -> Floats:
        """Return the probability of each tag at each token."""
        odds, forward, _ = self._forward(emissions, lengths)
        running = _running(lengths, emissions.shape[1])
        backward = np.ones_like(forward)
        for at in range(emissions.shape[1] - 1, 0, -1):
            n = running[at]
            step = (backward[at, :n] * odds[at, :n]) @ self._odds.T
            np.divide(step, np.add.reduce(step, 1, keepdims=True), out=backward[at - 1, :n])
        joint = (forward * backward).swapaxes(0, 1)
        result: Floats = joint / joint.sum(2, keepdims=True)
        return result

    def _forward(self, emissions: Floats, lengths: Integers) -> tuple[Floats, Floats, Floats]:
        """Return the odds and the forward sums, by token and then sequence, and the partition."""
        count, width, _ = emissions.shape
        top = emissions.max(2)
        # The floor keeps every sum clear of zero.
        odds = np.exp(np.maximum(emissions - top[..., None], -30)).swapaxes(0, 1)
        # In single precision a score's last digit would depend on the size of its batch.
        forward = np.ones(odds.shape)
        sums = np.ones((width, count, 1))
        for at, n in enumerate(_running(lengths, width)):
            step = (forward[at - 1, :n] @ self._odds if at else self._odds[0]) * odds[at, :n]
            total = np.add.reduce(step, 1, keepdims=True, out=sums[at, :n])
            np.divide(step, total, out=forward[at, :n])
        real = np.arange(width) < lengths[:, None]
        return odds, forward, ((np.log(sums[..., 0].T) + top) * real).sum(1)


def _running(lengths: Integers, width: int) -> list[int]:
    counts: list[int] = (lengths > np.arange(width)[:, None]).sum(1).tolist()
    return counts
