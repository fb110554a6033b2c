"""The Compose file and the Kubernetes manifests, as their own tools read them, as containers."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.deploy.sandbox import Container, official


def tool(name, *arguments, **options):
    if not shutil.which(name):
        pytest.skip(f"needs {name}, which `make tools` installs")
    done = subprocess.run([name, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def read_compose(checkout, **variables):
    """`config` only reads the file; it calls no engine."""
    env = {"PATH": os.environ["PATH"], "HOME": str(checkout)} | variables
    done = tool("docker-compose", "--profile=*", "config", "--format=json", cwd=checkout, env=env)
    assert not done.stderr
    return json.loads(done.stdout)


def read_kubernetes(checkout):
    done = tool("kustomize", "build", checkout / "deploy")
    assert not done.stderr
    return list(yaml.safe_load_all(done.stdout))


def of_kind(objects, *kinds):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] in kinds}


def compose_container(compose, name, builder):
    service = compose["services"][name]
    image = _image(service["image"], builder)
    files = {
        secret["target"]: Path(compose["secrets"][secret["source"]]["file"])
        for secret in service["secrets"]
    }
    volumes = {*image.volumes, *(tmpfs.partition(":")[0] for tmpfs in service.get("tmpfs", ()))}
    for volume in service.get("volumes", ()):
        if volume["type"] == "bind":
            assert volume["read_only"]
            files[volume["target"]] = Path(volume["source"])
        else:
            volumes.add(volume["target"])
    check = service.get("healthcheck", {"test": ["CMD", *image.health]})
    kind, *test = ["CMD", "true"] if check.get("disable") else check["test"]
    return Container(
        name=name,
        image=image,
        command=[*image.entrypoint, *service["command"]],
        env={key: value for key, value in service.get("environment", {}).items() if value},
        user=service.get("user", image.user),
        health=["sh", "-c", *test] if kind == "CMD-SHELL" else test,
        networks={network: [name] for network in service["networks"]},
        files=files,
        volumes=sorted(volumes),
    )


def pods(objects, workload, builder, folder):
    """Yield a workload's pods. A Service's name leads straight to its pods' addresses."""
    spec = of_kind(objects, "Deployment", "StatefulSet")[workload]["spec"]
    labels, pod = spec["template"]["metadata"]["labels"], spec["template"]["spec"]
    (container,), security = pod["containers"], pod["securityContext"]
    image = _image(container["image"], builder)
    sources = {volume["name"]: _contents(objects, volume) for volume in pod["volumes"]}
    sources |= {claim["metadata"]["name"]: {} for claim in spec.get("volumeClaimTemplates", ())}
    files, volumes = {}, []
    for mount in container["volumeMounts"]:
        for file, content in sources[mount["name"]].items():
            path = files[f"{mount['mountPath']}/{file}"] = folder / f"{workload}-{file}"
            path.write_bytes(content)
        if not mount.get("readOnly"):
            volumes.append(mount["mountPath"])
    services = [
        name
        for name, service in of_kind(objects, "Service").items()
        if service["spec"]["selector"].items() <= labels.items()
    ]
    probe = container.get("startupProbe") or container["readinessProbe"]
    url = "httpGet" in probe and "http://127.0.0.1:{port}{path}".format(**probe["httpGet"])
    for name in (f"{workload}-{number}" for number in range(spec.get("replicas", 1))):
        env = {}
        for source in container.get("envFrom", ()):
            env |= of_kind(objects, "ConfigMap")[source["configMapRef"]["name"]]["data"]
        env |= {each["name"]: each.get("value", name) for each in container.get("env", ())}
        own = [f"{name}.{spec['serviceName']}"] if "serviceName" in spec else []
        yield Container(
            name=name,
            image=image,
            command=[*image.entrypoint, *container["args"]],
            env=env,
            user=f"{security['runAsUser']}:{security['runAsGroup']}",
            health=["wget", "-qO-", url] if url else probe["exec"]["command"],
            networks={"pods": [*own, *services]},
            files=files,
            volumes=volumes,
            labels=labels,
        )


def admits(objects, source, target, port):
    """Whether the network policies let a pod with some labels reach one with others."""
    return any(
        {"port": port} in rule["ports"]
        and any(_selects(peer.get("podSelector"), source) for peer in rule.get("from", [_ANYONE]))
        for policy in of_kind(objects, "NetworkPolicy").values()
        if _selects(policy["spec"]["podSelector"], target)
        for rule in policy["spec"].get("ingress", ())
    )


_ANYONE = {"podSelector": {}}


def _selects(selector, labels):
    return (
        selector is not None
        and selector.get("matchLabels", {}).items() <= labels.items()
        and all(labels.get(e["key"]) in e["values"] for e in selector.get("matchExpressions", ()))
    )


def _image(tag, builder):
    name = tag.partition(":")[0]
    return builder.build(Path(name).name) if "stormplan/" in name else official(tag)


def _contents(objects, volume):
    if "configMap" in volume:
        data = of_kind(objects, "ConfigMap")[volume["configMap"]["name"]]["data"]
        return {name: text.encode() for name, text in data.items()}
    names = [each["secret"]["name"] for each in volume.get("projected", {}).get("sources", ())]
    if "secret" in volume:
        names.append(volume["secret"]["secretName"])
    data = (of_kind(objects, "Secret")[name]["data"] for name in names)
    return {file: base64.b64decode(text) for each in data for file, text in each.items()}
