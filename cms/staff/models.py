from django.contrib.auth.models import User
from django.db import models

from festivals.models import Outlet


class Posting(models.Model):
    """An outlet that a person is limited to. Someone with none works at all of them."""

    user = models.ForeignKey(User, models.CASCADE, "postings", db_index=False)
    # Losing their last one would open every outlet to them.
    outlet = models.ForeignKey(Outlet, models.PROTECT, "postings")

    class Meta:
        constraints = [models.UniqueConstraint("user", "outlet", name="one_posting")]
