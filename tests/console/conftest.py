import re
from contextlib import ExitStack

import httpx2
import pytest

import stormplan
from stormplan.caller import Caller
from stormplan.client import Client
from stormplan.service import Listener
from stormplan_desk.console.server import Console

PASSWORD = "a long enough password"


class Person(httpx2.Client):
    """A browser without scripts."""

    def send_form(self, path, files=None, headers=None, **fields):
        csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]
        return self.post(path, data={"csrf": csrf} | fields, files=files, headers=headers)


@pytest.fixture(scope="module")
def sp(tmp_path_factory):
    with stormplan.connect(data=tmp_path_factory.mktemp("record")) as client:
        yield client


@pytest.fixture
def console(sp, tmp_path):
    served = Console(Listener(), tmp_path, lambda caller: Client(sp.transport.acting_for(caller)))
    yield served
    served.close()


@pytest.fixture
def person(console):
    """Make a stranger or, given a name, a signed-in user."""
    with ExitStack() as stack:

        def make(name="", role="officer", actors=()):
            browser = Person(base_url=console.url, trust_env=False, timeout=120, verify=False)
            stack.enter_context(browser)
            if name:
                console.office.accounts.add(Caller(name=name, role=role, actors=actors), PASSWORD)
                assert browser.send_form("/sign-in", name=name, password=PASSWORD).is_redirect
            return browser

        yield make
