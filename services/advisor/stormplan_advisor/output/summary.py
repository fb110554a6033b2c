"""The rows that the terminal and the pages both show."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import get_args

from stormplan.model.advice import AfterAction, Feedback, Finding, Outcome, ReviewedDuty
from stormplan.model.language import Language, lexicon
from stormplan.model.plan import zone_named

COLUMNS = ("file", "grade", "score", "told", "wrong", "misplaced", "alert")
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def words(language: Language) -> Mapping[str, str]:
    found: Mapping[str, str] = lexicon(language, "advice")["words"]
    return found


def row(feedback: Feedback, language: Language) -> list[str]:
    """Return the cells under `COLUMNS`."""
    findings, say = feedback.findings, words(language)
    return [
        feedback.file,
        say[feedback.grade],
        f"{feedback.score:.2f}",
        f"{len(feedback.present)}/{len(findings)}",
        str(sum(one.match == "wrong" for one in findings)),
        str(sum(one.place in ("early", "late") for one in findings)),
        say["alert"] if feedback.alert else "",
    ]


def label(finding: Finding, language: Language) -> str:
    place = {"early": "early", "late": "too_late"}.get(finding.place)
    names = (finding.match, place, "doubtful" if finding.doubtful else None)
    return ", ".join(words(language)[name] for name in names if name)


def tallies(review: AfterAction) -> list[list[str]]:
    """Return a heading row, then each agency's count of each outcome that occurs."""
    say = words(review.language)
    counts = Counter((duty.actor, duty.outcome) for duty in review.duties)
    shown = [outcome for outcome in OUTCOMES if any(one == outcome for _, one in counts)]
    rows = [
        [actor or say["nobody"], *(str(counts[actor, outcome] or "") for outcome in shown)]
        for actor in dict.fromkeys(duty.actor for duty in review.duties)
    ]
    return [[say["agency"], *(say[outcome] for outcome in shown)], *rows]


def title(review: AfterAction) -> str:
    say = words(review.language)
    return say["after_action"].format(name=review.name) + f" ({say['drill']})" * review.drill


def detail(duty: ReviewedDuty, review: AfterAction) -> str:
    def shown(time: datetime) -> str:
        return f"{time.astimezone(zone_named(review.zone)):%m-%d %H:%M}"

    say = words(review.language)
    parts = (
        duty.due and say["due"].format(time=shown(duty.due)),
        duty.at and say["at"].format(time=shown(duty.at), by=duty.by),
        duty.lapsed and say["lapsed"].format(ticks=duty.ticks, lapsed=duty.lapsed),
        duty.ahead_of and say["ahead_of"].format(duties=", ".join(duty.ahead_of)),
        duty.note,
    )
    return "; ".join(str(part) for part in parts if part)
