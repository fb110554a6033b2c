import json
from dataclasses import replace

import pytest

from stormplan.errors import BadInput
from stormplan.model.reading import Group
from stormplan.model.review import Counterpart, Detail, Review, Term
from stormplan.model.situation import Tick
from tests.compiler.made import clause, compiled, declared, duty, hour, pairs, reading

PORT = Review(
    reading=reading(
        clause("IV", duty("orders", "Port Authority | order | the closure", recipient="Police")),
        clause(
            "IV",
            duty("close", "Port Police | close | the North Pier"),
            text="On receiving the order of the Port Authority, Port Police close the North Pier.",
        ),
        clause("II", duty("report", "=Agents | report | ships", every="PT1H")),
        groups=(Group(name="=Agents", members=("Lloyd & Co", "Port Police")),),
    ),
    details=(Detail(duty="close", uses=("North Pier",)),),
)


@pytest.fixture
def port_file(local, tmp_path):
    file = tmp_path / "port.yaml"
    file.write_bytes(local.compiler.export_review(PORT, "yaml"))
    return file


def test_the_service_gives_the_task_that_the_function_does(sp):
    ticks = (Tick(step="orders", at=hour(1), skipped=True),)
    task = sp.compiler.compile(PORT, declared("IV", "II", ticks=ticks))
    assert task == compiled(PORT, "IV", "II", ticks=ticks)


def test_the_service_lists_the_choices_of_level_and_method(sp):
    with pytest.raises(BadInput, match="IV, III, II, I"):
        sp.compiler.compile(PORT)
    with pytest.raises(BadInput, match="stormplan or storyframer"):
        sp.compiler.compile(PORT, declared("IV"), "magic")


def test_the_service_lists_terms_with_their_types(sp):
    terms = sp.compiler.list_terms(PORT, propose=True).terms
    assert Term(text="ships", type="resource", count=1) in terms


@pytest.mark.parametrize("method", ["stormplan", "storyframer"])
def test_a_compiled_problem_fits_the_learned_domain(sp, method):
    problem = compiled(PORT, "IV", method=method).problem
    assert sp.compiler.check_problem(PORT, problem.encode("utf-16"), "p.pddl", method) == []


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("(in-force level-iv)", "(in-forse level-iv)", "in-forse", "did you mean in-force?"),
        (
            "(available agency-port-police)",
            "(available agency-port-polis)",
            "polis",
            "port-police?",
        ),
        ("(under duty-close level-iv)", "", "(must-close", "lacks (under duty-close ...)"),
    ],
)
def test_a_fault_in_a_users_problem_has_its_line_and_a_hint(sp, right, wrong, line, message):
    problem = compiled(PORT, "IV").problem.replace(right, wrong)
    (fault,) = sp.compiler.check_problem(PORT, problem.encode(), "mine.pddl")
    assert line in problem.splitlines()[fault.line - 1]
    assert (fault.file, fault.message.endswith(message)) == ("mine.pddl", True)


def test_a_transferred_review_has_the_same_domain_and_links_in_the_other_citys_names(sp):
    mapping = [
        Counterpart(name="port authority", counterpart="Harbour Board"),
        Counterpart(name="Port Police", counterpart="Water Police"),
        Counterpart(name="North Pier", counterpart="Long Quay"),
    ]
    result = sp.compiler.transfer(PORT, [Term(text="Lloyd and Company", type="agency")], mapping)
    before, after = compiled(PORT, "II"), compiled(result.review, "II")
    assert (after.domain, pairs(after)) == (before.domain, pairs(before))
    assert pairs(after) == {("orders", "close"): ("stated", "information")}
    actors = ["Harbour Board", "Water Police", "Lloyd & Co", "Water Police"]
    assert [step.actor for step in after.steps] == actors
    assert (after.steps[1].duty.object, after.steps[1].uses) == ("the Long Quay", ("Long Quay",))
    assert after.steps[1].duty.quote == before.steps[1].duty.quote
    unmapped = {pair.name: pair.suggestions for pair in result.unmapped}
    assert unmapped["Lloyd & Co"] == ("Lloyd and Company",)
    assert "Port Police" not in unmapped


def test_two_agencies_can_trade_places(local):
    names = ("Port Authority", "Port Police")
    mapping = [Counterpart(name=a, counterpart=b) for a, b in (names, names[::-1])]
    steps = compiled(local.compiler.transfer(PORT, (), mapping).review, "IV").steps
    assert tuple(step.actor for step in steps) == names[::-1]


def test_a_mapping_of_an_unknown_name_or_to_two_names_is_refused(local):
    pair = Counterpart(name="Port Police", counterpart="Water Police")
    with pytest.raises(BadInput, match="did you mean Port Police"):
        local.compiler.transfer(PORT, (), [replace(pair, name="Port Polise")])
    with pytest.raises(BadInput, match="no name beside"):
        local.compiler.transfer(PORT, (), [replace(pair, name=" ")])
    with pytest.raises(BadInput, match="mapped twice"):
        local.compiler.transfer(PORT, (), [pair, replace(pair, counterpart="Army")])


def test_a_drafted_mapping_is_filled_in_and_applied(cli, local, port_file, tmp_path):
    draft, out = tmp_path / "mapping.csv", tmp_path / "other.csv"
    assert cli("transfer", port_file, "--draft", draft).returncode == 0
    text = draft.read_text("utf-8-sig")
    assert "'=Agents,," in text
    draft.write_text(text.replace("Port Police,,", "Port Police,水警,"), "utf-16")
    assert cli("transfer", port_file, "--draft", draft).returncode == 2
    done = cli("transfer", port_file, "--mapping", draft, "--out", out, "--json")
    assert "Port Authority" in json.loads(done.stdout)["unmapped"]
    review = local.compiler.open_review(out.read_bytes(), out.name)
    assert compiled(review, "IV").steps[1].actor == "水警"


def test_check_exits_2_with_the_line_of_the_fault(cli, port_file, tmp_path):
    task, problem, domain = compiled(PORT, "IV"), tmp_path / "mine.pddl", tmp_path / "domain.pddl"
    domain.write_text(task.domain)
    problem.write_text(task.problem)
    assert cli("check", port_file, problem).stdout == "mine.pddl fits the domain\n"
    problem.write_text(task.problem.replace("(met ", "(mett "))
    for source in (port_file, domain):
        done = cli("check", source, problem)
        assert done.returncode == 2
        assert "mine.pddl, line" in done.stderr


def test_compare_and_terms_print_tables_and_json(cli, port_file):
    counts = json.loads(cli("compare", port_file, "--level", "II", "--json").stdout)
    assert [(c["steps"], c["stated_links"]) for c in counts.values()] == [(4, 1), (1, 0)]
    assert "storyframer" in cli("compare", port_file, "--level", "II").stdout
    assert "Port Police" in cli("terms", port_file).stdout
