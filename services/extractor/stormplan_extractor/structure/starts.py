"""The level that each start condition starts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stormplan.model.reading import Trigger
from stormplan_extractor.structure.clauses import section_of
from stormplan_extractor.structure.hazards import hazards_named
from stormplan_extractor.structure.ladders import Scale
from stormplan_extractor.structure.levels import TIMETABLE, Mention, levels_named
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.triggers import Condition, statements
from stormplan_extractor.structure.words import Words


@dataclass(frozen=True, slots=True)
class Starts:
    scales: list[Scale]
    levels: dict[Node, tuple[str, ...]]
    hazards: dict[Node, str | None]
    words: Words

    def triggers(self, root: Node, conditions: list[Condition]) -> tuple[Trigger, ...]:
        stated = list(self._stated(conditions))
        started = {(trigger.hazard, trigger.level) for trigger in stated}
        stated += self._likely(root, started)
        titles = self._titles(root, {(trigger.hazard, trigger.level) for trigger in stated})
        return tuple(dict.fromkeys((*stated, *titles, *self._defined(stated, conditions))))

    def _among(self, mentions: list[Mention]) -> tuple[str, ...]:
        return next(filter(None, (scale.among(mentions) for scale in self.scales)), ())

    def _stated(self, conditions: list[Condition]) -> Iterator[Trigger]:
        levels, hazards = self.levels, self.hazards
        placed = [
            (condition, level)
            for condition in conditions
            for level in (
                self._among(condition.mentions) if condition.mentions else levels[condition.node]
            )
        ]
        listed = {(hazards[c.node], level) for c, level in placed if not c.in_passing}
        for condition, level in placed:
            node = condition.node
            retold = condition.in_passing and (hazards[node], level) in listed
            # Where a level's conditions are listed, a remark elsewhere only retells them.
            if level in levels[node] or not retold:
                yield self._trigger(node, level, condition.quote)

    def _likely(self, root: Node, started: set[tuple[str | None, str]]) -> Iterator[Trigger]:
        """For levels still without a condition, yield the sentences that tie weather to them."""
        words = self.words
        main = self.scales[0] if self.scales else None
        if not main or any(level.scale == TIMETABLE for level in main.names):
            return
        for node in root.descendants():
            hazard = self.hazards[node]
            have = {level for own, level in started if own == hazard or None in (own, hazard)}
            wanted = set(main.names.values()) - have - {main.closing}
            if not wanted or node.kind in ("heading", "data"):
                continue
            for start, end in statements(node.text, words):
                sentence = node.text[start:end]
                if words.outline("figures").search(sentence[:600]):
                    levels = self._tied(sentence, node, main)
                    if len(levels) == 1 and levels[0] in wanted:
                        yield self._trigger(node, levels[0], sentence)

    def _tied(self, sentence: str, node: Node, scale: Scale) -> tuple[str, ...]:
        """Return the levels for which a sentence on the weather is the condition, if it is one."""
        words = self.words
        opening = words.outline("opens_at_level").match(sentence)
        if opening and scale.among(levels_named(opening[0], words, alone=False)):
            return ()
        named = scale.among(levels_named(sentence, words, alone=False))
        is_called = bool(words.outline("calls_for").search(sentence))
        is_plain = not words.orders(sentence) and not words.outline("goes_on").search(sentence)
        if named:
            is_own = set(named) <= set(self.levels[node] or named)
            return named if is_own and (is_called or is_plain) else ()
        title = next((above for above in node.lineage() if above.mentions), node)
        first = next((under for under in title.descendants() if under.text), None)
        return self.levels[node] if node is first and is_plain else ()

    def _titles(self, root: Node, started: set[tuple[str | None, str]]) -> Iterator[Trigger]:
        """Yield the titles that are start conditions: a time, or a warning that is in force."""
        for node in root.descendants():
            is_title = node.kind == "heading" and bool(node.mentions)
            is_row = any(mention.scale == TIMETABLE for mention in node.mentions)
            timed = is_row or (is_title and self.words.ladders("bare_time").search(node.text))
            warned = is_title and self.words.ladders("issued").search(node.text)
            for level in self._among(node.mentions) if timed or warned else ():
                key = self.hazards[node], level
                if level in self.levels[node] and (warned or key not in started):
                    started.add(key)
                    yield self._trigger(node, level, node.text or level)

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
            if len(rest) > 1 or (rest and not words.outline("starts").search(rest[0])):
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
