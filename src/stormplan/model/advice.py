"""Exemplars, retellings and reports of them, and what the advisor makes of these."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from stormplan.errors import BadInput
from stormplan.model.agencies import agencies_called
from stormplan.model.language import Language
from stormplan.model.task import Step, Task

Grade = Literal["poor", "fair", "good", "excellent"]
GRADES: tuple[Grade, ...] = ("poor", "fair", "good", "excellent")
Kind = Literal["story", "facts", "duties"]
"""What an exemplar's segments are: prose in order, short statements, or things to be done."""
Assignment = Literal["retelling", "summary", "report"]
"""What was asked of the writer, which decides how much earns each grade."""
Approach = Literal["stormplan", "paper"]
Match = Literal["missing", "wrong", "partial", "paraphrase", "synonym", "exact"]
Place = Literal["absent", "early", "late", "in_order"]
"""`early` means told before something that should come first."""
Fault = Literal["denied", "intended", "figure", "opposite", "roles"]
Outcome = Literal[
    "missed", "out_of_order", "late", "blocked", "open", "skipped", "replaced", "done"
]
"""The gravest first. A `replaced` duty gave way to a higher level's before it was due."""

MAX_CHARACTERS = 100_000
"""Of one retelling or report."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Segment:
    """A sentence, a line or a duty."""

    text: str
    verb: str = ""
    """A duty's action."""
    clause: str = ""
    """The sentence of the plan that a duty is from."""
    section: str = ""
    step: str = ""
    after: tuple[int, ...] = ()
    """The duties that must come before it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Exemplar:
    """Give its `text`, or its `segments`."""

    name: str = ""
    text: str = ""
    segments: tuple[Segment, ...] = ()
    kind: Kind | None = None
    """By default it is told from the wording."""
    agency: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Retelling:
    name: str = ""
    text: str = ""
    grade: Grade | None = None
    """A teacher's, for training."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PlotEvent:
    """A verb with its entities, the doer first. Events of one clause share a time."""

    verb: str
    entities: tuple[str, ...] = ()
    segment: int = 0
    time: int = 0
    negated: bool = False
    subject: str = ""
    object: str = ""
    """The two phrases, in the text's words but for a pronoun that was resolved."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EventMatch:
    """What became of one of the exemplar's events."""

    event: int
    match: Match = "missing"
    entities: tuple[Match, ...] = ()
    place: Place = "absent"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What became of one of the exemplar's segments."""

    segment: int
    match: Match = "missing"
    place: Place = "absent"
    fault: Fault | None = None
    told: str = ""
    """The writer's words that the finding rests on."""
    doubtful: bool = False
    """It was a close call, which a person should check."""
    other: int | None = None
    """A segment that it is out of order with."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Feedback:
    file: str = ""
    grade: Grade
    score: float
    present: tuple[int, ...] = ()
    """The exemplar's segments that it tells, and does not contradict."""
    links: tuple[tuple[int, int], ...] = ()
    """Pairs of one of its segments and one of the exemplar's."""
    advice: tuple[str, ...] = ()
    alert: bool = False
    findings: tuple[Finding, ...] = ()
    events: tuple[EventMatch, ...] = ()
    segments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Marking:
    """An exemplar as it was read, and the feedback on each retelling of it."""

    exemplar: Exemplar
    language: Language = "en"
    assignment: Assignment = "retelling"
    events: tuple[PlotEvent, ...] = ()
    important: tuple[int, ...] = ()
    """The ten segments that matter most, the first first."""
    feedback: tuple[Feedback, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """How one way of grading agrees with the given grades, on retellings that it had not seen."""

    method: str
    exact: float
    within_one: float
    tau_b: float | None = None
    confusion: tuple[tuple[int, ...], ...] = ()
    """A row for each given grade and a column for each predicted one, from poor to excellent."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainedGrader:
    model: bytes
    agreements: tuple[Agreement, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewedDuty:
    step: str
    actor: str | None = None
    text: str
    clause: str = ""
    section: str = ""
    outcome: Outcome
    due: datetime | None = None
    at: datetime | None = None
    by: str = ""
    note: str = ""
    ahead_of: tuple[str, ...] = ()
    """The duties that should have been done first."""
    ticks: int = 0
    lapsed: int = 0
    """How often a recurring duty fell due without a tick."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AfterAction:
    incident: str
    name: str
    language: Language = "en"
    zone: str = "UTC"
    drill: bool = False
    closed: datetime | None = None
    duties: tuple[ReviewedDuty, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class FiledReport:
    """An agency's report in the record. It waits until it has a `marking` or a `failure`."""

    id: str
    incident: str
    actor: str
    by: str
    at: datetime
    text: str
    marking: Marking | None = None
    failure: str = ""


def wording(step: Step, language: Language) -> str:
    """Return a duty as a short order, without its actor."""
    duty = step.duty
    if language == "zh":
        return f"{'向' + duty.recipient if duty.recipient else ''}{duty.action}{duty.object}"
    told = f"({duty.recipient})" if duty.recipient and duty.recipient not in duty.object else ""
    return " ".join(filter(None, (duty.action, duty.object, told)))


def duties_of(task: Task, agency: str) -> Exemplar:
    """Return what a task requires of one agency. What it only allows cannot be missing."""
    required = [step for step in task.steps if step.duty.modality == "must"]
    names = sorted({step.actor for step in required if step.actor})
    fitting = agencies_called(agency, names)
    if len(fitting) != 1:
        cause = "fits several agencies" if fitting else "is no agency with duties in force"
        raise BadInput(f"{agency!r} {cause}; use one of: {', '.join(fitting or names)}")
    own = [step for step in required if step.actor == fitting[0]]
    places = {step.id: at for at, step in enumerate(own)}
    after = defaultdict(list)
    for link in task.links:
        if link.before in places:
            after[link.after].append(places[link.before])
    segments = tuple(
        Segment(
            text=wording(step, task.language),
            verb=step.duty.action,
            clause=step.duty.quote,
            section=step.duty.section,
            step=step.id,
            after=tuple(sorted(set(after[step.id]))),
        )
        for step in own
    )
    name = " · ".join(filter(None, (task.title, task.level)))
    return Exemplar(name=name, segments=segments, kind="duties", agency=fitting[0])
