"""What a duty waits for: a state of the world, an event, or another level."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from stormplan.model.duty import Duty
from stormplan.model.language import Language
from stormplan.model.review import Review
from stormplan_compiler.levels import find_level, hours_from_landfall
from stormplan_compiler.words import cues, fold, hazards_in, message, plain

LONGEST = 400


def condition_key(condition: str, language: Language) -> str:
    """Return what the wordings of a condition share: "If the levee fails", "the levee fails"."""
    bare = cues(language, "force", "condition_words").any.sub("", plain(condition).strip(" ,.。"))
    return fold(bare) or fold(condition)


def is_storm_coming(condition: str, language: Language) -> bool:
    """Whether a condition says no more than a typhoon response does by being declared."""
    return all(map(cues(language, "force", "storm_coming"), plain(condition).split("; ")))


def is_after_storm(condition: str, language: Language) -> bool:
    """Whether a condition says that the storm, or the disaster that it brought, is over."""
    return any(cues(language, "force", name)(plain(condition)) for name in ("passed", "aftermath"))


class Conditions:
    def __init__(self, review: Review, levels: Sequence[str]) -> None:
        self._reading, self._language = review.reading, review.reading.language
        self._levels = levels
        self._edited = {duty.id for duty in review.edited}

    def _says(self, name: str, text: str) -> bool:
        return cues(self._language, "force", name)(text)

    def level_of(self, duty: Duty, lead: str, tail: str) -> str | None:
        """Return the level from which a duty's own words say that it applies."""
        said = [*duty.timing, duty.condition or ""]
        if self._says("preparing", duty.action):
            # "Prepare to leave when YANKEE is set" is for now.
            said = []
        elif self._language == "en" and not self._level_in(plain(duty.object)):
            said.append(re.split(",| and | that ", tail)[0])
        return next(filter(None, (self._level_in(plain(text)) for text in (*said, lead))), None)

    def hazard_of(self, duty: Duty) -> str | None:
        """Return the hazard of a duty that says it is for "the drought response"."""
        said = " ".join(text for text in map(plain, duty.timing) if self._says("in_response", text))
        hazards = hazards_in(said, self._language) if said else set()
        # A typhoon brings floods, so their duties stay.
        return hazards.pop() if len(hazards) == 1 and "flood" not in hazards else None

    def _level_in(self, text: str) -> str | None:
        for match in cues(self._language, "force", "from_level").matches(text):
            words = match["level"].split()
            for length in range(len(words), 0, -1):
                if level := find_level(" ".join(words[:length]), self._levels):
                    return level
        return None

    def of(self, duty: Duty, phase: str, title: str, lead: str) -> Iterator[str]:
        """Yield the conditions that a person must settle before the duty is planned."""
        parts = (part.strip(" ,，:：") for part in re.split("[;；]", duty.condition or ""))
        parts = (
            re.sub(r"^[(（]([^()（）]*)[)）]?$|^([^(（]*)[)）]$", r"\1\2", part) for part in parts
        )
        if condition := "; ".join(part for part in parts if part and self._is_open(part, duty)):
            if self._says("vague", plain(condition)):
                yield f"{condition}: {title}"
            elif self._says("listed", plain(condition)):
                yield f"{condition}: {self._cases.get(duty.clause) or duty.section}"[:LONGEST]
            else:
                yield condition
            return
        if phase == "recovery":
            return
        events = list(self._events(map(plain, duty.timing), phase))
        if duty.within and not events and not any(self._says("anchor", t) for t in duty.timing):
            # A bare deadline runs from the event that its sentence, or else its object, names.
            events = list(self._events(map(str.strip, lead.split(",")), phase))[-1:]
            mishap = cues(self._language, "force", "mishap").any.search(plain(duty.object))
            if mishap and not events:
                events = [message(self._language, "happens", mishap[0])]
        yield from events

    def _events(self, times: Iterable[str], phase: str) -> Iterator[str]:
        for words in times:
            aftermath = cues(self._language, "force", "aftermath").any.search(words)
            if event := cues(self._language, "force", "event").any.search(words):
                yield words[: event.end()] if self._language == "zh" else words
            elif phase in ("level", "response") and self._says("passed", words):
                yield words
            elif phase == "response" and aftermath:
                yield aftermath[0]

    def _is_open(self, condition: str, duty: Duty) -> bool:
        """Whether a condition can be false where the duty is in force."""
        text, row = plain(condition), hours_from_landfall(duty.level)
        landed = row is not None and row.total_seconds() >= 0
        if self._levels and (
            self._says("responding", text)
            or self._says("ended", text)
            or self._level_in(text)
            or self._starts(duty, text)
            or (duty.level and self._says("triggered", text))
            or (landed and cues(self._language, "order", "time", "after_landfall")(text))
        ):
            return False
        # A duty that waits on words which are no condition would never be planned.
        meant = duty.id in self._edited or self._says("conditional", text)
        return (meant or self._says("vague", text)) and not self._says("in_turn", text)

    def _starts(self, duty: Duty, condition: str) -> bool:
        """Whether a condition opens the very sentence that starts the duty's level."""
        starts = self._triggers.get(duty.level, ())
        return any(s.startswith(fold(condition)) and s in fold(duty.quote) for s in starts)

    @cached_property
    def _triggers(self) -> dict[str | None, list[str]]:
        triggers: dict[str | None, list[str]] = defaultdict(list)
        for trigger in self._reading.triggers:
            triggers[trigger.level].append(fold(trigger.quote))
        return triggers

    @cached_property
    def _cases(self) -> dict[int | None, str]:
        """What "in any of the following cases" stands for, by the clause that says it."""
        with_duties = {duty.clause for duty in self._reading.duties}
        cases: dict[int | None, list[str]] = defaultdict(list)
        for number, clause in enumerate(self._reading.clauses):
            if clause.lead_in is not None and number not in with_duties:
                cases[clause.lead_in].append(clause.text)
        return {number: " ".join(texts) for number, texts in cases.items()}
