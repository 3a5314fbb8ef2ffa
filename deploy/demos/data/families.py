"""Made-up families who came to Ji Xing in earlier years, so that there is someone to invite."""

import datetime as dt
import random

from booking.guests.families import families_for
from booking.guests.meals import Seat
from booking.models import Family, Status, Visit
from booking.ordering.orders import Contact
from deploy.demos.data.samples import made_up_name
from festivals.calendar import years_on
from festivals.catalog import Catalog, catalog_for, festival_ids

_NEW, _BACK_ALREADY = 48, 12
_NOTES = ["Grandmother likes the table by the window (demo)", "每年自带一瓶酒（演示）", *[""] * 8]


def add_earlier_families() -> None:
    """Some have booked again already, and a few came on a day that is no longer open."""
    chance, catalog = random.Random("families"), catalog_for(next(iter(festival_ids())))
    contacts = [
        Contact(made_up_name(chance), f"+60120001{n:03}", f"family{n}@example.com" * bool(n % 4))
        for n in range(_NEW)
    ]
    regulars = Family.objects.order_by("phone")[:_BACK_ALREADY]
    contacts += [Contact(each.name, each.phone) for each in regulars]
    ids = families_for(contacts)
    Visit.objects.bulk_create(
        visit for each in contacts for visit in _visits(catalog, each, ids[each.phone], chance)
    )
    noted = [Family(pk=pk, note=chance.choice(_NOTES)) for pk in ids.values()]
    Family.objects.bulk_update([each for each in noted if each.note], ["note"])


def _visits(catalog: Catalog, who: Contact, family_id: int, chance: random.Random) -> list[Visit]:
    when = chance.choice([each for each in catalog.day_sittings.values() if not each.closed])
    date = when.day.date if chance.random() < 0.95 else max(catalog.days) + dt.timedelta(days=1)
    menu = chance.choice(list(catalog.menus.values()))
    table = Seat(menu.key, menu.size, chance.choice(["mainHall"] * 4 + ["privateRoom"]))
    tables = [table] * chance.choice([1, 1, 1, 2])
    return [
        Visit(
            family_id=family_id,
            outlet_id=catalog.festival.outlet_id,
            kind=catalog.festival.kind,
            date=years_on(catalog.festival.kind, date, -years_ago),
            sitting=when.sitting.key,
            tables=tables,
            status=Status.NO_SHOW if chance.random() < 0.05 else Status.CONFIRMED,
            name=who.name,
            phone=who.phone,
            email=who.email,
            dietary=["noPork"] * ("noPork" in menu.dietary),
        )
        for years_ago in range(1, chance.choice([2, 3]))
    ]
