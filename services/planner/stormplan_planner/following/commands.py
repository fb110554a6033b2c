"""`stormplan follow`, with `follow train` and `follow evaluate`."""

import json as jsonlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import stormplan
from stormplan.cli import Json, Server, file_name, print_json, read_file, working, write_file
from stormplan.errors import BadInput, NoPlan, require_known
from stormplan.model.orders import Followed
from stormplan_planner.commands.solve import Domain, Problem, read_text
from stormplan_planner.solving.limits import SECONDS

if TYPE_CHECKING:
    from stormplan_planner.following.alignment.world import Demonstration

ACCEPTED_FORMAT = 1
WorldName = Annotated[
    str, typer.Argument(metavar="WORLD", help="sail, sail-zh, maptask or crossblock.")
]


def follow(
    domain: Domain,
    problem: Problem,
    orders: Annotated[str, typer.Option(metavar="TEXT", help="In English or Chinese.")],
    only: Annotated[
        bool, typer.Option("--orders-only", help="Stop after the last thing asked for.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the plan here.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From `follow train pddl`.")
    ] = None,
    accept: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the order here, to train on.")
    ] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="Then give up.")] = SECONDS,
    server: Server = None,
    json: Json = False,
) -> None:
    """Find the actions that an order in words means, and fill in the steps left unsaid.

    See also `stormplan follow train` and `stormplan follow evaluate`.
    """
    texts = read_text(domain), read_text(problem)
    with stormplan.connect(server) as sp, working("Planning"):
        followed = sp.planner.follow(
            *texts,
            orders,
            finish=not only,
            model=read_file(model) if model else b"",
            time_limit=time_limit,
            names=(file_name(domain), file_name(problem)),
        )
    if json:
        print_json(followed)
    else:
        _show(followed, only)
    if refusals := followed.refusals:
        first = refusals[0]
        more = f" (and {len(refusals) - 1} more)" if refusals[1:] else ""
        raise NoPlan(f'not followed: "{first.words}": {first.reason}{more}')
    inputs = domain, problem, *filter(None, [model])
    if out:
        plan = "".join(f"{step.action}\n" for step in followed.steps)
        write_file(out, plan, *inputs, *filter(None, [accept]))
    if accept:
        asked = [step.action for step in followed.steps if step.clause is not None]
        paths = {"domain": str(domain.resolve()), "problem": str(problem.resolve())}
        row = {"format": ACCEPTED_FORMAT, **paths, "orders": orders, "actions": asked}
        line = jsonlib.dumps(row, ensure_ascii=False)
        earlier = read_text(accept).splitlines() if accept.exists() else []
        write_file(accept, "\n".join([*earlier, line, ""]), *inputs)


def _show(followed: Followed, only: bool) -> None:
    asked = [at for at, step in enumerate(followed.steps) if step.clause is not None]
    shown = followed.steps[: max(asked, default=-1) + 1]
    for number, step in enumerate(shown, 1):
        why = "filled in" if step.clause is None else f'"{followed.clauses[step.clause].words}"'
        print(f"{number:>3}. {step.title or step.action}  <- {why}")
    if (rest := len(followed.steps) - len(shown)) and not followed.refusals:
        print(f"Then {rest} more steps for the rest of the problem; --out writes them all.")
    for step in followed.withheld[:10]:
        print(f"Withheld: {step.title or step.action}")
    if followed.withheld[10:]:
        print("More are withheld; --json lists them.")
    if followed.unmet and not only:
        print(f"Goals left unmet: {len(followed.unmet)}; --json lists them.")
    for clause in followed.refusals:
        print(f'Not followed ({clause.refused}): "{clause.words}": {clause.reason}')


def train(
    world: Annotated[
        str, typer.Argument(metavar="WORLD", help="pddl, sail, sail-zh, maptask or crossblock.")
    ],
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Accepted orders, or a benchmark's folder.")
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to write it.")],
    json: Json = False,
) -> None:
    """Learn from instructions that are paired with demonstrations."""
    from stormplan_planner.following.alignment import training
    from stormplan_planner.following.pddl.learning import TRAINING
    from stormplan_planner.following.worlds.evaluation import open_benchmark

    if world == "pddl":
        shown, settings = _accepted(data), TRAINING
    else:
        benchmark = open_benchmark(world, data)
        shown, settings = list(benchmark.demonstrations(None)), benchmark.training
    with working("Learning"):
        write_file(out, training.train(shown, settings).to_bytes(), data)
    if json:
        print_json({"file": str(out), "demonstrations": len(shown)})
    else:
        print(f"Learned from {len(shown)} demonstrations; wrote {out}.")


def _accepted(path: Path) -> "list[Demonstration]":
    from stormplan.model.pddl import read_plan, read_task
    from stormplan_planner.following.pddl.follower import Follower
    from stormplan_planner.solving.downward import Downward
    from stormplan_planner.solving.limits import Limits

    followers: dict[tuple[Path, Path], Follower] = {}
    shown = []
    with stormplan.connect() as sp:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = jsonlib.loads(line)
                files = path.parent / row["domain"], path.parent / row["problem"]
                require_known(row.get("format"), ACCEPTED_FORMAT, "the order")
                if files not in followers:
                    domain, problem = map(read_text, files)
                    task = read_task(domain, problem, *map(str, files))
                    followers[files] = Follower(
                        task, problem, sp.extractor.embed, Downward(), Limits()
                    )
                actions = read_plan("\n".join(row["actions"]), "actions")
                shown.append(followers[files].demonstration(row["orders"], actions))
            except (KeyError, TypeError, ValueError, BadInput) as error:
                wanted = "expected JSON with domain, problem, orders and actions"
                cause = error if isinstance(error, BadInput) else wanted
                raise BadInput(f"{path}, line {number}: {cause}") from None
    return shown


def evaluate(
    world: WorldName,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The benchmark's folder.")],
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Also without planning, and without graphs.")
    ] = False,
    json: Json = False,
) -> None:
    """Train and test on each fold of a public benchmark."""
    from stormplan_planner.following.worlds import evaluation

    figures = evaluation.evaluate(evaluation.open_benchmark(world, data), ablations)
    if json:
        print_json(figures)
        return
    for system, metrics in figures.items():
        print(f"{system}: " + "; ".join(f"{name} {value}" for name, value in metrics.items()))
