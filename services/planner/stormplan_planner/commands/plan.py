"""`stormplan plan`: an official plan in, each agency's checklist out."""

import sys
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

import stormplan
from stormplan.cli import Json, Server, file_name, read_file, to_json, working, write_file
from stormplan.client import Client
from stormplan.errors import BadInput, NoPlan
from stormplan.model.pddl import read_task
from stormplan.model.plan import Format, Plan, zone_named
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Method, Task
from stormplan.text import decode
from stormplan_planner.commands import news, situations
from stormplan_planner.commands.solve import read_text
from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.record import read_record
from stormplan_planner.output.terminal import show

FILES: dict[Format, str] = {
    "html": "plan.html",
    "json": "plan.json",
    "xlsx": "schedule.xlsx",
    "ics": "schedule.ics",
    "svg": "timeline.svg",
}
SITUATION = "situation.json"
PARTIAL = "problem-partial.pddl"

Word = str | None
Words = list[str] | None


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


def plan(
    document: Annotated[Path, typer.Argument(metavar="DOC", help="A plan, or its review file.")],
    level: Annotated[Words, _option("L", "The declared level; repeat it to escalate.")] = None,
    hazard: Annotated[Word, _option("H", "By default typhoon, or the plan's only one.")] = None,
    out: Annotated[Path | None, _option("DIR", "Write the plan's files here.")] = None,
    actor: Annotated[Word, _option("NAME", "Print only this agency's checklist.")] = None,
    quotes: Annotated[bool, typer.Option("--quotes", help="Print each clause too.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Print standing duties too.")] = False,
    now: Annotated[Word, _option("TIME", "By default the time on this machine.")] = None,
    landfall: Annotated[Word, _option("TIME", "A time, or hours from now: 36h.")] = None,
    passed: Annotated[Word, _option("TIME", "When the storm left the area; 0h is now.")] = None,
    zone: Annotated[Word, _option("ZONE", "Asia/Shanghai, +08:00; else this machine's.")] = None,
    previous: Annotated[Path | None, _option("DIR", "Go on from the plan written here.")] = None,
    situation_file: Annotated[Path | None, _option("FILE", "In YAML or JSON.")] = None,
    done: Annotated[Words, _option("ID", "Tick a step.")] = None,
    skip: Annotated[Words, _option("ID", "Record that a step will not be done.")] = None,
    by: Annotated[Word, _option("NAME", "Who confirms these ticks.")] = None,
    undo: Annotated[Words, _option("ID", "Take back a step's last tick.")] = None,
    holds: Annotated[Words, _option("CONDITION", "A condition that holds.")] = None,
    ruled_out: Annotated[Words, _option("CONDITION", "A condition that does not.")] = None,
    unavailable: Annotated[Words, _option("NAME", "An agency or resource that is out.")] = None,
    available: Annotated[Words, _option("NAME", "One that is back.")] = None,
    teams: Annotated[Words, _option("NAME=N", "How many steps it can carry at once.")] = None,
    converts: Annotated[Word, _option("H", "The hazard whose response this replaces.")] = None,
    end: Annotated[bool, typer.Option("--end", help="End the response: recovery opens.")] = False,
    method: Annotated[Method, typer.Option(help="How the PDDL is learned.")] = "stormplan",
    problem: Annotated[Path | None, _option("FILE", "Solve your own PDDL problem.")] = None,
    server: Server = None,
    json: Json = False,
) -> None:
    """Make each agency's checklist for a response level: ordered, timed and validated.

    Without --level, a plan that has levels lists them. Exits 3 if some steps are blocked.
    """
    data = read_file(document)
    if out and not (previous or situation_file):
        _keep_ticks(out)
    before = _previous(previous) if previous else None
    state, zone = _situation(situation_file, previous, before, zone, now)
    local, moment = zone_named(zone), state.now or datetime.now(UTC)
    if back := set(available or ()) - set(state.unavailable):
        raise BadInput(f"--available: {min(back)} is not among the unavailable")
    out_of_action = dict.fromkeys((*state.unavailable, *(unavailable or ())))
    capacities = (*state.capacities, *map(news.capacity, teams or ()))
    answers = [(text, True) for text in holds or ()] + [(text, False) for text in ruled_out or ()]
    ticks = [(step, False) for step in done or ()] + [(step, True) for step in skip or ()]
    state = replace(
        news.unticked(state, undo or ()),
        now=moment,
        landfall=news.option_time("--landfall", landfall, local, moment) or state.landfall,
        passed=news.option_time("--passed", passed, local, moment) or state.passed,
        unavailable=tuple(name for name in out_of_action if name not in (available or ())),
        capacities=tuple({capacity.name: capacity for capacity in capacities}.values()),
    )
    declarations = [Declaration(level=name, hazard=hazard) for name in level or ()]
    if converts:
        if not declarations:
            raise BadInput("--converts needs the --hazard and --level that take over")
        declarations[-1] = replace(declarations[-1], converts=converts)
    if end:
        declarations.append(Declaration(hazard=hazard, ends=True))
    if not state.declarations:
        state = news.declared(state, declarations[:1] or [Declaration(hazard=hazard)], moment)
        declarations = declarations[1:]
    elif hazard and not declarations:
        raise BadInput("--hazard needs a --level or --end, as the situation declares its own")

    with stormplan.connect(server) as sp:
        with working("Reading"):
            review = sp.compiler.open_review(data, file_name(document))
        if answers:
            coming = news.declared(state, declarations, moment)
            state = news.answered(
                state, sp.compiler.compile(review, coming, method), answers, moment
            )
        if ticks:
            ticking = sp.planner.schedule(
                sp.compiler.compile(review, state, method), state, zone=zone
            )
            state = news.ticked(state, ticking, ticks, moment, by or "")
        state = news.declared(state, declarations, moment)
        task = sp.compiler.compile(review, state, method)
        if problem:
            task = _with_problem(task, problem)
        made = sp.planner.schedule(task, state, before, zone)
        briefing = Briefing(task, made, actor)
        if out:
            _write(sp, out, task, made, news.dated(state, moment))
        if json:
            sys.stdout.write(sp.planner.render(task, made, "json", actor).decode())
        else:
            show(briefing, clauses=quotes, everything=everything)
            if out:
                print(
                    briefing.printable(briefing.say("sentences.written", ""))
                    + str(out / FILES["html"])
                )
    if not made.complete:
        blocked = sum(step.state == "blocked" for step in made.steps)
        raise NoPlan(f"{blocked} of {len(made.steps)} steps are blocked; the rest are planned")


