"""Where settings come from: the environment, then what the installation was last started with."""

import json
import os

import environ

from deploy.installation import Installation

installation = Installation.from_environment()

_file = installation.environment_file
_remembered = json.loads(_file.read_text()) if _file.exists() else {}

env = environ.Env()
env.ENVIRON = _remembered | {name: value for name, value in os.environ.items() if value}
