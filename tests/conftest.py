pytest_plugins = [
    "tests.fixtures.database",
    "tests.fixtures.restaurants",
    "tests.fixtures.staff",
    "tests.fixtures.live",
    "tests.fixtures.commands",
    "tests.fixtures.browser",
    "tests.fixtures.stripe",
]
