"""The `clone` commands."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

import stormplan
from stormplan.cli import (
    Data,
    Json,
    Server,
    connect_to_record,
    file_name,
    print_json,
    read_file,
    working,
    write_file,
)
from stormplan.errors import BadInput
from stormplan.model.cloning import (
    ClonerFile,
    CloneSettings,
    Form,
    Induction,
    Knowledge,
    SystemName,
    Trial,
)
from stormplan.tables import written_time
from stormplan_cloner.printing import print_advice, print_strategy

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="As `clone learn` wrote it.")]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave this variable out.")]
Leaves = Annotated[int | None, typer.Option(help="The most leaves that a tree may have.")]
Seed = Annotated[int, typer.Option(help="Of the starts and the noise.")]
Many = list[str] | None


def learn(
    traces: Annotated[Path, typer.Argument(metavar="TRACE", help="CSV or XLSX, a row a step.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to write the clone.")],
    system: Annotated[SystemName | None, typer.Option(help="If it is one of these.")] = None,
    capacity: Annotated[float | None, typer.Option(help="A reservoir's.")] = None,
    action: Annotated[Many, typer.Option(metavar="COLUMN", help="Repeat for each.")] = None,
    dependent: Annotated[
        Many, typer.Option(metavar="COLUMN", help="The variable that each action steers.")
    ] = None,
    form: Annotated[Form | None, typer.Option(help="Direct, or the trajectory's form.")] = None,
    drop: Drop = None,
    limit: Annotated[
        Many, typer.Option(metavar="NAME=LOW:HIGH", help="Of an action or dependent variable.")
    ] = None,
    fixed: Annotated[
        Many,
        typer.Option(metavar="NAME=V,NAME=V", help="A state that the strategy passes through."),
    ] = None,
    sign: Annotated[
        Many, typer.Option(metavar="NAME=+|-", help="The strategy rises, or falls, with it.")
    ] = None,
    leaves: Leaves = None,
    horizon: Annotated[int | None, typer.Option(help="Steps to look ahead.")] = None,
    optimise: Annotated[
        bool | None, typer.Option(help="Improve the numbers in closed loop.", show_default=False)
    ] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    signs = {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1}
    knowledge = Knowledge(
        limits={n: tuple(map(_number, v.split(":"))) for n, v in _pairs(limit).items()},
        fixed=tuple(_state([point]) for point in fixed or ()),
        signs={name: signs.get(value, 0) for name, value in _pairs(sign).items()},
    )
    settings = CloneSettings(
        system=system,
        form=form,
        actions=tuple(action or ()),
        dependent=tuple(dependent or ()),
        drop=tuple(drop or ()),
        knowledge=knowledge,
        capacity=capacity,
        leaves=leaves,
        horizon=horizon,
        optimise=optimise,
    )
    with stormplan.connect(server) as sp, working("Learning"):
        clone = sp.cloner.learn(_file(traces), settings)
    write_file(out, clone.data, traces)
    if json:
        return print_json({"strategies": clone.strategies, "notes": clone.notes})
    for strategy in clone.strategies:
        print_strategy(strategy)
    return print(*clone.notes, f"Wrote {out}.", sep="\n")


def explain(
    tables: Annotated[
        list[Path], typer.Argument(metavar="TABLE", help="A table, two to compare, or a clone.")
    ],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="What is to be explained.")] = "",
    method: Annotated[Induction, typer.Option(help="How change vectors are formed.")] = "quin",
    drop: Drop = None,
    leaves: Leaves = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw it too.")] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    if plot and plot.suffix.lower() != ".svg":
        raise BadInput(f"{plot}: a plot is SVG; end its name with .svg")
    files = map(_file, tables)
    with stormplan.connect(server) as sp, working("Explaining"):
        found = sp.cloner.explain(
            *files, target=target, method=method, drop=drop or (), leaves=leaves, plot=bool(plot)
        )
    if plot:
        write_file(plot, found.plot, *tables)
    if json:
        several = {name: value for name, value in asdict(found).items() if name != "plot"}
        return print_json(found.strategies[0] if len(found.strategies) == 1 else several)
    for strategy in found.strategies:
        print_strategy(strategy)
    if found.agreement is not None:
        print(f"The two agree on {found.agreement:.0%} of the rows.", *found.differences, sep="\n")
    return None


def run(
    model: ModelFile,
    inflows: Annotated[Path, typer.Argument(metavar="INFLOW", help="Columns date and inflow.")],
    storage: Annotated[float, typer.Option(help="At the start of the first day.")],
    out: Annotated[Path, typer.Option(metavar="FILE.csv", help="Where to write the days.")],
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Running"):
        days = sp.cloner.run(_file(model), _file(inflows), storage)
    rows = (f"{day.date},{day.inflow!r},{day.storage!r},{day.release!r}\n" for day in days)
    write_file(out, "date,inflow,storage,release\n" + "".join(rows), model, inflows)
    spills, outside = sum(day.spills for day in days), sum(day.outside for day in days)
    if json:
        return print_json({"days": len(days), "spills": spills, "outside": outside})
    return print(
        f"Wrote {len(days):,} days to {out}. The reservoir spills on {spills:,}, "
        f"and {outside:,} are unlike anything in the traces."
    )


def evaluate(
    model: ModelFile,
    traces: Annotated[
        Path | None, typer.Argument(metavar="[TRACE]", help="Held out; else the simulator is used.")
    ] = None,
    starts: Annotated[int, typer.Option(help="How many runs.")] = 200,
    trial: Annotated[Trial, typer.Option(help="The starts and disturbances.")] = "varied",
    samples: Annotated[int, typer.Option(help="Also try random controllers with its signs.")] = 0,
    seed: Seed = 0,
    server: Server = None,
    json: Json = False,
) -> None:
    held_out = _file(traces) if traces else None
    with stormplan.connect(server) as sp, working("Scoring"):
        scores = sp.cloner.evaluate(
            _file(model), held_out, starts=starts, trial=trial, samples=samples, seed=seed
        )
    if json:
        return print_json({**scores.figures, "notes": scores.notes})
    lines = (f"{name:<24}{value:>10.4g}" for name, value in scores.figures.items())
    return print(*lines, *scores.notes, sep="\n")


def advise(
    model: ModelFile,
    state: Annotated[list[str], typer.Argument(metavar="NAME=VALUE", help="The state now.")],
    day: Annotated[str, typer.Option("--date", help="A reservoir's; by default today.")] = "",
    earlier: Annotated[
        str, typer.Option(metavar="V,V", help="Inflows of the days before, the latest last.")
    ] = "",
    forecast: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Columns date and inflow; projects storage.")
    ] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp:
        advice = sp.cloner.advise(
            _file(model),
            _state(state),
            today=_date(day) if day else None,
            earlier=[_number(value) for value in earlier.split(",")] if earlier else (),
            forecast=_file(forecast) if forecast else None,
        )
    (print_json if json else print_advice)(advice)


def record(
    system: Annotated[str, typer.Argument(help="crane, bicycle, acrobot or mountaincar.")],
    out: Annotated[Path, typer.Option(metavar="FILE.csv", help="Where to write the traces.")],
    episodes: Annotated[int, typer.Option(help="How many runs.")] = 20,
    seed: Seed = 0,
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Recording"):
        write_file(out, sp.cloner.record(system, episodes, seed).data)
    if json:
        return print_json({"file": str(out), "episodes": episodes})
    return print(f"Wrote {episodes} episodes of a scripted operator, not a person, to {out}.")


def deploy(
    gauge: Annotated[str, typer.Argument(help="The name under which its readings arrive.")],
    model: Annotated[Path | None, typer.Argument(metavar="[MODEL]", help="The clone.")] = None,
    stop: Annotated[bool, typer.Option("--stop", help="End the gauge's advice.")] = False,
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    if stop == bool(model):
        raise BadInput("give either a model or --stop")
    with connect_to_record(server, data) as sp:
        needed = sp.cloner.deploy(gauge, _file(model) if model else None)
    if json:
        print_json({"gauge": gauge, "quantities": needed})
    elif stop:
        print(f"{gauge} has no clone.")
    else:
        print(f"Readings of {gauge} need {', '.join(needed)}.")


def gauges(server: Server = None, data: Data = None, json: Json = False) -> None:
    with connect_to_record(server, data) as sp:
        found = sp.desk.gauge_clones()
    if json:
        return print_json({one.gauge: one.advice for one in found})
    for one in found:
        if one.advice:
            print(f"{one.gauge}, read at {one.advice.time:%Y-%m-%d %H:%M} UTC")
            print_advice(one.advice)
        else:
            print(f"{one.gauge}: no reading yet.")
    return None if found else print("No gauge has a clone; see `clone deploy`.", file=sys.stderr)


def _file(path: Path) -> ClonerFile:
    return ClonerFile(read_file(path), file_name(path))


def _pairs(texts: Iterable[str] | None) -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        name, equals, value = text.rpartition("=")
        if not (equals and name.strip()):
            raise BadInput(f'"{text}" must be written NAME=VALUE')
        pairs[name.strip()] = value.strip()
    return pairs


def _state(texts: Sequence[str]) -> dict[str, float]:
    pairs = _pairs(part for text in texts for part in text.split(","))
    return {name: _number(value) for name, value in pairs.items()}


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise BadInput(f'"{text}" is not a number; write it like 1234.5')


def _date(text: str) -> date:
    try:
        return written_time(text).date()
    except ValueError as cause:
        raise BadInput(f'--date "{text}" {cause}') from None
