"""Where settings come from: the environment, then what the installation was last started with."""

import os

import environ

from deploy.runtime.installation import Installation

installation = Installation.from_environment()

_remembered = installation.remembered()
if installation.database_url_file.exists():
    _remembered.setdefault("DATABASE_URL", installation.database_url_file.read_text())

env = environ.Env()
env.ENVIRON = _remembered | {name: value for name, value in os.environ.items() if value}
