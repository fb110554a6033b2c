"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from stormplan_extractor.tagging.scheme import ARGUMENTS, PREDICATES, Layer, Mark, Task, distances
from stormplan_extractor.tagging.tagger import PAD, in_tokens
from stormplan_extractor.tagging.windows import Cutter
from stormplan_extractor.training.corpora import Example, known
from stormplan_extractor.training.network import TorchNetwork

BATCH_TOKENS = 700
UNKNOWN = 3
WORD_DROPOUT = 0.04


class Row(NamedTuple):
    """One window, with its predicates' tags and each predicate's arguments' tags."""

    task: Task
    ids: Tensor
    tags: Tensor | None
    """None where only the arguments are known."""
    frames: list[tuple[int, int, Tensor]]


def rows(tokenizer: Tokenizer, examples: Sequence[Example]) -> list[Row]:
    found = []
    for window in Cutter(tokenizer).windows([example.text for example in examples]):
        _, task, frames = known(examples[window.text])
        if (width := len(window.ids)) == 2:
            continue
        predicates, targets = [], []
        for frame in frames:
            for predicate in in_tokens(window, [frame.predicate]):
                predicates.append(predicate)
                if predicate.label != "auxiliary" and predicate.start >= window.first:
                    tags = _tags(ARGUMENTS[task], in_tokens(window, frame.arguments), width)
                    targets.append((predicate.start, predicate.end, tags))
        whole = all(mark.label in PREDICATES[task].labels for mark in predicates)
        own = _tags(PREDICATES[task], predicates, width) if whole else None
        found.append(Row(task, torch.tensor(window.ids), own, targets))
    return found


def _tags(layer: Layer, marks: list[Mark], width: int) -> Tensor:
    tags = [0] * width
    for label, start, end in marks:
        if not any(tags[start:end]):
            first = 2 * layer.labels.index(label) + 1
            tags[start:end] = [first] + [first + 1] * (end - start - 1)
    return torch.tensor(tags)


def fit(
    network: TorchNetwork,
    epoch_rows: Callable[[random.Random], list[Row]],
    epochs: int,
    rate: float,
    frozen: int = 0,
) -> Iterator[float]:
    """Train, yielding after each epoch its mean loss a token.

    The heads learn ten times as fast as the encoder's top layer, each layer below that more
    slowly, and the word embeddings not at all, so that words unseen in training keep their place.
    Nor do the lowest `frozen` layers learn.
    """
    chance = random.Random(0)
    torch.manual_seed(0)
    network.bert.embeddings.requires_grad_(False)
    network.bert.encoder.layer[:frozen].requires_grad_(False)
    groups = [{"params": [*network.heads.parameters(), *network.crf.parameters()], "lr": 10 * rate}]
    for depth, layer in enumerate(reversed(network.bert.encoder.layer[frozen:])):
        groups.append({"params": list(layer.parameters()), "lr": rate * 0.9**depth})
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimiser.param_groups]
    # Without bf16 in the processor, autocast is emulated and far slower than float32.
    fast = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for epoch in range(epochs):
        network.train()
        torch.set_flush_denormal(True)
        batches = _batches(epoch_rows(chance), chance)
        total = 0.0
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / 0.05, (1 - done) / 0.95)
            with torch.autocast("cpu", torch.bfloat16, enabled=fast):
                loss = _loss(network, batch) / BATCH_TOKENS
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
        network.eval()
        torch.set_flush_denormal(False)
        yield total / len(batches)


def _batches(all_rows: list[Row], chance: random.Random) -> list[list[Row]]:
    """Group rows of one task and of much the same length."""
    batches: list[list[Row]] = []
    width = 0
    for row in sorted(
        all_rows, key=lambda row: (row.task, len(row.ids) * chance.uniform(0.9, 1.1))
    ):
        width = max(width, len(row.ids))
        if (
            not batches
            or batches[-1][0].task != row.task
            or width * len(batches[-1]) > BATCH_TOKENS
        ):
            batches.append([])
            width = len(row.ids)
        batches[-1].append(row)
    chance.shuffle(batches)
    return batches


def _loss(network: TorchNetwork, batch: list[Row]) -> Tensor:
    task = batch[0].task
    head = network.head(task)
    ids = pad_sequence([row.ids for row in batch], True, PAD)
    ids = ids.masked_fill((torch.rand(ids.shape) < WORD_DROPOUT) & (ids > UNKNOWN), UNKNOWN)
    lengths = torch.tensor([len(row.ids) for row in batch])
    hidden = torch.nn.functional.dropout(network(ids, lengths)[-1], 0.1)
    states, emissions = head.states(hidden).float(), head.predicates(hidden)
    with torch.autocast("cpu", enabled=False):
        tags = pad_sequence([0 * row.ids if row.tags is None else row.tags for row in batch], True)
        labelled = lengths * torch.tensor([row.tags is not None for row in batch])
        loss = 2 * network.loss(PREDICATES[task], emissions, tags, labelled)
        places = [(at, start, end) for at, row in enumerate(batch) for start, end, _ in row.frames]
        if not places:
            return loss
        own, starts, ends = np.array(places).T
        tags = pad_sequence([tags for row in batch for _, _, tags in row.frames], True)
        near = torch.from_numpy(distances(starts, ends, tags.shape[1]))
        chosen = states[:, : tags.shape[1]].index_select(0, torch.from_numpy(own))
        emissions = head(chosen, states[own, starts], near, lengths[own])
        return loss + network.loss(ARGUMENTS[task], emissions, tags, lengths[own])
