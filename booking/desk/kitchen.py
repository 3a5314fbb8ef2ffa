"""The chef's sheet: what to cook, from the dishes that each party was sold."""

import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from typing import Any

from django.db.models import Q
from django.utils.timezone import now

from booking.desk.models import Printing
from booking.desk.named_tables import names_by_party
from booking.desk.totals import Sales, sales_at
from booking.models import Extra, Reservation, SoldSet, Table
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.models import DaySitting
from festivals.offers import SetOffer
from festivals.text import Text

NO_MENU = Text("Menu to be chosen", "菜单待选")
MOST_REQUESTS = 300  # on the whole festival's sheet; a day's lists them all


@dataclass
class Amount:
    count: int = 0  # tables or, of an add-on, portions
    guests: int = 0
    unconfirmed: int = 0

    def add(self, count: int, guests: int, unconfirmed: int) -> None:
        self.count += count
        self.guests += guests
        self.unconfirmed += unconfirmed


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
    sets: dict[Text, Amount] = field(default_factory=lambda: defaultdict(Amount))
    add_ons: dict[Text, Amount] = field(default_factory=lambda: defaultdict(Amount))
    requests: list[Request] = field(default_factory=list)


@dataclass
class Sheet:
    services: dict[int, Service]
    dishes: dict[Text, Amount] = field(default_factory=lambda: defaultdict(Amount))
    add_ons: dict[Text, Amount] = field(default_factory=lambda: defaultdict(Amount))
    lists_requests: bool = True

    def snapshot(self) -> dict[str, Any]:
        """What a later sheet is compared with, as JSON."""
        return {
            "amounts": [
                [pk, *title, amount.count, amount.guests]
                for pk, service in self.services.items()
                for title, amount in (*service.sets.items(), *service.add_ons.items())
            ],
            "requests": [
                [pk, request.reference, request.digest]
                for pk, service in self.services.items()
                for request in service.requests
            ],
        }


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
    _list_requests(sheet, most=None if date else MOST_REQUESTS)
    return sheet


def offers_of(keys: Iterable[str]) -> list[tuple[str, SetOffer]]:
    """The sets that these totals are of, smallest first. An empty key is for no menu yet."""
    sold = [(str(each.pk), each.offer) for each in SoldSet.objects.filter(pk__in=set(keys) - {""})]
    return sorted(sold, key=lambda pair: (pair[1].size, pair[1].key))


def _count_sets(sheet: Sheet, sales: dict[str, Sales]) -> None:
    sets = {pk: service.sets for pk, service in sheet.services.items()}
    for key, offer in offers_of(sales):
        whole = _share_out(sales[key], set_title(offer), sets)
        for course in offer.courses:
            sheet.dishes[course].add(*astuple(whole))
    if "" in sales:
        _share_out(sales[""], NO_MENU, sets)


def _count_add_ons(sheet: Sheet, sales: list[Sales]) -> None:
    add_ons = {pk: service.add_ons for pk, service in sheet.services.items()}
    for each in sorted(sales):
        title = Text(each.key, each.detail)
        sheet.add_ons[title] = _share_out(each, title, add_ons)


def _share_out(sales: Sales, title: Text, sittings: dict[int, dict[Text, Amount]]) -> Amount:
    """Enter each sitting's amount under the title, and give their sum."""
    for sitting, *figures in sales.parts:
        sittings[sitting][title].add(*figures)
    return Amount(*[sum(column) for column in zip(*sales.parts, strict=True)][1:])


def _list_requests(sheet: Sheet, *, most: int | None) -> None:
    parties = Reservation.objects.standing().filter(day_sitting__in=list(sheet.services))
    written = Extra.objects.filter(add_on=None)
    asking = parties.filter(~Q(dietary=[]) | ~Q(notes="") | Q(pk__in=written.values("reservation")))
    columns = ("id", "day_sitting", "reference", "name", "party_size", "dietary", "notes")
    rows = sorted(asking.values_list(*columns)[: most + 1 if most else None])
    if most and len(rows) > most:
        sheet.lists_requests = False
        return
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


@dataclass(frozen=True)
class Difference:
    sitting: DaySitting
    amounts: list[tuple[Text, Amount, Amount]]  # as printed, and now
    asking: list[str]  # the names of parties with a new or changed request
    withdrawn: list[str]  # by reference, as a printing keeps no names


@dataclass(frozen=True)
class Changes:
    since: dt.datetime
    services: list[Difference]


def changes_since_printing(catalog: Catalog, date: dt.date | None, sheet: Sheet) -> Changes | None:
    """None if it was never printed. Marks the sheet's requests that are new or different."""
    printing = Printing.objects.filter(festival=catalog.festival, date=date).first()
    if printing is None:
        return None
    old, new = _amounts(printing.snapshot), _amounts(sheet.snapshot())
    asked: dict[int, dict[str, str]] = defaultdict(dict)
    for pk, reference, digest in printing.snapshot["requests"] if sheet.lists_requests else ():
        asked[pk][reference] = digest
    changes = Changes(printing.at, [])
    for pk, service in sheet.services.items():
        pairs = ((title, old[pk][title], new[pk][title]) for title in new[pk] | old[pk])
        amounts = [(title, was, present) for title, was, present in pairs if was != present]
        for request in service.requests:
            request.changed = asked[pk].pop(request.reference, None) != request.digest
        asking = [request.name for request in service.requests if request.changed]
        if amounts or asking or asked[pk]:
            changes.services.append(Difference(service.sitting, amounts, asking, list(asked[pk])))
    return changes


def _amounts(snapshot: dict[str, Any]) -> dict[int, dict[Text, Amount]]:
    found: dict[int, dict[Text, Amount]] = defaultdict(lambda: defaultdict(Amount))
    for pk, en, zh, *figures in snapshot["amounts"]:
        found[pk][Text(en, zh)] = Amount(*figures)
    return found


def record_printing(catalog: Catalog, date: dt.date | None, snapshot: dict[str, Any]) -> None:
    Printing.objects.update_or_create(
        festival_id=catalog.festival.pk, date=date, defaults={"snapshot": snapshot, "at": now()}
    )
