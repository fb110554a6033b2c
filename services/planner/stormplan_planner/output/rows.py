"""The rows, checklists and lines that every output is made of."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from stormplan.model.plan import ScheduledStep
from stormplan.model.task import Step


@dataclass(slots=True)
class Row:
    step: Step
    scheduled: ScheduledStep | None = None
    """None for a restriction, and for a step that waits on its condition."""
    condition: str = ""
    number: int = 0
    mark: str = ""
    """A key of the table `states`; empty for an ordinary order."""
    change: str = ""
    """What the last declaration did to it, in words."""
    title: str = ""
    when: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    place: str = ""
    basis: str = ""
    quote: str = ""
    is_shared: bool = False
    """It stands for the same row of every member of a group."""


class Checklist(NamedTuple):
    actor: str | None
    name: str
    parts: dict[str, list[Row]]
    """By their keys in the table `parts`: for the level, for any level, and conditional."""

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.parts.values() for row in rows]

    @property
    def numbers(self) -> str:
        return "–".join(dict.fromkeys(str(self.rows[place].number) for place in (0, -1)))


class Line(NamedTuple):
    """An entry of a list beside the checklists."""

    label: str
    text: str
    detail: str = ""


def by_clause(rows: list[Row]) -> list[list[Row]]:
    """Group neighbouring rows that one clause sets, so that it is quoted once."""
    return [
        list(group) for _, group in groupby(rows, lambda row: (row.quote, row.place, row.basis))
    ]
