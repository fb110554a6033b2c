"""Strategies and advice for a person at a terminal."""

from rich.console import Console
from rich.text import Text

from stormplan.model.cloning import ControlAdvice, Strategy


def _say(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(Text(text, style))


def print_strategy(strategy: Strategy) -> None:
    count = len(strategy.leaves)
    _say(f"{strategy.target}: {count} {'leaf' if count == 1 else 'leaves'}", "bold")
    _say(strategy.tree + "\n")
    for number, leaf in enumerate(strategy.leaves, 1):
        _say(f"{number}. {leaf.sentence} ({leaf.share:.1%} of the rows)")
    _say("".join(f"{note}\n" for note in strategy.notes), "dim")


def print_advice(advice: ControlAdvice) -> None:
    for reason in advice.outside:
        _say(f"OUTSIDE THE TRACES, so this is a guess: {reason}.", "bold red")
    for one in advice.settings:
        _say(f"{one.action} = {one.value:.4g}", "bold")
        _say(f"  8 times in 10 the operator would set {one.low:.4g} to {one.high:.4g}.")
        _say(f"  {one.rule}")
    for note in advice.notes:
        _say(f"  {note}")
    if advice.projection:
        _say(f"\n{'date':<10}{'inflow':>11}{'storage':>11}{'release':>11}", "bold")
    for day in advice.projection:
        flags = "  spills" * day.spills + "  outside the traces" * day.outside
        _say(f"{day.date}{day.inflow:>11.5g}{day.storage:>11.5g}{day.release:>11.5g}{flags}")
    _say("This is advice; nothing was set.", "dim")
