"""What the tagger marks: two tasks, each with predicates and their arguments, in BIO tags."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

Task = Literal["duties", "roles"]
TASKS: tuple[Task, ...] = ("duties", "roles")
GRAPHS = ("lower", "upper", *TASKS)
"""The encoder is cut in two, since embeddings and triage need only its lower layers."""


class Mark(NamedTuple):
    """A labelled stretch of characters or tokens; the end is excluded."""

    label: str
    start: int
    end: int


class Frame(NamedTuple):
    """A predicate and its arguments, in characters of the text."""

    predicate: Mark
    arguments: tuple[Mark, ...] = ()
    presence: float = 1.0
    """The probability that a predicate starts here."""
    certainty: float = 1.0
    """The probability of exactly these arguments."""

    def moved(self, shift: int, place: int = 0) -> "Frame":
        """Return the frame with every position from `place` on shifted."""
        predicate, *arguments = (
            Mark(label, start + shift * (start >= place), end + shift * (end >= place))
            for label, start, end in (self.predicate, *self.arguments)
        )
        return self._replace(predicate=predicate, arguments=tuple(arguments))


@dataclass(frozen=True)
class Layer:
    """One tag sequence. Tag 0 is outside; label i begins with 2i+1 and continues with 2i+2."""

    name: str
    labels: tuple[str, ...]

    @property
    def size(self) -> int:
        return 2 * len(self.labels) + 1

    def continuing(self) -> Flags:
        """Return which tag may follow which where no span can begin or end."""
        allowed = np.zeros((self.size, self.size), bool)
        inner = np.arange(2, self.size, 2)
        allowed[0, 0] = allowed[inner - 1, inner] = allowed[inner, inner] = True
        return allowed

    def legal(self) -> Flags:
        """Return which tag may follow which."""
        allowed = self.continuing()
        allowed[:, 0] = allowed[:, 1::2] = True
        return allowed

    def marks(self, tags: list[int]) -> list[Mark]:
        """Return the spans of a tag sequence, in tokens."""
        found = []
        start = previous = 0
        for at, tag in enumerate([*tags, 0]):
            if previous and tag != previous + previous % 2:
                found.append(Mark(self.labels[(previous - 1) // 2], start, at))
                start = at
            elif not previous:
                start = at
            previous = tag
        return found


PREDICATES: dict[Task, Layer] = {
    "duties": Layer("duties_predicates", ("must", "may", "must_not", "lead")),
    "roles": Layer("roles_predicates", ("verb", "noun", "auxiliary", "apposition")),
}

_PROPBANK = (
    "ARG0 ARG1 ARG2 ARG3 ARG4 R-ARG0 R-ARG1 C-ARG1 C-V ARGM-TMP ARGM-LOC ARGM-MOD ARGM-NEG "
    "ARGM-ADV ARGM-ADJ ARGM-MNR ARGM-DIS ARGM-EXT ARGM-PRP ARGM-CAU ARGM-DIR ARGM-PRD ARGM-GOL "
    "ARGM-COM ARGM-PRR ARGM-LVB"
)
ARGUMENTS: dict[Task, Layer] = {
    "duties": Layer(
        "duties_arguments", ("actor", "object", "recipient", "condition", "time", "exception")
    ),
    "roles": Layer("roles_arguments", tuple(_PROPBANK.split())),
}

LAYERS = (*PREDICATES.values(), *ARGUMENTS.values())

REACH = 48
"""The head tells distances from the predicate apart up to this many tokens."""


def distances(starts: Integers, ends: Integers, width: int) -> Integers:
    """Return each token's distance from each predicate, shifted to be an index."""
    at = np.arange(width)
    signed = np.minimum(at - starts[:, None], 0) + np.maximum(at - ends[:, None] + 1, 0)
    index: Integers = np.clip(signed, -REACH, REACH) + REACH
    return index


def pooled_layers(depth: int) -> tuple[int, ...]:
    """Return the layers whose mean states make a sentence's embedding; 0 is the input."""
    return (0, depth // 3, 2 * depth // 3)


def evidence(frame: Frame) -> list[float]:
    """Return what a frame's confidence is a logistic function of."""
    chances = (min(max(chance, 1e-3), 1 - 1e-3) for chance in (frame.presence, frame.certainty))
    return [1.0, *(math.log(chance / (1 - chance)) for chance in chances)]
