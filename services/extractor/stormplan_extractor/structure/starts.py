"""The level that each start condition starts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stormplan.model.reading import Trigger
from stormplan_extractor.structure.clauses import section_of
from stormplan_extractor.structure.hazards import hazards_named
from stormplan_extractor.structure.ladders import Scale
from stormplan_extractor.structure.levels import TIMETABLE, Mention, levels_named
from stormplan_extractor.structure.prose import Condition
from stormplan_extractor.structure.thresholds import is_weather
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words


@dataclass(frozen=True, slots=True)
class Starts:
    scales: list[Scale]
    levels: dict[Node, tuple[str, ...]]
    hazards: dict[Node, str | None]
    words: Words

    def triggers(self, root: Node, conditions: list[Condition]) -> tuple[Trigger, ...]:
        guesses = [condition for condition in conditions if condition.is_guess]
        conditions = [condition for condition in conditions if not condition.is_guess]
        stated = list(self._stated(conditions))
        stated += list(self._guessed(guesses, stated))
        titles = self._titles(root, {(trigger.hazard, trigger.level) for trigger in stated})
        return tuple(
            dict.fromkeys((*stated, *titles, *self._defined(stated, conditions + guesses)))
        )

    def _among(self, mentions: list[Mention]) -> tuple[str, ...]:
        return next(filter(None, (scale.among(mentions) for scale in self.scales)), ())

    def _levels_of(self, condition: Condition) -> tuple[str, ...]:
        named = condition.mentions
        return self._among(named) if named else self.levels[condition.node]

    def _stated(self, conditions: list[Condition]) -> Iterator[Trigger]:
        levels, hazards = self.levels, self.hazards
        placed = [(own, level) for own in conditions for level in self._levels_of(own)]
        listed = {(hazards[c.node], level) for c, level in placed if not c.in_passing}
        for condition, level in placed:
            node = condition.node
            retold = condition.in_passing and (hazards[node], level) in listed
            # Where a level's conditions are listed, a remark elsewhere only retells them.
            if level in levels[node] or not retold:
                yield self._trigger(node, level, condition.quote)

    def _guessed(self, guesses: list[Condition], stated: list[Trigger]) -> Iterator[Trigger]:
        """Yield the guesses at the start of levels that have no other."""
        started = {(trigger.hazard, trigger.level) for trigger in stated}
        for guess in guesses:
            node, hazard = guess.node, self.hazards[guess.node]
            have = {level for own, level in started if own == hazard or None in (own, hazard)}
            for level in self._levels_of(guess):
                if level not in have and all(level != scale.closing for scale in self.scales):
                    yield self._trigger(node, level, guess.quote)

    def _titles(self, root: Node, started: set[tuple[str | None, str]]) -> Iterator[Trigger]:
        """Yield the titles that are start conditions: a warning, else a time or other weather."""
        words = self.words
        for node in root.descendants():
            is_title = node.kind == "heading"
            is_subtitle = is_title and not node.previous and node.parent and node.parent.mentions
            if not (node.mentions or is_subtitle):
                continue
            opening = None if is_title else words.outline("opens_at_level").match(node.text)
            title = opening[0].rstrip(",，") if opening else node.text * is_title
            title = node.text if title and not words.orders(node.text) else title
            warned = words.ladders("issued").search(title)
            for level in self._among(node.mentions) or (self.levels[node] if is_subtitle else ()):
                key = self.hazards[node], level
                if level not in self.levels[node] or (key in started and not (warned and is_title)):
                    continue
                rest = title.replace(level, "") * is_title
                timed = any(mention.scale == TIMETABLE for mention in node.mentions)
                if (
                    warned
                    or timed
                    or words.ladders("bare_time").search(rest)
                    or is_weather(rest, words)
                ):
                    started.add(key)
                    yield self._trigger(node, level, title or node.text or level)

    def _defined(self, stated: list[Trigger], conditions: list[Condition]) -> Iterator[Trigger]:
        """Where a warning alone starts a level, yield the plan's conditions for that warning."""
        words = self.words
        defining: dict[Mention, list[Condition]] = {}
        for condition in conditions:
            above = (node.mentions for node in condition.node.lineage() if node.mentions)
            mentions = [*condition.mentions, *next(above, [])]
            if not condition.in_passing and not (self.scales and self.scales[0].among(mentions)):
                for mention in mentions:
                    defining.setdefault(mention, []).append(condition)
        for trigger in stated if defining else ():
            cause, *rest = re.split("[,，;；]", trigger.quote.rstrip(";；"))
            others = [part for part in rest if not words.outline("alternative").match(part)]
            if len(others) > 1 or (others and not words.outline("starts").search(others[0])):
                continue
            if trigger.level not in self.scales[0].names.values():
                continue
            ours = hazards_named(cause, words)
            for mention in levels_named(cause, words, alone=False):
                for condition in defining.get(mention, ()):
                    named = (hazards_named(node.text, words) for node in condition.node.lineage())
                    theirs: list[str] = next(filter(None, named), [])
                    if not (ours and theirs) or set(ours) & set(theirs):
                        section = section_of(condition.node)
                        yield replace(trigger, quote=condition.quote, section=section)

    def _trigger(self, node: Node, level: str, quote: str) -> Trigger:
        return Trigger(
            hazard=self.hazards[node], level=level, quote=quote, section=section_of(node)
        )
