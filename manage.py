#!/usr/bin/env python3
"""Django's own commands, for development. Operators use the `reunion` command."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")
    execute_from_command_line()
