"""What comes of an order in words."""

from dataclasses import dataclass
from typing import Literal

from stormplan.model.situation import Directive
from stormplan.model.task import Task

Why = Literal["unmatched", "doubtful", "prohibited", "impossible", "waiting", "conditional"]


@dataclass(frozen=True, slots=True, kw_only=True)
class OrderedStep:
    action: str
    """As a line of a plan."""
    sentence: int | None = None
    """The sentence that asked for it, from 0; None if it was filled in."""
    clause: int | None = None
    """Index into `Followed.clauses`."""
    title: str = ""
    """The duty that it performs, in a compiled task."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OrderClause:
    """One thing that a sentence asks for or forbids."""

    sentence: int
    words: str
    forbids: bool = False
    ordered: bool = False
    """Whether the text says that it comes after the clause before it."""
    refused: Why | None = None
    reason: str = ""
    candidates: tuple[OrderedStep, ...] = ()
    """What a refused clause means, or may mean, the likeliest first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Followed:
    steps: tuple[OrderedStep, ...] = ()
    """They have passed the validator."""
    clauses: tuple[OrderClause, ...] = ()
    """In the order of doing."""
    withheld: tuple[OrderedStep, ...] = ()
    """The actions that were forbidden: every duty, or up to 200 other actions for a clause."""
    unmet: tuple[str, ...] = ()
    """The problem's goals that the steps do not reach."""

    @property
    def refusals(self) -> list[OrderClause]:
        return [clause for clause in self.clauses if clause.refused]

    def directive(self, text: str, task: Task) -> Directive:
        """Return the order as constraints. What one sentence joins by "and" may go on at once."""
        every = (*task.steps, *(waiting.step for waiting in task.waiting))
        ids = {step.atom: step.id for step in every}
        stages: list[list[str]] = []
        last = None
        for step in self.steps:
            if step.clause is None:
                continue
            clause = self.clauses[step.clause]
            if not last or (
                clause != last and (clause.ordered or clause.sentence != last.sentence)
            ):
                stages.append([])
            stages[-1].append(ids[step.action])
            last = clause
        withheld = tuple(ids[step.action] for step in self.withheld)
        return Directive(text=text, stages=tuple(map(tuple, stages)), withheld=withheld)
