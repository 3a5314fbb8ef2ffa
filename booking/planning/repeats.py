"""Last year's tables at this year's festival: the same lunar day, sitting, seating and tables."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.timezone import now

from booking.actors import Actor, Channel
from booking.guests.families import family_ids
from booking.guests.meals import Meal, Seat, meals_of
from booking.models import Invitation, Reservation, Status, Visit
from booking.ordering.choices import sitting_of
from booking.ordering.inputs import invalid
from booking.ordering.orders import Order, TableWish
from booking.ordering.pricing import quote
from booking.ordering.quotes import Quote
from booking.ordering.tables import seats
from booking.stock.availability import Level, levels
from booking.stock.claims import claims_for
from booking.stock.offers import Supply
from festivals.calendar import FESTIVE_DAYS, years_on
from festivals.catalog import Catalog, catalog_of
from festivals.refusals import Refusal
from festivals.sets import A_LA_CARTE
from festivals.text import Text, date_text

# An invitation is priced before booking opens, as the desk's bookings are. But it takes its
# tables as a guest would, and so leaves those that are kept back for the phone.
_PRICER, INVITER = Actor(Channel.DESK), Actor(Channel.INVITE)

BOOKED_THAT_DAY = Text("They have booked that day already.", "当天已有订位。")
_BOOKED_ANOTHER_DAY = Text("They have booked another day.", "已订了其他日子。")
_SAID_NO = Text("They said not to keep it.", "已表示不需留位。")
_NO_SHOW = Text("They did not come last year.", "去年未到。")
_CROWDED_OUT = Text(
    "No table is left for them unless you untick another.", "须取消勾选其他家庭才有空桌。"
)


class Repeat(NamedTuple):
    meal: Meal
    quote: Quote | None  # none if it no longer fits
    why_not: Text = Text()  # with a quote, the owner may invite them all the same

    @property
    def is_usual(self) -> bool:
        return not self.why_not


def last_years_visits(catalog: Catalog) -> QuerySet[Visit]:
    """At the same outlet and kind of festival, on days near its own."""
    festival, margin = catalog.festival, dt.timedelta(days=FESTIVE_DAYS)
    if not catalog.days:
        return Visit.objects.none()
    first = years_on(festival.kind, min(catalog.days), -1) - margin
    last = years_on(festival.kind, max(catalog.days), -1) + margin
    alike = (catalog_of(pk) for pk in _festivals_like(catalog, first, last))
    sittings = [
        pk for each in alike for pk, x in each.day_sittings.items() if first <= x.day.date <= last
    ]
    in_books = Q(outlet=festival.outlet_id, kind=festival.kind, date__range=(first, last))
    booked = Visit.objects.filter(reservation__day_sitting__in=sittings).values("pk")
    return Visit.objects.filter(pk__in=booked.union(Visit.objects.filter(in_books).values("pk")))


def _festivals_like(catalog: Catalog, first: dt.date, last: dt.date) -> set[int]:
    others = catalog.outlet.festivals.filter(kind=catalog.festival.kind)
    dated = others.filter(days__date__range=(first, last)).exclude(pk=catalog.festival.pk)
    return set(dated.values_list("pk", flat=True))


def _kept_or_missed(catalog: Catalog) -> QuerySet[Any]:
    visits = last_years_visits(catalog).annotate(
        day=Coalesce("date", "reservation__day_sitting__day__date"),
        ended=Coalesce("reservation__status", "status"),
    )
    return visits.filter(ended__in=[Status.CONFIRMED, Status.SEATED, Status.NO_SHOW])


def _invited(catalog: Catalog) -> QuerySet[Invitation, Any]:
    sent = Invitation.objects.filter(festival=catalog.festival, problem__isnull=True)
    return sent.exclude(repeats=None).values_list("repeats", flat=True)


def uninvited_by_day(catalog: Catalog) -> dict[dt.date, int]:
    """By last year's dates, in order."""
    waiting = _kept_or_missed(catalog).exclude(family=None).exclude(pk__in=_invited(catalog))
    return dict(waiting.values_list("day").annotate(Count("id")).order_by("day"))


def uninvited(catalog: Catalog, came_on: dt.date | None = None) -> list[Meal]:
    visits = _kept_or_missed(catalog)
    visits = visits.filter(day=came_on) if came_on else visits
    meals = meals_of(Visit.objects.filter(pk__in=list(visits.values_list("pk", flat=True))))
    done = set(_invited(catalog))
    return [meal for meal in _once_each(meals) if meal.visit_id not in done]


def repeats(catalog: Catalog, came_on: dt.date | None = None) -> list[Repeat]:
    """Those not yet invited. Where tables run short, they go first to those who asked."""
    meals = uninvited(catalog, came_on)
    booked, stock = days_booked(catalog), _Stock(catalog)
    found = {}

    @cache  # thousands of families ask for the same few things
    def priced(*asked: object) -> Quote | Refusal:
        try:
            return priced_again(catalog, meal)
        except Refusal as refusal:
            return refusal

    for meal in sorted(meals, key=lambda each: not each.keep_table):
        again = priced(meal.date, meal.sitting, meal.tables, tuple(meal.dietary), meal.wheelchair)
        if isinstance(again, Refusal):
            found[meal.visit_id] = Repeat(meal, None, again.message)
        else:
            found[meal.visit_id] = _judged(meal, again, booked.get(meal.family_id, ()), stock)
    return [found[meal.visit_id] for meal in meals]


