"""Checklists on a terminal."""

from collections.abc import Sequence
from functools import partial

from rich.console import Console
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.overview import SCREENFUL, overview
from stormplan_planner.output.phrases import DOUBTFUL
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
    styled = partial(_styled, briefing)

    def heading(text: str, key: str = "") -> None:
        colour = COLOURS.get(key, "cyan")
        console.print()
        console.print(Rule(styled(text, f"bold {colour}"), align="left", style=f"dim {colour}"))

    def lists(*keys: str) -> None:
        for key in filter(briefing.lists.get, keys):
            heading(briefing.say(f"headings.{key}"), key)
            table = _grid(Column(style="dim", max_width=24), Column(ratio=1))
            lines = briefing.lists[key]
            if key in ("changes", "differences") and len(lines) > SCREENFUL and not everything:
                more = briefing.say("sentences.more", len(lines) - SCREENFUL)
                lines = [*lines[:SCREENFUL], Line("", more)]
            for label, text, detail in lines:
                table.add_row(styled(label or "•"), styled(text) + styled(f" {detail}", "dim"))
            _print(console, table)

    console.print(styled(briefing.title, "bold"))
    facts = "   ".join(f"{fact.label} {fact.text}" for fact in briefing.facts)
    console.print(styled(f"{briefing.standing}   ", "bold cyan") + styled(facts))
    lists("warnings")
    if briefing.restrictions:
        heading(briefing.say("headings.restrictions"), "restrictions")
        _print(console, _rows(briefing, briefing.restrictions, clauses))
    checklists, folded = (briefing.checklists, 0) if everything else overview(briefing)
    for checklist in checklists:
        heading(checklist.name)
        for key, rows in checklist.parts.items():
            if key != "level":
                console.print(
                    styled(briefing.say(f"parts.{key}"), f"italic {COLOURS.get(key, '')}")
                )
            _print(console, _rows(briefing, rows, clauses))
    # What needs attention comes last, where it stays on the screen.
    lists("kindred", "later", "unread", "changes", "differences", "blocked", "notes")
    console.print()
    if folded:
        console.print(styled(briefing.say("sentences.folded", folded), "yellow"))
    console.print(styled(briefing.summary or briefing.say("sentences.nothing"), "bold"))


def _rows(briefing: Briefing, rows: Sequence[Row], clauses: bool) -> Table:
    styled = partial(_styled, briefing)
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
            what = styled("" if row.number else briefing.labelled(row.step.actor, ""))
            if row.mark:
                label = briefing.say(f"states.{row.mark}")
                what += styled(f"[{label}] ", f"bold {COLOURS.get(row.mark, 'blue')}")
            what += styled(row.title)
            for cause in row.causes:
                what += styled(f"\n{cause}", "red")
            if notes := " · ".join(filter(None, [row.change, *row.notes, row.basis])):
                what += styled(f"  ‹{notes}›", "dim")
            if row is group[-1] and (clauses or any(map(_is_unclear, group))):
                what += styled(f"\n“{row.quote}”", "dim italic")
            number = "•" if row.is_shared else f"{box} {row.number or ''}"
            code = short_id(row.step.id) if row.number and not row.is_shared else ""
            table.add_row(number, what, *map(styled, ("\n".join(row.when), row.place, code)))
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


def _styled(briefing: Briefing, text: str, style: str = "") -> Text:
    return Text.assemble((briefing.printable(text), style))
