"""Checklists on a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.overview import SCREENFUL, overview
from stormplan_planner.output.phrases import DOUBTFUL, printable
from stormplan_planner.output.rows import Line, Row, by_clause
from stormplan_planner.wording import short_id

MAX_WIDTH = 120
COLOURS = {
    **dict.fromkeys(("overdue", "missed", "blocked", "late", "must_not", "restrictions"), "red"),
    **dict.fromkeys(("warnings", "unread", "waiting"), "yellow"),
    **dict.fromkeys(("done", "active"), "green"),
}


def show(briefing: Briefing, *, clauses: bool = False, everything: bool = False) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, MAX_WIDTH) if console.is_terminal else MAX_WIDTH - 10

    def heading(text: str, key: str = "") -> None:
        colour = COLOURS.get(key, "cyan")
        console.print()
        console.print(Rule(_text(text, f"bold {colour}"), align="left", style=f"dim {colour}"))

    def lists(*keys: str) -> None:
        for key in filter(briefing.lists.get, keys):
            heading(briefing.say(f"headings.{key}"), key)
            table = _grid(Column(style="dim", max_width=24), Column(ratio=1))
            lines = briefing.lists[key]
            if key in ("changes", "differences") and len(lines) > SCREENFUL and not everything:
                more = briefing.say("sentences.more", len(lines) - SCREENFUL)
                lines = [*lines[:SCREENFUL], Line("", more)]
            for label, text, detail in lines:
                table.add_row(_text(label or "•"), _text(text) + _text(f" {detail}", "dim"))
            _print(console, table)

    console.print(_text(briefing.title, "bold"))
    facts = "   ".join(f"{fact.label} {fact.text}" for fact in briefing.facts)
    console.print(_text(f"{briefing.standing}   ", "bold cyan") + _text(facts))
    lists("warnings")
    if briefing.restrictions:
        heading(briefing.say("headings.restrictions"), "restrictions")
        _print(console, _rows(briefing, briefing.restrictions, clauses))
    checklists, folded = (briefing.checklists, 0) if everything else overview(briefing)
    for checklist in checklists:
        heading(checklist.name)
        for key, rows in checklist.parts.items():
            if key != "level":
                console.print(_text(briefing.say(f"parts.{key}"), f"italic {COLOURS.get(key, '')}"))
            _print(console, _rows(briefing, rows, clauses))
    # What needs attention comes last, where it stays on the screen.
    lists("later", "unread", "changes", "differences", "blocked", "notes")
    console.print()
    if folded:
        console.print(_text(briefing.say("sentences.folded", folded), "yellow"))
    console.print(_text(briefing.summary or briefing.say("sentences.nothing"), "bold"))


def _rows(briefing: Briefing, rows: Sequence[Row], clauses: bool) -> Table:
    width = max(len(short_id(row.step.id)) for row in rows)
    table = _grid(
        Column(width=6),
        Column(ratio=1),
        Column(style="magenta", width=21 if any(row.when for row in rows) else 1),
        Column(style="dim", width=12),
        Column(style="dim", width=width),
    )
    for group in by_clause(list(rows)):
        for row in group:
            box = "⊘" if not row.number else "☑" if row.step.done else "☐"
            what = _text("" if row.number else briefing.labelled(row.step.actor, ""))
            if row.mark:
                label = briefing.say(f"states.{row.mark}")
                what.append(f"[{label}] ", f"bold {COLOURS.get(row.mark, 'blue')}")
            what += _text(row.title)
            for cause in row.causes:
                what += _text(f"\n{cause}", "red")
            if notes := " · ".join(filter(None, [row.change, *row.notes, row.basis])):
                what += _text(f"  ‹{notes}›", "dim")
            if row is group[-1] and (clauses or any(map(_is_unclear, group))):
                what += _text(f"\n“{row.quote}”", "dim italic")
            number = "•" if row.is_shared else f"{box} {row.number or ''}"
            code = short_id(row.step.id) if row.number and not row.is_shared else ""
            table.add_row(number, what, _text("\n".join(row.when)), _text(row.place), _text(code))
    return table


def _is_unclear(row: Row) -> bool:
    """Whether a step's few words may mislead without its clause."""
    duty = row.step.duty
    return duty.confidence < DOUBTFUL or not (duty.actor and duty.object)


def _grid(*columns: Column) -> Table:
    for column in columns:
        column.overflow = "fold"
    return Table.grid(*columns, padding=(0, 1), expand=True)


def _print(console: Console, table: Table) -> None:
    if table.rows:
        console.print(table)


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
