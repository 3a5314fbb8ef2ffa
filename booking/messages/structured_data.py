"""A reservation as schema.org has it, for the guest's own page and mail."""

import json
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from booking.guests.links import family_url
from booking.models import Reservation, Status

_STATUS = {Status.HELD: "Hold", Status.EXPIRED: "Cancelled", Status.CANCELLED: "Cancelled"}
_NOT_MARKUP = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def script_json(data: Any) -> SafeString:
    """JSON that cannot end the script element that holds it."""
    return mark_safe(json.dumps(data, ensure_ascii=False).translate(_NOT_MARKUP))


def reservation_json_ld(reservation: Reservation) -> SafeString:
    catalog, when = reservation.catalog, reservation.when
    status = _STATUS.get(reservation.current_status, "Confirmed")
    return script_json(
        {
            "@context": "https://schema.org",
            "@type": "FoodEstablishmentReservation",
            "reservationId": reservation.reference,
            "reservationStatus": f"https://schema.org/Reservation{status}",
            "url": family_url(reservation),  # mail programs make calendar events of this
            "underName": {"@type": "Person", "name": reservation.name},
            "reservationFor": {
                "@type": "Restaurant",
                "name": str(catalog.restaurant_title),
                "address": catalog.outlet.address,
                "telephone": catalog.outlet.phone,
            },
            "startTime": when.starts_at.isoformat(),
            "endTime": when.ends_at.isoformat(),
            **({} if reservation.is_takeaway else {"partySize": reservation.party_size}),
        }
    )
