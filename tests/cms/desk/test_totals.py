"""The running totals follow every write, whoever makes it."""

import random
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction
from django.db.models import F

from booking.desk.kitchen import chefs_sheet
from booking.desk.models import Total
from booking.models import Extra, Reservation, Status, Table
from tenants.context import entered
from tests.cms.desk.recount import kept, recounted
from tests.fixtures.bookings import DESK, book, catalog, day, hold, later


def test_they_equal_a_recount_after_any_write(jixing, time_machine):
    chance, add_on = random.Random(3), next(iter(catalog().add_ons))
    for n in range(12):
        wanted = {"date": day(2 + n % 2), "addOns": [{"id": add_on, "quantity": n % 3}]}
        [book, hold][n % 3 == 0](tables=1 + n % 2, partySize=10 * (1 + n % 2), **wanted)
    hold(actor=DESK, date=day(2))
    sittings = list(catalog().day_sittings)[:3]

    def some(model):
        ids = list(model.objects.order_by("id").values_list("id", flat=True))
        return model.objects.filter(pk__in=chance.sample(ids, min(len(ids), chance.randint(1, 4))))

    def copy(model):
        rows = list(some(model))
        for row in rows:
            row.pk = None
        model.objects.bulk_create(rows)

    writes = [
        lambda: some(Reservation).update(status=chance.choice(Status.values)),
        lambda: some(Reservation).update(status=Status.HELD, lapses=False),
        lambda: some(Reservation).update(lapses=True, hold_until=later(minutes=20)),
        lambda: some(Reservation).update(status=Status.CONFIRMED),
        lambda: some(Reservation).update(day_sitting=chance.choice(sittings)),
        lambda: some(Reservation).update(tax=F("tax") + 1, party_size=F("party_size") + 1),
        lambda: some(Table).update(sold=None, guests=F("guests") + 1),
        lambda: some(Extra).update(quantity=F("quantity") + 1, name="Renamed"),
        lambda: some(Extra).update(add_on=None),
        lambda: some(chance.choice([Table, Extra])).delete(),
        lambda: copy(chance.choice([Table, Extra])),
        lambda: time_machine.move_to(later(minutes=15)),
    ]
    assert {key[0] for key in kept(catalog())} == {"bookings", "sets", "addOns", "money"}
    for write in chance.sample(writes * 5, len(writes) * 5):
        write()
        assert kept(catalog()) == recounted(catalog())


def test_a_write_from_another_schema_reaches_its_own_restaurants(orchid, jixing):
    book()
    with entered(orchid), connection.cursor() as cursor:
        cursor.execute("UPDATE jixing.booking_reservation SET party_size = 11")
        assert not Total.objects.exists()
    assert kept(catalog()) == recounted(catalog())


def test_parts_that_cancel_out_leave_no_line_on_the_chefs_sheet(jixing):
    """A cancellation leaves such a pair when another write has the first part locked."""
    party = book(addOns=[{"id": next(iter(catalog().add_ons)), "quantity": 2}])
    for part in Total.objects.filter(kind__in=["sets", "addOns"]):
        part.pk, part.count, part.tables, part.guests = (
            None,
            -part.count,
            -part.tables,
            -part.guests,
        )
        part.save()
    sheet = chefs_sheet(catalog(), None)
    service = sheet.services[party.day_sitting_id]
    assert sheet.dishes == sheet.add_ons == service.sets == service.add_ons == {}


def test_a_new_definition_of_them_counts_what_is_already_there(jixing):
    book(addOns=[{"id": next(iter(catalog().add_ons)), "quantity": 2}])
    connection.check_constraints()
    [triggers] = Total._meta.constraints
    with connection.schema_editor() as editor:
        editor.remove_constraint(Total, triggers)
        Reservation.objects.update(party_size=11)
        assert kept(catalog()) != recounted(catalog())
        editor.add_constraint(Total, triggers)
    assert kept(catalog()) == recounted(catalog())


def test_two_bookings_add_to_one_total_without_waiting_for_each_other(committed, jixing):
    def meanwhile():
        try:
            with entered(jixing), connection.cursor() as cursor:
                cursor.execute("SET lock_timeout = '5s'")
                book(date=day(3))
        finally:
            connection.close()

    book(date=day(2))
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        book(date=day(2))
        thread.submit(meanwhile).result()
    money = Total.objects.filter(kind="money").values_list("count", flat=True)
    assert sorted(money) == [1, 2]
    assert kept(catalog()) == recounted(catalog())

    book(date=day(2))
    assert list(money.all()) == [4]
