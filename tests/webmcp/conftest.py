import pytest

from tests.fixtures.tools import Agent


@pytest.fixture
def agent(jixing):
    return Agent()
