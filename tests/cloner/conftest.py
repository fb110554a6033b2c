import pytest

import stormplan
from tests.cloner import lake


@pytest.fixture(scope="session")
def reservoir():
    with stormplan.connect() as sp:
        return sp.cloner.learn(lake.table(lake.lines()), lake.SETTINGS)
