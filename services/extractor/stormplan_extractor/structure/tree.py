"""The tree of a plan: what stands under which heading, and in which list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stormplan_extractor.documents.blocks import Aside
from stormplan_extractor.documents.markers import Marker
from stormplan_extractor.structure.levels import Mention

Kind = Literal["heading", "body", "trigger", "definition", "data"]

STYLED = 9
"""Ranks up to this come from a heading style. Those above it are inferred from type or words."""
CAPITALS, LEVEL, PLAIN = 60, 70, 80
"""The ranks of titles that only their words mark."""
RUN_IN = 99
"""The rank of a title cut from the front of its paragraph, which stays where its number puts it."""


@dataclass(slots=True, eq=False)
class Node:
    text: str = ""
    """Empty for a node that only gives its children a context, such as a table's row."""
    kind: Kind = "body"
    marker: Marker | None = None
    series: tuple[str, int] = ("", 0)
    """The reading of its marker that fits its neighbours."""
    rank: int | None = None
    indent: float = 0
    page: int | None = None
    in_table: bool = False
    actors: tuple[str, ...] = ()
    when: str = ""
    mentions: list[Mention] = field(default_factory=list)
    asides: Sequence[Aside] = ()
    parent: "Node | None" = field(default=None, repr=False)
    previous: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    def adopt(self, child: "Node") -> "Node":
        child.parent = self
        child.previous = self.children[-1] if self.children else None
        self.children.append(child)
        return child

    def lineage(self) -> Iterator["Node"]:
        """Yield this node and then those above it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def descendants(self) -> Iterator["Node"]:
        """Yield the nodes under this one, in the order of the text."""
        waiting = self.children[::-1]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    @property
    def path(self) -> tuple[int, ...]:
        return self.marker.path if self.marker else ()

    @property
    def bullet(self) -> bool:
        return self.marker is not None and self.marker.bullet

    @property
    def section_number(self) -> bool:
        """Whether it is numbered like "4.5.1" or "Chapter 3", which a list's item is not."""
        return len(self.path) > 1 or (self.marker is not None and self.marker.division)
