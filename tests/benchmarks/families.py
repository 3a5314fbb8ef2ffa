"""The families' screens, at a restaurant that knows 50,000."""

import datetime as dt
from itertools import cycle, islice

from django.db import connection
from django.utils.timezone import now

from booking.guests.families import families_for, gather_families
from booking.guests.meals import Seat
from booking.models import Family, Invitation, Reservation, Visit
from booking.ordering.orders import Contact
from festivals.calendar import years_on
from festivals.models import Day
from tenants.versions import raise_version
from tests.benchmarks.client import Client
from tests.benchmarks.filling import add_reservations, inside, long_festival
from tests.benchmarks.table import Work

FAMILIES, BOOKINGS = 50_000, 4_000


def add_history(catalog, count, *, years_ago):
    """So many new families, each with one row of an earlier year's book."""
    names = cycle(["Tan Mei Ling", "Lim Ah Kow", "陈大文", "林美玲", "黄志强"])
    people = [
        Contact(next(names), f"+6016{2_000_000 + n}", f"family{n}@example.com")
        for n in range(count)
    ]
    ids, pairs = families_for(people), zip(cycle(catalog.slots.values()), cycle(catalog.menus))
    dates = {date: years_on("cny", date, -years_ago) for date in catalog.days}
    visits = (
        Visit(
            family_id=ids[who.phone],
            outlet_id=catalog.festival.outlet_id,
            kind="cny",
            date=dates[slot.day_sitting.day.date],
            sitting=slot.day_sitting.sitting.key,
            tables=[Seat(key, catalog.menus[key].size, slot.seating.key)],
            status="confirmed",
            name=who.name,
            phone=who.phone,
            email=who.email,
        )
        for who, (slot, key) in zip(people, islice(pairs, count), strict=True)
    )
    Visit.objects.bulk_create(visits, batch_size=2000)


def _fill():
    """Last year's bookings, and two festivals for this year: one empty, one all invited."""
    old, empty, full = (long_festival(f"families-{n}") for n in range(3))
    with inside("jixing"):
        add_reservations(old, BOOKINGS)
        add_reservations(full, BOOKINGS)
        for day in old.days.values():
            Day.objects.filter(pk=day.pk).update(date=years_on("cny", day.date, -1))
        raise_version()
        gather_families()
        add_history(empty, FAMILIES - Family.objects.count(), years_ago=2)
        sent = {"by": "owner", "whatsapp_agreed": True, "sent_at": now()}
        Invitation.objects.bulk_create(
            Invitation(festival=full.festival, reservation=x, until=now() + dt.timedelta(9), **sent)
            for x in Reservation.objects.filter(festival=full.festival)
        )
        party = Reservation.objects.filter(festival=full.festival, status="confirmed").first()
        family = party.visit.family_id
    connection.cursor().execute("VACUUM ANALYZE")
    return empty.festival.pk, party, family


def screens(rig):
    restaurant = rig.facts["restaurants"]["jixing"]
    owner = Client(restaurant["admin"]).sign_in(restaurant)
    empty, party, family = _fill()
    paths = {
        "the list of families": "families/",
        "families by phone": "families/?q=3012",
        "families by pinyin": "families/?q=chen+da",
        "families by a name that none has": "families/?q=zhuge",
        "a family": f"families/{family}/",
        "its likely doubles": f"families/{family}/merge/",
        "a reservation, with its family": f"desk/reservations/{party.pk}/",
        "the door list, with its regulars": f"desk/sittings/{party.day_sitting_id}/",
        f"last year's {BOOKINGS:,} to invite": f"invitations/new/?festival={empty}",
        f"the answers to {BOOKINGS:,}": f"invitations/?festival={party.festival_id}",
    }
    typed = owner.send("desk/book/").csrf | {"of": empty, "look": 1, "phone": party.phone}
    return [
        *(
            Work(name, 150, "Q", lambda _, path=path: owner.send(path), {"at_once": 2})
            for name, path in paths.items()
        ),
        Work("the desk types a known phone", 150, "Q", lambda _: owner.submit("desk/book/", typed)),
    ]
