"""An owner's promotion as it stands. A booking keeps a copy of each one that was open to it."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.text import Text


class Benefit(models.TextChoices):
    PERCENT = "percent", _("A percentage off")
    SUM = "sum", _("A sum off")
    ADD_ON = "addOn", _("A free add-on")


class Goods(models.TextChoices):
    SETS = "sets", _("Set menus")
    ADD_ONS = "addOns", _("Add-ons")
    TAKEAWAY = "takeaway", _("Takeaway")


@dataclass(frozen=True)
class OfferRule:
    offer_id: int
    key: str
    title: Text
    benefit: str
    value: Decimal  # the percentage or the sum
    gift_id: int | None  # the free add-on
    per_table: bool  # a sum or a gift is for each table, and otherwise for the booking
    goods: tuple[str, ...]
    code: str
    condition: Text  # for the door to check
    ends_at: dt.datetime | None  # the first moment at which it is too late to book
    excluded_dates: tuple[dt.date, ...]
    excluded_sets: tuple[int, ...]
    min_spend: Decimal

    @property
    def automatic(self) -> bool:
        """One with a code or a condition applies only when it is chosen."""
        return not (self.code or self.condition)

    def open_at(self, moment: dt.datetime) -> bool:
        return self.ends_at is None or moment < self.ends_at

    @property
    def last_minute(self) -> dt.datetime | None:
        """Guests read “15 Jan, 23:59” rightly, and “16 Jan, 00:00” as a day more."""
        return self.ends_at and self.ends_at - dt.timedelta(minutes=1)
