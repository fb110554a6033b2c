"""Follows deploy/Dockerfile without Docker: each stage is a folder, and `RUN` runs on this host.

The host's Python and uv stand in for the base image and its `pip install uv`.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
SITE = "/opt/stormplan/lib/python3.11/site-packages"
# The only departures: downloads are kept, and modules are compiled when they are first used.
QUICKER = {"UV_NO_CACHE": "0", "UV_COMPILE_BYTECODE": "0", "UV_PYTHON": sys._base_executable}


@dataclass
class Image:
    root: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    entrypoint: list[str] = field(default_factory=list)
    health: list[str] = field(default_factory=list)
    volumes: list[str] = field(default_factory=list)
    user: str = "0:0"
    workdir: str = "/"

    def path(self, inside):
        return self.root / Path(self.workdir, inside).relative_to("/")

    @property
    def packages(self):
        found = self.path(SITE).glob("*.dist-info")
        pairs = (path.stem.partition("-") for path in found)
        return {canonical(name): version for name, _, version in pairs}


def canonical(name):
    return re.sub(r"[-_.]+", "-", name.partition("[")[0]).lower()


def stages():
    text = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ")
    found = {}
    for word, rest in re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE):
        if word == "FROM":
            parent, _, name = rest.partition(" AS ")
            steps = found[name] = list(found.get(parent, ()))
        else:
            steps.append((word, rest))
    return found


class Builder:
    def __init__(self, folder):
        self._folder, self._built = folder, {}

    def build(self, name, stage=""):
        steps = stages()[stage]
        key = (stage, name if not stage or ("ARG", "IMAGE") in steps else "any")
        if key not in self._built:
            image = Image(self._folder / "-".join(key), {"PATH": "/usr/local/bin:/usr/bin"})
            arguments = {}
            for word, rest in steps:
                self._follow(word, rest, image, arguments, name)
            self._built[key] = image
        return self._built[key]

    def bytecode(self):
        """Return a cache for PYTHONPYCACHEPREFIX, begun with what this host has compiled."""
        cache, stdlib = self._folder / "bytecode", sysconfig.get_path("stdlib")
        held = {path.name for path in self._folder.glob(f"*{SITE}/*")} | set(
            sys.stdlib_module_names
        )
        for source, inside in (sysconfig.get_path("purelib"), SITE), (stdlib, stdlib):
            for path, folders, files in os.walk(source):
                if path == source:
                    folders[:] = {*folders} & {*held, "__pycache__"}
                elif path.endswith("__pycache__"):
                    target = Path(f"{cache}{inside}{path.removeprefix(source)}").parent
                    target.mkdir(parents=True, exist_ok=True)
                    with suppress(OSError):
                        for file in files:
                            os.link(f"{path}/{file}", target / file)
        for path, _, _ in os.walk(cache):
            Path(path).chmod(0o777)
        return cache

    def _follow(self, word, rest, image, arguments, name):
        match word, shlex.split(rest):
            case "ARG", [argument]:
                key, _, default = argument.partition("=")
                if value := name if key == "IMAGE" else os.environ.get(key, default):
                    arguments[key] = value
            case "ENV", pairs:
                expanded = (pair.replace("$PATH", image.env["PATH"]) for pair in pairs)
                image.env |= dict(pair.split("=", 1) for pair in expanded)
            case "WORKDIR", [folder]:
                image.workdir = folder
                image.path(".").mkdir(parents=True, exist_ok=True)
            case "COPY", [origin, source, target] if origin.startswith("--from="):
                built = self.build(name, origin.removeprefix("--from="))
                shutil.copytree(built.path(source), image.path(target), True, copy_function=os.link)
            case "COPY", [*sources, target]:
                for source in sources:
                    _copy(source, image.path(target))
            case "RUN", ["pip" | "useradd", *_]:
                pass
            case "RUN", _:
                path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
                env = os.environ | arguments | image.env | QUICKER | path
                env.pop("PYTHONPATH", None)
                subprocess.run(rest, shell=True, cwd=image.path("."), env=env, check=True)
            case "USER", [user]:
                image.user = user
            case "VOLUME", _:
                image.volumes = json.loads(rest)
            case "ENTRYPOINT", _:
                image.entrypoint = json.loads(rest)
            case "HEALTHCHECK", _:
                image.health = json.loads(rest.partition(" CMD ")[2])
            case _:
                raise AssertionError(f"this stand-in for Docker cannot follow: {word} {rest}")


def _copy(source, target):
    assert f"!{source}" in (ROOT / ".dockerignore").read_text().split(), f"{source} is ignored"
    if (ROOT / source).is_dir():
        shutil.copytree(ROOT / source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(ROOT / source, target)
