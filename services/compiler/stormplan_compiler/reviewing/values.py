"""Typed cells as a duty's values, checked against the plan's levels, hazards and clauses."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.reading import Reading
from stormplan_compiler.levels import find_level
from stormplan_compiler.reviewing import cells as cell


class Values:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def changed(self, duty: Duty, cells: Mapping[str, str]) -> Duty:
        values: dict[str, Any] = {}
        now = cell.cells_of(duty, None)
        for name, raw in cells.items():
            if (text := cell.typed(raw)) == now.get(name):
                continue
            if name in cell.OPTIONAL_TEXTS:
                values[name] = text or None
            elif name in ("action", "object", "quote", "section"):
                values[name] = text
            elif name in ("every", "within"):
                values[name] = cell.period(name, text)
            elif name == "timing":
                values[name] = cell.listed(raw)
            elif name == "modality" or (name == "phase" and text):
                values[name] = cell.choice(name, text)
            elif name == "hazard":
                values[name] = self._hazard(text)
        if "actor" in values:
            values["actor_from"] = "text" if values["actor"] else "nobody"
        if "quote" in values:
            place = self.place(values["quote"], now | dict(cells))
            values |= {"clause": None} | {n: place[n] for n in place.keys() & {"clause", "page"}}
        if values.keys() & {*cell.OPTIONAL_TEXTS, "action", "object", "quote"}:
            values["spans"] = ()
        level = cells.get("level", now["level"])
        if "hazard" in values or cell.typed(level) != now["level"]:
            levels = self._levels(level, values.get("hazard", duty.hazard))
            values |= {"level": levels[0] if levels else None, "levels": levels * (len(levels) > 1)}
            if (bool(levels) != bool(duty.level)) and (levels or duty.phase == "level"):
                values.setdefault("phase", "level" if levels else "response")
        changed = replace(duty, **values)
        if values.get("phase") == "level" and changed.level is None:
            raise BadInput('phase is "level", but no level is given')
        return changed

    def _hazard(self, text: str) -> str | None:
        known = dict(cell.words("hazard")) | {cell.key(name): name for name in self._hazards}
        if text and cell.key(text) not in known:
            raise cell.unknown("hazard", text, dict.fromkeys(known.values()))
        return known.get(cell.key(text))

    def _levels(self, text: str, hazard: str | None) -> tuple[str, ...]:
        ladders = [own for own in self.reading.ladders if own.hazard in (hazard, None)]
        ladders = ladders if hazard and ladders else list(self.reading.ladders)
        ladders += self.reading.scales
        known = list(dict.fromkeys(level for ladder in ladders for level in ladder.levels))
        found = set()
        for spelling in cell.listed(text, commas=cell.typed(text) not in known):
            if (level := find_level(spelling, known)) is None:
                raise cell.unknown("level", spelling, known)
            found.add(level)
        return tuple(level for level in known if level in found)

    def place(self, quote: str, cells: Mapping[str, str]) -> dict[str, Any]:
        """Return what the clause that holds `quote` says of its duties."""
        if not (quote := cell.typed(quote)):
            return {}
        section, level = cells.get("section"), cells.get("level")
        holders = [
            (index, clause)
            for index, (clause, text) in enumerate(
                zip(self.reading.clauses, self._texts, strict=True)
            )
            if quote in text
        ]
        if not holders:
            return {}
        index, clause = max(holders, key=lambda h: (h[1].section == section, level in h[1].levels))
        place = {"clause": index, "section": clause.section, "page": clause.page}
        scopes = {(other.hazard, other.levels, other.phase) for _, other in holders}
        if len(scopes) > 1 and clause.section != section:
            # Plans repeat a sentence under several levels: only the officer knows which is meant.
            return place if level in clause.levels else {}
        return place | {
            "hazard": clause.hazard,
            "level": clause.levels[0] if clause.levels else None,
            "levels": clause.levels * (len(clause.levels) > 1),
            "phase": clause.phase,
        }

    @cached_property
    def _texts(self) -> list[str]:
        return [cell.shown(clause.text) for clause in self.reading.clauses]

    @cached_property
    def _hazards(self) -> list[str]:
        named = [ladder.hazard for ladder in self.reading.ladders]
        named += [duty.hazard for duty in self.reading.duties]
        return [hazard for hazard in dict.fromkeys(named) if hazard]
