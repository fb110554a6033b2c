import json
import socket
import subprocess
import sys
import tomllib
from datetime import timedelta
from pathlib import Path

import pytest
import typer

import stormplan
from stormplan import catalog
from stormplan.cli import root, to_json
from stormplan.contract import methods
from stormplan.errors import BadInput, MissingExtra

ROOT = Path(__file__).parents[2]
COMMANDS = [
    words for words, command in root.commands().items() if command.run and command.extra != "train"
]


def imported_by(*arguments):
    script = (
        "import sys; from stormplan.cli import root; root.run(sys.argv[1:]); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    return {name.partition(".")[0] for name in printed.splitlines()[-1].split()}


def test_help_lists_every_command_and_imports_none(cli):
    listed = cli("--help").stdout
    assert all(f"\n  {words.split()[0]} " in listed for words in COMMANDS)
    packages = {manifest.package for manifest in catalog.manifests().values()}
    assert not imported_by("--help") & {"google", "grpc", "numpy", "rich", *packages}


def test_help_puts_each_command_under_a_topic_and_cuts_no_line_short(cli):
    for listed in (cli("--help").stdout, cli("desk").stdout):
        assert "Other:" not in listed
        assert "..." not in listed.partition("Options:")[2]


def test_a_flag_has_one_meaning_and_every_command_explains_its_own():
    known, kinds = root.commands(), {}
    for words in COMMANDS:
        command = typer.main.get_command(root._application(known, words))
        for word in words.split():
            command = command.commands[word]
        assert all(one.help for one in command.params), words
        for one in command.params:
            kinds.setdefault(one.opts[0], set()).add(getattr(one, "is_flag", False))
            assert one.opts[0] != "--out" or "path" in one.display_type(None).lower(), words
    assert {flag for flag, both in kinds.items() if flag[0] == "-" and len(both) > 1} == set()


def test_a_command_in_process_needs_no_server_library(tmp_path):
    used = imported_by("token", "list", "--data", tmp_path)
    assert not used & {"grpc", "nats", "opentelemetry", "prometheus_client", "redis"}


@pytest.mark.parametrize("words", COMMANDS)
def test_each_command_has_help(cli, words):
    ran = cli(*words.split(), "--help")
    assert (ran.returncode, f"stormplan {words}" in ran.stdout) == (0, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("frobnicate", "No such command"),
        ("desk frobnicate", "See: stormplan desk --help"),
        ("status --frobnicate", "See: stormplan status --help"),
        ("status --server https://desk/", "write HOST:PORT"),
        ("serve tides", "no service named 'tides'"),
        ("serve desk --peers planner", "write it as desk=HOST:PORT"),
        ("dead list", "only a deployment keeps dead messages"),
        ("dead retry", "ids or --all"),
    ],
)
def test_bad_usage_is_one_line_and_status_two(cli, words, cause):
    ran = cli(*words.split())
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (2, "", 1)
    assert cause in ran.stderr


def test_a_server_that_refuses_or_is_absent_is_one_line_and_status_one(cli, served):
    ran = cli("status", "--server", served.server)
    assert (ran.returncode, "set STORMPLAN_TOKEN" in ran.stderr) == (1, True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        absent = f"127.0.0.1:{deaf.getsockname()[1]}"
        ran = cli("status", "--server", absent)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (1, 1)
    assert f"{absent} cannot be reached" in ran.stderr


def test_a_token_may_be_in_a_file_and_a_mangled_one_is_named(served, tmp_path, monkeypatch):
    (tmp_path / "token").write_text(f"{served.token}\r\n", encoding="utf-8-sig")
    monkeypatch.setenv("STORMPLAN_TOKEN_FILE", str(tmp_path / "token"))
    with stormplan.connect(served.server) as sp:
        assert sp.gateway.tokens()
    with pytest.raises(BadInput, match="no token has"):
        stormplan.connect(served.server, token="令牌")


def test_a_missing_library_is_named_with_its_extra():
    with (
        pytest.raises(MissingExtra, match=r'pip install ".\[desk\]"'),
        catalog.needing("desk", "x"),
    ):
        import a_library_that_is_not_installed  # noqa: F401


@pytest.mark.parametrize("name", catalog.manifests())
def test_a_service_answers_every_method_of_its_proto(local, name):
    assert set(local.transport.service(name).handlers) == set(methods(name))


def test_every_service_is_in_the_wheel_the_entry_points_the_extras_and_the_import_rules():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {path.parent for path in ROOT.glob("services/*/*/service.toml")}
    packages = {folder.name for folder in folders}
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {ROOT / path for path in wheel} == {ROOT / "src/stormplan", *folders}
    points = project["project"]["entry-points"]["stormplan.services"]
    assert set(points.values()) == {"stormplan.gateway", *packages}
    assert set(project["tool"]["importlinter"]["root_packages"]) == {"stormplan", *packages}
    extras = project["project"]["optional-dependencies"]
    everything = extras["all"][0].removeprefix("stormplan[").removesuffix("]").split(",")
    assert {each.extra for each in catalog.manifests().values()} <= {
        None,
        *map(str.strip, everything),
    }


def test_the_committed_stubs_are_those_of_the_protos(tmp_path):
    protos = [str(path.relative_to(ROOT)) for path in ROOT.glob("proto/stormplan/v1/*.proto")]
    generate = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", f"--python_out={tmp_path}"]
    subprocess.run([*generate, *protos], cwd=ROOT, check=True)

    def descriptors(folder):
        return {
            path.name: next(line for line in path.read_text().splitlines() if "AddSerial" in line)
            for path in folder.glob("stormplan/v1/*_pb2.py")
        }

    assert descriptors(ROOT / "src") == descriptors(tmp_path), "run: make protos"


def test_status_never_calls_a_deployment_that_is_down_serving(cli, tmp_path):
    services = json.loads(cli("status", "--data", tmp_path, "--json").stdout)["services"]
    assert set(services) == set(catalog.manifests())
    assert all(state.startswith("not up") for state in services.values())


def test_json_gives_a_span_of_time_in_iso_8601():
    spans = [timedelta(hours=6), timedelta(seconds=-1.5), timedelta()]
    assert json.loads(to_json(spans)) == ["PT21600S", "-PT1.5S", "PT0S"]
