"""A checkout with its secrets made, read by Compose and by kustomize, and the images."""

import shutil

import pytest

from stormplan.hosting.credentials import Credentials
from tests.deploy import manifests
from tests.deploy.images import ROOT


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns("secrets"))
    Credentials(folder / "deploy/secrets").complete(["duty.example"])
    return folder


@pytest.fixture(scope="session")
def compose(checkout):
    return manifests.read_compose(checkout)


@pytest.fixture(scope="session")
def kubernetes(checkout):
    return manifests.read_kubernetes(checkout)
