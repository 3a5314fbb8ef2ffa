"""An owner's promotions."""

import datetime as dt
from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.models.festival import Day, Festival
from festivals.models.fields import Named, key_field, price_field
from festivals.models.menu import AddOn, SetMenu
from festivals.offers import Benefit, Goods, OfferRule
from festivals.prices import ZERO
from festivals.text import Text


def usual_goods() -> list[str]:
    return [Goods.SETS.value]


class Offer(Named):
    """Its row is locked with the add-ons, and its uses are counted under that lock."""

    festival = models.ForeignKey(Festival, models.CASCADE, "offers")
    key = key_field()
    on_sale = models.BooleanField(_("guests can have it"), default=True)

    benefit = models.CharField(
        _("what it gives"), max_length=8, choices=Benefit, default=Benefit.PERCENT
    )
    value = price_field(_("percentage or sum"), default=Decimal(0))
    gift = models.ForeignKey(
        AddOn, models.RESTRICT, "offers", verbose_name=_("free add-on"), null=True, blank=True
    )
    per_table = models.BooleanField(_("give it for each table"), default=False)
    goods = models.JSONField(_("it is for"), default=usual_goods)

    code = models.CharField(
        _("code that guests type"),
        max_length=24,
        blank=True,
        validators=[
            RegexValidator(r"\A[A-Z0-9-]+\Z", _("Use only letters and digits, such as HUAT8."))
        ],
    )
    condition = models.CharField(_("condition in English"), max_length=120, blank=True)
    condition_zh = models.CharField(_("condition in Chinese"), max_length=60, blank=True)
    book_by = models.DateField(_("last day to book"), null=True, blank=True)
    book_by_time = models.TimeField(_("it ends on that day at"), null=True, blank=True)
    excluded_days = models.ManyToManyField(
        Day, related_name="+", verbose_name=_("not on these days"), blank=True
    )
    excluded_sets = models.ManyToManyField(
        SetMenu, related_name="+", verbose_name=_("not on these sets"), blank=True
    )
    min_spend = price_field(_("minimum spend, before service and tax"), null=True, blank=True)
    most_uses = models.PositiveIntegerField(
        _("most bookings that can have it"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
    )

    class Meta:
        verbose_name = _("offer")
        verbose_name_plural = _("offers")
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["festival", "key"], name="one_offer_a_key"),
            models.UniqueConstraint(
                fields=["festival", "code"], condition=~models.Q(code=""), name="one_offer_a_code"
            ),
        ]

    @property
    def ends_at(self) -> dt.datetime | None:
        if self.book_by is None:
            return None
        zone = self.festival.outlet.zone
        if self.book_by_time is None:
            return dt.datetime.combine(self.book_by + dt.timedelta(days=1), dt.time(), zone)
        return dt.datetime.combine(self.book_by, self.book_by_time, zone)

    def rule(self) -> OfferRule:
        return OfferRule(
            offer_id=self.pk,
            key=self.key,
            title=self.title,
            benefit=str(self.benefit),
            value=self.value,
            gift_id=self.gift_id,
            per_table=self.per_table,
            goods=tuple(self.goods),
            code=self.code,
            condition=Text(self.condition, self.condition_zh),
            ends_at=self.ends_at,
            excluded_dates=tuple(day.date for day in self.excluded_days.all()),
            excluded_sets=tuple(sorted(menu.pk for menu in self.excluded_sets.all())),
            min_spend=self.min_spend or ZERO,
        )
