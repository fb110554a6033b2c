import pytest

from tests.cloner import lake


@pytest.fixture(scope="session")
def reservoir(local):
    return local.cloner.learn(lake.table(lake.lines()), lake.SETTINGS)
