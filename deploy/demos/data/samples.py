"""Made-up bookings, so that the demo's grid, door list and dashboard have something to show."""

import datetime as dt
import random

from django.db import transaction
from django.utils.timezone import now

from booking.actions.place import drafted, place
from booking.actors import Actor, Channel
from booking.guests.families import gather_families
from booking.models import LedgerEntry, Method, Status
from booking.ordering.inputs import parse
from booking.ordering.orders import Contact, Order
from booking.ordering.pricing import quote
from booking.stock.availability import bookable_sittings
from booking.stock.locking import lock_stock
from festivals.catalog import Catalog, catalog_for, festival_ids
from festivals.models import Slot

_SURNAMES = {
    "Tan": "陈", "Lim": "林", "Wong": "黄", "Lee": "李", "Ng": "吴", "Goh": "吴", "Chong": "张",
    "Yap": "叶", "Ong": "王", "Teh": "郑", "Low": "刘", "Chan": "曾",
}  # fmt: skip
_CHANNELS = [Channel.PAGE] * 4 + [Channel.DESK] * 4 + [Channel.WEBMCP, Channel.MCP]
_PHONES = {"MY": "+60120000", "SG": "+6580000"}
_NOTES = ["", "", "", "", "Grandmother's 80th birthday", "请安排近门口的位子"]
_MOST_SITTINGS = 24


@transaction.atomic
def add_sample_bookings(slug: str) -> None:
    """The eve is busiest, every slot keeps a free table, and nobody is mailed."""
    chance = random.Random(slug)
    catalog = catalog_for(next(iter(festival_ids())))
    catalog = lock_stock(catalog.festival.pk, slots=catalog.slots)
    for day_sitting in bookable_sittings(catalog)[-_MOST_SITTINGS - 12 :]:
        busy = day_sitting.day.name_zh == "除夕"
        for slot in catalog.slots_of(day_sitting).values():
            most = slot.tables * 2 // 3 if busy else chance.randint(0, min(3, slot.tables // 4))
            for _ in range(most):
                _add_booking(catalog, slot, chance)
    gather_families()


def made_up_name(chance: random.Random) -> str:
    surname, chinese = chance.choice(list(_SURNAMES.items()))
    return chance.choice([f"{surname} family (demo)", f"{chinese}府（演示）"])


def _add_booking(catalog: Catalog, slot: Slot, chance: random.Random) -> None:
    menu = catalog.menus[chance.choice(slot.seating.only_sets or list(catalog.menus))]
    order = {
        "setId": menu.key,
        "date": slot.day_sitting.day.date.isoformat(),
        "sitting": slot.day_sitting.sitting.key,
        "seatingType": slot.seating.key,
        "partySize": menu.size + chance.choice([0, 0, 0, 1, 2]),
        "babyChairs": chance.choice([0, 0, 0, 1]),
        "dietary": ["noPork"] if "noPork" in menu.dietary and chance.random() < 0.5 else [],
        "addOns": [{"id": next(iter(catalog.add_ons)), "quantity": chance.choice([0, 0, 1])}],
        "notes": chance.choice(_NOTES),
    }
    name = made_up_name(chance)
    phone = f"{_PHONES[catalog.restaurant.country]}{chance.randrange(1000):03}"
    actor = Actor(chance.choice(_CHANNELS))
    priced = quote(catalog, parse(Order, order))
    made = now() - dt.timedelta(minutes=chance.randrange(21 * 24 * 60))
    reservation = drafted(catalog, priced, Contact(name, phone), actor, at=made)
    reservation.status, reservation.confirmed_at = Status.CONFIRMED, made
    place(reservation, priced, actor=actor)
    LedgerEntry.objects.create(
        reservation=reservation,
        kind=LedgerEntry.Kind.PAYMENT,
        method=Method.TRANSFER,
        amount=priced.deposit,
        at=made,
    )
