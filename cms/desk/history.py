"""A booking's history: what was done to it, and what its guest was told."""

from typing import Any

from django.utils.translation import gettext as _

from booking.messages.records import title_of
from booking.models import Reservation, Status
from cms.desk.wording import EVENTS


def history(reservation: Reservation) -> list[dict[str, Any]]:
    """Newest first. Each step has an event, a message or a reply."""
    labels = EVENTS | ({Status.SEATED: _("Collected")} if reservation.is_takeaway else {})
    steps: list[dict[str, Any]] = [
        {"at": each.at, "label": labels.get(each.what, each.what), "event": each}
        for each in reservation.events.all()
    ]
    steps += [
        {"at": each.at, "label": title_of(each.what, reservation).for_staff(), "message": each}
        for each in reservation.messages.all()
    ]
    steps += [{"at": each.at, "reply": each} for each in reservation.replies.all()]
    return sorted(steps, key=lambda step: step["at"])[::-1]
