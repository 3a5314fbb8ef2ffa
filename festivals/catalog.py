"""One festival's published data, held in memory until the restaurant's version rises.

Threads share a catalog and the rows in it: read them, and never change or save one.
What is left of a slot is not here; `booking.stock.availability` counts it in PostgreSQL.
"""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.functional import cached_property

from festivals.copy import Copy
from festivals.models import (
    AddOn,
    ALaCarte,
    Day,
    DaySitting,
    Festival,
    Offer,
    Outlet,
    Profile,
    Seating,
    SetMenu,
    Sitting,
    Slot,
)
from festivals.offers import OfferRule
from festivals.phones import phone_text
from festivals.prices import money_text
from festivals.refusals import Code, Refusal
from festivals.sets import A_LA_CARTE, ServedSet
from festivals.terms import DepositKind, RefundTier, Terms
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.models import Restaurant, StripeAccount
from tenants.versions import per_version
from tenants.visibility import limited_to


@dataclass(frozen=True, eq=False)
class Catalog:
    """For a preview, swap in a draft with `dataclasses.replace(catalog, copy=…)` or `menus=…`."""

    restaurant: Restaurant
    profile: Profile
    festival: Festival
    copy: Copy
    takes_cards: bool
    several_outlets: bool
    days: dict[dt.date, Day]
    sittings: dict[str, Sitting]
    seatings: dict[str, Seating]
    day_sittings: dict[int, DaySitting]  # by id, in order of time
    slots: dict[int, Slot]
    menus: dict[str, SetMenu]  # the published ones
    add_ons: dict[str, AddOn]  # those on sale
    windows: dict[int, DaySitting]  # like `day_sittings`, for takeaway
    takeaway: dict[str, AddOn]  # the items on sale
    daily_caps: dict[int, int]  # by the id of an add-on or item, on sale or not
    goods: dict[int, AddOn]  # likewise
    offers: dict[int, Offer]  # running or not
    a_la_carte: ALaCarte | None

    @property
    def outlet(self) -> Outlet:
        return self.festival.outlet

    @property
    def currency(self) -> str:
        return str(self.restaurant.currency)

    @property
    def restaurant_title(self) -> Text:
        """As guests are told it: with the outlet, if there are several."""
        names, places = Text(self.restaurant.name, self.restaurant.name_zh), self.outlet_title
        return Text(*map(_at, names, places, strict=True))

    @property
    def outlet_title(self) -> Text:
        """Empty for a restaurant's only outlet, which needs no naming."""
        return self.outlet.title if self.several_outlets else Text()

    @cached_property
    def phone(self) -> str:
        return phone_text(self.outlet.phone)

    def money(self, amount: Decimal) -> str:
        return money_text(amount, self.currency)

    def sittings_on(self, date: dt.date) -> dict[str, DaySitting]:
        return self._sittings_by_date.get(date, {})

    def windows_on(self, date: dt.date) -> dict[str, DaySitting]:
        return self._windows_by_date.get(date, {})

    @cached_property
    def times(self) -> dict[int, DaySitting]:
        """Whatever a booking can be for: the sittings, and then the windows."""
        return self.day_sittings | self.windows

    @cached_property
    def sells_takeaway(self) -> bool:
        return bool(self.takeaway) and not all(each.closed for each in self.windows.values())

    @cached_property
    def takeaway_only(self) -> bool:
        has_tables = self.sets and any(slot.tables for slot in self.slots.values())
        return bool(self.takeaway) and not has_tables

    def slots_of(self, day_sitting: DaySitting) -> dict[str, Slot]:
        """A sitting's slots, by their seating's key."""
        return self._slots_by_sitting.get(day_sitting.pk, {})

    def served(self, set_id: str, date: dt.date | None = None) -> ServedSet | None:
        """A set as sold on a date, if it is; with no date, at its usual price."""
        return self._served_sets.get((set_id, date))

    @cached_property
    def sets(self) -> dict[str, ServedSet]:
        """All that a table can have, at the usual prices: the published sets, and à la carte."""
        return {key: served for (key, date), served in self._served_sets.items() if date is None}

    def served_at(self, set_id: str, when: DaySitting) -> ServedSet | None:
        if set_id == A_LA_CARTE.key and when.pk not in self._a_la_carte_sittings:
            return None
        return self.served(set_id, when.day.date)

    @cached_property
    def prices_children(self) -> bool:
        return any(served.child_price is not None for served in self.sets.values())

    @cached_property
    def offer_rules(self) -> tuple[OfferRule, ...]:
        """Of those that the owner has not stopped. Their dates and uses may be over."""
        return tuple(offer.rule() for offer in self.offers.values() if offer.on_sale)

    def terms(self, date: dt.date | None = None) -> Terms:
        """A day's terms; with no date, the festival's usual ones."""
        return self._terms[date]

    def takeaway_terms(self, date: dt.date | None = None) -> Terms:
        return self.for_takeaway(self.terms(date))

    def for_takeaway(self, usual: Terms) -> Terms:
        """Paid in full, with no service charge, and refunded by the same tiers as tables."""
        return Terms(
            rates=replace(usual.rates, service=Decimal(0)),
            deposit_kind=DepositKind.PERCENT.value,
            deposit_value=Decimal(100),
            refund_tiers=usual.refund_tiers,
            cutoff_minutes=60 * self.festival.notice_hours,
            menu_later_deposit=Decimal(0),
            menu_deadline_days=0,
            takeaway=True,
        )

    def terms_at(self, when: DaySitting) -> Terms:
        return (self.takeaway_terms if when.is_window else self.terms)(when.day.date)

    @cached_property
    def slots_sold_whole(self) -> set[int]:
        return {pk for pk, slot in self.slots.items() if slot.seating.sold_whole}

    @cached_property
    def _sittings_by_date(self) -> dict[dt.date, dict[str, DaySitting]]:
        return _by_date(self.day_sittings.values())

    @cached_property
    def _windows_by_date(self) -> dict[dt.date, dict[str, DaySitting]]:
        return _by_date(self.windows.values())

    @cached_property
    def _slots_by_sitting(self) -> dict[int, dict[str, Slot]]:
        found: dict[int, dict[str, Slot]] = {}
        for slot in self.slots.values():
            found.setdefault(slot.day_sitting_id, {})[slot.seating.key] = slot
        return found

    @cached_property
    def _served_sets(self) -> dict[tuple[str, dt.date | None], ServedSet]:
        sets: dict[tuple[str, dt.date | None], ServedSet] = {}
        for key, menu in self.menus.items():
            usual = sets[key, None] = menu.served()
            listed = {each.day_id: menu.served(each.price) for each in menu.days.all()}
            for date, day in self.days.items():
                if day.pk in listed or not menu.only_listed_days:
                    sets[key, date] = listed.get(day.pk, usual)
        for pk in self._a_la_carte_sittings:
            date = self.day_sittings[pk].day.date
            sets[A_LA_CARTE.key, None] = sets[A_LA_CARTE.key, date] = A_LA_CARTE
        return sets

    @cached_property
    def _a_la_carte_sittings(self) -> set[int]:
        if self.a_la_carte is None:
            return set()
        days, sittings = set(self.a_la_carte.days.all()), set(self.a_la_carte.sittings.all())
        every = self.day_sittings.items()
        return {pk for pk, each in every if each.day in days and each.sitting in sittings}

    @cached_property
    def _terms(self) -> dict[dt.date | None, Terms]:
        return {
            date: terms_for(self.profile, self.festival, day)
            for date, day in [(None, None), *self.days.items()]
        }


