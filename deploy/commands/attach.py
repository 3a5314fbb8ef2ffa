"""Gives a one-off command its database, whether or not the installation is running."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.db import OperationalError, connections

from deploy.runtime.installation import Installation, OperatorError
from deploy.runtime.services.postgres import postgres
from tenants.backend.poolers import SharedSessions


@contextmanager
def attached(installation: Installation, *, founding: bool) -> Iterator[None]:
    with ExitStack() as stack:
        remembered = installation.remembered()
        external = os.environ.get("DATABASE_URL") or remembered.get("DATABASE_URL")
        if not (external or founding or (installation.path / "postgres").exists()):
            raise OperatorError(
                f"There is no installation in {installation.path}."
                " Name yours with --data or REUNION_DATA, or set DATABASE_URL."
            )
        if not external and stack.enter_context(installation.claimed()):
            stack.enter_context(postgres(installation))
        os.environ["DJANGO_SETTINGS_MODULE"] = "deploy.settings"
        django.setup()
        logging.getLogger("tenants").setLevel(logging.CRITICAL)  # commands say it in plain words
        stack.callback(connections.close_all)
        try:
            yield
        except SharedSessions as error:
            raise OperatorError(error) from error
        except OperationalError as error:
            raise OperatorError(f"The database did not answer: {error}") from error
