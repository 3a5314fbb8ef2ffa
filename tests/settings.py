"""The real settings, on a throwaway installation and with quick password hashing."""

import atexit
import os
import shutil
import tempfile

from deploy.runtime.variables import forget_operators_settings

# Processes that a test starts are given their own installation, and keep it.
if "REUNION_TEST_CHILD" not in os.environ:
    forget_operators_settings()
    os.environ.update(
        REUNION_DATA=tempfile.mkdtemp(prefix="reunion-test-"),
        PLATFORM_URL="http://localhost",
        SECRET_KEY="only-for-tests",
    )
    atexit.register(shutil.rmtree, os.environ["REUNION_DATA"], ignore_errors=True)

from deploy.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
