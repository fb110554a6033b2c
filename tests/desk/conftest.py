"""Records of their own, in SQLite and in a real PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

import stormplan
from tests.desk.harbour import Night, Office


class Postgres:
    """A server that listens only on a socket in its own folder."""

    def __init__(self, folder):
        self.folder = folder
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        self.control = shutil.which("pg_ctl") or next(iter(debian), None)
        assert self.control, "PostgreSQL is not installed; make test installs it"
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.run("initdb", "-o", "--no-sync -U desk -E UTF8 --locale=C")

    def run(self, *arguments):
        command = [self.control, "-s", "-D", self.folder / "data", *arguments]
        # With `user=`, subprocess forks in full, and gRPC's fork handlers can abort the child.
        as_user = ["setpriv", f"--reuid={self.user}"] if self.user else []
        subprocess.run([*as_user, *command], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h '' -k {self.folder} -F -c timezone=Asia/Shanghai"
        self.run("start", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self.run("stop", "-m", "immediate")

    def new_database(self):
        name = f"d{uuid4().hex}"
        with psycopg.connect(
            host=str(self.folder), user="desk", dbname="postgres", autocommit=True
        ) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql://desk@/{name}?host={self.folder}"


@pytest.fixture(scope="session")
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def new_office(request, tmp_path_factory):
    """Start an office on a new database of a kind, or on the data folder or URL of another."""

    def start(kind="sqlite", like=None):
        data = like.sp.transport.root if like else tmp_path_factory.mktemp("office")
        url = like and like.url
        if kind == "postgresql" and not like:
            url = request.getfixturevalue("postgres").new_database()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("STORMPLAN_DATABASE_URL", url or "")
            office = Office(stack.enter_context(stormplan.connect(data=data)))
        office.url = url
        return office

    with ExitStack() as stack:
        yield start


@pytest.fixture
def office(new_office):
    return new_office()


@pytest.fixture(params=["sqlite", "postgresql"])
def each_office(request, new_office):
    return new_office(request.param)


@pytest.fixture
def night(office):
    """An incident at level III, with its plan made."""
    return Night.open(office.desk).settle()
