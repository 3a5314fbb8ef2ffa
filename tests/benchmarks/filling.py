"""Made-up data of any size, written straight to the running demo's database."""

import csv
import datetime as dt
import io
import random
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice

from django.db import connection, transaction
from django.utils.timezone import now

from booking.actions.place import drafted
from booking.actors import Actor, Channel
from booking.models import Claim, LedgerEntry, Reservation
from booking.ordering.orders import Contact, Order
from booking.ordering.pricing import quote
from booking.stock.purchases import add_rows
from deploy.demos import data as demodata
from deploy.standin import demo_account_id
from festivals.catalog import catalog_for, festival_ids
from festivals.models import Slot
from tenants import onboarding
from tenants.context import current_restaurant, entered
from tenants.models import Restaurant
from tenants.versions import raise_version
from tests.fixtures.large import large_festival

_NAMES = ["Tan Mei Ling", "Lim Ah Kow", "Kumar Raj", "Wong Siew Lan", "陈大文", "林美玲", "黄志强"]


@contextmanager
def inside(slug):
    with entered(Restaurant.objects.get(slug=slug)), transaction.atomic():
        yield


def demo_festival(slug="jixing"):
    with entered(Restaurant.objects.get(slug=slug)):
        return catalog_for(list(festival_ids())[-1])


def set_tables(tables, **which):
    Slot.objects.filter(**which).update(tables=tables, kept_back=0)
    raise_version()


def book_of(catalog, rows):
    """A booking book as CSV, spread over the festival's slots and sets."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["Date", "Sitting", "Seating", "Set", "Pax", "Name", "Phone", "Deposit"])
    pairs = zip(cycle(catalog.slots.values()), cycle(catalog.menus.values()))
    for n, (slot, menu) in enumerate(islice(pairs, rows)):
        when, name, phone = slot.day_sitting, f"陈 Family {n}", f"012-{4_000_000 + n}"
        where = [f"{when.day.date:%d %b %Y}", when.sitting.key, slot.seating.key]
        writer.writerow([*where, menu.key, menu.size, name, phone, "RM 300"])
    return text.getvalue().encode()


def long_festival(slug, *, tables=200):
    with inside("jixing"):
        festival = large_festival(slug=slug, tables=tables).festival
        for n in range(3):
            festival.add_ons.create(
                key=f"yee-sang-{n}", name=f"Yee sang {n}", name_zh="鱼生", price=88
            )
        raise_version()
        return catalog_for(slug)


def add_reservations(catalog, count, *, paid=True):
    """Spread evenly over the festival, each with any set. Most are paid, and a few cancelled."""
    chance, sales = random.Random(1), []

    @cache
    def order(slot, menu, add_on):
        wanted = Order(
            date=slot.day_sitting.day.date,
            sitting=slot.day_sitting.sitting.key,
            seating_type=slot.seating.key,
            set_id=menu.key,
            party_size=menu.size,
            add_ons=[{"id": add_on, "quantity": 1}] if add_on else [],
        )
        return quote(catalog, wanted)

    menus, add_ons = list(catalog.menus.values()), [*catalog.add_ons, *[None] * 6]
    for n, slot in enumerate(islice(cycle(catalog.slots.values()), count)):
        priced = order(slot, chance.choice(menus), chance.choice(add_ons))
        contact = Contact(chance.choice(_NAMES), f"+6012{3_000_000 + n}")
        made = now() - dt.timedelta(minutes=chance.randrange(120, 80_000))
        sale = drafted(catalog, priced, contact, Actor(chance.choice(list(Channel))), at=made)
        sale.reference = f"JX-{catalog.festival.pk}-{n:05}"
        sale.status = "cancelled" if n % 17 == 0 else "confirmed"
        sale.dietary, sale.notes = (["noPork"], "A birthday") if n % 7 == 0 else ([], "")
        sales.append((sale, priced))
    Reservation.objects.bulk_create([sale for sale, _ in sales], batch_size=2000)
    add_rows(sales)
    live = [
        (sale, priced.tables[0].slot_id) for sale, priced in sales if sale.status == "confirmed"
    ]
    claims = (Claim(reservation=sale, slot_id=slot, quantity=1) for sale, slot in live)
    Claim.objects.bulk_create(claims, batch_size=5000)
    payments = (
        LedgerEntry(
            reservation=sale, kind="payment", method="cash", amount=sale.deposit, at=sale.created_at
        )
        for sale, _ in live
    )
    LedgerEntry.objects.bulk_create(payments if paid else [], batch_size=5000)
    # Now, so that autovacuum does not do it during a measurement.
    transaction.on_commit(lambda: connection.cursor().execute("VACUUM ANALYZE"))


def begin_onboarding(slug):
    facts = {"name": slug.title(), "country": "MY", "owner_email": f"owner@{slug}.example"}
    onboarding.begin(onboarding.register(slug=slug, **facts))


def put_on_sale(slug):
    """Have a new restaurant sell Ji Xing's festival."""
    with inside(slug):
        current_restaurant().stripe_accounts.create(
            account_id=demo_account_id(slug), can_charge=True
        )
        demodata.load("jixing")
