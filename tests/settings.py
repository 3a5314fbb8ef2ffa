"""The real settings, on a throwaway installation and with quick password hashing."""

import atexit
import os
import shutil
import tempfile

# Processes that a test starts are given their own installation, and keep it.
if "REUNION_TEST_CHILD" not in os.environ:
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "STATIC_ROOT", "STRIPE_API_BASE"):
        os.environ.pop(name, None)
    os.environ.update(
        REUNION_DATA=tempfile.mkdtemp(prefix="reunion-test-"),
        PLATFORM_URL="http://localhost",
        SECRET_KEY="only-for-tests",
        STRIPE_SECRET_KEY="",
        STRIPE_WEBHOOK_SECRET="",
    )
    atexit.register(shutil.rmtree, os.environ["REUNION_DATA"], ignore_errors=True)

from deploy.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
