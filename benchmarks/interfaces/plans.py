"""The features that lead from a document to a plan."""

from dataclasses import replace
from importlib import import_module

from benchmarks.interfaces import series, texts
from benchmarks.interfaces.feature import Case, Feature, Ways
from benchmarks.judges import val_accepts
from stormplan.model import graph as knowledge
from stormplan.model.review import Counterpart, Review
from stormplan.model.situation import Declaration, Situation

DECLARED = Situation(declarations=(Declaration(level="I"),))


def stored(c: Case, review: Review) -> str:
    return c.sp.desk.upload(review, f"{texts.place(c.chance)}.md").id


def duties(c: Case) -> Ways:
    file = c.file("plan.md", texts.document(c.chance, c.size))

    def upload() -> None:
        c.sp.desk.upload(file.read_bytes(), file.name)
        c.settle()

    def upload_and_look() -> None:
        page = c.console().post("plans", file)
        c.settle()
        c.console().get(page)

    return Ways(
        call=lambda: c.sp.extractor.read(file.read_bytes(), file.name).duties[c.size // 2],
        cli=("duties", file, "--json"),
        flow=upload,
        web=upload_and_look,
    )


def triples(c: Case) -> Ways:
    lines = list(texts.deeds(c.chance, c.size))
    return Ways(
        call=lambda: c.sp.extractor.triples(lines)[c.size // 2],
        cli=("triples", c.file("lines.txt", "\n".join(lines)), "--lines", "--json"),
    )


def plan(c: Case) -> Ways:
    file = c.file("plan.md", texts.document(c.chance, c.size))

    def call() -> None:
        review = c.sp.compiler.open_review(file.read_bytes(), file.name)
        task = c.sp.compiler.compile(review, DECLARED)
        c.sp.planner.render(task, c.sp.planner.schedule(task, DECLARED), "html")

    return Ways(call=call, cli=("plan", file, "--level", "I", "--out", c.folder / "out"))


def assess(c: Case) -> Ways:
    file, situation = c.file("plan.md", texts.document(c.chance, c.size)), "13级台风40小时后登陆"

    def call() -> None:
        reading = c.sp.extractor.read(file.read_bytes(), file.name, duties=False)
        assert c.sp.compiler.assess(reading, situation).level == "II"

    return Ways(call=call, cli=("assess", file, "--situation", situation, "--json"))


def export_review(c: Case) -> Ways:
    review = texts.review(c.chance, c.size)
    id, cells = stored(c, review), c.file("cells.csv", c.sp.compiler.export_review(review, "csv"))
    return Ways(
        peer=lambda: import_module("pandas").read_csv(cells).to_excel(c.folder / "cells.xlsx"),
        call=lambda: c.sp.compiler.export_review(review, "xlsx"),
        cli=("desk", "export", id, "--out", c.folder / "review.xlsx"),
        web=lambda: c.console().get(f"plans/{id}/export?format=xlsx"),
    )


def import_review(c: Case) -> Ways:
    file = c.file("review.xlsx", c.sp.compiler.export_review(texts.review(c.chance, c.size)))
    return Ways(
        call=lambda: c.sp.compiler.flag_review(
            c.sp.compiler.open_review(file.read_bytes(), file.name)
        ),
        cli=("review", "check", file, "--json"),
        peer=lambda: import_module("pandas").read_excel(file),
    )


def diff(c: Case) -> Ways:
    """A tenth of the duties are reworded."""
    old = texts.review(c.chance, c.size).reading
    duties = tuple(
        replace(duty, id=f"e{n}", quote=duty.quote.replace("shall", "must"), within="PT2H")
        if n % 10 == 0
        else duty
        for n, duty in enumerate(old.duties)
    )
    editions = Review(reading=old), Review(reading=replace(old, duties=duties))
    files = [
        c.file(f"{n}.csv", c.sp.compiler.export_review(one, "csv"))
        for n, one in enumerate(editions)
    ]
    return Ways(call=lambda: c.sp.compiler.diff_editions(*editions), cli=("diff", *files, "--json"))


def transfer(c: Case) -> Ways:
    review = texts.review(c.chance, c.size)
    names = {duty.actor: f"{texts.place(c.chance)} Bureau" for duty in review.duties if duty.actor}
    mapping = [Counterpart(name=old, counterpart=new) for old, new in names.items()]
    file, id = c.file("review.csv", c.sp.compiler.export_review(review, "csv")), stored(c, review)
    pairs = c.file("names.csv", series.table(("name", "counterpart"), names.items()))
    form = {"from": [*names], "to": [*names.values()], "name": "moved"}
    return Ways(
        call=lambda: c.sp.compiler.transfer(review, mapping=mapping),
        cli=("transfer", file, "--mapping", pairs, "--json"),
        web=lambda: c.console().post(f"plans/{id}/transfer", None, **form),
    )


def graph(c: Case) -> Ways:
    review = texts.review(c.chance, c.size)
    id = stored(c, review)
    return Ways(
        call=lambda: knowledge.json_ld(knowledge.graph(c.sp.compiler.compile(review, DECLARED))),
        web=lambda: c.console().get(f"plans/{id}/graph?get=jsonld"),
    )


def solve(c: Case) -> Ways:
    review = texts.review(c.chance, c.size)
    task, id = c.sp.compiler.compile(review, DECLARED), stored(c, review)
    domain, problem = c.file("domain.pddl", task.domain), c.file("problem.pddl", task.problem)
    return Ways(
        call=lambda: c.sp.planner.solve(task.domain, task.problem).actions[0],
        cli=("solve", domain, problem, "--json"),
        web=lambda: c.console().post(f"plans/{id}/solve", problem),
    )


def validate(c: Case) -> Ways:
    task = c.sp.compiler.compile(texts.review(c.chance, c.size), DECLARED)
    steps = "\n".join(c.sp.planner.solve(task.domain, task.problem).actions)
    parts = {"domain.pddl": task.domain, "problem.pddl": task.problem, "plan.txt": steps}
    files = [c.file(name, text) for name, text in parts.items()]
    return Ways(
        call=lambda: c.sp.planner.validate(task.domain, task.problem, steps),
        cli=("validate", *files, "--json"),
        peer=lambda: val_accepts(*files),
    )


def search(c: Case) -> Ways:
    problem = series.evacuation(c.chance, c.size)
    files = c.file("domain.pddl", series.EVACUATION), c.file("problem.pddl", problem)
    return Ways(
        call=lambda: c.sp.planner.solve(series.EVACUATION, problem).actions[0],
        cli=("solve", *files, "--json"),
    )


FEATURES = (
    Feature("duties", 100, "clauses", "extractor,desk,compiler", duties),
    Feature("triples", 100, "sentences", "extractor", triples),
    Feature("plan", 100, "clauses", "extractor,compiler,planner", plan),
    Feature("assess", 500, "clauses", "extractor,compiler", assess),
    Feature(
        "review export", 300, "duties", "compiler,desk", export_review, peer="pandas, cells alone"
    ),
    Feature("review import", 300, "duties", "compiler", import_review, peer="pandas, cells alone"),
    Feature("diff", 300, "duties", "compiler", diff),
    Feature("transfer", 300, "duties", "compiler,desk,extractor", transfer),
    Feature("graph", 300, "duties", "compiler,desk", graph),
    Feature("solve", 300, "duties", "compiler,planner,desk", solve),
    Feature("validate", 300, "duties", "compiler,planner", validate, peer="VAL"),
    # Each of ten times the steps weighs ten times the choices.
    Feature("solve by search", 10, "groups to move", "planner", search, growth=100),
)
