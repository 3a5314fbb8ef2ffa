import time
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from booking.models import Reservation
from booking.spreadsheets import saving
from booking.spreadsheets.importing import import_book
from festivals.catalog import catalog_for
from tenants.context import current_restaurant, entered
from tests.benchmarks.filling import book_of
from tests.fixtures.large import large_festival


def test_festivals_with_one_code_are_imported_at_once(committed, jixing, monkeypatch):
    monkeypatch.setattr("booking.guests.references.END_LENGTH", 2)  # so that 40 clash as 20,000 do
    levels = saving.levels  # the last step of saving, which a large book is slow to reach
    monkeypatch.setattr(saving, "levels", lambda *given: time.sleep(1) or levels(*given))
    slugs = [large_festival(slug=slug, days=2, menus=2).festival.slug for slug in ("one", "two")]
    restaurant = current_restaurant()

    def work(slug):
        try:
            with entered(restaurant):
                catalog = catalog_for(slug)
                return import_book(catalog, book_of(catalog, 40)).problems
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, slugs)) == [[], []]
    assert Reservation.objects.count() == 80
