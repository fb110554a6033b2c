"""An intake that records what it passes on, and an office with a record of its own."""

from contextlib import ExitStack

import pytest

import stormplan
from stormplan.service import Listener
from stormplan_ingest.feeds import Feeds
from stormplan_ingest.intake import Intake
from stormplan_ingest.ledger import Ledger
from stormplan_ingest.sources import bluesky, follower
from stormplan_ingest.sources.running import Running
from tests.ingest.office import Office, Recorder
from tests.ingest.servers import Site


@pytest.fixture
def bus():
    return Recorder()


@pytest.fixture
def intake(bus, tmp_path):
    ledger = Ledger(tmp_path / "ledger.db")
    yield Intake(ledger, bus, "secret")
    ledger.close()


@pytest.fixture
def run(intake, monkeypatch):
    """Run sources, each given as the feeds file would give it."""
    monkeypatch.setattr(follower, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(follower, "LONGEST_PAUSE", 0.05)
    monkeypatch.setattr(bluesky, "BATCH_SECONDS", 0.02)

    def start(*sources, **settings):
        running = Running(intake, Listener(), lambda name: f"generated-for-{name}")
        stack.callback(running.close)
        named = [{"name": "one"} | source for source in sources]
        running.set_to(Feeds.model_validate(settings | {"source": named}))
        return running

    with ExitStack() as stack:
        yield start


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Site())


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def office(tmp_path):
    with stormplan.connect(data=tmp_path / "office") as sp:
        yield Office(sp)
