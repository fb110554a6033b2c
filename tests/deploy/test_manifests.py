"""The files of deploy/, by their own tools' checks and by our rules."""

import re
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from packaging.requirements import Requirement

from stormplan import catalog
from stormplan.bus.topology import Tuning
from tests.deploy.images import ROOT, canonical
from tests.deploy.manifests import admits, of_kind, read_compose, tool

SERVICES = set(catalog.manifests())
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
OLDEST_KUBERNETES = "1.32"


def pod_specs(kubernetes):
    workloads = of_kind(kubernetes, "Deployment", "StatefulSet")
    return {name: workload["spec"]["template"]["spec"] for name, workload in workloads.items()}


def test_hadolint_finds_nothing():
    assert tool(Path(sys.executable).with_name("hadolint"), ROOT / "deploy/Dockerfile").stdout == ""


def test_every_library_is_pinned_within_the_projects_bounds_and_no_index_is_named():
    lines = (ROOT / "deploy/versions.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    assert not any("://" in line for line in lines)
    extras = PROJECT["project"]["optional-dependencies"]
    wanted = [*PROJECT["project"]["dependencies"]]
    wanted += [each for extra in Requirement(*extras["all"]).extras for each in extras[extra]]
    wanted += [each for group in PROJECT["dependency-groups"].values() for each in group]
    for need in (Requirement(each) for each in wanted if isinstance(each, str)):
        assert pins.get(canonical(need.name), "0") in need.specifier & ">0", "run `make lock`"


def test_compose_and_kubernetes_run_the_same_images_of_this_release(compose, kubernetes):
    for name, pod in pod_specs(kubernetes).items():
        image = pod["containers"][0]["image"]
        assert not image.startswith("stormplan/"), "a stranger may own that name on Docker Hub"
        assert image.removeprefix("registry.invalid/") == compose["services"][name]["image"]
    ours = [each for each in compose["services"].values() if each["image"].startswith("stormplan/")]
    assert {each["pull_policy"] for each in ours} == {"never"}
    built = {each["image"]: each["build"]["args"]["IMAGE"] for each in ours if "build" in each}
    groups = (re.fullmatch("image-(.+)", group) for group in PROJECT["dependency-groups"])
    names = {group[1] for group in groups if group}
    assert built == {f"stormplan/{n}:{version('stormplan')}": n for n in names}
    assert names >= SERVICES


def test_no_container_of_composes_is_root_writable_or_unchecked(compose):
    for name, service in compose["services"].items():
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"]), name
        if not service["image"].startswith("stormplan/"):
            assert not service["user"].startswith("0") and service["healthcheck"]["test"], name
        assert "ca.key" not in [secret["source"] for secret in service.get("secrets", ())]
        for variable in service.get("environment", {}):
            assert not re.search("PASSWORD|TOKEN|(DATABASE|NATS|REDIS)_URL", variable) or (
                variable.endswith("_FILE")
            )


def test_every_file_that_compose_mounts_or_names_is_there(compose):
    assert all(Path(secret["file"]).is_file() for secret in compose["secrets"].values())
    for service in compose["services"].values():
        named = re.findall(r"/run/secrets/[\w.-]+", str(service.get("environment")))
        assert set(named) <= {secret["target"] for secret in service.get("secrets", ())}
        binds = [each["source"] for each in service.get("volumes", ()) if each.get("read_only")]
        assert all(Path(source).is_file() for source in binds)


def test_nothing_is_open_beyond_the_host_until_the_office_says_so(compose, checkout):
    def published(config):
        ports = ((name, s.get("ports", ())) for name, s in config["services"].items())
        return {name: port["host_ip"] for name, each in ports for port in each}

    doors = ["desk", "gateway", "grafana", "ingest"]
    assert published(compose) == dict.fromkeys(doors, "127.0.0.1")
    opened = read_compose(checkout, STORMPLAN_LISTEN="0.0.0.0")
    assert published(opened) == dict.fromkeys(doors, "0.0.0.0")


def test_the_gpu_image_is_the_extractors_with_the_other_runtime():
    groups = PROJECT["dependency-groups"]
    plain, gpu = groups["image-extractor"], groups["image-extractor-gpu"]
    assert [each for each in plain if each not in gpu] == ["onnxruntime"]
    assert "onnxruntime-gpu[cuda,cudnn]" in gpu


def test_the_manifests_fit_kubernetes_schemas(kubernetes):
    checked = [each for each in kubernetes if not each["apiVersion"].startswith("keda.sh/")]
    for each in checked:
        kubernetes_validate.validate(each, OLDEST_KUBERNETES, strict=True)
    assert len(checked) == len(kubernetes) - 1


def test_every_pod_is_probed_limited_and_fits_the_restricted_standard(kubernetes):
    for name, pod in pod_specs(kubernetes).items():
        (container,) = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"] and not pod["automountServiceAccountToken"]
        assert container["securityContext"]["capabilities"] == {"drop": ["ALL"]}
        assert "memory" in container["resources"]["limits"]
        assert "readinessProbe" in container
        assert "livenessProbe" in container or name == "postgres"


@pytest.mark.parametrize(
    ("source", "target", "port"),
    [
        ("extractor", "postgres", 5432),
        ("extractor", "redis", 6379),
        ("desk", "nats", 6222),
        ("desk", "nats", 8222),
        ("stranger", "desk", 50051),
        ("stranger", "nats", 4222),
        ("stranger", "gateway", 9464),
    ],
)
def test_the_network_policies_refuse(kubernetes, source, target, port):
    def labels(app):
        return {"app": app} | ({"tier": "service"} if app in SERVICES else {})

    assert not admits(kubernetes, labels(source), labels(target), port)


def test_prometheus_accepts_its_settings_and_each_alarm_sounds_for_its_fault():
    tool("promtool", "check", "config", "--syntax-only", ROOT / "deploy/monitoring/prometheus.yml")
    assert "SUCCESS" in tool("promtool", "test", "rules", ROOT / "tests/deploy/alarms.yml").stdout


def test_every_alarm_is_tested_and_explained():
    (group,) = yaml.safe_load((ROOT / "deploy/monitoring/alarms.yml").read_text())["groups"]
    rules = {rule["alert"]: rule["expr"] for rule in group["rules"]}
    for path in "tests/deploy/alarms.yml", "docs/operations.md":
        assert [name for name in rules if name not in (ROOT / path).read_text()] == []
    assert float(rules["BusFilling"].split()[-1]) < Tuning().capacity
