"""The `goals` commands."""

import re
import sys
from collections.abc import Iterable, Sequence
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
    print_json_lines,
    read_file,
    working,
    write_file,
)
from stormplan.errors import BadInput
from stormplan.model.goals import (
    EventLog,
    GoalAnswer,
    GoalFile,
    GoalModel,
    GoalSettings,
    Method,
    Miner,
    NetFormat,
    Policy,
)

LOG_HELP = "XES, XES.gz, CSV or XLSX, with events in order."
Log = Annotated[Path, typer.Argument(metavar="LOG", help=LOG_HELP)]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="As `goals learn` wrote it.")]
Out = Annotated[Path, typer.Option(metavar="MODEL", help="Where to write the model.")]
Case = Annotated[str, typer.Option(metavar="NAME", help="The case's column or attribute.")]
Activity = Annotated[str, typer.Option(metavar="NAME", help="The activity's column or attribute.")]
Goal = Annotated[str, typer.Option(metavar="NAME", help="The goal's column or trace attribute.")]
Time = Annotated[str, typer.Option(metavar="NAME", help="The times that order each case.")]
USUAL = GoalSettings()
SHOWN = 8


def learn(
    out: Out,
    log: Annotated[Path | None, typer.Argument(metavar="[LOG]", help=LOG_HELP)] = None,
    method: Annotated[Method, typer.Option(help="`paper` is the published method.")] = "default",
    miner: Annotated[Miner, typer.Option(help="How nets are discovered.")] = "dfm",
    net: Annotated[
        list[str] | None,
        typer.Option(metavar="GOAL=FILE", help="Use this PNML net for the goal; repeat for each."),
    ] = None,
    keep: Annotated[float, typer.Option(help="The share of behaviour to keep.")] = USUAL.keep,
    phi: Annotated[float, typer.Option(help="The paper's φ.")] = USUAL.phi,
    lam: Annotated[float, typer.Option("--lambda", help="The paper's λ.")] = USUAL.lam,
    delta: Annotated[float, typer.Option(help="The paper's δ.")] = USUAL.delta,
    theta: Annotated[
        float, typer.Option(help="Select goals this likely, as a share of the likeliest.")
    ] = USUAL.theta,
    case: Case = "",
    activity: Activity = "",
    goal: Goal = "",
    time: Time = "",
    server: Server = None,
    json: Json = False,
) -> None:
    settings = GoalSettings(
        method=method, miner=miner, keep=keep, phi=phi, lam=lam, delta=delta, theta=theta
    )
    nets, inputs = {}, [log] if log else []
    for pair in net or ():
        name, _, path = pair.partition("=")
        if not (name and path) or name in nets:
            raise BadInput(f"--net {pair}: write GOAL=FILE, once for each goal")
        nets[name] = _file(Path(path))
        inputs.append(Path(path))
    history = _log(log, case, activity, goal, time) if log else None
    with stormplan.connect(server) as sp, working("Learning"):
        learned = sp.recognizer.learn(history, settings, nets)
    _save(learned, out, json, *inputs)


