"""The `stormplan` command, which imports only the subcommand that is run."""

import gc
import io
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any, NoReturn

import typer

from stormplan import catalog
from stormplan.cli.help import ABOUT, FIRST_STEPS, OWN, Command, Topics
from stormplan.errors import BadInput, NoPlan, StormplanError


def commands() -> dict[str, catalog.Command]:
    own = catalog.read_manifest("", __package__, OWN)
    return {
        words: command
        for manifest in (*catalog.manifests().values(), own)
        for words, command in manifest.commands.items()
    }


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    if list(arguments) == ["--version"]:
        from importlib.metadata import version

        print(f"stormplan {version('stormplan')}")
        return 0
    known = commands()
    starts = (" ".join(arguments[:length]) for length in (2, 1))
    chosen = next((words for words in starts if words in known and known[words].run), None)
    try:
        with catalog.needing(known[chosen].extra if chosen else None, f"stormplan {chosen}"):
            status = _application(known, chosen)(arguments, "stormplan", standalone_mode=False)
        sys.stdout.flush()
    except StormplanError as error:
        _complain(str(error))
        return 2 if isinstance(error, BadInput) else 3 if isinstance(error, NoPlan) else 1
    except typer.TyperException as error:
        about = chosen or next((word for word in arguments[:1] if word in known), "")
        _complain(f"{error.format_message()} See: stormplan {about}".rstrip() + " --help")
        return error.exit_code
    except typer.Abort:
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status if isinstance(status, int) else 0


def main() -> NoReturn:
    # gRPC's own lines on standard error would only repeat the error that is shown.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # Imports and large plans make objects that last, which the collector would keep scanning.
    gc.set_threshold(50_000)
    status = run(sys.argv[1:])
    # Exiting would scan them all several times more: a fifth of a short command's time.
    gc.freeze()
    sys.exit(status)


def _application(known: dict[str, catalog.Command], chosen: str | None) -> typer.Typer:
    """Return the chosen command alone or, with none, an empty likeness of each for the help."""
    root = _group(ABOUT, FIRST_STEPS)
    groups = {"": root}
    for words, command in known.items():
        if command.run is None or chosen not in (None, words):
            continue
        group, _, name = words.rpartition(" ")
        if chosen is None and group in known and known[group].run:
            # The list shows such a command itself, whose own help names those under it.
            continue
        if group not in groups:
            groups[group] = _group(known[group].help if group in known else "")
            root.add_typer(groups[group], name=group)
        function: Callable[..., Any] = resolve_name(command.run) if chosen else lambda: None
        groups[group].command(name, cls=Command, help=function.__doc__ or command.help)(function)
    return root


def _group(about: str, epilog: str | None = None) -> typer.Typer:
    def show_help(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            print(context.get_help())

    columns = shutil.get_terminal_size((100, 24)).columns
    return typer.Typer(
        cls=Topics,
        help=about,
        epilog=epilog,
        callback=show_help,
        invoke_without_command=True,
        add_completion=False,
        # Plain help spares the import of Rich, which would double the time that it takes.
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={
            "help_option_names": ["-h", "--help"],
            "terminal_width": min(columns, 100),
        },
    )


def _complain(message: str) -> None:
    print(f"stormplan: {message}", file=sys.stderr)
