"""Releasing a sitting's unpaid online holds together."""

from collections.abc import Collection

from django.db import transaction

from booking.actions.cancel import cancel
from booking.actors import Actor
from booking.models import Reservation
from booking.stock.locking import lock_sittings
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

WHY = Text(
    "No deposit had reached us, so we have released the table. Call us if you still want it.",
    "由于尚未收到订金，本店已释出留位。如仍需订位，请致电本店。",
)


@transaction.atomic
def release_holds(
    catalog: Catalog, sitting: DaySitting, *, parties: Collection[int], actor: Actor
) -> int:
    """Cancel those of these parties that have still paid nothing, and count them."""
    lock_sittings(catalog, [sitting])
    holds = Reservation.objects.unpaid_online().filter(day_sitting=sitting, pk__in=parties)
    chosen = list(holds.order_by("id").values_list("id", flat=True))
    for pk in chosen:
        cancel(reservation_id=pk, actor=actor, note=WHY)
    return len(chosen)
