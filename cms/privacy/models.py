from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class Retention(models.Model):
    """The one row that says how long guests' details are kept."""

    months = models.PositiveSmallIntegerField(
        _("months after their sitting"),
        default=24,
        validators=[MinValueValidator(1), MaxValueValidator(120)],
    )

    class Meta:
        constraints = [models.CheckConstraint(name="one_retention", condition=models.Q(id=1))]
