"""The slot grid: days × sittings × seatings. Only `booking` changes it, under the booking lock."""

import datetime as dt
from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from festivals.models.festival import Day, Festival
from festivals.models.fields import Described, Named, key_field, price_field
from festivals.text import Text, date_text


class _Sittings(models.Manager["Sitting"]):
    def get_queryset(self) -> models.QuerySet[Sitting]:
        return super().get_queryset().filter(most_orders__isnull=self.model is Sitting)


class Sitting(Named):
    festival = models.ForeignKey(Festival, models.CASCADE, "sittings")
    key = key_field()
    starts = models.TimeField(_("starts"))
    ends = models.TimeField(_("ends"))
    most_orders = models.PositiveSmallIntegerField(  # only a window has it
        _("most orders on each day"),
        null=True,
        validators=[MinValueValidator(1), MaxValueValidator(9999)],
    )

    objects = _Sittings()
    with_windows: ClassVar[models.Manager[Sitting]] = models.Manager()

    class Meta:
        ordering = ["starts", "id"]
        constraints = [models.UniqueConstraint("festival", "key", name="one_sitting_a_key")]


class Window(Sitting):
    """A time at which takeaway is collected. Its key is its start, such as `11:00`.

    It shares the sittings' table, so that every booking has a `DaySitting` to say when it is.
    """

    class Meta:
        proxy = True
        default_permissions = ()

    @property
    def title(self) -> Text:
        return Text(f"{self.name} {self.key}", f"{self.name_zh} {self.key}")


class Seating(Described):
    festival = models.ForeignKey(Festival, models.CASCADE, "seatings")
    key = key_field()
    min_guests = models.PositiveSmallIntegerField(
        _("fewest guests at a table"), default=1, validators=[MinValueValidator(1)]
    )
    max_guests = models.PositiveSmallIntegerField(
        _("most guests at a table"), default=12, validators=[MaxValueValidator(100)]
    )
    sold_whole = models.BooleanField(_("one party takes the whole room"), default=False)
    has_steps = models.BooleanField(_("has steps, so no wheelchairs"), default=False)
    min_party = models.PositiveSmallIntegerField(_("smallest party"), null=True, blank=True)
    max_party = models.PositiveSmallIntegerField(_("largest party"), null=True, blank=True)
    min_tables = models.PositiveSmallIntegerField(_("fewest tables"), null=True, blank=True)
    min_spend = price_field(_("minimum spend, before service and tax"), null=True, blank=True)
    # Keys rather than rows, so that deleting the last of these sets does not lift the limit.
    only_sets = models.JSONField(_("sold only with these sets"), default=list, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint("festival", "key", name="one_seating_a_key"),
            models.CheckConstraint(
                name="table_size_fits",
                condition=models.Q(min_guests__gte=1, max_guests__gte=models.F("min_guests")),
                violation_error_message=_("A table's most guests cannot be below its fewest."),
            ),
        ]

    def takes(self, set_id: str) -> bool:
        return not self.only_sets or set_id in self.only_sets


class DaySitting(models.Model):
    """A sitting or a window on one day. Without hours of its own, it keeps the usual ones."""

    day = models.ForeignKey(Day, models.CASCADE, "sittings")
    sitting = models.ForeignKey(Sitting, models.CASCADE, "days")
    starts = models.TimeField(_("starts"), null=True, blank=True)
    ends = models.TimeField(_("ends"), null=True, blank=True)
    closed = models.BooleanField(_("closed"), default=False)
    closed_reason = models.CharField(_("reason in English"), max_length=120, blank=True)
    closed_reason_zh = models.CharField(_("reason in Chinese"), max_length=60, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("day", "sitting", name="one_sitting_a_day")]

    def __str__(self) -> str:
        return str(self.title)

    @cached_property
    def starts_at(self) -> dt.datetime:
        starts = self.sitting.starts if self.starts is None else self.starts
        return dt.datetime.combine(self.day.date, starts, self.day.festival.outlet.zone)

    @cached_property
    def ends_at(self) -> dt.datetime:
        ends = self.sitting.ends if self.ends is None else self.ends
        same_day = dt.datetime.combine(self.day.date, ends, self.starts_at.tzinfo)
        return same_day if same_day > self.starts_at else same_day + dt.timedelta(days=1)

    @property
    def is_window(self) -> bool:
        return self.sitting.most_orders is not None

    @property
    def day_text(self) -> Text:
        return Text("{day}, {date}", "{day} {date}").fill(
            day=self.day.title, date=date_text(self.day.date)
        )

    @property
    def hours(self) -> str:
        return f"{self.starts_at:%H:%M}–{self.ends_at:%H:%M}"

    @property
    def title(self) -> Text:
        return Text("{day}, {time}", "{day}{time}").fill(
            day=self.day_text, time=f"{self.starts_at:%H:%M}"
        )

    @property
    def closed_text(self) -> Text:
        return Text(self.closed_reason, self.closed_reason_zh)


class Slot(models.Model):
    """The unit of stock and of locking. With no tables, the seating is not offered then."""

    day_sitting = models.ForeignKey(DaySitting, models.CASCADE, "slots")
    seating = models.ForeignKey(Seating, models.CASCADE, "slots")
    tables = models.PositiveSmallIntegerField(_("tables"), default=0)
    kept_back = models.PositiveSmallIntegerField(_("kept for phone bookings"), default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint("day_sitting", "seating", name="one_slot_a_seating"),
            models.CheckConstraint(
                name="kept_back_fits", condition=models.Q(kept_back__lte=models.F("tables"))
            ),
        ]
