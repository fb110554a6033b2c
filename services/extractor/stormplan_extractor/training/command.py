"""`stormplan train extractor`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import Json, file_name, print_json, read_file
from stormplan.errors import BadInput
from stormplan_extractor.tagging.runtime import SHIPPED, Model
from stormplan_extractor.training import triage as heads
from stormplan_extractor.training.rebuild import Recipe, rebuild
from stormplan_extractor.training.reviews import learn


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write the model here.")] = Path("model"),
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The corpora, to rebuild the model.")
    ] = None,
    reviews: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="An edited review file, or a folder of them."),
    ] = None,
    start: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Go on from this model.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = 12,
    rate: Annotated[float, typer.Option(min=0, help="The encoder's learning rate.")] = 2e-4,
    layers: Annotated[int, typer.Option(min=1, max=12, help="Encoder layers to keep.")] = 8,
    general: Annotated[
        float, typer.Option(min=0, max=1, help="Share of the general corpora in each epoch.")
    ] = 1.0,
    upper: Annotated[
        bool, typer.Option("--upper", help="With --from: keep the layers that triage reads.")
    ] = False,
    json: Json = False,
) -> None:
    """Rebuild the tagger from corpora, or teach it an office's corrections."""
    if bool(data) == bool(reviews):
        raise BadInput("give either --data DIR to rebuild, or --reviews FILE to learn corrections")
    if data:
        rebuild(
            data,
            out,
            start,
            Recipe(epochs, rate, layers, general, upper),
            lambda line: typer.echo(line, err=True),
        )
        return
    files = [
        f
        for path in reviews or ()
        for f in (sorted(path.glob("[!.~]*")) if path.is_dir() else [path])
    ]
    with stormplan.connect() as sp:
        opened = [sp.compiler.open_review(read_file(file), file_name(file)) for file in files]
    lesson = learn(opened, start or SHIPPED, out, epochs, rate)
    if json:
        print_json(asdict(lesson) | {"kept": lesson.kept})
        return
    for text in lesson.unusable:
        print(f"Left out, since its duties are not in its own words: {text}")
    print(f"Corrected clauses: {lesson.corrected}")
    print(f"F1 on the quarter held back: {lesson.before:.2f} before, {lesson.after:.2f} after")
    print(f"F1 on other plans' sentences: {lesson.others_before:.2f}, {lesson.others_after:.2f}")
    print(f"Use the new model with --model {out}" if lesson.kept else "No better, so not written.")


def triage(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The folder that has feeds/messages.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write the model here.")] = Path(
        "triage"
    ),
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The tagger to build on.")
    ] = None,
) -> None:
    """Rebuild the model that sorts and places messages."""
    heads.train(data, Model(model or SHIPPED), out)