def _keep_ticks(folder: Path) -> None:
    file = folder / SITUATION
    if file.is_file() and _situation(file, None, None, None, None)[0].ticks:
        raise BadInput(
            f"{file}: holds ticks that would be lost; add --previous, or use another --out"
        )


def _previous(folder: Path) -> Plan:
    file = folder / FILES["json"]
    return read_record(decode(read_file(file), str(file)), str(file))


def _situation(
    file: Path | None, folder: Path | None, before: Plan | None, zone: Word, now: Word
) -> tuple[Situation, str]:
    """Return the situation of the file, else of the previous plan, and the zone of its times."""
    path = file or (folder and folder / SITUATION)
    source = None
    if path:
        text = decode(read_file(path, situations.MAX_BYTES), str(path))
        source = situations.SituationFile(text, str(path))
    zone = zone or (source.zone if source else None) or (before.zone if before else None)
    machine = datetime.now().astimezone().replace(microsecond=0)
    given = news.option_time("--now", now, zone_named(zone or _offset(machine)))
    zone = zone or _offset(given or machine)
    state = source.situation(zone_named(zone), given or machine) if source else Situation()
    return replace(state, now=given or state.now or machine), zone


def _offset(time: datetime) -> str:
    offset = f"{time:%z}"
    return f"UTC{offset[:3]}:{offset[3:5]}".removesuffix("+00:00")


def _with_problem(task: Task, file: Path) -> Task:
    text = read_text(file)
    warnings = read_task(task.domain, text, problem_file=str(file)).warnings
    return replace(task, problem=text, warnings=(*task.warnings, *map(str, warnings)))


def _write(sp: Client, folder: Path, task: Task, made: Plan, state: Situation) -> None:
    kept = {key: value for key, value in asdict(state).items() if key in situations.KEYS}
    del kept["now"]
    files: dict[str, str | bytes] = {
        "domain.pddl": task.domain,
        "problem.pddl": task.problem,
        "plan.txt": "".join(f"{action}\n" for action in made.actions),
        SITUATION: to_json({"version": situations.VERSION, "zone": made.zone} | kept) + "\n",
        **{name: sp.planner.render(task, made, format) for format, name in FILES.items()},
    }
    if made.partial_problem:
        files[PARTIAL] = made.partial_problem
    for name, content in files.items():
        write_file(folder / name, content)
    if not made.partial_problem:
        (folder / PARTIAL).unlink(missing_ok=True)