def levels(
    document: Annotated[Path, typer.Argument(metavar="DOC", help="A plan, or its review.")],
    actor: Annotated[str, typer.Option(help="Whose steps the model holds.")],
    out: Out,
    hazard: Annotated[str | None, typer.Option(help="By default, typhoon.")] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Learning"):
        review = sp.compiler.open_review(read_file(document), file_name(document))
        model = sp.recognizer.learn_levels(review, actor, hazard)
    if not json:
        _table(("step", "activity"), model.titles.items())
    _save(model, out, json, document)


def infer(
    model: ModelFile,
    log: Log,
    declared: Annotated[
        str, typer.Option(metavar="GOAL", help="List the steps of this goal that are missing.")
    ] = "",
    case: Case = "",
    activity: Activity = "",
    time: Time = "",
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp:
        answers = sp.recognizer.infer(_file(model), _log(log, case, activity, "", time), declared)
        if json:
            print_json_lines(answers)
        else:
            for answer in answers:
                print(_in_words(answer))


def evaluate(
    model: ModelFile,
    log: Log,
    observed: Annotated[
        list[int] | None,
        typer.Option(metavar="PERCENT", help="Of each trace; by default 10, 30, 50, 70 and 100."),
    ] = None,
    prefix: Annotated[
        bool, typer.Option("--prefix", help="Observe each trace's start, not a random sample.")
    ] = False,
    case: Case = "",
    activity: Activity = "",
    goal: Goal = "",
    time: Time = "",
    server: Server = None,
    json: Json = False,
) -> None:
    cases = _log(log, case, activity, goal, time)
    with stormplan.connect(server) as sp, working("Scoring"):
        result = sp.recognizer.evaluate(_file(model), cases, observed or (), prefix=prefix)
    if json:
        return print_json(result)
    return _table(
        ("observed", "cases", "precision", "recall", "F1", "accuracy", "calibration error"),
        (
            (
                f"{s.observed}%" if s.observed else "mean",
                s.cases,
                *(f"{x:.3f}" for x in (s.precision, s.recall, s.f1, s.accuracy)),
                f"{s.calibration_error:.3f}",
            )
            for s in (*result.levels, result.mean)
        ),
    )


def adapt(
    model: ModelFile,
    log: Log,
    out: Out,
    policy: Annotated[
        Policy | None, typer.Option(help="By default the model's last, at first `closed`.")
    ] = None,
    case: Case = "",
    activity: Activity = "",
    goal: Goal = "",
    time: Time = "",
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp, working("Adapting"):
        adapted = sp.recognizer.adapt(_file(model), _log(log, case, activity, goal, time), policy)
    for notice in () if json else adapted.notices:
        print(f"after {notice.feedback} cases: {notice.kind}: {notice.text}")
    _save(adapted.model, out, json, log, notices=adapted.notices)


def export(
    model: ModelFile,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a file for each goal.")],
    kind: Annotated[NetFormat, typer.Option("--format", help="svg is a picture.")] = "pnml",
    server: Server = None,
    json: Json = False,
) -> None:
    with stormplan.connect(server) as sp:
        files = sp.recognizer.export(_file(model), kind)
    paths: dict[str, str] = {}
    taken: set[str] = set()
    for goal, data in files.items():
        stem = re.sub(r"[^\w-]+", "_", goal)[:60]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        write_file(path := out / f"{stem}.{kind}", data)
        paths[goal] = str(path)
    if json:
        print_json(paths)
    else:
        _table(("goal", "file"), paths.items())


def deploy(
    model: ModelFile,
    name: Annotated[str, typer.Option(help="What events give as their `model`.")],
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    with connect_to_record(server, data) as sp:
        version = sp.recognizer.deploy(name, _file(model)).version
    if json:
        print_json({"name": name, "version": version})
    else:
        print(f"{name} is now version {version}")


def _file(path: Path) -> GoalFile:
    return GoalFile(read_file(path), file_name(path))


def _log(path: Path, case: str, activity: str, goal: str, time: str) -> EventLog:
    return EventLog(read_file(path), file_name(path), case, activity, goal, time)


def _save(model: GoalModel, out: Path, json: bool, *inputs: Path, **more: object) -> None:
    write_file(out, model.data, *inputs)
    for warning in model.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if json:
        shown = ("version", "method", "goals", "warnings", "titles")
        return print_json({name: getattr(model, name) for name in shown} | more)
    _table(
        ("goal", "traces", "places", "transitions", "states"),
        ((g.goal, g.traces, g.places, g.transitions, g.states) for g in model.goals),
    )
    return print(f"Wrote {out} ({model.method} method, version {model.version}).")


def _in_words(answer: GoalAnswer) -> str:
    likely = " or ".join(f"{goal} ({answer.probabilities[goal]:.0%})" for goal in answer.goals)
    lines = [f"{answer.case}: {likely if answer.fits else f'fits no goal; nearest is {likely}'}"]
    if answer.lagging:
        lines[0] += f", behind the declared {answer.declared}"
    for name in ("matched", "skipped", "unexpected", "next", "missing"):
        if steps := getattr(answer, name):
            more = f" and {len(steps) - SHOWN} more" if len(steps) > SHOWN else ""
            words = (answer.titles.get(step, step) for step in steps[:SHOWN])
            lines.append(f"  {name:<11}{'; '.join(words)}{more}")
    return "\n".join(lines)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, emoji=False).print(table)
