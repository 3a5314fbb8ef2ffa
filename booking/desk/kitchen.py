"""The chef's sheet: what to cook, from what each party and takeaway order was sold."""

import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum

from booking.desk.named_tables import names_by_party
from booking.models import Extra, Reservation, Status, Table
from booking.models.reservation import SET_KEY
from booking.ordering.quotes import NO_MENU, LineKind, Needs
from booking.stock.purchases import sold_sets
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.sets import ServedSet
from festivals.text import Text

MOST_REQUESTS = 300  # on the whole festival's sheet; a day's lists them all
_ON_HOLD = Q(reservation__status=Status.HELD)


class Amount(NamedTuple):
    number: int = 0  # tables or, of an add-on, portions
    guests: int = 0
    unconfirmed: int = 0


NOTHING = Amount()


def _enter(amounts: dict[Text, Amount], title: Text, amount: Amount) -> None:
    """A set sold at two prices has one title, and a dish may be in many sets."""
    amounts[title] = Amount(*map(add, amounts.get(title, NOTHING), amount, strict=True))


@dataclass
class Request:
    """What one party asks of the kitchen beyond its sets."""

    reference: str
    name: str
    guests: int
    sets: list[str]  # each table's
    table_names: list[str]
    dietary: list[Text]  # and how many are children
    notes: str
    lines: list[Text]  # swapped dishes, and whatever else staff asked of the kitchen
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


def set_title(served: ServedSet) -> Text:
    """Staff know a set by its short code."""
    en, zh = served.title
    return Text(f"{served.key} · {en}" if served.menu_id else en, zh)


def chefs_sheet(catalog: Catalog, date: dt.date | None) -> Sheet:
    """For a day, or the whole festival. Holds count, and are also shown apart."""
    times = sorted(catalog.times.values(), key=lambda each: each.starts_at)
    sheet = Sheet({each.pk: Service(each) for each in times if date in (None, each.day.date)})
    parties = Reservation.objects.standing().filter(day_sitting__in=list(sheet.services))
    _count_sets(sheet, parties)
    _count_add_ons(sheet, parties)
    _list_requests(sheet, parties, most=None if date else MOST_REQUESTS)
    return sheet


def sets_of(digests: Iterable[UUID | None]) -> list[tuple[UUID, ServedSet]]:
    """The sets that tables were sold, smallest first. A table with no menu yet has none."""
    sets = sold_sets([digest for digest in digests if digest])
    return sorted(sets.items(), key=lambda pair: (pair[1].size, pair[1].key))


def _count_sets(sheet: Sheet, parties: QuerySet[Reservation]) -> None:
    tables = Table.objects.filter(reservation__in=parties).order_by()
    sales: dict[UUID | None, dict[int, Amount]] = defaultdict(dict)
    groups = tables.values_list("sold", "reservation__day_sitting")
    figures = {"n": Count("id"), "heads": Sum("guests"), "held": Count("id", filter=_ON_HOLD)}
    for digest, sitting, *amount in groups.annotate(**figures):
        sales[digest][sitting] = Amount(*amount)
    for digest, served in sets_of(sales):
        title, whole = (
            set_title(served),
            Amount(*map(sum, zip(*sales[digest].values(), strict=True))),
        )
        for sitting, each in sales[digest].items():
            _enter(sheet.services[sitting].sets, title, each)
        for course in served.courses:
            _enter(sheet.dishes, course, whole)
    for sitting, each in sales[None].items():
        _enter(sheet.services[sitting].sets, NO_MENU, each)


def _count_add_ons(sheet: Sheet, parties: QuerySet[Reservation]) -> None:
    extras = Extra.objects.filter(reservation__in=parties).exclude(add_on=None)
    groups = extras.values_list("name", "name_zh", "reservation__day_sitting").order_by()
    figures = {"n": Sum("quantity"), "held": Sum("quantity", filter=_ON_HOLD, default=0)}
    for en, zh, sitting, number, held in sorted(groups.annotate(**figures)):
        for amounts in (sheet.add_ons, sheet.services[sitting].add_ons):
            _enter(amounts, Text(en, zh), Amount(number, 0, held))


def _list_requests(sheet: Sheet, parties: QuerySet[Reservation], *, most: int | None) -> None:
    written = Extra.objects.filter(kind=LineKind.REQUEST)
    own_needs = ~Q(dietary=[]) | ~Q(notes="") | Q(children__gt=0)
    asking = parties.filter(own_needs | Q(pk__in=written.values("reservation")))
    columns = "id", "day_sitting", "reference", "name", "party_size", "dietary", "notes", "children"
    rows = sorted(asking.values_list(*columns)[: most + 1 if most else None])
    if most and len(rows) > most:
        sheet.lists_requests = False
        return
    ids, names = [row[0] for row in rows], names_by_party(list(sheet.services))
    sets, lines = defaultdict(list), defaultdict(list)
    tables = Table.objects.filter(reservation__in=ids).exclude(sold=None)
    for pk, key in tables.values_list("reservation", SET_KEY):
        sets[pk].append(key)
    for extra in written.filter(reservation__in=ids):
        lines[extra.reservation_id].append(Text(extra.name, extra.name_zh))
    for pk, sitting, reference, name, guests, dietary, notes, children in rows:
        tags = Needs(tuple(dietary), children=children).said
        request = Request(
            reference, name, guests, sets[pk], names.get(pk, []), tags, notes, lines[pk]
        )
        sheet.services[sitting].requests.append(request)