def _at(restaurant: str, outlet: str) -> str:
    """An outlet's name often has the restaurant's in it already."""
    if restaurant in outlet:
        return outlet
    return f"{restaurant} · {outlet}" if outlet else restaurant


def _by_date(times: Iterable[DaySitting]) -> dict[dt.date, dict[str, DaySitting]]:
    found: dict[dt.date, dict[str, DaySitting]] = {}
    for each in times:
        found.setdefault(each.day.date, {})[each.sitting.key] = each
    return found


def terms_for(profile: Profile, festival: Festival, day: Day | None = None) -> Terms:
    deposit = day if day and day.deposit_kind else festival
    tiers = day.refund_tiers if day and day.refund_tiers is not None else festival.refund_tiers
    return Terms(
        rates=profile.rates,
        deposit_kind=str(deposit.deposit_kind),
        deposit_value=deposit.deposit_value,
        refund_tiers=tuple(sorted((RefundTier(**t) for t in tiers), key=lambda t: -t.hours)),
        cutoff_minutes=festival.cutoff_minutes,
        menu_later_deposit=festival.menu_later_deposit,
        menu_deadline_days=festival.menu_deadline_days,
    )


def catalog_for(slug: str) -> Catalog:
    """The festival with this slug, published or not."""
    festival_id = festival_ids().get(slug)
    if festival_id is None:
        raise Refusal(Code.NOT_FOUND, Text("There is no such festival.", "找不到这个节庆。"))
    return catalog_of(festival_id)


