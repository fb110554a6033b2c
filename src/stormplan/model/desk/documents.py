"""Uploaded plans, their reviews, and what was planned from them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from stormplan.model.plan import Plan
from stormplan.model.reading import Ladder
from stormplan.model.review import Review
from stormplan.model.script import Script
from stormplan.model.task import Task


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    id: str
    name: str
    title: str = ""
    language: str = ""
    size: int = 0
    state: Literal["reading", "failed", "draft", "approved"] = "reading"
    reason: str = ""
    version: int = 0
    """The latest review. The extractor's reading is version 1."""
    approved: int = 0
    """The version that incidents use, or 0."""
    duties: int = 0
    unread: int = 0
    ladders: tuple[Ladder, ...] = ()
    scales: tuple[Ladder, ...] = ()
    """The warnings or signals that stand beside the response levels."""
    script: Script | None = None
    by: str
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewVersion:
    document: str
    version: int
    by: str
    at: datetime
    note: str = ""
    review: Review | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPlan:
    revision: int
    task: Task
    plan: Plan
