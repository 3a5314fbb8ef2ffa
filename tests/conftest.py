import pytest

pytest_plugins = [
    "tests.fixtures.database",
    "tests.fixtures.restaurants",
    "tests.fixtures.staff",
    "tests.fixtures.live",
    "tests.fixtures.commands",
    "tests.fixtures.browser",
    "tests.fixtures.bucket",
    "tests.fixtures.stripe",
    "tests.fixtures.whatsapp",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in {"browser", "live"} & set(item.fixturenames):
            item.add_marker(name)
