import re
from contextlib import ExitStack, closing

import httpx2
import pytest

import stormplan
from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.model.deployment import SERVING, Status
from stormplan.service import Listener
from stormplan_desk import accounts
from stormplan_desk.console.server import Console
from stormplan_desk.console.wording import catalogue

PASSWORD = "a long enough password"


class Person(httpx2.Client):
    """A browser without scripts."""

    @classmethod
    def at(cls, url, verify=False):
        return cls(base_url=url, trust_env=False, timeout=120, verify=verify)

    def send_form(self, path, files=None, headers=None, **fields):
        csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]
        return self.post(path, data={"csrf": csrf} | fields, files=files, headers=headers)


@pytest.fixture(scope="module")
def sp(tmp_path_factory):
    with stormplan.connect(data=tmp_path_factory.mktemp("record")) as client:
        yield client


def record_of(sp):
    return sp.transport.service("desk").service.record


def serve(sp, at=None):
    """Run a console on an in-process record, with every service said to be well."""
    well = Status(dict.fromkeys(catalogue("values")["outage"], SERVING), {}, {})
    return Console(
        at or Listener(),
        accounts.Accounts(record_of(sp)),
        lambda caller: Client(sp.transport.acting_for(caller)),
        lambda: well,
    )


@pytest.fixture
def console(sp):
    with record_of(sp).write("test") as write:
        for table in (accounts.users, accounts.admissions, accounts.sessions, accounts.settings):
            write.db.execute(table.delete())
    with closing(serve(sp)) as served:
        yield served


@pytest.fixture
def person(console):
    """Make a stranger or, given a name, a signed-in user."""
    with ExitStack() as stack:

        def make(name="", role="officer", actors=()):
            browser = stack.enter_context(Person.at(console.url))
            if name:
                user = Caller(name=name, role=role, actors=actors)
                console.office.accounts.add(user, PASSWORD, by="test")
                assert browser.send_form("/sign-in", name=name, password=PASSWORD).is_redirect
            return browser

        yield make
