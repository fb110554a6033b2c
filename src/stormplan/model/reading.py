"""What the extractor understood of a plan, and what it did not."""

from dataclasses import dataclass
from typing import Literal

from stormplan.model.duty import Duty, Phase
from stormplan.model.language import Language
from stormplan.model.script import Script


@dataclass(frozen=True, slots=True, kw_only=True)
class Ladder:
    """The response levels of one hazard, or of all if `hazard` is None."""

    hazard: str | None
    levels: tuple[str, ...]
    """Short names, least severe (in a timetable: earliest) first."""
    inherits: str | None = None
    """The sentence that says that a level includes those below it, if there is one."""
    closing: str | None = None
    """The last level, if it ends the emergency as "All Clear" does: it includes none before it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Trigger:
    """One start condition of a level; any one of a level's triggers suffices."""

    hazard: str | None
    level: str
    quote: str
    section: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """A collective actor, such as "member units", with the members that the text names."""

    name: str
    members: tuple[str, ...] = ()
    quote: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Abbreviation:
    short: str
    full: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause:
    """A heading, paragraph, list item or table cell, with what its place says about it."""

    text: str
    """Mended into one line, without its bullet or item number."""
    kind: Literal["heading", "body", "trigger", "definition", "data"] = "body"
    """Only a `body` can hold duties; `data` is a name, number or other bare table entry."""
    section: str = ""
    """The number of the nearest numbered heading ("4.5.1.2", "(c)(2)"), else its title."""
    item: str = ""
    """The item's own number in its list, as written: "(12)"."""
    headings: tuple[str, ...] = ()
    """The titles above it, outermost first, without their numbers."""
    page: int | None = None
    hazard: str | None = None
    levels: tuple[str, ...] = ()
    """The levels of the heading or table row above it, least severe first."""
    phase: Phase = "response"
    lead_in: int | None = None
    """Index of the clause that introduces the list that this one is in."""
    actors: tuple[str, ...] = ()
    """The bodies that its table row, else its nearest heading that names one, puts in charge."""
    in_table: bool = False
    when: str = ""
    """The time or deadline that its table row gives: "Within 6 hours", "Daily"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Unread:
    """A clause that looks binding and gave no duty, or a page that has no text."""

    quote: str
    section: str = ""
    page: int | None = None
    hazard: str | None = None
    level: str | None = None
    clause: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    title: str = ""
    language: Language = "en"
    ladders: tuple[Ladder, ...] = ()
    """One for each hazard."""
    scales: tuple[Ladder, ...] = ()
    """The grades that stand beside them, such as warning colours or wind signals."""
    duties: tuple[Duty, ...] = ()
    unread: tuple[Unread, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    groups: tuple[Group, ...] = ()
    abbreviations: tuple[Abbreviation, ...] = ()
    clauses: tuple[Clause, ...] = ()
    script: Script | None = None
    """The way back to the plan's own characters, if they are traditional."""

    @property
    def levels(self) -> list[str]:
        """The ladders' levels, then those of other scales that have duties under them."""
        names = [level for ladder in self.ladders for level in ladder.levels]
        used = {n for d in self.duties for n in (d.level, *d.levels)} if self.scales else ()
        names += [level for scale in self.scales for level in scale.levels if level in used]
        return list(dict.fromkeys(names))
