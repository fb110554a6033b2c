"""Tables that tell a response row by row, and name a level only in the row that reaches it."""

from collections.abc import Sequence

from stormplan_extractor.documents.blocks import Cell
from stormplan_extractor.structure.columns import once, text_of, unmarked
from stormplan_extractor.structure.levels import TIMETABLE, Mention, levels_named
from stormplan_extractor.structure.words import Words


def stages_of(rows: Sequence[Sequence[Cell]], words: Words) -> list[list[Mention]]:
    """Return, for each row, the level that a row above it has reached.

    It takes two levels to show that the rows go in turn. A row that reaches a level, or is titled
    with one, speaks for itself, and one that calls the response off ends the run.
    """
    stages: list[list[Mention]] = []
    current: list[Mention] = []
    reached: list[Mention] = []
    for row in rows:
        texts = [unmarked(text_of(cell)) for cell in once(row)]
        openings = (words.outline("reaches_level").match(text) for text in texts)
        named = [level for found in openings if found for level in _levels(found[0], words)][:1]
        titles = [*texts[:1], *(text for text in texts if words.length(text) <= 4)]
        titled = (_levels(title, words, alone=True) for title in titles)
        if named or any(titled) or any(map(words.outline("calls_off").match, texts)):
            current = []
        stages.append(current)
        current = named or current
        reached += [level for level in named if level not in reached[-1:]]
    is_told_in_turn = len(reached) == len(set(reached)) > 1
    return stages if is_told_in_turn else [[] for _ in rows]


def _levels(text: str, words: Words, alone: bool = False) -> list[Mention]:
    return [level for level in levels_named(text, words, alone=alone) if level.scale != TIMETABLE]
