"""The one lock that keeps a table from being sold twice.

Every write that takes, extends, frees or revives stock locks in one order: slots by id, add-ons
by id, offers by id, then the reservation. Then it reads the rules, the clock and the count afresh.
A takeaway order locks all of its festival's items, and that guards the windows too.
Make no network call while holding any of these.
"""

from collections.abc import Iterable

from django.db import connection, transaction

from booking.models import Reservation
from festivals.catalog import Catalog, catalog_of
from festivals.models import AddOn, DaySitting
from tenants.prepared import objects, rows
from tenants.versions import refresh_restaurant

_BOUGHT = """
    SELECT festival_id, revision, slot_id, add_on_id, offer_id FROM booking_reservation party
    LEFT JOIN booking_table ON booking_table.reservation_id = party.id
    LEFT JOIN booking_extra ON booking_extra.reservation_id = party.id
    WHERE party.id = %s
"""
_ADD_ONS = """
    SELECT 1 FROM festivals_addon
    WHERE id = ANY(%(ids)s::bigint[]) OR festival_id = %(festival)s AND CASE WHEN takeaway
        THEN EXISTS (SELECT FROM festivals_addon WHERE takeaway AND id = ANY(%(ids)s::bigint[]))
        ELSE stock IS NOT NULL OR per_day IS NOT NULL END
    ORDER BY id FOR NO KEY UPDATE
"""


def lock_rows(table: str, ids: Iterable[int]) -> None:
    assert connection.in_atomic_block, "a lock ends with its transaction"
    if wanted := sorted(set(ids)):
        # NO KEY lets others go on inserting rows that point to these.
        sql = f"SELECT 1 FROM {table} WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE"
        rows(sql, [wanted])


def lock_add_ons(festival_id: int, ids: Iterable[int] = ()) -> None:
    """These, and with them every one that has a limit.

    Freeing a table may offer it, with add-ons, to a waiting party. Whoever does so then holds
    all the limited ones or none, and can lock them late without breaking the order.
    """
    assert connection.in_atomic_block, "a lock ends with its transaction"
    rows(_ADD_ONS, {"ids": list(ids), "festival": festival_id})


def lock_offers(catalog: Catalog, ids: Iterable[int | None]) -> None:
    """If one of these has a limit, all that have. As with add-ons, they can then be locked late."""
    limited = {pk for pk, offer in catalog.offers.items() if offer.most_uses}
    if limited.intersection(ids):
        lock_add_ons(catalog.festival.pk)
        lock_rows("festivals_offer", limited)


def lock_stock(
    festival_id: int,
    *,
    slots: Iterable[int],
    add_ons: Iterable[int] = (),
    offers: Iterable[int | None] = (),
) -> Catalog:
    """Lock these, and give the festival as PostgreSQL now has it."""
    lock_rows("festivals_slot", slots)
    if add_ons := list(add_ons):
        lock_add_ons(festival_id, add_ons)
    refresh_restaurant()
    # No owner can now set a limit before this transaction ends, since an edit locks all stock.
    lock_offers(catalog := catalog_of(festival_id), offers)
    return catalog


def lock_sittings(catalog: Catalog, sittings: Iterable[DaySitting]) -> Catalog:
    """Lock all that any party of these sittings may have bought."""
    return lock_stock(
        catalog.festival.pk,
        slots=[slot.pk for each in sittings for slot in catalog.slots_of(each).values()],
        add_ons=AddOn.with_takeaway.filter(festival=catalog.festival).values_list("id", flat=True),
    )


def lock_with_stock(
    reservation_id: int,
    *,
    slots: Iterable[int] = (),
    add_ons: Iterable[int] = (),
    offers: Iterable[int | None] = (),
) -> Reservation:
    """Lock a reservation, all that it has bought, and whatever else it is about to take."""
    slots, add_ons, offers = set(slots), set(add_ons), set(offers)
    while True:
        own = rows(_BOUGHT, [reservation_id])
        festival_id, revision = own[0][:2]
        savepoint = transaction.savepoint_create()
        lock_stock(
            festival_id,
            slots=slots | {each[2] for each in own if each[2]},
            add_ons=add_ons | {each[3] for each in own if each[3]},
            offers=offers | {each[4] for each in own},
        )
        [reservation] = objects(Reservation, "id = %s FOR NO KEY UPDATE", reservation_id)
        if reservation.revision == revision:
            return reservation
        # It moved while we waited. Let go of everything, so that the order still holds.
        transaction.savepoint_rollback(savepoint)
