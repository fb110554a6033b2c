"""The images' own libraries and commands, wired as Compose and Kubernetes would wire them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from copy import deepcopy
from importlib.metadata import packages_distributions

import grimp
import pytest
import yaml

from benchmarks.servers import eventually
from stormplan import catalog
from stormplan.serving.servers import program
from tests.deploy import manifests
from tests.deploy.engine import Engine
from tests.deploy.images import ROOT, Builder, canonical
from tests.deploy.sandbox import Host

pytestmark = pytest.mark.slow

SERVICES = list(catalog.manifests())
# What is loaded by name, where no import shows it.
ALSO_LOADS = {
    "desk": "stormplan_desk.record.migrations",
    "extractor": "stormplan_extractor.documents",
    "planner": "stormplan_planner.output",
}
UNSEEN = {"hiredis", "psycopg", "python-multipart", "redis", "up-fast-downward"}
ONLY_ON_A_GPU = {"extractor": {"onnx"}}


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("images"))


@pytest.fixture(scope="module")
def imports():
    """The libraries that some modules can come to import, however late."""
    packages = {manifest.package.partition(".")[0] for manifest in catalog.manifests().values()}
    graph = grimp.build_graph(
        *packages,
        include_external_packages=True,
        exclude_type_checking_imports=True,
        cache_dir=None,
    )
    libraries = packages_distributions()

    def reach(*roots):
        seen, ahead = set(), {m for root in roots for m in (root, *graph.find_descendants(root))}
        while ahead := ahead - seen - {""}:
            seen |= ahead
            imported = map(graph.find_modules_directly_imported_by, ahead)
            ahead = {module.rpartition(".")[0] for module in ahead}.union(*imported)
        outside = {module for module in seen if not module.startswith("stormplan")}
        return [set(map(canonical, libraries[m])) for m in outside - sys.stdlib_module_names]

    return reach


@pytest.mark.parametrize("name", SERVICES)
def test_an_image_holds_what_its_service_imports_and_no_other_library(name, builder, imports):
    roots = [
        "stormplan.serving.node",
        "stormplan.client",
        f"{catalog.manifest(name).package}.service",
    ]
    needed = imports(*roots, *ALSO_LOADS.get(name, "").split())
    held = builder.build(name).packages
    excused = {"redis", *ONLY_ON_A_GPU.get(name, ())}
    assert [each for each in needed if not each & (held.keys() | excused)] == []
    group = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    own = {canonical(each) for each in group[f"image-{name}"] if isinstance(each, str)}
    assert own - UNSEEN.union(*needed) == set()
    pinned = (ROOT / "deploy/versions.txt").read_text().split()
    assert {f"{each}=={held[each]}" for each in held.keys() - {"stormplan"}} <= set(pinned)


def test_the_hosting_image_makes_the_secrets(builder, tmp_path):
    command = builder.build("hosting").path("/opt/stormplan/bin/stormplan")
    subprocess.run([command, "secrets", tmp_path / "secrets"], check=True, env={})
    assert (tmp_path / "secrets/services.key").read_text().startswith("-----BEGIN PRIVATE KEY")


@pytest.fixture(scope="module")
def host(tmp_path_factory, builder):
    """Start containers, and print their logs when they end."""
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("namespaces need Linux and root")
    for name in SERVICES:
        builder.build(name)
    bytecode = builder.bytecode()
    said = subprocess.check_output([program("nats-server"), "--version"], text=True)

    @contextmanager
    def start(containers):
        for config in filter(None, (each.files.get("/etc/nats/nats.conf") for each in containers)):
            if "v2.9." in said:
                # Debian 12's server is older than the setting.
                config.write_text(config.read_text().replace("sync_interval: always", ""))
        with Host(tmp_path_factory.mktemp("host"), containers, bytecode) as running:
            try:
                yield running.start()
            finally:
                for log in running.folder.glob("*/log"):
                    print(f"--- {log.parent.name}\n{log.read_text()[-3000:]}")

    return start


@pytest.fixture(scope="module")
def engine(compose):
    with Engine() as mock:
        mock.add("stormplan-extractor-1", compose["services"]["extractor"]["labels"])
        mock.socket.chmod(0o666)
        yield mock


@pytest.fixture(scope="module")
def docker(host, compose, builder, engine):
    compose = deepcopy(compose)
    autoscale = compose["services"]["autoscale"]
    autoscale["command"].append("--min=2")
    autoscale["volumes"][0] |= {"source": engine.socket, "read_only": True}
    names = [name for name, each in compose["services"].items() if "profiles" not in each]
    names = [*sorted(names, key=SERVICES.__contains__), "prometheus", "autoscale"]
    with host([manifests.compose_container(compose, name, builder) for name in names]) as running:
        yield running


@pytest.fixture(scope="module")
def night(docker, checkout):
    """The mistakes in a scene of the drill, which goes through every service."""
    token = docker.run("gateway", "cat", "/data/secrets/admin-token").stdout
    office = [sys.executable, "-m", "tests.deploy.office", checkout / "deploy/secrets/ca.crt"]
    return json.loads(docker.beside("gateway", *office, input=token).stdout)


def command(host, gateway, *words, **options):
    return host.run(gateway, "stormplan", *words, **options).stdout


def status(host, gateway):
    """Return the status once everything in it is serving."""

    def healthy():
        found = json.loads(command(host, gateway, "status", "--json"))
        return set(found["services"].values()) == {"serving"} and found

    return eventually(healthy)


def test_under_compose_a_night_goes_through_every_service(docker, night):
    assert night == []
    assert status(docker, "gateway")["services"].keys() == {*SERVICES, "nats", "redis"}


def test_the_console_answers_by_the_offices_name(docker, checkout):
    link = status(docker, "gateway")["links"]["setup"]
    assert link.startswith("https://localhost:8443/setup?code=")
    curl = ["curl", "-fs", "--noproxy", "*", "--cacert", checkout / "deploy/secrets/ca.crt"]
    curl += ["--resolve", "duty.example:8443:127.0.0.1", link.replace("localhost", "duty.example")]
    assert b'type="password"' in docker.beside("desk", *curl).stdout


def test_the_advisor_reads_english_with_no_way_to_the_internet(docker):
    script = """
