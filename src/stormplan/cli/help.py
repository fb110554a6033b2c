"""How --help lists the commands, and names what each takes."""

import tomllib
from pathlib import Path
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

OWN = Path(__file__).with_name("commands.toml")
ABOUT = "Reads a typhoon contingency plan and turns it into a validated response plan."
FIRST_STEPS = """\b
Start with:  stormplan plan YOUR_PLAN.pdf   or   stormplan up --demo
Most commands take --json, and --server to call a deployment; --version prints the version.
Exit status: 0 done, 2 bad input or usage, 3 no complete plan, 1 anything else."""
_VALUES = {"path": "PATH", "int": "N", "float": "N", "str": "TEXT"}


class Topics(TyperGroup):
    """Lists its commands under the topics of commands.toml, in their order."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        topics = tomllib.loads(OWN.read_text(encoding="utf-8"))["topics"].get(ctx.info_name, {})
        rest = {name: command.help for name, command in self.commands.items()}
        width = max(map(len, rest))
        for topic, names in (*topics.items(), ("Other" if topics else "Commands", list(rest))):
            if rows := [(name.ljust(width), rest.pop(name)) for name in names if name in rest]:
                with formatter.section(topic):
                    formatter.write_dl(rows)


class Command(TyperCommand):
    """Names values in capitals, where Typer would show a type such as <list[Path]>."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        parameters: list[Any] = self.params
        for one in parameters:
            if isinstance(one, TyperArgument):
                one.metavar = (one.metavar or one.name).strip("[].").upper()
            elif not (one.metavar or one.is_flag or one.type_descriptor.choices):
                shown = one.display_type(ctx).lower()
                one.metavar = next((name for kind, name in _VALUES.items() if kind in shown), None)
        super().format_help(ctx, formatter)
