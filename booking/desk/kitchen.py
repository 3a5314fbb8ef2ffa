"""The chef's sheet: what to cook, from the dishes that each party was sold."""

import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add
from typing import NamedTuple

from django.db.models import Q, QuerySet

from booking.desk.named_tables import names_by_party
from booking.desk.totals import Sales, sales_at
from booking.models import Extra, Reservation, Table
from booking.ordering.quotes import NO_MENU
from booking.stock.purchases import sold_offers
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.models import DaySitting
from festivals.offers import SetOffer
from festivals.text import Text

MOST_REQUESTS = 300  # on the whole festival's sheet; a day's lists them all


class Amount(NamedTuple):
    number: int = 0  # tables or, of an add-on, portions
    guests: int = 0
    unconfirmed: int = 0


NOTHING = Amount()


def _enter(amounts: dict[Text, Amount], title: Text, amount: Amount) -> None:
    """A set sold at two prices has one title, and a dish may be in many sets."""
    if title in amounts:
        amount = Amount(*map(add, amounts[title], amount, strict=True))
    amounts[title] = amount
    if amount == NOTHING:
        del amounts[title]


@dataclass
class Request:
    """What one party asks of the kitchen beyond its sets."""

    reference: str
    name: str
    guests: int
    sets: list[str]  # each table's
    table_names: list[str]
    dietary: list[Text]
    notes: str
    lines: list[Text]  # swapped dishes, and whatever else staff wrote on the bill
    changed: bool = False

    @property
    def ordered(self) -> str:
        return ", ".join(f"{n} × {key}" for key, n in Counter(self.sets).items())

    @property
    def digest(self) -> str:
        """Enough to see a change, without keeping a guest's words."""
        said = repr(
            (self.guests, self.sets, self.table_names, self.dietary, self.notes, self.lines)
        )
        return hashlib.sha256(said.encode()).hexdigest()[:8]


@dataclass
class Service:
    sitting: DaySitting
    sets: dict[Text, Amount] = field(default_factory=dict)
    add_ons: dict[Text, Amount] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)


@dataclass
class Sheet:
    services: dict[int, Service]
    dishes: dict[Text, Amount] = field(default_factory=dict)
    add_ons: dict[Text, Amount] = field(default_factory=dict)
    lists_requests: bool = True


def set_title(offer: SetOffer) -> Text:
    """Staff know a set by its short code."""
    return Text(f"{offer.key} · {offer.title.en}", offer.title.zh)


def chefs_sheet(catalog: Catalog, date: dt.date | None) -> Sheet:
    """For a day, or the whole festival. Holds count, and are also shown apart."""
    sittings = (catalog.sittings_on(date) if date else catalog.day_sittings).values()
    sheet = Sheet({each.pk: Service(each) for each in sittings})
    sales = sales_at(catalog, sheet.services)
    _count_sets(sheet, {each.key: each for each in sales["sets"]})
    _count_add_ons(sheet, sales["addOns"])
    parties = Reservation.objects.standing().filter(festival=catalog.festival)
    if date:
        _list_requests(sheet, parties.filter(day_sitting__in=list(sheet.services)), most=None)
    else:
        _list_requests(sheet, parties, most=MOST_REQUESTS)
    return sheet


def offers_of(keys: Iterable[str]) -> list[tuple[str, SetOffer]]:
    """The sets that these totals are of, smallest first. An empty key is for no menu yet."""
    return sorted(
        sold_offers(set(keys) - {""}).items(), key=lambda pair: (pair[1].size, pair[1].key)
    )


def _count_sets(sheet: Sheet, sales: dict[str, Sales]) -> None:
    sets = {pk: service.sets for pk, service in sheet.services.items()}
    for key, offer in offers_of(sales):
        whole = _share_out(sales[key], set_title(offer), sets)
        for course in offer.courses:
            _enter(sheet.dishes, course, whole)
    if "" in sales:
        _share_out(sales[""], NO_MENU, sets)


def _count_add_ons(sheet: Sheet, sales: list[Sales]) -> None:
    add_ons = {pk: service.add_ons for pk, service in sheet.services.items()}
    for each in sorted(sales):
        title = Text(each.key, each.detail)
        _enter(sheet.add_ons, title, _share_out(each, title, add_ons))


def _share_out(sales: Sales, title: Text, sittings: dict[int, dict[Text, Amount]]) -> Amount:
    """Enter each sitting's amount under the title, and give their sum."""
    columns = sales.numbers, sales.guests, sales.on_hold
    for sitting, amount in zip(sales.sittings, map(Amount, *columns, strict=True), strict=True):
        _enter(sittings[sitting], title, amount)
    return Amount(*map(sum, columns))


def _list_requests(sheet: Sheet, parties: QuerySet[Reservation], *, most: int | None) -> None:
    written = Extra.objects.filter(add_on=None)
    asking = parties.filter(~Q(dietary=[]) | ~Q(notes="") | Q(pk__in=written.values("reservation")))
    columns = ("id", "day_sitting", "reference", "name", "party_size", "dietary", "notes")
    rows = sorted(asking.values_list(*columns)[: most + 1 if most else None])
    if most and len(rows) > most:
        sheet.lists_requests = False
        return
    rows = [row for row in rows if row[1] in sheet.services]  # not one added this very second
    ids, names = [row[0] for row in rows], names_by_party(list(sheet.services))
    sets, lines = defaultdict(list), defaultdict(list)
    tables = Table.objects.filter(reservation__in=ids).exclude(sold=None)
    for pk, key in tables.values_list("reservation", "sold__menu__key"):
        sets[pk].append(key)
    for extra in written.filter(reservation__in=ids):
        lines[extra.reservation_id].append(Text(extra.name, extra.name_zh))
    for pk, sitting, reference, name, guests, dietary, notes in rows:
        tags = [DIETARY_TEXT[tag] for tag in dietary]
        request = Request(
            reference, name, guests, sets[pk], names.get(pk, []), tags, notes, lines[pk]
        )
        sheet.services[sitting].requests.append(request)