import stormplan
told = "The crew closed the port. Then they moved the ships to shelter."
marking = stormplan.connect("localhost:50051").advisor.advise(told, [told])
print(marking.feedback[0].grade)
"""
    assert docker.run("gateway", "python", "-c", script).stdout == b"excellent\n"


def test_the_autoscaler_reaches_the_gateway_and_copies_what_compose_labelled(docker, engine):
    eventually(lambda: len(engine.running()) == 2)
    # It says so once it has read a backlog, at once or after the gateway has started.
    eventually(lambda: re.search("messages wait|works again", docker.log("autoscale")))


def test_the_database_takes_the_secrets_password_after_a_crash_and_only_over_tls(docker, checkout):
    password = (checkout / "deploy/secrets/postgres-password").read_text()

    def ask(user, tls):
        url = f"postgresql://{user}:{password}@127.0.0.1/stormplan?sslmode={tls}"
        return docker.run("postgres", "psql", "-Atc", "SHOW is_superuser", url, check=False)

    docker.run("postgres", "psql", "-U", "postgres", "-c", "ALTER ROLE stormplan PASSWORD 'old'")
    docker.kill("postgres")
    docker.launch("postgres")
    docker.wait_until_healthy("postgres")
    assert ask("stormplan", "require").stdout == b"off\n"
    assert b"no pg_hba.conf entry" in ask("stormplan", "disable").stderr
    assert b"no pg_hba.conf entry" in ask("postgres", "require").stderr


def test_prometheus_finds_every_service_and_each_metric_that_is_shown_or_alarmed(docker, night):
    def ask(path, query=""):
        url = f"http://127.0.0.1:9090/api/v1/{path}"
        answer = docker.run("prometheus", "curl", "-fsG", "--data-urlencode", f"query={query}", url)
        return json.loads(answer.stdout)["data"]

    def labelled(query):
        return {each["metric"]["component"] for each in ask("query", query)["result"]}

    eventually(lambda: labelled("stormplan_serving == 1") == set(SERVICES))
    (group,) = yaml.safe_load((ROOT / "deploy/monitoring/alarms.yml").read_text())["groups"]
    panels = json.loads((ROOT / "deploy/monitoring/dashboard.json").read_text())["panels"]
    queries = [
        each["expr"] for each in (*group["rules"], *(t for p in panels for t in p["targets"]))
    ]
    named = set(re.findall(r"\b(?:stormplan|process)_\w+", " ".join(queries)))
    eventually(lambda: named <= set(ask("label/__name__/values")))
    for query in queries:
        assert ask("query", query)["resultType"] == "vector"

    def alarms():
        return {a["labels"]["alertname"] for a in ask("alerts")["alerts"] if a["state"] == "firing"}

    # A slow start rightly raises alarms, which end at the next evaluation; so does a full host.
    disk = shutil.disk_usage(docker.folder)
    eventually(lambda: alarms() <= ({"DiskLow"} if disk.free < disk.total / 9 else set()))


@pytest.fixture(scope="module")
def backup(docker, night):
    """The night's backup, and its incidents. Compose is then stopped, to spare the memory."""
    taken = command(docker, "gateway", "backup", "-")
    incidents = json.loads(command(docker, "gateway", "desk", "incidents", "--json"))
    docker.close()
    return taken, incidents


