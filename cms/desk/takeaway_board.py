"""What the booking screen offers for takeaway: the windows and the items, with what is left."""

from itertools import groupby

from django.utils.functional import cached_property
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.models import Reservation
from booking.stock.daily import DailyUse
from booking.stock.purchases import bought
from cms.desk.board import Choice, state_of
from cms.desk.order_form import OrderForm
from cms.takeaway_fields import ITEM, items_on_offer, when_of
from festivals.models import Day, DaySitting


class TakeawayBoard:
    def __init__(self, form: OrderForm, changing: Reservation | None = None) -> None:
        self.form, self.catalog, self.window = form, form.catalog, form.sitting
        self.bought = bought(changing) if changing else None
        self.use = DailyUse(self.catalog, self.catalog.days)

    @cached_property
    def days(self) -> list[tuple[Day, list[Choice]]]:
        windows = (
            each
            for each in self.catalog.windows.values()
            if each == self.window or (not each.closed and each.ends_at > now())
        )
        by_day = groupby(windows, lambda each: each.day)
        return [(day, list(map(self._cell, group))) for day, group in by_day]

    @cached_property
    def items(self) -> list[Choice]:
        choices = []
        for item in items_on_offer(self.catalog, self.bought):
            hint = f"{self.catalog.money(item.price)} {item.basis}"
            left = self.use.portions_left(item.pk, self.window.day.date) if self.window else None
            if left is not None:
                hint += " · " + _("%(count)s left") % {"count": left}
            typed = self.form.data.get(ITEM + item.key, "")
            choices.append(Choice(item.key, item.title.for_staff(), hint, chosen=typed))
        return choices

    def hints(self) -> dict[str, tuple[str, str]]:
        cells = [("when", cell) for _day, row in self.days for cell in row]
        return {
            f"hint-{name}-{choice.value}": (choice.hint, choice.state)
            for name, choice in [*cells, *(("item", item) for item in self.items)]
        }

    def _cell(self, window: DaySitting) -> Choice:
        left, value = self.use.orders_left(window), when_of(window)
        hint = _("%(count)s left") % {"count": left} if left else _("Full")
        chosen = value if window == self.window else ""
        return Choice(value, window.sitting.key, hint, state_of(left), chosen)
