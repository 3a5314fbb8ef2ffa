"""What the models of this package, and those above it, have in common."""

from decimal import Decimal
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.text import Text


def money_field(label: Any = None, **options: Any) -> Any:
    return models.DecimalField(label, max_digits=14, decimal_places=2, **options)


def price_field(label: Any, **options: Any) -> Any:
    limits = [MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(1_000_000))]
    return money_field(label, validators=limits, **options)


def key_field() -> Any:
    """The short name by which links, tools and imports know a thing."""
    shape = RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z", _("Use only letters, digits and hyphens, such as 10a.")
    )
    return models.CharField(_("short code"), max_length=24, validators=[shape])


class Named(models.Model):
    name = models.CharField(_("name in English"), max_length=80)
    name_zh = models.CharField(_("name in Chinese"), max_length=40)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.title)

    @property
    def title(self) -> Text:
        return Text(self.name, self.name_zh)


class Described(Named):
    description = models.TextField(_("description in English"), max_length=400, blank=True)
    description_zh = models.TextField(_("description in Chinese"), max_length=200, blank=True)
    photo = models.ForeignKey(
        "wagtailimages.Image", models.SET_NULL, "+", verbose_name=_("photo"), null=True, blank=True
    )

    class Meta:
        abstract = True

    @property
    def description_text(self) -> Text:
        return Text(self.description, self.description_zh)