@per_version
def festival_ids() -> dict[str, int]:
    """The restaurant's festivals by slug, newest first."""
    return dict(Festival.objects.values_list("slug", "id"))


@per_version
def catalog_of(festival_id: int) -> Catalog:
    restaurant = current_restaurant()
    festival = Festival.objects.select_related("outlet").get(pk=festival_id)
    days = {day.pk: day for day in festival.days.all()}
    sittings = {each.pk: each for each in Sitting.with_windows.filter(festival=festival)}
    seatings = {seating.pk: seating for seating in festival.seatings.all()}
    times = _day_sittings(days, sittings)
    day_sittings = {pk: each for pk, each in times.items() if not each.is_window}
    goods = list(AddOn.with_takeaway.filter(festival=festival))
    menus = festival.menus.filter(live=True).select_related("photo")
    offers = festival.offers.prefetch_related("excluded_days", "excluded_sets")
    a_la_carte = ALaCarte.objects.filter(festival=festival).prefetch_related("days", "sittings")
    cards = StripeAccount.objects.filter(restaurant=restaurant, current=True, can_charge=True)
    with limited_to(None):  # guests are told the same, whoever serves them
        several_outlets = Outlet.objects.count() > 1
    return Catalog(
        restaurant=restaurant,
        profile=Profile.objects.select_related("logo", "transfer_qr").get(),
        festival=festival,
        copy=Copy.model_validate(festival.copy),
        several_outlets=several_outlets,
        takes_cards=cards.exists(),
        days={day.date: day for day in days.values()},
        sittings={each.key: each for each in sittings.values() if each.most_orders is None},
        seatings={seating.key: seating for seating in seatings.values()},
        day_sittings=day_sittings,
        slots={slot.pk: slot for slot in _slots(day_sittings, seatings)},
        menus={menu.key: menu for menu in menus.prefetch_related("courses", "days")},
        add_ons={each.key: each for each in goods if each.on_sale and not each.takeaway},
        windows={pk: each for pk, each in times.items() if each.is_window},
        takeaway={each.key: each for each in goods if each.on_sale and each.takeaway},
        daily_caps={each.pk: each.per_day for each in goods if each.per_day is not None},
        goods={each.pk: each for each in goods},
        offers={offer.pk: offer for offer in offers},
        a_la_carte=a_la_carte.first(),
    )


def _day_sittings(days: dict[int, Day], sittings: dict[int, Sitting]) -> dict[int, DaySitting]:
    rows = list(DaySitting.objects.filter(day__in=list(days), sitting__in=list(sittings)))
    for row in rows:
        row.day, row.sitting = days[row.day_id], sittings[row.sitting_id]
    return {row.pk: row for row in sorted(rows, key=lambda row: (row.starts_at, row.pk))}


def _slots(day_sittings: dict[int, DaySitting], seatings: dict[int, Seating]) -> Iterable[Slot]:
    rows = Slot.objects.filter(day_sitting__in=list(day_sittings), seating__in=list(seatings))
    for row in rows.order_by("seating_id", "id"):
        row.day_sitting, row.seating = day_sittings[row.day_sitting_id], seatings[row.seating_id]
        yield row
