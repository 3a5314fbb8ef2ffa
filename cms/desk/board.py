"""What the booking screen offers: the grid, seatings, sets and add-ons, with what is left."""

import datetime as dt
from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.models import Reservation
from booking.stock.availability import add_ons_left, levels
from booking.stock.daily import DailyUse
from booking.stock.purchases import bought
from cms.desk.order_form import OrderForm
from cms.order_fields import ADD_ON
from festivals.models import Day, DaySitting, Sitting
from festivals.sets import A_LA_CARTE, ServedSet

_FEW = 3
_STILL_SHOWN = dt.timedelta(hours=12)


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    hint: str = ""  # kept up to date while the screen is open, as is `state`
    state: str = ""
    chosen: str = ""  # its value if it is picked or, for an add-on, the quantity typed


class Board:
    """In a change, what the party has stays on offer even if the owner has withdrawn it."""

    def __init__(self, form: OrderForm, changing: Reservation | None = None) -> None:
        self.form, self.catalog = form, form.catalog
        self.bought = bought(changing) if changing else None
        self.sitting = form.sitting
        self.left = {pk: level.left(staff=True) for pk, level in levels(self.catalog).items()}

    @cached_property
    def days(self) -> list[Day]:
        """Those that are over drop off, until all of them are."""
        sittings, since = self.catalog.day_sittings.values(), now() - _STILL_SHOWN
        coming = [each for each in sittings if each.ends_at > since or each == self.sitting]
        return list(dict.fromkeys(each.day for each in coming or sittings))

    @cached_property
    def grid(self) -> list[tuple[Sitting, list[Choice | None]]]:
        by_day = [self.catalog.sittings_on(day.date) for day in self.days]
        return [
            (sitting, [self._cell(day[key]) if key in day else None for day in by_day])
            for key, sitting in self.catalog.sittings.items()
        ]

    @cached_property
    def seatings(self) -> list[Choice]:
        picked = self.form.data.get("seatingType") or next(iter(self.catalog.seatings), "")
        choices = []
        for key, seating in self.catalog.seatings.items():
            left = self._left(self.sitting, key) if self.sitting else None
            hint = _("%(count)s left") % {"count": left} if left is not None else ""
            if self.sitting and left is None:
                hint = _("Not open")
            state = state_of(left or 0) if self.sitting else ""
            choices.append(Choice(key, seating.title.for_staff(), hint, state, _if(key, picked)))
        return choices

    @cached_property
    def sets(self) -> list[Choice]:
        date = self.sitting.day.date if self.sitting else None
        titles = {key: served.title for key, served in self.catalog.sets.items()}
        sets = dict[str, ServedSet | None](self.catalog.sets)
        if self.sitting:
            sets = {key: self.catalog.served_at(key, self.sitting) for key in titles}
        for table in self.bought.tables if self.bought else ():
            if table.served and self.bought and self.bought.starts_at.date() == date:
                sets[table.served.key] = table.served
            if table.served:
                titles.setdefault(table.served.key, table.served.title)
        choices = []
        for key, title in titles.items():
            hint, state = _("Not on this day"), "full"
            if served := sets.get(key):
                words = _("%(price)s a guest") if served.per_head else _("%(price)s for %(size)s")
                price = self.catalog.money(served.price).removesuffix(".00")
                hint, state = words % {"price": price, "size": served.size}, ""
                hint = hint if served.menu_id else _("Paid at the till")
            chosen = _if(key, self.form.data.get("setId"))
            label = title.for_staff() if key == A_LA_CARTE.key else f"{key} · {title.for_staff()}"
            choices.append(Choice(key, label, hint, state, chosen))
        return choices

    @cached_property
    def add_ons(self) -> list[Choice]:
        on_sale = self.catalog.add_ons
        left = add_ons_left(each.pk for each in on_sale.values())
        if self.sitting and (capped := [x.pk for x in on_sale.values() if x.per_day is not None]):
            use = DailyUse(self.catalog, [date := self.sitting.day.date])
            for pk in capped:
                that_day = use.portions_left(pk, date) or 0
                left[pk] = min(that_day, left.get(pk, that_day))
        offered = {
            extra.key: (extra.title, self.catalog.money(extra.price))
            for extra in (self.bought.extras if self.bought else ())
            if extra.add_on_id
        }
        for key, add_on in on_sale.items():
            hint = self.catalog.money(add_on.price)
            if add_on.pk in left:
                hint += " · " + _("%(count)s left") % {"count": left[add_on.pk]}
            offered[key] = (add_on.title, hint)
        return [
            Choice(key, title.for_staff(), hint, chosen=self.form.data.get(ADD_ON + key, ""))
            for key, (title, hint) in offered.items()
        ]

    def hints(self) -> dict[str, tuple[str, str]]:
        """By the id of the element that shows each."""
        groups = {
            "when": [cell for _sitting, row in self.grid for cell in row if cell],
            "seatingType": self.seatings,
            "setId": self.sets,
            "addOn": self.add_ons,
        }
        return {
            f"hint-{name}-{choice.value}": (choice.hint, choice.state)
            for name, choices in groups.items()
            for choice in choices
        }

    def _left(self, sitting: DaySitting, seating: str) -> int | None:
        slot = self.catalog.slots_of(sitting).get(seating)
        return self.left.get(slot.pk, 0) if slot and slot.tables else None

    def _cell(self, sitting: DaySitting) -> Choice:
        counts = [self._left(sitting, key) for key in self.catalog.seatings]
        hint = " · ".join("–" if count is None else str(count) for count in counts)
        state = state_of(sum(filter(None, counts)))
        if sitting.closed:
            hint, state = _("Closed"), "closed"
        elif state == "full":
            hint = _("Full")
        value = str(sitting.pk)
        chosen = value if sitting == self.sitting else ""
        return Choice(value, f"{sitting.starts_at:%H:%M}", hint, state, chosen)


def state_of(left: int) -> str:
    return "open" if left > _FEW else "few" if left else "full"


def _if(value: str, picked: object) -> str:
    return value if value == picked else ""
