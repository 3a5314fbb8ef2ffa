"""`deploy/test --drills [WORD…]`: break a demo of its own in the middle of a rush."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.drills.drilling import main  # noqa: E402

main()