@pytest.fixture(scope="module")
def cluster(backup, host, kubernetes, builder, tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("mounts"), ["postgres", "nats", "redis", *SERVICES]
    pods = [pod for name in names for pod in manifests.pods(kubernetes, name, builder, folder)]
    with host(pods) as running:
        status(running, "gateway-0")
        yield running


def test_a_backup_from_compose_is_restored_under_kubernetes(cluster, backup):
    taken, incidents = backup
    command(cluster, "gateway-0", "restore", "-", input=taken)
    assert json.loads(command(cluster, "gateway-0", "desk", "incidents", "--json")) == incidents


def test_the_network_policies_admit_every_connection_that_the_pods_make(cluster, kubernetes):
    connections = cluster.connections()
    assert {port for _, _, port in connections} == {4222, 5432, 6222, 6379, 50051}
    for source, target, port in connections:
        labels = (cluster.containers[name].labels for name in (source, target))
        assert manifests.admits(kubernetes, *labels, port), (source, target, port)


def test_nats_shows_keda_each_node_and_a_leader_of_the_consumers_that_it_watches(
    cluster, kubernetes
):
    def read(path):
        return json.loads(cluster.run("nats-0", "wget", "-qO-", f"http://nats:8222/{path}").stdout)

    assert len(read("varz")["connect_urls"]) == 3
    (scaled,) = manifests.of_kind(kubernetes, "ScaledObject").values()
    for watched in (trigger["metadata"] for trigger in scaled["spec"]["triggers"]):
        (account,) = read(f"jsz?acc={watched['account']}&consumers=1&config=1")["account_details"]
        (stream,) = (each for each in account["stream_detail"] if each["name"] == watched["stream"])
        (consumer,) = (c for c in stream["consumer_detail"] if c["name"] == watched["consumer"])
        assert stream["config"]["num_replicas"] == 3
        assert consumer["cluster"]["leader"] in cluster.containers


def test_under_kubernetes_a_document_becomes_a_plan_after_a_nats_node_and_a_desk_die(cluster):
    cluster.kill("nats-0")
    cluster.kill("desk-0")
    script = """
import sys, stormplan
from stormplan.model.situation import Declaration
desk = stormplan.connect("localhost:50051").desk
document = desk.upload(sys.stdin.buffer.read(), "second.md").id
assert desk.wait(document=document) == []
desk.approve(document, version=1)
incident = desk.open_incident(document, "Second", zone="Asia/Shanghai")
desk.amend(incident.id, Declaration(level="III"), seen=incident.revision)
assert desk.wait(document=document) == []
print(len(desk.plan(incident.id).plan.steps))
"""
    plan = (ROOT / "examples/haibin.md").read_bytes()
    assert int(cluster.run("gateway-0", "python", "-c", script, input=plan).stdout) > 5
