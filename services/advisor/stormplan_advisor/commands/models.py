"""`stormplan advise models` and `stormplan train advisor`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from stormplan.cli import write_file
from stormplan.errors import BadInput
from stormplan.folder import setting
from stormplan_advisor.networks import store


def models(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Copy them here too.")] = None,
) -> None:
    """Fetch the English models from Hugging Face now, rather than on first use.

    For a site with no internet, run this elsewhere with --out, carry the folder over, and set
    the two variables that it prints.
    """
    for role, default in ("embedder", store.EMBEDDER), ("entailer", store.ENTAILER):
        folder = store.ready(setting(f"advisor_{role}") or default)
        if out:
            try:
                folder = shutil.copytree(folder, out.resolve() / role, dirs_exist_ok=True)
            except OSError as error:
                raise BadInput(f"{out}: cannot be written: {error}") from error
        print(f"STORMPLAN_ADVISOR_{role.upper()}={folder}")


def train(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The labelled retellings.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")],
    wordnet: Annotated[
        Path | None, typer.Option(metavar="DIR", help="WordNet 3.0, to rebuild the thesaurus too.")
    ] = None,
) -> None:
    """Rebuild the weights that the advisor ships with."""
    from stormplan_advisor.training import rebuild
    from stormplan_advisor.training.wordnet import condense

    if wordnet:
        write_file(out / "wordnet.json.gz", condense(wordnet))
    write_file(out / "weights.json", rebuild.weights_file(data))
