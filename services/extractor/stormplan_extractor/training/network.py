"""The network in torch: a BERT encoder, a BiLSTM run once for each predicate, and CRFs."""

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from stormplan_extractor.tagging.crf import FORBIDDEN
from stormplan_extractor.tagging.scheme import (
    LAYERS,
    REACH,
    Floats,
    Integers,
    Layer,
    Task,
    pooled_layers,
)
from stormplan_extractor.tagging.tagger import Encoded, Lower

FEATURES = 160
HIDDEN = 96


class Head(nn.Module):
    """Scores one task's tags. `states` holds two halves: one is added, the other multiplied."""

    def __init__(
        self, width: int, predicate_tags: int, argument_tags: int, recurrent: bool
    ) -> None:
        super().__init__()
        self.predicates = nn.Linear(width, predicate_tags)
        self.states = nn.Linear(width, 2 * FEATURES)
        self.anchor = nn.Linear(2 * FEATURES, 2 * FEATURES)
        self.distance = nn.Embedding(2 * REACH + 1, FEATURES)
        self.forth = nn.LSTM(FEATURES, HIDDEN, batch_first=True)
        self.back = nn.LSTM(FEATURES, HIDDEN, batch_first=True)
        self.arguments = nn.Linear(FEATURES + 2 * HIDDEN, argument_tags)
        self.recurrent = recurrent
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, states: Tensor, anchors: Tensor, distance: Tensor, lengths: Tensor) -> Tensor:
        added, multiplied = states.chunk(2, -1)
        shift, gain = self.anchor(anchors)[:, None].chunk(2, -1)
        features = torch.relu(added + shift + multiplied * gain + self.distance(distance))
        if not self.recurrent:
            blank = features.new_zeros(*features.shape[:2], 2 * HIDDEN)
            plain: Tensor = self.arguments(torch.cat([features, blank], -1))
            return plain
        # Reversing by hand keeps padding out of the backward pass without slow packed sequences.
        at = torch.arange(features.shape[1])
        mirror = torch.where(at < lengths[:, None], lengths[:, None] - 1 - at, at)
        flat = (mirror + features.shape[1] * torch.arange(len(mirror))[:, None]).flatten()

        def reverse(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, flat).view(sequences.shape)

        both = [
            features,
            self.forth(features)[0],
            reverse(self.back(reverse(features))[0].contiguous()),
        ]
        scores: Tensor = self.arguments(torch.cat(both, -1))
        return scores


class TorchNetwork(nn.Module):
    def __init__(self, config: BertConfig, recurrent: bool = True) -> None:
        super().__init__()
        self.bert = BertModel(config, add_pooling_layer=False)
        sizes = {layer.name: layer.size for layer in LAYERS}
        self.heads = nn.ModuleDict(
            {
                task: Head(
                    config.hidden_size,
                    sizes[f"{task}_predicates"],
                    sizes[f"{task}_arguments"],
                    recurrent,
                )
                for task in ("duties", "roles")
            }
        )
        self.crf = nn.ParameterDict({name: torch.zeros(n, n) for name, n in sizes.items()})

    def head(self, task: Task) -> Head:
        head = self.heads[task]
        assert isinstance(head, Head)
        return head

    def forward(self, ids: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """Return the states after the embeddings and after each layer."""
        real = torch.arange(ids.shape[1]) < lengths[:, None]
        return tuple(self.bert(ids, real.long(), output_hidden_states=True).hidden_states)

    def loss(self, layer: Layer, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        """Return the CRF's negative log-likelihood, summed over the sequences."""
        emissions = emissions.float()
        transitions = self.crf[layer.name].masked_fill(~torch.from_numpy(layer.legal()), FORBIDDEN)
        real = torch.arange(tags.shape[1]) < lengths[:, None]
        before = nn.functional.pad(tags[:, :-1], (1, 0))
        gold = emissions.gather(2, tags[..., None])[..., 0] + transitions[before, tags]
        top = emissions.detach().amax(2, keepdim=True)
        steps, odds = ((emissions - top).exp() + 1e-12).unbind(1), transitions.exp()
        forward = nn.functional.one_hot(torch.zeros_like(lengths), layer.size).float()
        sums = []
        for step in steps:
            forward = (forward @ odds) * step
            sums.append(forward.sum(1, keepdim=True))
            forward = forward / sums[-1]
        total: Tensor = ((torch.cat(sums, 1).log() + top[..., 0] - gold) * real).sum()
        return total

    @torch.inference_mode()
    def lower(self, ids: Integers, lengths: Integers) -> Lower:
        hidden = self(torch.from_numpy(ids), torch.from_numpy(lengths))
        share = (np.arange(ids.shape[1]) < lengths[:, None]) / lengths[:, None]
        pooled = [hidden[at].numpy() for at in pooled_layers(len(hidden) - 1)]
        means = np.concatenate([share[:, None] @ layer for layer in pooled], 2)
        return Lower(pooled[-1], means[:, 0].astype(np.float32))

    @torch.inference_mode()
    def encode(self, task: Task, ids: Integers, lengths: Integers) -> Encoded:
        top, head = self(torch.from_numpy(ids), torch.from_numpy(lengths))[-1], self.head(task)
        return Encoded(head.states(top).numpy(), head.predicates(top).numpy())

    @torch.inference_mode()
    def arguments(
        self, task: Task, states: Floats, anchors: Floats, distance: Integers, lengths: Integers
    ) -> Floats:
        scores: Floats = self.head(task)(
            *map(torch.from_numpy, (states, anchors, distance, lengths))
        ).numpy()
        return scores

    def transitions(self, layer: str) -> Floats:
        weights: Floats = self.crf[layer].detach().numpy()
        return weights
