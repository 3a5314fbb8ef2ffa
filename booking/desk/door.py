"""The door list: everyone who has, or had, a table at one sitting or an order for one window."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from booking.desk.families import earlier_festivals
from booking.desk.named_tables import names_by_party
from booking.desk.pinyin import spelled
from booking.models import Extra, Reservation, Status, Table
from booking.models.reservation import SET_KEY, TERMS
from booking.ordering.quotes import LineKind
from booking.payments.account import Account, accounts_of
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.offers import OfferRule
from festivals.text import Text

_TITLE = re.compile(r"^(?:(?:mrs?|ms|miss|mdm|madam|dr|dat(?:o'?|uk|in)|se?ri|encik|puan)\.? )+")

_READ = (
    *("reference", "name", "phone", "status", "lapses", "hold_until", "settled_at", "menu_chosen"),
    *("party_size", "table_count", "infants", "baby_chairs", "wheelchair", "dietary", "notes"),
    *("day_sitting", "coming_to"),
    *("subtotal", "service", "tax", "forfeited", "deposit", "children", "a_la_carte"),
    "deliver_to",
)


@dataclass(frozen=True)
class Party:
    reservation: Reservation
    filed_as: str  # the name as someone would look it up
    tables: Counter[tuple[Text, str | None]]  # by seating and set
    extras: list[tuple[Text, int]]
    table_names: list[str]
    account: Account
    to_check: OfferRule | None  # its offer, if that has a condition
    earlier_festivals: int


def door_list(catalog: Catalog, sitting: DaySitting) -> list[Party]:
    """In order of name, in the same few queries for any number of parties."""
    listed = Reservation.objects.standing() | Reservation.objects.filter(status=Status.NO_SHOW)
    reservations = list(listed.filter(day_sitting=sitting).only(*_READ))
    ids = [each.pk for each in reservations]
    tables, extras = _tables(catalog, ids), _extras(ids)
    names, accounts = names_by_party([sitting.pk]), accounts_of(reservations)
    offers = _offers_to_check(ids) if catalog.offers else {}
    regulars = earlier_festivals(catalog, ids)
    parties = (
        Party(
            each,
            _TITLE.sub("", spelled(each.name).casefold()),
            tables[each.pk],
            extras[each.pk],
            names.get(each.pk, []),
            accounts[each.pk],
            offers.get(each.pk),
            regulars.get(each.pk, 0),
        )
        for each in reservations
    )
    return sorted(parties, key=lambda each: (each.filed_as, each.reservation.pk))


def headcount(parties: Iterable[Party]) -> Counter[str]:
    """Totals for the top of the list. No-shows are counted apart."""
    total: Counter[str] = Counter()
    for party in (each.reservation for each in parties):
        if party.status == Status.NO_SHOW:
            total["no_shows"] += 1
            continue
        total["parties"] += 1
        total["arrived"] += party.status == Status.SEATED
        total["tables"] += party.table_count
        total["guests"] += party.party_size
        total["baby_chairs"] += party.baby_chairs
    return total


def still_to_hand_over(orders: Iterable[Party]) -> Counter[Text]:
    total: Counter[Text] = Counter()
    for order in orders:
        for title, number in order.extras:
            total[title] += number if order.reservation.upcoming else 0
    return total


def _tables(catalog: Catalog, ids: list[int]) -> dict[int, Counter[tuple[Text, str | None]]]:
    found: dict[int, Counter[tuple[Text, str | None]]] = defaultdict(Counter)
    tables = Table.objects.filter(reservation__in=ids).order_by("position")
    for party, slot, key in tables.values_list("reservation", "slot", SET_KEY):
        found[party][catalog.slots[slot].seating.title, key] += 1
    return found


def _extras(ids: list[int]) -> dict[int, list[tuple[Text, int]]]:
    found = defaultdict(list)
    extras = Extra.objects.filter(reservation__in=ids, kind__in=(LineKind.ADD_ON, LineKind.REQUEST))
    for party, en, zh, n in extras.values_list("reservation", "name", "name_zh", "quantity"):
        found[party].append((Text(en, zh), n))
    return found


def _offers_to_check(ids: list[int]) -> dict[int, OfferRule]:
    """From each booking's own copy, since the owner may have changed the offer."""
    lines = Extra.objects.filter(reservation__in=ids, kind=LineKind.OFFER)
    return {
        party: rule
        for party, pk, kept in lines.values_list("reservation", "offer", "reservation__kept_terms")
        for rule in TERMS.validate_python(kept).offers
        if rule.offer_id == pk and rule.condition
    }