def _once_each(meals: Sequence[Meal]) -> list[Meal]:
    """A book may have been brought in both ways."""
    booked = {(each.family_id, each.date) for each in meals if each.reservation_id and each.tables}
    return [x for x in meals if x.reservation_id or (x.family_id, x.date) not in booked]


def _judged(meal: Meal, again: Quote, booked: Collection[dt.date], stock: _Stock) -> Repeat:
    if again.starts_at.date() in booked:
        return Repeat(meal, None, BOOKED_THAT_DAY)
    if sold_out := stock.sold_out(again):
        return Repeat(meal, None, sold_out)
    if meal.keep_table is False:
        return Repeat(meal, again, _SAID_NO)
    if not meal.stood:
        return Repeat(meal, again, _NO_SHOW)
    if booked:
        return Repeat(meal, again, _BOOKED_ANOTHER_DAY)
    return Repeat(meal, again, Text() if stock.take(again) else _CROWDED_OUT)


class _Stock:
    """What is free now, and what would be left once those before have been invited."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.now = catalog, levels(catalog)
        self.then = dict(self.now)
        self._needs: dict[int, dict[int, int] | Text] = {}

    def sold_out(self, again: Quote) -> Text:
        needs = self._needed(again)
        return needs if isinstance(needs, Text) else Text()

    def take(self, again: Quote) -> bool:
        needs = self._needed(again)
        assert not isinstance(needs, Text)
        if any(self.then[slot].left() < n for slot, n in needs.items()):
            return False
        for slot, n in needs.items():
            level: Level = self.then[slot]
            self.then[slot] = level._replace(used=level.used + n)
        return True

    def _needed(self, again: Quote) -> dict[int, int] | Text:
        if id(again) not in self._needs:
            try:
                claims = claims_for(self.catalog, again, actor=INVITER, counted=self.now)
                self._needs[id(again)] = {x.slot_id: x.quantity for x in claims if x.slot_id}
            except Refusal as refusal:
                self._needs[id(again)] = refusal.message
        return self._needs[id(again)]


def days_booked(catalog: Catalog, phones: Collection[str] | None = None) -> dict[int, set[dt.date]]:
    """By family, the days on which it has tables that it booked itself.

    An unpaid online hold is left out, or a stranger who typed their phone could cost them theirs.
    """
    own = Reservation.objects.standing().filter(festival=catalog.festival, table_count__gt=0)
    own = own.exclude(channel=Channel.INVITE).exclude(status=Status.HELD, visit=None)
    own = own if phones is None else own.filter(phone__in=phones)
    rows = list(own.values_list("phone", "day_sitting", "visit__family"))
    unjoined = family_ids({phone for phone, _sitting, family in rows if not family})
    found = defaultdict(set)
    for phone, sitting, family in rows:
        if whose := family or unjoined.get(phone):
            found[whose].add(catalog.day_sittings[sitting].day.date)
    return found


def priced_again(catalog: Catalog, meal: Meal) -> Quote:
    """The same tables at this year's prices, or a refusal that says why they no longer fit."""
    date = years_on(catalog.festival.kind, meal.date, 1)
    if date not in catalog.days:
        raise invalid("date", "You are not open on {day}.", "{day}不营业。", day=date_text(date))
    if not meal.tables:
        raise invalid("partySize", "The book does not say how many came.", "订位簿未写明人数。")
    gone = {meal.sitting} - catalog.sittings.keys()
    gone |= {table.seating for table in meal.tables} - catalog.seatings.keys()
    if gone:
        raise invalid("", "This year has no “{it}”.", "今年没有“{it}”。", it=min(gone) or "?")
    if now() >= catalog.terms(date).cutoff(sitting_of(catalog, date, meal.sitting).starts_at):
        raise invalid("", "Online booking has closed for it.", "该时段的网上预订已截止。")
    plan = [
        TableWish(set_id=_set_for(catalog, date, x, meal), guests=x.guests, seating_type=x.seating)
        for x in meal.tables
    ]
    order = Order(
        date=date,
        sitting=meal.sitting,
        party_size=meal.guests,
        table_plan=plan,
        dietary=list(meal.dietary),  # type: ignore[arg-type]
        wheelchair=meal.wheelchair,
    )
    return quote(catalog, order, actor=_PRICER, shortage=Supply(catalog).shortage)


def _set_for(catalog: Catalog, date: dt.date, table: Seat, meal: Meal) -> str:
    """Last year's, if it can still be had. Or else the cheapest that suits the diet and size."""
    seating, when = catalog.seatings[table.seating], sitting_of(catalog, date, meal.sitting)
    if table.set_id == A_LA_CARTE.key and catalog.served_at(A_LA_CARTE.key, when):
        return A_LA_CARTE.key
    offered = (catalog.served(key, date) for key in catalog.menus if seating.takes(key))
    fitting = [
        each
        for each in offered
        if each
        and table.guests <= seats(each, seating)
        and not (each.per_head and meal.guests < each.size)
    ]
    if not fitting:
        raise invalid(
            "setId",
            "No set seats {n} at a table in {seating} that day.",
            "当天{seating}没有适合一桌{n}位的套餐。",
            n=table.guests,
            seating=seating.title,
        )
    return min(
        fitting,
        key=lambda each: (
            each.key != table.set_id,
            len(set(meal.dietary) - set(each.dietary)),
            0 if each.per_head else abs(each.size - table.guests),
            each.amount(table.guests),
        ),
    ).key
